// The executor of block tasks on several threads. Each thread claims the next block from a shared counter, so the
// coordinator never waits for a thread that is still starting or busy.
import { type BlockExecutor, runBlocks } from "../kernels/block-tasks.ts";

interface BlockRequest {
  taskName: string;
  input: unknown;
  blockCount: number;
  counters: Int32Array;
}

const NEXT_BLOCK = 0;
const FINISHED_COUNT = 1;

/** The executor for the thread that runs the fit. Each port leads to a thread that has called `serveBlocks`. */
export function createBlockExecutor(ports: MessagePort[]): BlockExecutor {
  return (taskName, input, blockCount) => {
    const counters = new Int32Array(new SharedArrayBuffer(8));
    const request: BlockRequest = { taskName, input, blockCount, counters };
    for (const port of ports.slice(0, blockCount - 1)) port.postMessage(request);
    runClaimedBlocks(request);
    // If another thread fails, the pool terminates this one, so the wait needs no timeout.
    let finishedCount = Atomics.load(counters, FINISHED_COUNT);
    while (finishedCount < blockCount) {
      Atomics.wait(counters, FINISHED_COUNT, finishedCount);
      finishedCount = Atomics.load(counters, FINISHED_COUNT);
    }
  };
}

/** Runs blocks of each request that arrives on `port`. */
export function serveBlocks(port: MessagePort): void {
  port.onmessage = ({ data }: MessageEvent<BlockRequest>): void => runClaimedBlocks(data);
}

function runClaimedBlocks({ taskName, input, blockCount, counters }: BlockRequest): void {
  if (Atomics.load(counters, NEXT_BLOCK) >= blockCount) return;
  let claimedCount = 0;
  function* claimBlocks(): Generator<number> {
    for (;;) {
      const block = Atomics.add(counters, NEXT_BLOCK, 1);
      if (block >= blockCount) return;
      claimedCount++;
      yield block;
    }
  }
  runBlocks(taskName, input, claimBlocks());
  Atomics.add(counters, FINISHED_COUNT, claimedCount);
  Atomics.notify(counters, FINISHED_COUNT);
}
