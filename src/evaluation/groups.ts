import type { Data } from "../data/dataset.ts";
import { MISSING_LABEL } from "../data/labels.ts";
import { validateLength } from "../data/read-column.ts";
import { readDataset } from "../data/read-dataset.ts";
import { createInputError, formatQuantity } from "../diagnostics/diagnostic.ts";
import type { Column } from "../kernels/column/column.ts";
import { findIndices, sumBy } from "../math/arrays.ts";
import { computeUnitScale } from "../math/floats.ts";
import { COMMON_OPTIONS } from "../options/common.ts";
import type { OptionRule } from "../options/spec.ts";
import { validateOptions } from "../options/validate.ts";
import { encodeClusters, type Label, type Labels } from "./labels.ts";

/** The options of the scores that take data and labels. */
export interface ScoreOptions {
  /** The properties to use, where the data is objects or named columns. */
  columns?: readonly string[];
  /** Whether each column is scaled to sd 1 first, as `cluster` does. Default false: the data as given. */
  standardize?: boolean;
}

/** The complete rows with one label. The columns are copies, which a score may reorder. */
export interface LabeledGroup {
  label: Label;
  size: number;
  columns: Float64Array[];
}

/**
 * Rows grouped by label. Each value is multiplied by its column's scale, so that sums of squares cannot
 * overflow.
 */
export interface GroupedRows {
  groups: LabeledGroup[];
  scales: number[];
  /**
   * The factor of each scaled column in distances. It is not applied yet, because it would round the values.
   */
  distanceFactors: number[];
  /** The distance that corresponds to one data unit, or to one sd with `standardize`. */
  unit: number;
}

/** The input requirements of one score. */
export interface ScoreRequirements {
  /** The rules of its own options. */
  rules?: Record<string, OptionRule>;
  maxGroups?: number;
}

/**
 * The maximum scaled value. Sums of squares cannot overflow, and small values beside a huge one do not
 * underflow.
 */
const MAX_SCALED_VALUE = 2 ** 400;

/** Validates a score's arguments, and groups the complete, labeled rows by label. */
export function readGroups(
  data: Data,
  labels: Labels,
  options: ScoreOptions | undefined,
  { rules, maxGroups = 10_000 }: ScoreRequirements = {},
): GroupedRows {
  const allRules = {
    columns: COMMON_OPTIONS.columns,
    standardize: COMMON_OPTIONS.standardize,
    ...rules,
  };
  const validated: ScoreOptions = validateOptions(allRules, options, "{ standardize: true }");
  const { columns, rowCount } = readDataset(data, { columns: validated.columns });
  const { codes, names } = encodeClusters(labels);
  validateLength("labels", codes.length, rowCount);

  const validCodes = codes.slice();
  const columnScales = columns.map((column) => chooseScale(markMissingRows(column, validCodes)));
  const sizes = new Int32Array(names.length);
  for (let row = 0; row < rowCount; row++) if (validCodes[row] >= 0) sizes[validCodes[row]]++;
  const nonEmptyCodes = findIndices(sizes, (size) => size > 0);
  validateGroupCount(nonEmptyCodes.length, maxGroups);

  const jointScale = columnScales.reduce((min, scale) => Math.min(min, scale));
  const scales = validated.standardize ? columnScales : columns.map(() => jointScale);
  const order = sortRowsByGroup(validCodes, sizes);
  const sorted = columns.map((column, index) => gatherScaled(column, order, scales[index]));
  let end = 0;
  const groups = nonEmptyCodes.map((code) => {
    const size = sizes[code];
    end += size;
    return { label: names[code], size, columns: sorted.map((column) => column.subarray(end - size, end)) };
  });
  return validated.standardize
    ? { groups, scales, distanceFactors: sorted.map(computeStandardizingFactor), unit: MAX_SCALED_VALUE }
    : { groups, scales, distanceFactors: scales.map(() => 1), unit: jointScale };
}

/**
 * Applies `distanceFactors` in place, so that Euclidean distances between the returned rows are the ones to
 * score.
 */
export function applyDistanceFactors({ groups, distanceFactors }: GroupedRows): LabeledGroup[] {
  distanceFactors.forEach((distanceFactor, index) => {
    if (distanceFactor === 1) return;
    const origin = groups[0].columns[index][0];
    for (const { columns } of groups) {
      const values = columns[index];
      for (let row = 0; row < values.length; row++) values[row] = (values[row] - origin) * distanceFactor;
    }
  });
  return groups;
}

/** The number of rows in all the groups. */
export function countRows(groups: LabeledGroup[]): number {
  return sumBy(groups, (group) => group.size);
}

/**
 * The mean (`origin + offset`) and the sum of squared deviations. The shift retains precision at a large
 * offset.
 */
export function computeShiftedMoments(values: Float64Array): {
  origin: number;
  offset: number;
  squares: number;
} {
  const origin = values[0];
  let sum = 0;
  for (let row = 0; row < values.length; row++) sum += values[row] - origin;
  const offset = sum / values.length;
  let squares = 0;
  for (let row = 0; row < values.length; row++) squares += (values[row] - origin - offset) ** 2;
  return { origin, offset, squares };
}

function validateGroupCount(count: number, maxGroups: number): void {
  if (count === 0) {
    throw createInputError(
      "NO_VALID_ROWS",
    )`data must contain at least 1 complete row whose label is neither missing nor noise.`;
  }
  if (count > maxGroups) {
    throw createInputError(
      "TOO_MANY_GROUPS",
    )`labels must define at most ${formatQuantity(maxGroups, "group")}; received ${formatQuantity(count, "distinct value")}. Pass each row's group, not an identifier or a measurement.`;
  }
}

/** Sets the code of each non-finite row to `MISSING_LABEL`, and returns the largest magnitude of the labeled rows. */
function markMissingRows(column: Column, codes: Int32Array): number {
  let maxMagnitude = 0;
  for (let row = 0; row < codes.length; row++) {
    const magnitude = Math.abs(column[row]);
    if (magnitude <= maxMagnitude || codes[row] < 0) continue;
    if (Number.isFinite(magnitude)) maxMagnitude = magnitude;
    else codes[row] = MISSING_LABEL;
  }
  return maxMagnitude;
}

function chooseScale(maxMagnitude: number): number {
  return computeUnitScale(Math.max(maxMagnitude / MAX_SCALED_VALUE, Number.MIN_VALUE));
}

/** The labeled rows in the order of their codes, by counting sort. */
function sortRowsByGroup(codes: Int32Array, sizes: Int32Array): Int32Array {
  const nextIndices = new Int32Array(sizes.length + 1);
  for (let code = 0; code < sizes.length; code++) nextIndices[code + 1] = nextIndices[code] + sizes[code];
  const order = new Int32Array(nextIndices[sizes.length]);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) order[nextIndices[codes[row]]++] = row;
  return order;
}

function gatherScaled(column: Column, rows: Int32Array, scale: number): Float64Array {
  const values = new Float64Array(rows.length);
  for (let index = 0; index < rows.length; index++) values[index] = column[rows[index]] * scale;
  return values;
}

function computeStandardizingFactor(column: Float64Array): number {
  const { squares } = computeShiftedMoments(column);
  return squares > 0 ? MAX_SCALED_VALUE / Math.sqrt(squares / (column.length - 1)) : 1;
}
