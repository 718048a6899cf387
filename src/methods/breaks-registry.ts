import { boxMethod } from "./univariate/box.ts";
import { customMethod } from "./univariate/custom.ts";
import { exponentialMethod } from "./univariate/exponential.ts";
import { gapsMethod } from "./univariate/gaps.ts";
import { geometricMethod } from "./univariate/geometric.ts";
import { headtailMethod } from "./univariate/headtail.ts";
import { fixedKMeansMethod } from "./univariate/kmeans/index.ts";
import { laplaceMethod } from "./univariate/laplace.ts";
import { lognormalMethod } from "./univariate/lognormal.ts";
import { manualMethod } from "./univariate/manual.ts";
import { normalMethod } from "./univariate/normal.ts";
import { prettyMethod } from "./univariate/pretty.ts";
import { quantileMethod } from "./univariate/quantile.ts";
import { stddevMethod } from "./univariate/stddev.ts";
import { uniformMethod } from "./univariate/uniform.ts";

/** The methods of `breaks`. They are apart from the others to keep its bundle small. */
export const BREAK_METHODS = {
  kmeans: fixedKMeansMethod,
  uniform: uniformMethod,
  normal: normalMethod,
  lognormal: lognormalMethod,
  exponential: exponentialMethod,
  laplace: laplaceMethod,
  quantile: quantileMethod,
  geometric: geometricMethod,
  stddev: stddevMethod,
  pretty: prettyMethod,
  headtail: headtailMethod,
  box: boxMethod,
  gaps: gapsMethod,
  manual: manualMethod,
  custom: customMethod,
};
