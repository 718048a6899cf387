// A sparse Cholesky factorization of a graph's normalized Laplacian. In reverse Cuthill-McKee order each row's
// entries, and those of the factor, are near the diagonal. The bandwidth grows with the clusters' dimension.
import type { AffinityGraph } from "./affinity-graph.ts";

/** Row i of a lower triangle, from column `i + 1 - row.length` to the diagonal. */
type Envelope = Float64Array[];

/** Added to the diagonal, since the Laplacian itself is singular. */
const SHIFT = 1e-11;

/** Returns a function that multiplies a vector, in position, by the inverse of the slightly shifted I - D^-1/2 W D^-1/2. */
export function createLaplacianSolver(graph: AffinityGraph): (vector: Float64Array) => void {
  const order = orderByCuthillMcKee(graph);
  const rows = buildLaplacian(graph, order);
  factorizeEnvelope(rows);
  const ordered = new Float64Array(order.length);
  return (vector) => {
    for (let position = 0; position < order.length; position++) ordered[position] = vector[order[position]];
    solveFactorized(rows, ordered);
    for (let position = 0; position < order.length; position++) vector[order[position]] = ordered[position];
  };
}

/** The nodes in the reverse of a breadth-first search from a peripheral node of the graph, which must be connected. */
function orderByCuthillMcKee({ edges, degrees }: AffinityGraph): number[] {
  const adjacent = Array.from(degrees, (): number[] => []);
  for (const { from, to } of edges) {
    adjacent[from].push(to);
    adjacent[to].push(from);
  }
  const searchBreadthFirst = (start: number): number[] => {
    const reached = new Set([start]);
    for (const node of reached) for (const other of adjacent[node]) reached.add(other);
    return [...reached].reverse();
  };
  return searchBreadthFirst(searchBreadthFirst(0)[0]);
}

function buildLaplacian({ edges, degrees }: AffinityGraph, order: number[]): Envelope {
  const positions = new Int32Array(order.length);
  for (let position = 0; position < order.length; position++) positions[order[position]] = position;
  const lengths = new Int32Array(order.length).fill(1);
  for (const { from, to } of edges) {
    const row = Math.max(positions[from], positions[to]);
    lengths[row] = Math.max(lengths[row], 1 + Math.abs(positions[from] - positions[to]));
  }
  const rows = Array.from(lengths, (length) => new Float64Array(length).fill(1 + SHIFT, length - 1));
  for (const { from, to, weight } of edges) {
    const row = rows[Math.max(positions[from], positions[to])];
    row[row.length - 1 - Math.abs(positions[from] - positions[to])] -=
      weight / Math.sqrt(degrees[from] * degrees[to]);
  }
  return rows;
}

function factorizeEnvelope(rows: Envelope): void {
  rows.forEach((row, index) => {
    for (let offset = 0; offset < row.length; offset++) {
      const other = rows[index + 1 - row.length + offset];
      const last = other.length - 1;
      const shared = Math.min(offset, last);
      const remainder = row[offset] - multiplyRanges(row, offset - shared, other, last - shared, shared);
      row[offset] = other === row ? Math.sqrt(Math.max(remainder, SHIFT)) : remainder / other[last];
    }
  });
}

function solveFactorized(rows: Envelope, vector: Float64Array): void {
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    const last = row.length - 1;
    vector[index] = (vector[index] - multiplyRanges(row, 0, vector, index - last, last)) / row[last];
  }
  for (let index = rows.length - 1; index >= 0; index--) {
    const row = rows[index];
    const last = row.length - 1;
    const value = vector[index] / row[last];
    vector[index] = value;
    for (let offset = 0; offset < last; offset++) vector[index - last + offset] -= value * row[offset];
  }
}

/** The dot product of two ranges. Two accumulators let the additions overlap. */
function multiplyRanges(
  first: Float64Array,
  i: number,
  other: Float64Array,
  j: number,
  length: number,
): number {
  let even = length & 1 ? first[i + length - 1] * other[j + length - 1] : 0;
  let odd = 0;
  for (let offset = 1; offset < length; offset += 2) {
    even += first[i + offset - 1] * other[j + offset - 1];
    odd += first[i + offset] * other[j + offset];
  }
  return even + odd;
}
