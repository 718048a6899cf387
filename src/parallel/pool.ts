// The worker pool. It runs one fit at a time, on all requested threads, and starts workers only when they are needed.
import type { Clustering } from "../models/clustering.ts";
import type { Progress } from "../options/fit-options.ts";
import { deserializeError, type FitRequest, type WorkerRequest, type WorkerResponse } from "./protocol.ts";
import { startThread, type Thread } from "./threads.ts";

/** How a caller observes and cancels a fit. */
export interface FitControls {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

interface Job extends FitControls, PromiseWithResolvers<Clustering> {
  request: FitRequest;
}

/** WebAssembly memory never shrinks, so idle workers are terminated to release it. */
const IDLE_TIMEOUT_MS = 10_000;

let workers: Thread<WorkerRequest, WorkerResponse>[] = [];
/** The first job is running. */
const queue: Job[] = [];
let idleTimer: ReturnType<typeof setTimeout> | undefined;

/** Queues a fit. Aborting it, or the failure of a worker, rejects only this fit. */
export async function runInPool(
  request: FitRequest,
  { signal, onProgress }: FitControls,
): Promise<Clustering> {
  const job: Job = { ...Promise.withResolvers(), request, signal, onProgress };
  const abort = (): void => cancelJob(job, signal?.reason);
  signal?.addEventListener("abort", abort);
  if (queue.push(job) === 1) startNextJob();
  try {
    return await job.promise;
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}

function startNextJob(): void {
  const [job] = queue;
  clearTimeout(idleTimer);
  for (const worker of workers) worker.setReferenced(job !== undefined);
  if (!job) {
    idleTimer = setTimeout(terminateWorkers, IDLE_TIMEOUT_MS);
    idleTimer.unref?.();
    return;
  }
  try {
    while (workers.length < job.request.threadCount) addWorker();
    workers[0].postMessage({ type: "fit", request: job.request });
  } catch (error) {
    cancelJob(job, error);
  }
}

function addWorker(): void {
  const worker = startThread<WorkerRequest, WorkerResponse>();
  // A terminated worker can still deliver events.
  worker.onMessage((response) => workers.includes(worker) && handleResponse(response));
  worker.onFailure((cause) => {
    if (!workers.includes(worker)) return;
    if (queue.length === 0) terminateWorkers();
    else cancelJob(queue[0], new Error(`A worker thread failed: ${cause.message}`, { cause }));
  });
  if (workers.push(worker) === 1) return;
  const { port1, port2 } = new MessageChannel();
  workers[0].postMessage({ type: "connect", port: port1 }, [port1]);
  worker.postMessage({ type: "serve", port: port2 }, [port2]);
}

function handleResponse(response: WorkerResponse): void {
  const [job] = queue;
  if (response.type === "progress") {
    try {
      job.onProgress?.(response.progress);
    } catch (error) {
      cancelJob(job, error);
    }
    return;
  }
  if (response.type === "result") job.resolve(response.result);
  else job.reject(deserializeError(response.error));
  queue.shift();
  startNextJob();
}

/** A running fit cannot be interrupted, so its workers are terminated. */
function cancelJob(job: Job, reason: unknown): void {
  const index = queue.indexOf(job);
  if (index < 0) return;
  queue.splice(index, 1);
  job.reject(reason);
  if (index > 0) return;
  terminateWorkers();
  startNextJob();
}

function terminateWorkers(): void {
  for (const worker of workers) worker.terminate();
  workers = [];
}
