// Disables WebAssembly as a strict Content-Security-Policy does.
globalThis.WebAssembly.Module = function rejectModule() {
  throw new WebAssembly.CompileError("WebAssembly is disabled");
};
