// The affine map from columns to the scaled coordinates of a multivariate model. The kernels apply it to rows.
import * as v from "valibot";
import { MAX_COORDINATE } from "../kernels/centers/layout.ts";
import { findIndices } from "../math/arrays.ts";
import { clamp } from "../math/floats.ts";
import { createFiniteSchema } from "./schemas.ts";

/**
 * A value x of column j has the scaled coordinate `(x - origins[j]) * factors[j]`, clamped to ±`MAX_COORDINATE`. A
 * column with factor 0 has no coordinate, but a row that lacks its value is still missing.
 */
export interface Scaling {
  origins: number[];
  factors: number[];
}

export function createScalingSchema(): v.GenericSchema<Scaling> {
  return v.pipe(
    v.object({
      origins: v.array(createFiniteSchema()),
      factors: v.array(v.pipe(createFiniteSchema(), v.minValue(0))),
    }),
    v.check(
      ({ origins, factors }) => origins.length > 0 && origins.length === factors.length,
      "origins and factors must have one entry for each column",
    ),
  );
}

/** The indices of the columns that have a scaled coordinate. */
export function getFeatureColumns({ factors }: Scaling): number[] {
  return findIndices(factors, (factor) => factor > 0);
}

/** The scaled coordinate of one value. */
export function scaleValue(value: number, origin: number, factor: number): number {
  return clamp((value - origin) * factor, -MAX_COORDINATE, MAX_COORDINATE);
}

/** The scaled coordinates of a point that has a value for every column. */
export function scalePoint(scaling: Scaling, point: ArrayLike<number>): number[] {
  const { origins, factors } = scaling;
  return getFeatureColumns(scaling).map((column) =>
    scaleValue(point[column], origins[column], factors[column]),
  );
}

/** The inverse of `scalePoint`. A column without a coordinate gets its origin. */
export function unscalePoint({ origins, factors }: Scaling, coordinates: ArrayLike<number>): number[] {
  let index = 0;
  return origins.map((origin, column) =>
    factors[column] > 0 ? origin + coordinates[index++] / factors[column] : origin,
  );
}
