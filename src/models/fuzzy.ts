import * as v from "valibot";
import type { Dataset } from "../data/dataset.ts";
import { forEachBlock } from "../kernels/row-blocks.ts";
import { computeSquaredDistance } from "../math/dense-matrix.ts";
import { createScalingSchema, type Scaling, scalePoint } from "../preprocessing/scaling.ts";
import { createFiniteSchema } from "../preprocessing/schemas.ts";
import { type CentersModel, centersKind, createCentersModel } from "./centers.ts";
import { predictCutLabels, validateCuts } from "./cuts.ts";
import type { ModelHeader } from "./fields.ts";
import type { ModelKind } from "./kind.ts";

/** A row's label is its nearest center, in which its membership is greatest. */
export interface FuzzyModel extends ModelHeader {
  kind: "fuzzy";
  scaling: Scaling;
  /** The means weighted by membership, in the data's units. */
  centers: number[][];
  fuzziness: number;
  /** For one column, the points halfway between the centers. A label is then the number of cuts <= the value. */
  cuts?: number[];
}

/** Graded memberships around some centers. */
export const fuzzyKind: ModelKind<FuzzyModel> = {
  createSchema: () => ({
    scaling: createScalingSchema(),
    centers: v.array(v.array(createFiniteSchema())),
    fuzziness: v.pipe(createFiniteSchema(), v.gtValue(1)),
    cuts: v.optional(v.array(createFiniteSchema())),
  }),
  validate({ k, scaling, centers, cuts }) {
    const columnCount = scaling.origins.length;
    if (centers.length !== k) return `centers.length must equal k (${k}); received ${centers.length}`;
    if (centers.some(({ length }) => length !== columnCount))
      return `each of centers must have ${columnCount} coordinates`;
    if (cuts && columnCount > 1) return `cuts require 1 column; received ${columnCount}`;
    return cuts && validateCuts({ k, cuts, closed: "left" });
  },
  getColumnCount: ({ scaling }) => scaling.origins.length,
  predictLabels: (model, data) =>
    model.cuts
      ? predictCutLabels({ cuts: model.cuts, closed: "left" }, data.columns[0])
      : centersKind.predictLabels(toCentersModel(model), data),
  predictProbabilities: computeMemberships,
  // With cuts, the centers are already ascending.
  permuteClusters: (model, order) =>
    model.cuts ? model : { ...model, k: order.length, centers: order.map((label) => model.centers[label]) },
};

/** The model of the same centers, in scaled coordinates. Where there are no `cuts`, it gives the same labels. */
export function toCentersModel({ method, scaling, columns, centers }: FuzzyModel): CentersModel {
  const scaled = centers.map((center) => scalePoint(scaling, center));
  return createCentersModel(method, { scaling, names: columns }, scaled);
}

/** A row's membership is in proportion to its squared distance to the power -1 / (fuzziness - 1). */
function computeMemberships(model: FuzzyModel, data: Dataset): Float64Array {
  const { k, scaling, fuzziness } = model;
  const centers = new Float64Array(toCentersModel(model).centers.flat());
  const power = 1 / (fuzziness - 1);
  const result = new Float64Array(data.rowCount * k).fill(Number.NaN);
  forEachBlock(scaling, data, ({ values, rowCount, columnCount, rows }) => {
    for (let i = 0; i < rowCount; i++) {
      const offset = rows[i] * k;
      let minDistance = Number.POSITIVE_INFINITY;
      for (let j = 0; j < k; j++) {
        result[offset + j] = computeSquaredDistance(values, i, centers, j, columnCount);
        minDistance = Math.min(minDistance, result[offset + j]);
      }
      let total = 0;
      for (let j = offset; j < offset + k; j++) {
        const ratio = result[j] === minDistance ? 1 : minDistance / result[j];
        result[j] = power === 1 ? ratio : ratio ** power;
        total += result[j];
      }
      for (let j = offset; j < offset + k; j++) result[j] /= total;
    }
  });
  return result;
}
