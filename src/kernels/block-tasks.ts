// A pass over many rows is split into fixed blocks. Each block writes its own part of the output, and the caller
// reduces the parts in block order, so the result does not depend on which thread ran which block.

/** Processes the blocks with the given indices. It must write only to arrays from `allocateOutput`. */
export type BlockTask<Input> = (input: Input, blocks: Iterable<number>) => void;

/** Runs the blocks of a task on several threads, and returns when all have finished. */
export type BlockExecutor = (taskName: string, input: unknown, blockCount: number) => void;

interface TypedArrayConstructor<Array> {
  new (buffer: ArrayBuffer): Array;
  BYTES_PER_ELEMENT: number;
}

const tasks = new Map<string, BlockTask<never>>();
const sharedCopies = new WeakMap<object, unknown>();
let executor: BlockExecutor | undefined;

/**
 * Registers a task under a unique name, and returns the function that runs its blocks 0 to `blockCount` - 1.
 * `input` is sent to other threads by structured clone, so pass large arrays through `shareInput`.
 */
export function defineBlockTask<Input>(
  name: string,
  task: BlockTask<Input>,
): (input: Input, blockCount: number) => void {
  tasks.set(name, task);
  return (input, blockCount) => {
    if (executor && blockCount > 1) executor(name, input, blockCount);
    else task(input, new Array(blockCount).keys());
  };
}

/** Runs some blocks of a registered task on the calling thread. */
export function runBlocks(taskName: string, input: unknown, blocks: Iterable<number>): void {
  (tasks.get(taskName) as BlockTask<unknown>)(input, blocks);
}

/** Sets the executor of this thread. Only a worker thread has one, since it blocks until the others finish. */
export function setBlockExecutor(blockExecutor: BlockExecutor | undefined): void {
  executor = blockExecutor;
}

/** A zeroed typed array that every thread of a task can read and write. */
export function allocateOutput<Array>(type: TypedArrayConstructor<Array>, length: number): Array {
  const byteCount = length * type.BYTES_PER_ELEMENT;
  return new type((executor ? new SharedArrayBuffer(byteCount) : new ArrayBuffer(byteCount)) as ArrayBuffer);
}

/** An array that other threads read without a copy per pass. `values` must not change afterwards. */
export function shareInput<Values extends ArrayLike<number>>(values: Values): Values {
  return executor
    ? (sharedCopies.getOrInsertComputed(values, () => copyToSharedMemory(values)) as Values)
    : values;
}

/** `values` in a SharedArrayBuffer: itself if it is in one, and otherwise a copy. A plain array becomes a Float64Array. */
export function copyToSharedMemory<Values extends ArrayLike<number>>(values: Values): Values {
  const isTyped = ArrayBuffer.isView(values);
  if (isTyped && values.buffer instanceof SharedArrayBuffer) return values;
  // A Node Buffer's own constructor is deprecated.
  const typedType = values instanceof Uint8Array ? Uint8Array : values.constructor;
  const type = (isTyped ? typedType : Float64Array) as Float64ArrayConstructor;
  const copy = new type(new SharedArrayBuffer(values.length * type.BYTES_PER_ELEMENT));
  copy.set(values);
  return copy as unknown as Values;
}
