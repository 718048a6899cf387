/** The dot product, over the length of the first vector. Two accumulators let the additions be pipelined. */
export function computeDotProduct(first: ArrayLike<number>, second: ArrayLike<number>): number {
  const { length } = first;
  let even = length & 1 ? first[length - 1] * second[length - 1] : 0;
  let odd = 0;
  for (let index = 1; index < length; index += 2) {
    even += first[index - 1] * second[index - 1];
    odd += first[index] * second[index];
  }
  return even + odd;
}

/** Adds `factor` times one vector to the start of another, in place. */
export function addMultiple(
  target: number[] | Float64Array,
  factor: number,
  addend: ArrayLike<number>,
): void {
  const { length } = addend;
  for (let index = 0; index < length; index++) target[index] += factor * addend[index];
}

/** Makes `vector` a unit vector orthogonal to the unit vectors `others`, in place. Returns its length before the scaling. */
export function orthonormalize(vector: Float64Array, others: Float64Array[]): number {
  // The second pass removes the rounding error of the first.
  for (const other of [...others, ...others]) addMultiple(vector, -computeDotProduct(vector, other), other);
  const length = Math.hypot(...vector);
  for (let index = 0; index < vector.length && length > 0; index++) vector[index] /= length;
  return length;
}
