// Missing cells are filled in two ways. A fit needs the spread of the data, since a repeated fill value would look like a
// cluster, so it gets values drawn from similar rows. Labels must be reproducible, so they come from stored prototypes.

import { computeColumnMoments } from "../backends/memory/feature-matrix.ts";
import type { Dataset } from "../data/dataset.ts";
import { sampleRowsByWeight } from "../data/select-rows.ts";
import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  formatQuantity,
  option,
} from "../diagnostics/diagnostic.ts";
import { clamp } from "../math/floats.ts";
import { drawIndex, type Random } from "../math/random.ts";
import { computePartialDistance, findNearestPrototype } from "../preprocessing/impute.ts";
import type { ImputeStep } from "../preprocessing/step.ts";

/** Prototypes and donors come from a sample of this many rows. */
const SAMPLE_SIZE = 3000;
/** Each prototype adds a distance to every incomplete row, and a branch to its SQL. */
const MAX_PROTOTYPES = 32;
const ROWS_PER_PROTOTYPE = 20;
/** A prototype's cell is a mean of at least this many cells, or else the column's mean, so that it discloses no row. */
const MIN_CELLS_PER_MEAN = 3;
const LLOYD_ITERATIONS = 10;
/** A donor is the nearest of this many rows, so a cluster of 3% of the rows supplies its own 86% of the time. */
const DONOR_CANDIDATES = 64;

/**
 * A category varies within a cluster far more than the numbers do. At full weight, a donor from another cluster with the
 * same category would often be the nearest, and the filled row would lie between the clusters.
 */
const DONOR_INDICATOR_FACTOR = 1 / 3;
/** Copies of one donor's value would form a cluster of zero variance. Uniform noise of this width, in sds, spreads them. */
const TIE_BREAKING_WIDTH = 0.25;
/** A column with no more distinct values keeps its ties, which the methods already allow for. */
const MAX_DISCRETE_VALUES = 20;

/** Fits prototypes by k-means on the cells that are present (k-POD: Chi, Chi and Baraniuk 2016). */
export function fitImputeStep(data: Dataset, random: Random): ImputeStep {
  const moments = data.columns.map((column) => computeColumnMoments(column, data));
  const emptyColumn = moments.findIndex(({ count }) => count === 0);
  if (emptyColumn >= 0) {
    throw createInputError(
      "NO_VALID_ROWS",
    )`Column ${data.names ? { column: data.names[emptyColumn] } : emptyColumn} has no value from which to impute. Remove it.`;
  }
  const means = moments.map(({ mean }) => mean + 0);
  const factors = moments.map(({ sd }, j) =>
    data.isIndicator?.[j] ? 1 / (moments[j].max || 1) : sd > 0 ? Math.min(1 / sd, Number.MAX_VALUE) : 0,
  );
  const rows = sampleCells(data);
  const count = clamp(Math.round(rows.length / ROWS_PER_PROTOTYPE), Math.min(3, rows.length), MAX_PROTOTYPES);

  // k-means++ seeding.
  let prototypes: number[][] = [];
  const distances = new Float64Array(rows.length).fill(Number.MAX_VALUE / rows.length);
  while (prototypes.length < count) {
    const prototype = Array.from(rows[drawIndex(distances, random)], (cell, j) =>
      Number.isFinite(cell) ? cell : means[j],
    );
    prototypes.push(prototype);
    for (const [i, cells] of rows.entries())
      distances[i] = Math.min(distances[i], computePartialDistance(cells, prototype, factors, distances[i]));
  }
  for (let iteration = 0; iteration < LLOYD_ITERATIONS; iteration++) {
    const updated = prototypes.map(() => means.map(() => 0));
    const cellCounts = prototypes.map(() => means.map(() => 0));
    for (const cells of rows) {
      const nearest = findNearestPrototype(cells, prototypes, factors);
      for (let j = 0; j < cells.length; j++)
        if (Number.isFinite(cells[j]))
          updated[nearest][j] += (cells[j] - updated[nearest][j]) / ++cellCounts[nearest][j];
    }
    prototypes = updated.map((prototype, index) =>
      prototype.map((mean, j) =>
        cellCounts[index][j] >= MIN_CELLS_PER_MEAN && Number.isFinite(mean) ? mean : means[j],
      ),
    );
  }
  return { type: "impute", prototypes, factors };
}

/** `filled`, with each cell that is missing in `data` copied from a similar row instead (random hot-deck imputation). */
export function drawMissingCells(
  data: Dataset,
  filled: Dataset,
  { factors }: ImputeStep,
  random: Random,
): Dataset {
  const donors = sampleCells(data);
  for (let i = donors.length - 1; i > 0; i--) {
    const other = Math.floor(random() * (i + 1));
    [donors[i], donors[other]] = [donors[other], donors[i]];
  }
  const columns = filled.columns.map((column) => new Float64Array(column));
  const cells = new Float64Array(columns.length);
  const noiseWidths = factors.map((factor, j) => {
    const isContinuous = new Set(donors.map((donor) => donor[j])).size > MAX_DISCRETE_VALUES;
    return isContinuous && factor > 0 ? TIE_BREAKING_WIDTH / factor : 0;
  });
  const donorFactors = Float64Array.from(factors, (factor, j) =>
    data.isIndicator?.[j] ? DONOR_INDICATOR_FACTOR * factor : factor,
  );
  // A small table offers fewer candidates, or every similar row would get the same donor.
  const candidateCount = Math.min(DONOR_CANDIDATES, Math.ceil(donors.length / 4));
  for (let row = 0; row < data.rowCount; row++) {
    let missing: number[] = [];
    for (let j = 0; j < cells.length; j++) {
      cells[j] = data.columns[j][row];
      if (Number.isFinite(cells[j])) continue;
      cells[j] = Number.NaN;
      missing.push(j);
    }
    if (missing.length === cells.length) continue;
    // If the donor lacks some of the cells too, the next one must also match those already drawn.
    while (missing.length > 0) {
      const start = Math.floor(random() * (donors.length - candidateCount + 1));
      let nearest: Float64Array | undefined;
      let minDistance = Number.POSITIVE_INFINITY;
      for (let i = start; i < start + candidateCount; i++) {
        const donor = donors[i];
        const distance = computeDonorDistance(cells, donor, donorFactors, minDistance);
        if (distance < minDistance && !Number.isNaN(donor[missing[0]])) {
          nearest = donor;
          minDistance = distance;
        }
      }
      // Without a donor, the cell keeps its prototype's value.
      if (!nearest) missing.shift();
      missing = missing.filter((j) => {
        if (!nearest || Number.isNaN(nearest[j])) return true;
        cells[j] = nearest[j];
        columns[j][row] = nearest[j] + noiseWidths[j] * (random() - 0.5);
        return false;
      });
    }
  }
  return { ...filled, columns };
}

/** Over the cells that the row has, up to `limit`. One that the donor lacks counts 2, the mean for two unrelated rows. */
function computeDonorDistance(
  cells: Float64Array,
  donor: Float64Array,
  factors: Float64Array,
  limit: number,
): number {
  let distance = 0;
  for (let j = 0; j < cells.length && distance < limit; j++) {
    const difference = (cells[j] - donor[j]) * factors[j];
    if (!Number.isNaN(difference)) distance += difference * difference;
    else if (!Number.isNaN(cells[j])) distance += 2;
  }
  return distance;
}

/** The cells of a sample of the rows that have any, with NaN for a missing one. */
function sampleCells(data: Dataset): Float64Array[] {
  return Array.from(sampleRowsByWeight(data, SAMPLE_SIZE, true), (row) =>
    Float64Array.from(data.columns, (column) => (Number.isFinite(column[row]) ? column[row] : Number.NaN)),
  ).filter((cells) => cells.some(Number.isFinite));
}

/** A note on the unlabeled rows that have some cells. */
export function diagnoseImputableRows(count = 0): Diagnostic[] {
  if (count === 0) return [];
  return [
    createDiagnostic(
      "IMPUTABLE_ROWS",
    )`${formatQuantity(count, "row")} with some missing cells got no label. To include ${count === 1 ? "it" : "them"}, set ${option("impute", true)}.`,
  ];
}
