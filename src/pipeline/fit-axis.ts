// Runs a univariate method on the rows' positions along an axis.
import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  formatQuantity,
  option,
} from "../diagnostics/diagnostic.ts";
import { sumBy } from "../math/arrays.ts";
import type { FitContext, ModelFit } from "../methods/method.ts";
import type { AxisOptions } from "../methods/multivariate/axis.ts";
import type { UnivariateFit } from "../methods/univariate/cut-fit.ts";
import type { Projection } from "../models/axis.ts";
import type { FitOptions } from "../options/fit-options.ts";
import { type BackendGenerator, requestPass } from "../passes/multivariate.ts";
import type { FeatureMatrix } from "../preprocessing/feature-matrix.ts";
import { getFeatureColumns } from "../preprocessing/scaling.ts";
import { fitUnivariate } from "./fit-univariate.ts";

/** An axis with a smaller fraction of the variance represents the data poorly. */
const MIN_VARIANCE_FRACTION = 0.6;
/** A column gets an origin if its offset exceeds the spread of the positions by this factor. */
const MAX_RELATIVE_OFFSET = 1e6;
/** A smaller coordinate of a unit vector may be rounding error. */
const MIN_SIGNIFICANT_COORDINATE = 1e-6;
/** The parameters of a distribution that move with the origin of the axis. */
const LOCATION_PARAMETERS = ["mean", "min", "max"];

/** Cuts along `options.axis`, or by default along the first principal axis. */
export function* fitAlongAxis(
  fitCuts: UnivariateFit,
  features: FeatureMatrix,
  options: FitOptions<AxisOptions>,
  context: FitContext,
): BackendGenerator<ModelFit> {
  context.reportProgress("finding the axis", 0);
  const projection = createProjection(features, yield* selectDirection(features, options, context));
  context.reportProgress("cutting the axis", 0.6);
  const { result, labels } = yield* requestPass((backend) =>
    backend.executeOnProjection(features, projection, (budget) =>
      fitUnivariate(
        fitCuts,
        { ...options, onProgress: undefined },
        { budget, isWeighted: features.isWeighted, isProjection: true },
      ),
    ),
  );
  const diagnostics = features.featureCount === 0 ? [createIdenticalRowsDiagnostic()] : result.diagnostics;
  diagnostics.forEach(context.addDiagnostic);

  const { axis, origins } = projection;
  const { method, model, parameters, candidates } = result;
  const offset = sumBy(origins, (origin, column) => origin * axis[column]);
  const cuts = result.cuts.map((cut) => cut + offset);
  const shiftParameter = ([name, value]: [string, number]): [string, number] => [
    name,
    LOCATION_PARAMETERS.includes(name) ? value + offset : value,
  ];
  return {
    method,
    model: { ...model, kind: "axis", axis: [...axis], origins },
    labels,
    cuts,
    axis,
    hyperplanes: cuts.map((cut) => ({ normal: [...axis], offset: cut })),
    ...(parameters && { parameters: Object.fromEntries(Object.entries(parameters).map(shiftParameter)) }),
    ...(candidates && { candidates }),
  };
}

export function createIdenticalRowsDiagnostic(): Diagnostic {
  return createDiagnostic("CONSTANT_DATA")`There is one cluster, because all rows are equal.`;
}

/** A direction in the columns' units. The principal axis increases with the first column that it uses. */
function* selectDirection(
  features: FeatureMatrix,
  { axis }: AxisOptions,
  context: FitContext,
): BackendGenerator<number[]> {
  const { columns, featureCount, scaling } = features;
  if (axis?.length === columns.length) return Array.from(axis);
  if (axis) {
    throw createInputError(
      "INVALID_OPTION",
    )`${option("axis")} must have one number for each of ${formatQuantity(columns.length, "column")}; received ${axis.length}.`;
  }
  if (featureCount === 0) return columns.map((_, column) => Number(column === 0));
  if (featureCount === 1) return scaling.factors;

  const { vector, varianceFraction } = yield* requestPass((backend) => backend.findPrincipalAxis(features));
  if (varianceFraction < MIN_VARIANCE_FRACTION) {
    context.addDiagnostic(
      createDiagnostic(
        "WEAK_AXIS",
      )`The axis explains only ${Math.round(100 * varianceFraction)}% of the variance. Cuts along it suit collinear clusters; for others, use ${option("method", "kmeans")} or ${option("method", "mixture")}.`,
    );
  }
  const sign = Math.sign(
    Array.from(vector).find((coordinate) => Math.abs(coordinate) > MIN_SIGNIFICANT_COORDINATE) ?? 1,
  );
  const direction = [...scaling.factors];
  for (const [index, column] of getFeatureColumns(scaling).entries())
    direction[column] *= sign * vector[index];
  return direction;
}

function createProjection({ columns, scaling }: FeatureMatrix, direction: number[]): Projection {
  const largest = Math.max(...direction.map(Math.abs));
  const length = Math.hypot(...direction.map((coordinate) => coordinate / largest));
  // Adding 0 turns -0, which JSON cannot hold, into 0.
  const axis = direction.map((coordinate) => coordinate / largest / length + 0);
  const spread = Math.hypot(...columns.map(({ sd }, column) => sd * axis[column]));
  const origins = scaling.origins.map((origin, column) =>
    spread > 0 && Math.abs(origin * axis[column]) > MAX_RELATIVE_OFFSET * spread ? origin : 0,
  );
  return { axis, origins };
}
