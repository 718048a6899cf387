import type { Data } from "../data/dataset.ts";
import { sumBy } from "../math/arrays.ts";
import type { Hyperplane } from "../models/clustering.ts";
import { MAX_K } from "../options/common.ts";
import { type GroupedRows, readGroups, type ScoreOptions } from "./groups.ts";
import { fitLogisticRegression } from "./hyperplane/logistic-regression.ts";
import { computeExtents, findMaxMargin, type Margin } from "./hyperplane/max-margin.ts";
import type { Label, Labels } from "./labels.ts";

/** Whether a hyperplane separates the groups labeled `a` and `b`. */
export interface SeparatedPair {
  a: Label;
  b: Label;
  separable: boolean;
  /** The full width of the widest gap, in the data's units, or in sds with `standardize`; 0 where there is none. */
  margin: number;
  /** The middle of that gap, in the data's units. Its normal has length 1, and points from `a` to `b`. */
  hyperplane: Hyperplane | null;
  /** The best straight boundary by logistic regression, if the groups are not separable. */
  logistic: LogisticBoundary | null;
}

/** The decision boundary of an unpenalized logistic regression on two groups. */
export interface LogisticBoundary {
  /** Its unit normal points from `a` to `b`. Null if the regression has no slope, so that every row gets one label. */
  hyperplane: Hyperplane | null;
  /** The fraction of the two groups' rows that are on the wrong side. */
  misclassificationRate: number;
}

/** The result of `separability`. */
export interface Separability {
  /** Whether every pair is separable. */
  separable: boolean;
  /** Each pair of groups, with the labels in ascending order. */
  pairs: SeparatedPair[];
}

/**
 * For each pair of groups, the maximum-margin hyperplane or, if the groups touch or overlap, the logistic-regression
 * hyperplane. Rows with a missing value, a missing label or the noise label are excluded.
 *
 * @example
 * separability([1, 2, 6, 9], ["a", "a", "b", "b"]).pairs;
 * // [{ a: "a", b: "b", separable: true, margin: 4, hyperplane: { normal: [1], offset: 4 }, logistic: null }]
 */
export function separability(data: Data, labels: Labels, options?: ScoreOptions): Separability {
  const grouped = readGroups(data, labels, options, { maxGroups: MAX_K });
  const { groups, distanceFactors } = grouped;
  const boundedGroups = groups.map(({ columns }) => computeExtents(columns));
  const pairs: SeparatedPair[] = [];
  for (let a = 0; a < groups.length; a++) {
    for (let b = a + 1; b < groups.length; b++) {
      const margin = findMaxMargin(boundedGroups[a], boundedGroups[b], distanceFactors);
      pairs.push({
        a: groups[a].label,
        b: groups[b].label,
        separable: margin !== undefined,
        margin: margin ? margin.width / grouped.unit : 0,
        hyperplane: margin ? computeMidplane(margin, grouped) : null,
        logistic: margin ? null : fitLogisticBoundary([groups[a].columns, groups[b].columns], grouped),
      });
    }
  }
  return { separable: pairs.every((pair) => pair.separable), pairs };
}

function computeMidplane({ normal, below, above }: Margin, { scales }: GroupedRows): Hyperplane {
  return createHyperplane(
    normal,
    below.map((value, column) => (value + above[column]) / 2),
    scales,
  );
}

function fitLogisticBoundary(groups: Float64Array[][], { scales }: GroupedRows): LogisticBoundary {
  const { coefficients, center, intercept, misclassificationRate } = fitLogisticRegression(groups);
  const norm = computeNorm(coefficients);
  if (norm === 0) return { hyperplane: null, misclassificationRate };
  const point = center.map((value, column) => value - (intercept / norm) * (coefficients[column] / norm));
  return { hyperplane: createHyperplane(coefficients, point, scales), misclassificationRate };
}

/** The hyperplane through `point` with this `normal`, converted from scaled columns to data units. */
function createHyperplane(normal: ArrayLike<number>, point: ArrayLike<number>, scales: number[]): Hyperplane {
  const maxScale = scales.reduce((max, scale) => Math.max(max, scale));
  const unscaled = scales.map((scale, column) => normal[column] * (scale / maxScale));
  const norm = computeNorm(unscaled);
  const unitNormal = unscaled.map((component) => component / norm);
  const offset = sumBy(unitNormal, (component, column) => component * (point[column] / scales[column]));
  return { normal: unitNormal, offset };
}

function computeNorm(vector: number[]): number {
  return vector.reduce((norm, component) => Math.hypot(norm, component), 0);
}
