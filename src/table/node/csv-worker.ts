// The entry of a thread that csv-pool.ts starts.
import { isUtf8 } from "node:buffer";
import { type MessagePort, workerData } from "node:worker_threads";
import { projectBlock } from "../csv/project.ts";
import type { ProjectionRequest } from "../types.ts";

const { port, request } = workerData as { port: MessagePort; request: ProjectionRequest };
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

port.on("message", (bytes: Uint8Array) => {
  port.postMessage(isUtf8(bytes) ? projectBlock(decoder.decode(bytes), request) : undefined);
});
