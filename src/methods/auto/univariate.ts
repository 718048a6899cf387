import { createDiagnostic, option } from "../../diagnostics/diagnostic.ts";
import { createCutMethod } from "../method.ts";
import { describeReducedK } from "../univariate/boundaries.ts";
import type { UnivariateFit } from "../univariate/cut-fit.ts";
import { fitKMeansCuts } from "../univariate/kmeans/index.ts";
import { addLagrangianSearch } from "../univariate/kmeans/lagrangian.ts";
import {
  createCandidateSet,
  getApplicableFamilies,
  MAX_COMPONENTS,
} from "../univariate/mixture/candidate-set.ts";
import { buildCutFit } from "../univariate/mixture/result.ts";
import { fitWithSelectedK } from "../univariate/select-k.ts";

/** Selects among the paper's uniform cut and the mixtures by BIC. */
export const fitUnivariateAuto: UnivariateFit = function* (column, options) {
  const { k, minK } = options;
  if (minK > MAX_COMPONENTS) {
    const fit = yield* addLagrangianSearch(fitKMeansCuts)(column, { ...options, k: minK });
    const fallback = createDiagnostic(
      "METHOD_FALLBACK",
    )`${option("method", "kmeans")} was used, because a mixture has at most ${MAX_COMPONENTS} components.`;
    return { ...fit, method: "kmeans", diagnostics: [fallback, ...(fit.diagnostics ?? [])] };
  }
  if (minK < k) return yield* fitWithSelectedK(column, options);

  const candidateSet = yield* createCandidateSet(column, options, getApplicableFamilies(column));
  const candidates = candidateSet.getCandidates(candidateSet.maxK);
  // A distinct candidate always exists: the uniform mixture, or any model with one class.
  const chosen = candidates.find((candidate) => candidate.isDistinct) ?? candidates[0];
  const diagnostics = describeReducedK(k, candidateSet.maxK);
  if (chosen !== candidates[0]) {
    diagnostics.push(
      createDiagnostic(
        "CANDIDATE_REJECTED",
      )`The candidate with the lowest BIC (${candidates[0].name}) was rejected, because it does not give ${chosen.k} distinct classes.`,
    );
  }
  const fit = buildCutFit(candidateSet, chosen, diagnostics);
  const [single] = candidateSet.getCandidates(1);
  if (chosen.method === "uniform" || chosen.k === candidateSet.bins.length || single.bic >= chosen.bic)
    return fit;
  const warning = createDiagnostic(
    "WEAK_CLUSTERS",
  )`The classes may not be natural groups: one ${single.name} distribution has a lower BIC than ${chosen.k} components.`;
  return { ...fit, diagnostics: [...diagnostics, warning] };
};

export const univariateAutoMethod = /* @__PURE__ */ createCutMethod(
  "selects the model, and the number of groups that the data supports",
  fitUnivariateAuto,
  {},
  { clusterCount: "selectable", dependsOnOrigin: true },
);
