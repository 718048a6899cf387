import { availableParallelism } from "node:os";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { MAX_COLUMNS } from "../limits.ts";
import type { LineBlock, ProjectionRequest } from "../types.ts";

/** The main thread parses every projected cell, so more workers than this would be idle. */
const MAX_WORKERS = 3;
const MAX_PENDING_BLOCKS = 6;
/** Long enough that a worker has answered by the time its block is needed. */
const LOOKAHEAD_BYTES = 3 * 2 ** 20;

interface PoolWorker {
  thread: Worker;
  port: MessagePort;
  pendingBlocks: LineBlock[];
}

/**
 * The same blocks, some with a projection from a worker thread. It never waits for one: the caller splits any other
 * block itself, which balances the load and makes a failed worker harmless.
 */
export async function* projectBlocksInWorkers(
  blocks: AsyncIterable<LineBlock>,
  request: ProjectionRequest,
): AsyncGenerator<LineBlock> {
  const workers = Array.from({ length: Math.min(availableParallelism() - 1, MAX_WORKERS) }, () =>
    startWorker(request),
  );
  const queue: LineBlock[] = [];
  let queuedBytes = 0;
  try {
    for await (const block of blocks) {
      workers.forEach(receiveProjections);
      const worker = workers.find(({ pendingBlocks }) => pendingBlocks.length < MAX_PENDING_BLOCKS);
      // A longer block could hold a row past the column limit.
      if (worker && block.bytes.length <= MAX_COLUMNS) {
        const copy = block.bytes.slice();
        worker.port.postMessage(copy, [copy.buffer]);
        worker.pendingBlocks.push(block);
      }
      queue.push(block);
      queuedBytes += block.bytes.length;
      for (; queuedBytes > LOOKAHEAD_BYTES; queuedBytes -= (queue.shift() as LineBlock).bytes.length)
        yield queue[0];
    }
    for (const block of queue) {
      workers.forEach(receiveProjections);
      yield block;
    }
  } finally {
    for (const { thread } of workers) void thread.terminate();
  }
}

function startWorker(request: ProjectionRequest): PoolWorker {
  const { port1: port, port2 } = new MessageChannel();
  const thread = new Worker(new URL("./csv-worker.ts", import.meta.url), {
    workerData: { port: port2, request },
    transferList: [port2],
    execArgv: [],
  });
  thread.on("error", () => {}).unref();
  return { thread, port, pendingBlocks: [] };
}

function receiveProjections({ port, pendingBlocks }: PoolWorker): void {
  for (let reply = receiveMessageOnPort(port); reply; reply = receiveMessageOnPort(port))
    (pendingBlocks.shift() as LineBlock).projection = reply.message;
}
