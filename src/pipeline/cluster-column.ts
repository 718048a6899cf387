import { executeOnColumn, MEMORY_BUDGET } from "../backends/memory/column.ts";
import { executeWithLabels } from "../backends/memory/labeling.ts";
import type { Dataset } from "../data/dataset.ts";
import { sumBy } from "../math/arrays.ts";
import type { UnivariateFit } from "../methods/univariate/cut-fit.ts";
import type { ColumnClustering } from "../models/clustering.ts";
import type { CutsModel } from "../models/fields.ts";
import type { FitOptions, InitialCenters } from "../options/fit-options.ts";
import { invertValue, type MonotoneStep, transformValue } from "../preprocessing/monotone.ts";
import { applySteps } from "../preprocessing/registry.ts";
import { findCuts } from "./find-cuts.ts";
import { fitUnivariate } from "./fit-univariate.ts";
import { fitTransform, resolveTransforms } from "./preprocess.ts";

/** The relative rounding error of a transform followed by its inverse. */
const INVERSION_TOLERANCE = 1e-12;

/** Runs a univariate method on the only column of `data`. */
export function clusterColumn(
  data: Dataset,
  fitCuts: UnivariateFit,
  options: FitOptions,
): ColumnClustering & { model: CutsModel } {
  const { columns, rowCount, weights, hasZeroWeights } = data;
  const step = fitColumnTransform(data, options);
  const passes = fitUnivariate(step ? createTransformedFit(fitCuts, step, data) : fitCuts, options, {
    budget: MEMORY_BUDGET,
    isWeighted: !!weights,
    data,
  });
  const { result, labels } = executeWithLabels(passes, { values: columns[0], weights, hasZeroWeights });
  return Object.assign(result, { labels, missing: rowCount - sumBy(result.sizes, (size) => size) });
}

function fitColumnTransform(
  data: Dataset,
  { transform, cuts, fallbackMethod }: FitOptions<{ cuts?: unknown }>,
): MonotoneStep | undefined {
  if (transform === undefined) return undefined;
  const [name] = resolveTransforms(data, transform);
  // On one column, "auto" already weighs the logarithm, and manual cuts are in the data's units.
  return cuts || (name === "auto" && fallbackMethod) ? undefined : fitTransform(data, 0, name);
}

/** The method that cuts the transformed column and maps the cuts back, so that the model needs no preprocessing. */
function createTransformedFit(
  fitCuts: UnivariateFit,
  step: MonotoneStep,
  data: Dataset,
): UnivariateFit<{ init?: InitialCenters }> {
  return function* (_, options) {
    const { center, init } = options;
    const transformedOptions = {
      ...options,
      ...(center !== undefined && { center: transformValue(step, center) }),
      ...(typeof init === "object" && { init: init.flat().map((value) => transformValue(step, value)) }),
    };
    const [values] = applySteps([step], data).columns;
    const { fit } = executeOnColumn(findCuts(fitCuts, transformedOptions, MEMORY_BUDGET), {
      ...data,
      values,
    });
    const cuts = fit.cuts.map((cut) => invertValue(step, cut));
    const { method, candidates, diagnostics } = fit;
    return {
      cuts,
      cutTolerance: (cut) => INVERSION_TOLERANCE * Math.abs(cut),
      diagnostics,
      ...(method && { method }),
      ...(candidates && { candidates }),
    };
  };
}
