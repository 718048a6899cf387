import { randomLcg, randomNormal } from "d3-random";

/** The best three groups are {1, 2, 3}, {10, 11, 12} and {30, 31}. */
export const THREE_GROUPS = [1, 2, 3, 10, 11, 12, 30, 31];
export const THREE_GROUPS_LABELS = [0, 0, 0, 1, 1, 1, 2, 2];

/** Seeded samplers: `uniform()` from 0 to 1, and a standard `normal()`. */
export function createSamplers(seed) {
  const uniform = randomLcg(seed * 7919);
  return { uniform, normal: randomNormal.source(uniform)() };
}

/** Samplers for the distributions that are common in real data. */
export const SHAPES = {
  uniform: ({ uniform }) => 100 * uniform(),
  normal: ({ normal }) => 50 + 10 * normal(),
  lognormal: ({ normal }) => Math.exp(normal()),
  pareto: ({ uniform }) => (1 - uniform()) ** (-1 / 1.5),
  integer: ({ uniform }) => Math.floor(1000 * uniform()),
  sorted: ({ normal }) => 50 + 10 * normal(),
};

export function createColumn(shape, n, seed = 1) {
  const source = createSamplers(seed);
  const values = new Float64Array(n).map(() => SHAPES[shape](source));
  return shape === "sorted" ? values.sort() : values;
}

/** k unit normal blobs whose centers are drawn with sd `spread`, as an object of columns, with the truth. */
export function createBlobs({ n, d, k, spread, seed = 1 }) {
  const { uniform, normal } = createSamplers(seed);
  const centers = Array.from({ length: k }, () => Array.from({ length: d }, () => spread * normal()));
  const truth = new Int32Array(n).map(() => Math.floor(k * uniform()));
  const createFeature = (index) => new Float64Array(n).map((_, row) => centers[truth[row]][index] + normal());
  return {
    columns: Object.fromEntries(Array.from({ length: d }, (_, index) => [`x${index}`, createFeature(index)])),
    truth,
  };
}

export function shuffleValues(values, seed = 1) {
  const { uniform } = createSamplers(seed);
  return Array.from(values, (value) => [uniform(), value])
    .sort((a, b) => a[0] - b[0])
    .map(([, value]) => value);
}
