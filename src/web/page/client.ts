import type { Progress } from "../../options/fit-options.ts";
import type { Failure, TaskReply, TaskRequest, Tasks } from "../protocol.ts";

/** A superseded task gets this long to finish, since terminating the worker means reading the file again. */
const TERMINATE_TIMEOUT_MS = 1500;

const WORKER_FAILURE: Failure = {
  code: "WORKER_FAILED",
  parts: ["The page's worker stopped. Reload the page; a very large file needs the distcut command."],
};

export interface CallOptions {
  /** If it aborts, the call's promise never settles. */
  signal?: AbortSignal;
  onProgress(progress: Progress): void;
}

interface Call extends CallOptions {
  request: TaskRequest;
  resolve(result: unknown): void;
  reject(failure: Failure): void;
}

/** Runs tasks in a worker, one at a time. */
export class WorkerClient {
  #worker: Worker | undefined = this.#startWorker();
  #runningCall: Call | undefined;
  #queue: Call[] = [];
  #terminateTimer: ReturnType<typeof setTimeout> | undefined;

  /** Rejects with a `Failure`. */
  call<Task extends keyof Tasks>(
    task: Task,
    argument: Parameters<Tasks[Task]>[0],
    options: CallOptions,
  ): ReturnType<Tasks[Task]> {
    return new Promise((resolve, reject) => {
      const call = { ...options, request: { task, argument } as TaskRequest, resolve, reject };
      options.signal?.addEventListener("abort", () => {
        if (this.#runningCall === call)
          this.#terminateTimer = setTimeout(() => this.#terminateWorker(), TERMINATE_TIMEOUT_MS);
      });
      this.#queue.push(call);
      if (!this.#runningCall) this.#startNextCall();
    }) as ReturnType<Tasks[Task]>;
  }

  #startWorker(): Worker {
    const worker = new Worker(new URL("../worker/main.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<TaskReply>) => {
      this.#deliverReply(data);
      if (!("progress" in data)) this.#startNextCall();
    };
    worker.onerror = () => {
      this.#deliverReply({ failure: WORKER_FAILURE });
      this.#terminateWorker();
    };
    return worker;
  }

  #deliverReply(reply: TaskReply): void {
    const call = this.#runningCall;
    if (!call || call.signal?.aborted) return;
    if ("progress" in reply) call.onProgress(reply.progress);
    else if ("failure" in reply) call.reject(reply.failure);
    else call.resolve(reply.result);
  }

  #terminateWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#startNextCall();
  }

  #startNextCall(): void {
    clearTimeout(this.#terminateTimer);
    this.#queue = this.#queue.filter(({ signal }) => !signal?.aborted);
    this.#runningCall = this.#queue.shift();
    if (!this.#runningCall) return;
    this.#worker ??= this.#startWorker();
    this.#worker.postMessage(this.#runningCall.request);
  }
}
