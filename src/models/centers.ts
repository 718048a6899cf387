import * as v from "valibot";
import type { Dataset } from "../data/dataset.ts";
import { assignNearestCenters } from "../kernels/centers/passes.ts";
import { forEachBlock } from "../kernels/row-blocks.ts";
import { computeSquaredDistance } from "../math/dense-matrix.ts";
import { createScalingSchema, getFeatureColumns, type Scaling } from "../preprocessing/scaling.ts";
import { createFiniteSchema, createPositiveSchema } from "../preprocessing/schemas.ts";
import { normalizeLogDensities } from "./cuts.ts";
import type { ModelHeader } from "./fields.ts";
import { createModelHeader } from "./header.ts";
import type { ModelKind } from "./kind.ts";

/**
 * A row belongs to the nearest center, and to the first of them on a tie. The distance is the sum of
 * `(z - c) * (z - c)` over the row's scaled coordinates z, added in float64 from the first column on.
 */
export interface CentersModel extends ModelHeader {
  kind: "centers";
  scaling: Scaling;
  /** In scaled coordinates, so without the constant columns. */
  centers: number[][];
  /** The sd that all clusters share in every direction, in scaled coordinates. Without it, a row's cluster is certain. */
  sd?: number;
}

/** The nearest of some centers. */
export const centersKind: ModelKind<CentersModel> = {
  createSchema: () => ({
    scaling: createScalingSchema(),
    centers: v.array(v.array(createFiniteSchema())),
    sd: v.optional(createPositiveSchema()),
  }),
  validate({ k, scaling, centers }) {
    if (centers.length !== k || k === 0)
      return `centers.length must equal k (${k}); received ${centers.length}`;
    const columnCount = getFeatureColumns(scaling).length;
    return centers.some(({ length }) => length !== columnCount)
      ? `each of centers must have ${columnCount} coordinates`
      : undefined;
  },
  getColumnCount: ({ scaling }) => scaling.origins.length,
  predictLabels: ({ scaling, centers }, data) =>
    assignNearestCenters(
      scaling,
      data,
      new Float64Array(centers.flatMap((center) => (center.length > 0 ? center : 0))),
    ),
  predictProbabilities: predictCenterProbabilities,
  permuteClusters: (model, order) => ({
    ...model,
    k: order.length,
    centers: order.map((label) => model.centers[label]),
  }),
};

/** The model for centers in scaled coordinates. `sd` is dropped unless it is above 0. */
export function createCentersModel(
  method: string,
  { scaling, names }: { scaling: Scaling; names?: string[] },
  centers: number[][],
  sd = 0,
): CentersModel {
  return {
    ...createModelHeader(method, centers.length, names),
    kind: "centers",
    scaling,
    centers,
    ...(sd > 0 && { sd }),
  };
}

/** The posterior under equally likely normals with one sd, so that the most likely cluster is the nearest. */
function predictCenterProbabilities({ scaling, centers, k, sd }: CentersModel, data: Dataset): Float64Array {
  const packedCenters = new Float64Array(centers.flat());
  const result = new Float64Array(data.rowCount * k).fill(Number.NaN);
  const distances = new Float64Array(k);
  forEachBlock(scaling, data, ({ values, rowCount, columnCount, rows }) => {
    for (let i = 0; i < rowCount; i++) {
      let nearest = 0;
      for (let j = 0; j < k; j++) {
        distances[j] = computeSquaredDistance(values, i, packedCenters, j, columnCount);
        if (distances[j] < distances[nearest]) nearest = j;
      }
      const offset = rows[i] * k;
      for (let j = 0; j < k; j++) {
        result[offset + j] = sd ? (distances[nearest] - distances[j]) / sd / sd / 2 : Number(j === nearest);
      }
      if (sd) normalizeLogDensities(result, offset, k, 0);
    }
  });
  return result;
}
