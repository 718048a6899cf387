import { TRIM_OPTION } from "../../../options/common.ts";
import type { DistributionFamily } from "../../../statistics/distributions.ts";
import { createCutMethod, type UnivariateMethod } from "../../method.ts";
import type { UnivariateFit } from "../cut-fit.ts";
import { exponentialMethod } from "../exponential.ts";
import { gammaMethod } from "../gamma.ts";
import { laplaceMethod } from "../laplace.ts";
import { logisticMethod } from "../logistic.ts";
import { lognormalMethod } from "../lognormal.ts";
import { normalMethod } from "../normal.ts";
import { uniformMethod } from "../uniform.ts";
import { weibullMethod } from "../weibull.ts";
import { addFitAssessment } from "./assess.ts";
import { rankFamilies } from "./rank.ts";

/** Classes of equal probability under the family with the lowest BIC. The cuts are those of that family's method. */
const fitBestDistributionCuts: UnivariateFit = function* (column, options) {
  const fits = yield* rankFamilies(column);
  const [{ family }] = fits;
  const fit = yield* DISTRIBUTION_METHODS[family].univariate.fit(column, options);
  const k = fit.cuts.length + 1;
  const candidates = fits.map(({ family: name, logLikelihood, bic }) => ({
    id: name,
    name,
    method: name,
    k,
    logLikelihood,
    bic,
    chosen: name === family,
  }));
  return { ...fit, method: family, candidates };
};

/** The methods that cut one distribution, as `cluster` runs them. Unlike in `breaks`, they assess their fit. */
export const DISTRIBUTION_METHODS = {
  uniform: createAssessedMethod("uniform", uniformMethod),
  normal: createAssessedMethod("normal", normalMethod),
  lognormal: createAssessedMethod("lognormal", lognormalMethod),
  exponential: createAssessedMethod("exponential", exponentialMethod),
  gamma: createAssessedMethod("gamma", gammaMethod),
  laplace: createAssessedMethod("laplace", laplaceMethod),
  weibull: createAssessedMethod("weibull", weibullMethod),
  logistic: createAssessedMethod("logistic", logisticMethod),
  distribution: createCutMethod(
    "equal probability under the best-fitting distribution",
    fitBestDistributionCuts,
    {
      trim: TRIM_OPTION,
    },
    { dependsOnOrigin: true },
  ),
};

function createAssessedMethod<Options>(
  family: DistributionFamily,
  { description, univariate }: UnivariateMethod<Options>,
): UnivariateMethod<Options> {
  return { description, univariate: { ...univariate, fit: addFitAssessment(family, univariate.fit) } };
}
