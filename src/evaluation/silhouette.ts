import type { Data } from "../data/dataset.ts";
import { sumBy } from "../math/arrays.ts";
import { createRandom, type Random } from "../math/random.ts";
import { COMMON_OPTIONS } from "../options/common.ts";
import { createRule } from "../options/spec.ts";

import { computeMultivariateDistances, type MeanDistances } from "./distances/multivariate.ts";
import { computeUnivariateDistances } from "./distances/univariate.ts";
import {
  applyDistanceFactors,
  countRows,
  type LabeledGroup,
  readGroups,
  type ScoreOptions,
} from "./groups.ts";
import type { Labels } from "./labels.ts";

/** The options of `silhouette`. */
export interface SilhouetteOptions extends ScoreOptions {
  /** Past this many rows of many columns, about this many are scored. Default 10,000; Infinity scores all. */
  sample?: number;
  /** Seeds the sample. Default 1. */
  seed?: number;
}

/** The number of rows up to which `silhouette` is exact on many columns, by default. */
export const SILHOUETTE_SAMPLE = 10_000;

/** A small group gives at least this many rows to a sample, since its neighbors' scores rest on them too. */
const MIN_SAMPLED_ROWS = 100;

const SAMPLE_RULE = /* @__PURE__ */ createRule(
  "an integer >= 2, or Infinity for all rows",
  (sample) => sample === Number.POSITIVE_INFINITY || (Number.isInteger(sample) && (sample as number) >= 2),
);

/**
 * The mean silhouette (Rousseeuw 1987), from -1 to 1: how much nearer the rows are to their own group than to
 * the next. It is NaN for a single group. It excludes missing rows and noise.
 * One column is always scored exactly; many columns on a seeded sample past 10,000 rows.
 *
 * @example
 * silhouette([0, 1, 5, 9], [0, 0, 1, 1]); // 0.5828
 */
export function silhouette(data: Data, labels: Labels, options?: SilhouetteOptions): number {
  const rules = { sample: SAMPLE_RULE, seed: COMMON_OPTIONS.seed };
  const groups = applyDistanceFactors(readGroups(data, labels, options, { rules }));
  if (groups.length < 2) return Number.NaN;
  const { sample = SILHOUETTE_SAMPLE, seed = 1 } = options ?? {};
  const distances =
    groups[0].columns.length === 1
      ? computeUnivariateDistances(groups.map(({ columns }) => columns[0]))
      : computeMultivariateDistances(drawStratifiedSample(groups, sample, createRandom(seed)));
  return (
    sumBy(groups, ({ size }, index) => size * computeMeanSilhouette(distances[index])) / countRows(groups)
  );
}

/** A row that is alone in its group scores 0, as does one at no distance from any. */
function computeMeanSilhouette({ own, nearest }: MeanDistances): number {
  if (own.length === 1) return 0;
  let sum = 0;
  for (let row = 0; row < own.length; row++) {
    const larger = Math.max(own[row], nearest[row]);
    if (larger > 0) sum += (nearest[row] - own[row]) / larger;
  }
  return sum / own.length;
}

/** Draws from each group in proportion to its size, so that none is missed. */
function drawStratifiedSample(groups: LabeledGroup[], sampleSize: number, random: Random): LabeledGroup[] {
  const fraction = sampleSize / countRows(groups);
  const minSize = Math.max(2, Math.min(MIN_SAMPLED_ROWS, sampleSize / groups.length));
  return groups.map((group) => {
    const size = Math.ceil(Math.max(minSize, fraction * group.size));
    return size < group.size ? drawRows(group, size, random) : group;
  });
}

/** The first steps of a Fisher-Yates shuffle. */
function drawRows(group: LabeledGroup, size: number, random: Random): LabeledGroup {
  for (let row = 0; row < size; row++) {
    const drawn = row + Math.floor(random() * (group.size - row));
    for (const values of group.columns) [values[row], values[drawn]] = [values[drawn], values[row]];
  }
  return { ...group, size, columns: group.columns.map((values) => values.subarray(0, size)) };
}
