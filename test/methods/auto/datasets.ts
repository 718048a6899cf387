// Seeded generators for `auto`: single populations, and planted groups of each shape, size, dimension and imbalance.
import { evaluate } from "../../../src/index.ts";
import { createSamplers } from "../../support/data.ts";
import { DATASETS, defineDataset, defineFactorDataset } from "../multivariate/mixture/datasets.ts";

const createArray = (length, createItem) => Array.from({ length }, (_, index) => createItem(index));
const repeat = (count, size) => new Array(count).fill(size);
const toCartesian = (radius, angle) => [radius * Math.cos(angle), radius * Math.sin(angle)];
const addNoise = (point, sd, { normal }) => point.map((value) => value + sd * normal());
const rotate = ([x, y], angle) => toCartesian(Math.hypot(x, y), Math.atan2(y, x) + angle);
const drawExponential = ({ uniform }) => -Math.log(1 - uniform());
const drawStudent = (d, degrees, { normal }) => {
  const scale = Math.sqrt(degrees) / Math.hypot(...createArray(degrees, normal));
  return createArray(d, () => scale * normal());
};

/** Each draws one row of `d` columns from a population without groups. */
export const POPULATIONS = {
  normal: (d, { normal }) => createArray(d, normal),
  uniform: (d, { uniform }) => createArray(d, uniform),
  "sheared uniform": (d, { uniform }) =>
    createArray(d, uniform).map((value, j, row) => value + 0.7 * row[(j + 1) % d]),
  exponential: (d, source) => createArray(d, () => drawExponential(source)),
  "correlated exponential": (d, source) => {
    const shared = drawExponential(source);
    return createArray(d, () => shared + drawExponential(source) - 2);
  },
  lognormal: (d, { normal }) => {
    const shared = normal();
    return createArray(d, () => Math.exp(0.6 * shared + 0.8 * normal()));
  },
  "Student-t": (d, source) => drawStudent(d, 3, source),
  parabola: (d, { normal }) => {
    const x = normal();
    return [x, x * x + 0.4 * normal(), ...createArray(d - 2, normal)];
  },
  arc: (d, source) =>
    addNoise([...toCartesian(1, Math.PI * source.uniform()), ...repeat(d - 2, 0)], 0.1, source),
  counts: (d, source) => {
    const shared = drawExponential(source);
    return createArray(d, () => Math.floor(shared + drawExponential(source)));
  },
};

export function drawPopulation(name, n, d, seed) {
  const source = createSamplers(seed);
  return createArray(n, () => POPULATIONS[name](d, source));
}

/** Unit normal blobs at random centers that are at least `separation` apart. */
function defineBlobs(sizes, d, separation, drawOffset = (source) => createArray(d, source.normal)) {
  return (seed) => {
    const centers = [];
    return defineDataset(sizes, (_, source) => {
      let center;
      let side = (separation * sizes.length ** (1 / d)) / Math.sqrt(d / 2);
      do {
        side *= 1.002;
        center = createArray(d, () => side * source.uniform());
      } while (
        centers.some((other) => Math.hypot(...other.map((value, j) => value - center[j])) < separation)
      );
      centers.push(center);
      return () => drawOffset(source).map((value, j) => value + center[j]);
    })(seed);
  };
}

/** Appends rows with the true label -1, which scores ignore. */
function withOutliers(draw, count, drawRow) {
  return (seed) => {
    const { rows, truth, k } = draw(seed);
    const source = createSamplers(seed + 500);
    return {
      rows: [...rows, ...createArray(count, () => drawRow(source))],
      truth: [...truth, ...repeat(count, -1)],
      k,
    };
  };
}

function mapRows(draw, mapRow) {
  return (seed) => {
    const dataset = draw(seed);
    const source = createSamplers(seed + 700);
    return { ...dataset, rows: dataset.rows.map((row) => mapRow(row, source)) };
  };
}

const defineRings = (sizes, sd) =>
  defineDataset(
    sizes,
    (label, source) => () => addNoise(toCartesian(label + 1, 2 * Math.PI * source.uniform()), sd, source),
  );

const defineCrescents = (sizes, sd) =>
  defineDataset(sizes, (label, source) => () => {
    const [x, y] = toCartesian(1, Math.PI * source.uniform());
    return addNoise(label ? [1 - x, 0.5 - y] : [x, y], sd, source);
  });

const defineSpirals = (armCount, size, sd) =>
  defineDataset(repeat(armCount, size), (label, source) => () => {
    const angle = 2.5 * Math.PI * Math.sqrt(0.05 + 0.95 * source.uniform());
    return addNoise(toCartesian(angle, angle + (2 * Math.PI * label) / armCount), sd, source);
  });

const parallel = defineDataset(
  [300, 300],
  (label, { normal }) =>
    () =>
      rotate([10 * normal(), 7 * label + normal()], 0.7),
);

/** Filled shapes of equal density in the square from 0 to 10. */
const FILLED_SHAPES = [
  (x, y) => Math.abs(Math.hypot(x - 2.5, y - 7.3) - 1.9) < 0.4,
  (x, y) => Math.hypot(x - 2.5, y - 7.3) < 0.9,
  (x, y) => x > 5.4 && x < 9.6 && Math.abs(y - 8.3 - 0.7 * Math.sin(2 * x)) < 0.6,
  (x, y) => x > 5.4 && x < 9.6 && Math.abs(y - 6.3 - 0.7 * Math.sin(2 * x)) < 0.6,
  (x, y) => x > 0.4 && x < 5 && y > 0.4 && y < 4.3 && (x < 1.4 || y < 1.4 || y > 3.3),
  (x, y) => (x > 2 && x < 8 && y > 1.9 && y < 2.8) || (x > 6.5 && x < 9.5 && y > 0.5 && y < 4),
];
const filled = defineDataset([950, 250, 500, 500, 1100, 1450], (label, { uniform }) => () => {
  for (;;) {
    const point = [10 * uniform(), 10 * uniform()];
    if (FILLED_SHAPES[label](...point)) return point;
  }
});

/** Unit vectors around topic directions, with a decaying spectrum and a spread that varies by row. */
function defineEmbeddings(sizes, d, signal) {
  const drawVector = ({ normal }) => createArray(d, (j) => normal() / Math.sqrt(1 + ((j * 37) % d) / 20));
  return defineDataset(sizes, (_, source) => {
    const center = drawVector(source);
    return () => {
      const spread = Math.exp(0.25 * source.normal());
      const row = drawVector(source).map((value, j) => spread * value + signal * center[j] + 0.2);
      const norm = Math.hypot(...row);
      return row.map((value) => value / norm);
    };
  });
}

/** Each returns `{ rows, truth, k }` for a seed. */
export const DESIGNS = {
  "two rings": defineRings([300, 500], 0.08),
  "three noisy rings": defineRings([300, 500, 700], 0.15),
  "two crescents": defineCrescents([250, 250], 0.08),
  "small crescents": defineCrescents([100, 100], 0.06),
  "unequal crescents": defineCrescents([600, 100], 0.1),
  "two spirals": defineSpirals(2, 500, 0.25),
  "three thin spirals": defineSpirals(3, 150, 0.05),
  "linked rings": defineDataset([400, 400], (label, source) => () => {
    const [x, y] = toCartesian(1, 2 * Math.PI * source.uniform());
    return addNoise(label ? [x + 1, 0, y] : [x, y, 0], 0.08, source);
  }),
  "ball in a shell": defineDataset([300, 500], (label, source) => () => {
    const point = createArray(3, source.normal);
    return label
      ? addNoise(
          point.map((value) => (8 * value) / Math.hypot(...point)),
          0.5,
          source,
        )
      : point;
  }),
  "filled shapes": filled,
  "filled shapes in noise": withOutliers(filled, 500, ({ uniform }) => [10 * uniform(), 10 * uniform()]),
  "adjacent squares": defineDataset(repeat(4, 300), (label, { uniform }) => () => [
    uniform() + 1.15 * (label % 2),
    uniform() + 1.15 * (label >> 1),
  ]),
  stripes: defineDataset(
    repeat(5, 300),
    (label, { uniform }) =>
      () =>
        rotate([20 * uniform(), 1.5 * label + uniform()], 0.3),
  ),
  "crossing lines": defineDataset(
    [300, 300],
    (label, { normal }) =>
      () =>
        rotate([12 * normal(), 0.5 * normal()], 0.3 + 1.3 * label),
  ),
  "line segments": DATASETS.lines,
  "30 blobs": defineBlobs(repeat(30, 50), 2, 8),
  "30 blobs in 10 columns": defineBlobs(repeat(30, 50), 10, 9),
  "90 blobs": defineBlobs(repeat(90, 60), 3, 8),
  "overlapping blobs": defineBlobs(repeat(12, 300), 2, 3.7),
  "two overlapping blobs": defineBlobs([500, 500], 4, 3.5),
  "few rows": defineBlobs(repeat(3, 15), 3, 7),
  "unequal blobs": defineBlobs([3000, 1000, 100, 40, 20], 3, 7),
  "unequal spreads": DATASETS.unequal,
  "correlated blobs": DATASETS.correlated,
  "gross outliers": withOutliers(defineBlobs([200, 200], 2, 7), 6, ({ normal }) => [
    200 * normal(),
    200 * normal(),
  ]),
  "grouped outliers": withOutliers(defineBlobs([200, 200], 3, 7), 6, ({ normal }) => [
    80 + normal(),
    60 + normal(),
    normal(),
  ]),
  "blobs in noise": withOutliers(defineBlobs(repeat(4, 200), 3, 7), 100, ({ uniform }) =>
    createArray(3, () => 40 * uniform() - 15),
  ),
  "Student-t": defineBlobs(repeat(3, 300), 2, 9, (source) => drawStudent(2, 2, source)),
  "Student-t in 8 columns": defineBlobs(repeat(3, 300), 8, 9, (source) => drawStudent(8, 3, source)),
  "exponential clusters": defineBlobs(repeat(3, 400), 4, 7, (source) =>
    createArray(4, () => drawExponential(source)),
  ),
  "lognormal clusters": mapRows(defineBlobs([500, 300, 200], 3, 6), (row) =>
    row.map((value) => Math.exp(0.6 * value)),
  ),
  "cubes in 6 columns": defineBlobs(repeat(4, 400), 6, 7, ({ uniform }) =>
    createArray(6, () => 3.5 * uniform()),
  ),
  "parallel in 25 noise columns": mapRows(parallel, (row, { normal }) => [
    ...row,
    ...createArray(25, normal),
  ]),
  "parallel in 100 noise columns": mapRows(parallel, (row, { normal }) => [
    ...row,
    ...createArray(100, normal),
  ]),
  "rings in 8 noise columns": mapRows(defineRings([400, 600], 0.08), (row, { uniform }) => [
    ...row,
    ...createArray(8, uniform),
  ]),
  "crescents rotated into 10 columns": mapRows(defineCrescents([400, 400], 0.05), ([x, y], source) =>
    addNoise(
      createArray(10, (j) => x * Math.cos(j) + y * Math.sin(j)),
      0.05,
      source,
    ),
  ),
  "rounded blobs": mapRows(defineBlobs(repeat(3, 1000), 3, 6), (row) => row.map(Math.round)),
  "blobs in 16 columns": DATASETS.wide,
  "shared factors": defineFactorDataset(150, 50),
  "more columns than rows": defineFactorDataset(30, 120),
  embeddings: defineEmbeddings(repeat(8, 120), 384, 0.4),
};

/** The adjusted Rand index over the rows whose true label is not negative. A noise label counts as one more cluster. */
export function computeInlierAri(labels, truth) {
  const rows = [...truth.keys()].filter((row) => truth[row] >= 0);
  return evaluate(
    rows.map((row) => String(labels[row])),
    rows.map((row) => truth[row]),
  ).ari;
}
