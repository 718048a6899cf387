import { decomposeSymmetric } from "../math/matrix.ts";
import type { Random } from "../math/random.ts";
import { addMultiple, computeDotProduct } from "../math/vectors.ts";
import type { AffinityGraph } from "./affinity-graph.ts";
import { createLaplacianSolver } from "./laplacian-solver.ts";

/** The smallest eigenvalues of a graph's normalized Laplacian, ascending, and their unit eigenvectors. */
export interface Eigenpairs {
  values: number[];
  vectors: Float64Array[];
}

/**
 * An iteration takes time quadratic in the vector count. With many vectors, an embedding depends on their span alone,
 * which needs fewer iterations than the ratio of two tiny eigenvalues does.
 */
const ITERATIONS = { few: 10, many: 4 };
const MAX_FEW_VECTORS = 21;

/** Inverse subspace iteration. Unlike the Lanczos method, it resolves eigenvalues that are equal or tiny. */
export function computeSmallestEigenpairs(graph: AffinityGraph, count: number, random: Random): Eigenpairs {
  const { degrees } = graph;
  const solve = createLaplacianSolver(graph);
  // Additional vectors accelerate the convergence of the requested ones.
  const size = Math.min(count + Math.min(Math.max(4, count >> 1), MAX_FEW_VECTORS), degrees.length);
  // The first eigenvector is known. It stays in the block to be deflated from the others.
  const block = Array.from({ length: size }, (_, index) =>
    degrees.map((degree) => (index === 0 ? Math.sqrt(degree) : random() - 0.5)),
  );
  orthonormalizeInBlock(block, 0);
  for (let iteration = 0; iteration < ITERATIONS[count > MAX_FEW_VECTORS ? "many" : "few"]; iteration++) {
    for (let index = 1; index < size; index++) {
      solve(block[index]);
      orthonormalizeInBlock(block, index);
    }
  }
  const roots = degrees.map(Math.sqrt);
  const images = block.map((vector) => multiplyByLaplacian(graph, roots, vector));
  const ritz = decomposeSymmetric(
    block.flatMap((vector, row) =>
      images.map((image, column) => (column > row ? 0 : computeDotProduct(vector, image))),
    ),
    size,
  );
  const vectors = ritz.vectors
    .toReversed()
    .slice(0, count)
    .map((coefficients) => {
      const vector = new Float64Array(degrees.length);
      for (let index = 0; index < size; index++) addMultiple(vector, coefficients[index], block[index]);
      return vector;
    });
  return { values: ritz.values.toReversed().slice(0, count), vectors };
}

/** Gram-Schmidt against the earlier vectors, four at a time, and repeated only after heavy cancellation. */
function orthonormalizeInBlock(block: Float64Array[], index: number): void {
  const vector = block[index];
  let squaredNorm = computeDotProduct(vector, vector);
  for (let pass = 0; pass < 2; pass++) {
    const initialSquaredNorm = squaredNorm;
    let other = 0;
    for (; other + 4 <= index; other += 4) subtractProjections(vector, block, other);
    for (; other < index; other++)
      addMultiple(vector, -computeDotProduct(vector, block[other]), block[other]);
    squaredNorm = computeDotProduct(vector, vector);
    if (squaredNorm > 1e-8 * initialSquaredNorm) break;
  }
  const factor = squaredNorm > 0 ? 1 / Math.sqrt(squaredNorm) : 0;
  for (let node = 0; node < vector.length; node++) vector[node] *= factor;
}

function subtractProjections(vector: Float64Array, block: Float64Array[], start: number): void {
  const [a, b, c, d] = block.slice(start, start + 4);
  let alongA = 0;
  let alongB = 0;
  let alongC = 0;
  let alongD = 0;
  for (let node = 0; node < vector.length; node++) {
    const value = vector[node];
    alongA += value * a[node];
    alongB += value * b[node];
    alongC += value * c[node];
    alongD += value * d[node];
  }
  for (let node = 0; node < vector.length; node++)
    vector[node] -= alongA * a[node] + alongB * b[node] + (alongC * c[node] + alongD * d[node]);
}

function multiplyByLaplacian(
  { edges }: AffinityGraph,
  roots: Float64Array,
  vector: Float64Array,
): Float64Array {
  const image = vector.slice();
  for (const { from, to, weight } of edges) {
    const entry = weight / (roots[from] * roots[to]);
    image[from] -= entry * vector[to];
    image[to] -= entry * vector[from];
  }
  return image;
}
