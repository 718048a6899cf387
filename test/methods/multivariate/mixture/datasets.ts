// Seeded generators of labeled clusters that a mixture should recover.
import { computeDotProduct } from "../../../../src/math/vectors.ts";
import { createSamplers } from "../../../support/data.ts";

const createArray = (length, createItem) => Array.from({ length }, (_, index) => createItem(index));
const rotatePoint = ([x, y, ...rest], angle) => [
  x * Math.cos(angle) - y * Math.sin(angle),
  x * Math.sin(angle) + y * Math.cos(angle),
  ...rest,
];

/** `cluster(label, source)` returns the sampler of that cluster's rows. */
export function defineDataset(sizes, cluster) {
  return (seed) => {
    const source = createSamplers(seed);
    const rows = sizes.flatMap((size, label) => createArray(size, cluster(label, source)));
    return { rows, truth: sizes.flatMap((size, label) => new Array(size).fill(label)), k: sizes.length };
  };
}

function createBlobSampler(columnCount, spread, { normal }, sd = 1) {
  const center = createArray(columnCount, () => spread * normal());
  return () => center.map((value) => value + sd * normal());
}

export const DATASETS = {
  parallel: defineDataset(
    [200, 200, 200],
    (label, { normal }) =>
      () =>
        rotatePoint([20 * normal(), 8 * label + normal()], 0.6),
  ),
  "parallel in noise": defineDataset(
    [200, 200, 200],
    (label, { normal, uniform }) =>
      () =>
        rotatePoint([60 * uniform(), 8 * label + normal(), normal(), normal(), normal()], 0.9),
  ),
  many: defineDataset(new Array(20).fill(60), (_, source) => createBlobSampler(2, 25, source)),
  unequal: defineDataset([700, 500, 400, 40, 30, 20], (_, source) =>
    createBlobSampler(3, 8, source, 0.3 + 1.5 * source.uniform()),
  ),
  lines: defineDataset(new Array(7).fill(120), (_, { normal, uniform }) => {
    const [x, y, angle, length] = [4 * normal(), 4 * normal(), Math.PI * uniform(), 0.5 + 2 * uniform()];
    return () =>
      rotatePoint([length * normal(), 0.1 * normal()], angle).map((value, axis) => value + [x, y][axis]);
  }),
  correlated: defineDataset([200, 150, 100, 60], (_, source) => {
    const mixing = createArray(6, () => createArray(6, () => 0.5 * source.normal()));
    const draw = createBlobSampler(6, 2, source);
    return () => {
      const row = draw();
      return mixing.map((factors) => computeDotProduct(factors, row));
    };
  }),
  skewed: defineDataset([150, 100, 80], (_, source) => {
    const draw = createBlobSampler(4, 2.5, source);
    return () => draw().map((value) => Math.exp(0.3 * value));
  }),
  // Student's t with 4 degrees of freedom.
  "heavy tails": defineDataset([200, 200, 200], (_, { normal }) => {
    const center = createArray(4, () => 4 * normal());
    return () => {
      const scale = 2 / Math.hypot(...createArray(4, normal));
      return center.map((value) => value + scale * normal());
    };
  }),
  rings: defineDataset([400, 400, 400, 400], (label, { normal, uniform }) => () => {
    const [x, y] = rotatePoint([1 + 0.03 * normal(), 0], 2 * Math.PI * uniform());
    return [x + 3 * (label % 2), y + 3 * (label >> 1)];
  }),
  wide: defineDataset([25, 25, 25], (_, source) => createBlobSampler(16, 1.1, source)),
};

/** Three blobs whose columns share three strong factors that are independent of the clusters. */
export function defineFactorDataset(size, columnCount) {
  return (seed) => {
    const { normal } = createSamplers(seed + 1000);
    const loadings = createArray(columnCount, () => createArray(3, () => 0.7 * normal()));
    return defineDataset([size, size, size], (_, source) => {
      const draw = createBlobSampler(columnCount, 0.7, source);
      return () => {
        const factors = createArray(3, source.normal);
        return draw().map((value, column) => value + computeDotProduct(loadings[column], factors));
      };
    })(seed);
  };
}
