// The entry of every worker. Importing the pipeline registers all block tasks.

import { setBlockExecutor } from "../kernels/block-tasks.ts";
import { CLUSTER_METHODS } from "../methods/registry.ts";
import { selectMethod } from "../methods/resolve-options.ts";
import type { Progress } from "../options/fit-options.ts";
import { clusterDataset } from "../pipeline/cluster-dataset.ts";
import { createBlockExecutor, serveBlocks } from "./block-executor.ts";
import { type FitRequest, serializeError, type WorkerRequest, type WorkerResponse } from "./protocol.ts";
import { getParentChannel } from "./threads.ts";

const parent = getParentChannel<WorkerResponse, WorkerRequest>();
const ports: MessagePort[] = [];

parent.onMessage((message) => {
  if (message.type === "connect") ports.push(message.port);
  else if (message.type === "serve") serveBlocks(message.port);
  else runFit(message.request);
});

function runFit({ dataset, options, threadCount }: FitRequest): void {
  setBlockExecutor(threadCount > 1 ? createBlockExecutor(ports.slice(0, threadCount - 1)) : undefined);
  try {
    const onProgress = (progress: Progress): void => parent.postMessage({ type: "progress", progress });
    const result = clusterDataset(dataset, selectMethod({ ...options, onProgress }, CLUSTER_METHODS));
    parent.postMessage({ type: "result", result }, detachArrays(result));
  } catch (error) {
    parent.postMessage({ type: "error", error: serializeError(error) });
  }
}

/** Replaces the result's typed arrays with unshared copies, as `cluster` returns, and lists their buffers. */
function detachArrays(record: object): ArrayBuffer[] {
  return Object.entries(record).flatMap(([key, value]) => {
    if (!ArrayBuffer.isView(value)) return value?.constructor === Object ? detachArrays(value) : [];
    const copy = (value as Int32Array).slice();
    Object.assign(record, { [key]: copy });
    return [copy.buffer];
  });
}
