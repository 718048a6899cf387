/** The sum of `term` over the items. */
export function sumBy<Item>(items: readonly Item[], term: (item: Item, index: number) => number): number {
  let sum = 0;
  for (let index = 0; index < items.length; index++) sum += term(items[index], index);
  return sum;
}

/** The first index from 0 to `length` at which `isReached`, which must be monotonic. */
export function findFirstIndex(length: number, isReached: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isReached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The prefix sums of `term`: 0, then one more for each item. */
export function computePrefixSums<Item>(items: readonly Item[], term: (item: Item) => number): Float64Array {
  const totals = new Float64Array(items.length + 1);
  for (let index = 0; index < items.length; index++) totals[index + 1] = totals[index] + term(items[index]);
  return totals;
}

/** `cut(j)` for j from 1 to k - 1: one for each boundary between k classes. */
export function mapCuts<Cut>(k: number, cut: (j: number) => Cut): Cut[] {
  const cuts: Cut[] = [];
  for (let j = 1; j < k; j++) cuts.push(cut(j));
  return cuts;
}

/** The indices of the items that pass the test. */
export function findIndices<Item>(
  items: ArrayLike<Item>,
  test: (item: Item, index: number) => boolean,
): number[] {
  const indices: number[] = [];
  for (let index = 0; index < items.length; index++) if (test(items[index], index)) indices.push(index);
  return indices;
}
