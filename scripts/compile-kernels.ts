// Compiles each AssemblyScript file in src/kernels/simd to WebAssembly, embedded in NAME.generated.ts as
// hex, which gzips a third smaller than base64.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isStale } from "./stale.ts";

const directory = "src/kernels/simd";
const flags = [
  "-O3",
  "--noAssert",
  "--runtime",
  "stub",
  "--enable",
  "simd",
  "--importMemory",
  "--use",
  "abort=",
  // It warns of any exported function on vectors, even one that only another kernel file imports.
  "--disableWarning",
  "112",
];

/** A kernel file and all that it imports. AssemblyScript specifiers have no extension. */
function listImportedFiles(path: string): string[] {
  const specifiers = readFileSync(path, "utf8").matchAll(/ from "(\.[^"]*)"/g);
  return [
    path,
    ...specifiers.flatMap(([, specifier]) => listImportedFiles(join(path, "..", `${specifier}.ts`))),
  ];
}

const sources = readdirSync(directory).filter((file) => /^[\w-]+\.ts$/.test(file));
for (const source of sources) {
  const target = `${directory}/${source.replace(/\.ts$/, ".generated.ts")}`;
  if (!isStale(target, [...listImportedFiles(`${directory}/${source}`), import.meta.filename])) continue;
  const { default: asc } = await import("assemblyscript/asc");
  const { error } = await asc.main([`${directory}/${source}`, "--outFile", "kernels.wasm", ...flags], {
    stderr: process.stderr,
    writeFile: (_name, bytes) =>
      writeFileSync(target, `export default "${Buffer.from(bytes).toString("hex")}";\n`),
  });
  if (error) throw error;
}
