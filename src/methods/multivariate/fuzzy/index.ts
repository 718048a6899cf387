import { createDiagnostic, type Diagnostic, option } from "../../../diagnostics/diagnostic.ts";
import { findIndices, mapCuts } from "../../../math/arrays.ts";
import { toRows } from "../../../math/dense-matrix.ts";
import { clamp } from "../../../math/floats.ts";
import { type FuzzyModel, fuzzyKind } from "../../../models/fuzzy.ts";
import type { ModelParameters } from "../../../models/registry.ts";
import { createNumberSpec } from "../../../options/spec.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import { scalePoint } from "../../../preprocessing/scaling.ts";
import type { MultivariateMethod } from "../../method.ts";
import { chooseCutBetween } from "../../univariate/boundaries.ts";
import { type CoarseFit, FUZZINESS_LEVELS, fitCoarseCenters, runCMeansToConvergence } from "./cmeans.ts";
import { initializeMultivariate, initializeUnivariate } from "./initialize.ts";

const INITIALIZATION_FRACTION = 0.2;
/** The pass count is unknown, so the remaining progress halves after this many. */
const TYPICAL_PASSES = 10;

/** Fuzzy c-means (Bezdek 1981). */
export const fuzzyMethod: MultivariateMethod<{ fuzziness?: number }> = {
  description: "fuzzy c-means: graded memberships",
  multivariate: {
    options: {
      fuzziness: createNumberSpec(1, "the exponent of the memberships; higher is softer (default 2)"),
    },
    tags: { clusterCount: "fixed" },
    fit(features, options, context) {
      context.reportProgress("finding initial centers", 0);
      const initialize = features.columns.length === 1 ? initializeUnivariate : initializeMultivariate;
      const initial = initialize(features, options, context.random);
      const coarse = fitCoarseCenters(features, initial, options.fuzziness);
      const diagnostic = diagnoseFuzziness(coarse, options.fuzziness);
      if (diagnostic) context.addDiagnostic(diagnostic);

      let passCount = 0;
      const reportPass = (): void => {
        const remaining = TYPICAL_PASSES / (TYPICAL_PASSES + passCount++);
        context.reportProgress("refining the centers", 1 - (1 - INITIALIZATION_FRACTION) * remaining);
      };
      // A center that is no row's nearest is removed, and the others are fitted again.
      for (let { centers } = coarse; ;) {
        const fitted = runCMeansToConvergence(features, initial, { ...coarse, centers }, reportPass);
        const model = createFuzzyModel(features, fitted, coarse.fuzziness);
        const labels = fuzzyKind.predictLabels(model as FuzzyModel, features.data);
        const usedLabels = findUsedLabels(labels, model.k, features.data.weights);
        if (usedLabels.length === fitted.length / features.featureCount) {
          const { cuts, fuzziness } = model;
          return { model, labels, parameters: { fuzziness }, ...(cuts && { cuts: [...cuts] }) };
        }
        centers = new Float64Array(
          usedLabels.flatMap((label) => scalePoint(features.scaling, model.centers[label])),
        );
      }
    },
  },
};

function createFuzzyModel(
  features: FeatureMatrix,
  scaledCenters: Float64Array,
  fuzziness: number,
): ModelParameters<FuzzyModel> {
  const { scaling, columns, featureCount } = features;
  const centers = toRows(scaledCenters, scaledCenters.length / featureCount).map((center) =>
    unscaleCenter(features, center),
  );
  if (columns.length > 1) return { kind: "fuzzy", k: centers.length, scaling, fuzziness, centers };
  const values = [...new Set(centers.flat())].sort((a, b) => a - b);
  const cuts = mapCuts(values.length, (j) => chooseCutBetween(values[j - 1], values[j], "left"));
  return {
    kind: "fuzzy",
    k: values.length,
    scaling,
    fuzziness,
    centers: values.map((value) => [value]),
    cuts,
  };
}

/** Adding 0 turns -0, which JSON cannot represent, into 0. */
function unscaleCenter(
  { scaling: { origins, factors }, columns }: FeatureMatrix,
  center: number[],
): number[] {
  let feature = 0;
  return columns.map(({ min, max }, column) =>
    factors[column] > 0
      ? clamp(origins[column] + center[feature++] / factors[column], min, max) + 0
      : min + 0,
  );
}

/** The labels that some row of positive weight has. */
function findUsedLabels(labels: Int32Array, k: number, weights: Float64Array | undefined): number[] {
  const isUsed = new Uint8Array(k);
  for (let row = 0, usedCount = 0; row < labels.length && usedCount < k; row++) {
    if (labels[row] < 0 || isUsed[labels[row]] || weights?.[row] === 0) continue;
    isUsed[labels[row]] = 1;
    usedCount++;
  }
  return findIndices(isUsed, Boolean);
}

function diagnoseFuzziness(
  { fuzziness, hasMergedCenters }: CoarseFit,
  requested?: number,
): Diagnostic | undefined {
  if (hasMergedCenters) {
    return createDiagnostic(
      "CENTERS_MERGED",
    )`Some centers nearly coincide with ${option("fuzziness", fuzziness)}. Lower it, or lower ${option("k")}.`;
  }
  if (requested || fuzziness === FUZZINESS_LEVELS[0]) return undefined;
  return createDiagnostic(
    "FUZZINESS_REDUCED",
  )`${option("fuzziness")} was reduced from ${FUZZINESS_LEVELS[0]} to ${fuzziness}, because some centers merged.`;
}
