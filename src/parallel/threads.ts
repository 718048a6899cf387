// One interface over Node's worker threads and Web Workers.
import type { Transferable as NodeTransferable } from "node:worker_threads";

/** One end of the channel between a worker and its parent. */
export interface Channel<Sent, Received> {
  postMessage(message: Sent, transfer?: Transferable[]): void;
  onMessage(listener: (message: Received) => void): void;
}

/** A worker, as its parent sees it. */
export interface Thread<Sent, Received> extends Channel<Sent, Received> {
  /** Called if the worker fails to load, throws or exits. */
  onFailure(listener: (error: Error) => void): void;
  /** Sets whether the worker keeps a Node process alive. */
  setReferenced(isReferenced: boolean): void;
  terminate(): void;
}

/** Not an import, so that a bundler for the browser never sees a Node module. */
function getNodeThreads(): typeof import("node:worker_threads") | undefined {
  return globalThis.process?.getBuiltinModule?.("node:worker_threads");
}

/** Whether this host can start a worker. */
export function canStartThreads(): boolean {
  return getNodeThreads() !== undefined || typeof Worker === "function";
}

/** Whether workers can share memory. A page must be cross-origin isolated for that. */
export function canShareMemory(): boolean {
  return typeof SharedArrayBuffer === "function" && globalThis.crossOriginIsolated !== false;
}

/** Starts worker.ts. */
export function startThread<Sent, Received>(): Thread<Sent, Received> {
  const node = getNodeThreads();
  if (!node) {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    return {
      ...wrapWebEndpoint(worker),
      onFailure: (listener) =>
        worker.addEventListener("error", ({ message }) => listener(new Error(message || "it did not load"))),
      setReferenced() {},
      terminate: () => worker.terminate(),
    };
  }
  // A worker inherits --input-type, which rejects a file as its entry.
  const worker = new node.Worker(`import(${JSON.stringify(import.meta.resolve("./worker.ts"))})`, {
    eval: true,
  });
  return {
    postMessage: (message, transfer) => worker.postMessage(message, transfer as NodeTransferable[]),
    onMessage: (listener) => worker.on("message", listener),
    onFailure: (listener) =>
      worker.on("error", listener).on("exit", (code) => listener(new Error(`it exited with code ${code}`))),
    setReferenced: (isReferenced) => (isReferenced ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}

/** In a worker, the channel to its parent. */
export function getParentChannel<Sent, Received>(): Channel<Sent, Received> {
  return wrapWebEndpoint((getNodeThreads()?.parentPort ?? globalThis) as unknown as Worker);
}

function wrapWebEndpoint<Sent, Received>(endpoint: Worker): Channel<Sent, Received> {
  return {
    postMessage: (message, transfer = []) => endpoint.postMessage(message, transfer),
    onMessage: (listener) => endpoint.addEventListener("message", ({ data }) => listener(data)),
  };
}
