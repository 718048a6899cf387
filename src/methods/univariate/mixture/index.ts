import { createInputError, option } from "../../../diagnostics/diagnostic.ts";
import { createEnumSpec } from "../../../options/spec.ts";
import { createCutMethod } from "../../method.ts";
import { describeReducedK } from "../boundaries.ts";
import type { UnivariateFit } from "../cut-fit.ts";
import { fitWithSelectedK } from "../select-k.ts";
import { requirePositive } from "../support.ts";
import { createCandidateSet, MAX_COMPONENTS, type MixtureOptions } from "./candidate-set.ts";
import { buildCutFit } from "./result.ts";

/** A normal, lognormal or uniform distribution for each cluster, fitted together by maximum likelihood. */
const fitMixtureCuts: UnivariateFit<MixtureOptions> = function* (column, options) {
  const { k, minK, family = "normal", variances } = options;
  if (family === "uniform" && variances) {
    throw createInputError(
      "CONFLICTING_OPTIONS",
    )`${option("variances")} cannot be used with ${option("family", family)}. Omit it, or use another family.`;
  }
  if (k > MAX_COMPONENTS) {
    throw createInputError(
      "INVALID_K",
    )`${option("k")} must be at most ${MAX_COMPONENTS} for a mixture on one column; received ${k}. Lower it, or use ${option("method", "kmeans")}.`;
  }
  if (family === "lognormal") yield* requirePositive(column, option("family", family));
  if (minK < k) return yield* fitWithSelectedK(column, options, family);
  const candidateSet = yield* createCandidateSet(column, options, [family]);
  return buildCutFit(
    candidateSet,
    candidateSet.getCandidates(candidateSet.maxK)[0],
    describeReducedK(k, candidateSet.maxK),
  );
};

export const univariateMixtureMethod = /* @__PURE__ */ createCutMethod(
  "a distribution for each cluster, fitted together",
  fitMixtureCuts,
  {
    family: createEnumSpec(["normal", "lognormal", "uniform"], "the distribution of a mixture's components"),
    variances: createEnumSpec(["tied", "free"], "whether a mixture's components share one variance"),
  },
  { clusterCount: "selectable" },
);
