import { createSamplers } from "./data.ts";

/** The point of each group at a position from 0 to 1 on its curve. */
const CURVES = {
  rings: (group, position, { inner = 0.5 }) =>
    toCartesian(group === 0 ? inner : group, 2 * Math.PI * position),
  moons: (group, position) => {
    const [x, y] = toCartesian(1, Math.PI * position);
    return group === 0 ? [x, y] : [1 - x, 0.5 - y];
  },
  spirals: (group, position, { k = 2, turns = 1.5 }) => {
    const radius = 0.15 + 0.85 * position;
    return toCartesian(radius, 2 * Math.PI * (turns * radius + group / k));
  },
};

function toCartesian(radius, angle) {
  return [radius * Math.cos(angle), radius * Math.sin(angle)];
}

/** k noisy curves of a shape, as an object of columns, with the true labels. Positions are random unless `even`. */
export function generateCurves(shape, options) {
  const { n, noise, k = 2, seed = 1, even = false } = options;
  const { uniform, normal } = createSamplers(seed);
  const truth = new Int32Array(n).map((_, row) => row % k);
  const [x, y] = [new Float64Array(n), new Float64Array(n)];
  truth.forEach((group, row) => {
    const point = CURVES[shape](group, even ? row / n : uniform(), options);
    [x[row], y[row]] = point.map((value) => value + noise * normal());
  });
  return { columns: { x, y }, truth };
}

/** Unit normal clusters with uniform centers, in uniform noise whose true label is -2. */
export function createNoisyBlobs({
  rowCount,
  columnCount,
  k,
  noiseFraction = 0.05,
  extent = Math.max(200 / columnCount, 5),
  seed = 1,
}) {
  const { uniform, normal } = createSamplers(seed);
  const truth = new Int32Array(rowCount).map((_, row) => (uniform() < noiseFraction ? -2 : row % k));
  const createColumn = () => {
    const centers = Array.from({ length: k }, () => extent * uniform());
    return new Float64Array(rowCount).map((_, row) =>
      truth[row] < 0 ? extent * uniform() : centers[truth[row]] + normal(),
    );
  };
  const entries = Array.from({ length: columnCount }, (_, index) => [`x${index}`, createColumn()]);
  return { columns: Object.fromEntries(entries), truth };
}
