import { createKernelLoader, type Heap } from "../runtime.ts";
import simd from "../simd/products.generated.ts";

/** A panel holds 4 vectors of `depth` f64 values, interleaved. Vector counts are multiples of 4. */
export interface ProductKernels {
  /** Writes the dot product of each vector at `first` with each vector at `second` to `output`, row-major. */
  multiplyPanels(
    first: number,
    firstCount: number,
    second: number,
    secondCount: number,
    depth: number,
    output: number,
  ): void;
  /**
   * Sums the Euclidean distances between two f32 tiles of `distances.ts`, from their dot products. Adds 4 partial sums
   * per row to `firstSums`, and 1 sum per row to `secondSums`. It omits each pair whose squared distance is not
   * above `minRatio` times the sum of its squared norms, and returns the number of the others. Overwrites the 16 bytes at
   * address 0.
   */
  sumDistances(
    first: number,
    firstCount: number,
    second: number,
    secondCount: number,
    depth: number,
    minRatio: number,
    firstSums: number,
    secondSums: number,
  ): number;
}

export const getProductKernels = /* @__PURE__ */ createKernelLoader<ProductKernels>(
  simd,
  createScalarProductKernels,
);

/** The scalar fallback of ../simd/products.ts. Its products are bit-identical. */
export function createScalarProductKernels(heap: Heap): ProductKernels {
  return {
    // Without SIMD, f32 is no faster than the f64 kernels that the caller falls back to.
    sumDistances: () => -1,

    multiplyPanels(first, firstCount, second, secondCount, depth, output): void {
      const { f64 } = heap;
      for (let i = 0; i < firstCount; i++) {
        const left = (first >> 3) + getPanelOffset(i, depth);
        for (let j = 0; j < secondCount; j++) {
          const right = (second >> 3) + getPanelOffset(j, depth);
          let sum = 0;
          for (let index = 0; index < 4 * depth; index += 4) sum += f64[left + index] * f64[right + index];
          f64[(output >> 3) + i * secondCount + j] = sum;
        }
      }
    },
  };
}

/** The index of a vector's first value among panels. Its other values follow at a stride of 4. */
export function getPanelOffset(vector: number, depth: number): number {
  return (vector & ~3) * depth + (vector & 3);
}

/**
 * The Gram matrix of `count` vectors of length `depth`, row-major. `writeVector` must store the values of a vector
 * in `target` from index `offset`, at a stride of 4.
 */
export function computeGramMatrix(
  count: number,
  depth: number,
  writeVector: (vector: number, target: Float64Array, offset: number) => void,
): Float64Array {
  const { kernels, heap, reserve } = getProductKernels();
  const paddedCount = (count + 3) & ~3;
  const output = paddedCount * depth;
  reserve(8 * (output + 4 * paddedCount));
  const { f64 } = heap;
  for (let vector = 0; vector < count; vector++) writeVector(vector, f64, getPanelOffset(vector, depth));
  const gram = new Float64Array(count * count);
  for (let start = 0; start < count; start += 4) {
    kernels.multiplyPanels(8 * start * depth, 4, 0, start + 4, depth, 8 * output);
    for (let i = start; i < Math.min(start + 4, count); i++) {
      const row = output + (i - start) * (start + 4);
      for (let j = 0; j <= i; j++) gram[i * count + j] = gram[j * count + i] = f64[row + j];
    }
  }
  return gram;
}
