/** A cache of size 1: `compute` runs again only if the key has changed, or if it threw. */
export function memoizeLast<Argument, Result>(
  getKey: (argument: Argument) => unknown,
  compute: (argument: Argument) => Promise<Result>,
): (argument: Argument) => Promise<Result> {
  let cached: { key: string; result: Result } | undefined;
  return async (argument) => {
    const key = JSON.stringify(getKey(argument));
    if (cached?.key !== key) {
      // Releases the old result before the new one is allocated.
      cached = undefined;
      cached = { key, result: await compute(argument) };
    }
    return cached.result;
  };
}
