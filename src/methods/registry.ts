import { COMMON_OPTIONS } from "../options/common.ts";
import { COMMON_OPTION_HELP } from "../options/help.ts";
import { PREPROCESSING_OPTIONS } from "../options/preprocessing.ts";
import type { OptionSpecs } from "../options/spec.ts";
import { multivariateAuto } from "./auto/multivariate.ts";
import { univariateAutoMethod } from "./auto/univariate.ts";
import { BREAK_METHODS } from "./breaks-registry.ts";
import type { Method } from "./method.ts";
import { createAxisVariant } from "./multivariate/axis.ts";
import { dbscanMethod } from "./multivariate/density/dbscan.ts";
import { hdbscanMethod } from "./multivariate/density/hdbscan.ts";
import { fuzzyMethod } from "./multivariate/fuzzy/index.ts";
import { hierarchicalMethod } from "./multivariate/hierarchical/index.ts";
import { kernelMethod } from "./multivariate/kernel-kmeans/index.ts";
import { multivariateKMeans } from "./multivariate/kmeans/index.ts";
import { multivariateMixture } from "./multivariate/mixture/index.ts";
import { spectralMethod } from "./multivariate/spectral/index.ts";
import { getOwnOptions, getVariant, type MethodTable } from "./resolve-options.ts";
import { DISTRIBUTION_METHODS } from "./univariate/distribution/index.ts";
import { univariateMixtureMethod } from "./univariate/mixture/index.ts";
import { univariateKMeansMethod } from "./univariate/select-k.ts";

const { uniform, normal, ...otherDistributions } = DISTRIBUTION_METHODS;
const { quantile, geometric, stddev, pretty, headtail, box, gaps, manual, custom } = BREAK_METHODS;

const REGISTRY = {
  auto: { ...univariateAutoMethod, multivariate: multivariateAuto },
  kmeans: { ...univariateKMeansMethod, multivariate: multivariateKMeans },
  mixture: { ...univariateMixtureMethod, multivariate: multivariateMixture },
  uniform: { ...uniform, multivariate: createAxisVariant(uniform.univariate.fit) },
  normal: { ...normal, multivariate: createAxisVariant(normal.univariate.fit) },
  ...otherDistributions,
  quantile,
  geometric,
  stddev,
  pretty,
  headtail,
  box,
  gaps,
  manual,
  custom,
  fuzzy: fuzzyMethod,
  kernel: kernelMethod,
  spectral: spectralMethod,
  hdbscan: hdbscanMethod,
  dbscan: dbscanMethod,
  hierarchical: hierarchicalMethod,
} satisfies Record<string, Method>;

export type Registry = typeof REGISTRY;

/** Every method. Flags, form fields, help, `compare`, SQL support and the common tests derive from this table. */
export const METHODS: Record<string, Method> = REGISTRY;

/** The methods and common options of `cluster`, for `selectMethod`. */
export const CLUSTER_METHODS: MethodTable = {
  methods: METHODS,
  defaultMethod: "auto",
  commonOptions: { ...COMMON_OPTIONS, ...PREPROCESSING_OPTIONS },
  optionAliases: {
    n: "k",
    nb: "k",
    classes: "k",
    clusters: "k",
    n_clusters: "k",
    bins: "k",
    style: "method",
    strategy: "method",
    random_state: "seed",
    sample_weight: "weights",
    eps: "epsilon",
    minPts: "minSamples",
    min_cluster_size: "minSize",
  },
};

/** The spec of every option of `cluster` but `method`. Of two methods' specs with one name, it has the first. */
export const ALL_OPTION_SPECS: OptionSpecs = Object.fromEntries(
  [CLUSTER_METHODS.commonOptions, ...Object.values(METHODS).map(getOwnOptions)]
    .flatMap((specs) => Object.entries(specs))
    .filter(([name], index, entries) => entries.findIndex(([other]) => other === name) === index)
    .map(([name, spec]) => [name, { ...spec, help: COMMON_OPTION_HELP[name] ?? spec.help }]),
);

/** The methods that run on `columnCount` columns with no option but k. */
export function listMethodNames(columnCount: number): string[] {
  return Object.keys(METHODS).filter((name) => {
    const variant = getVariant(METHODS[name], columnCount);
    return name !== "custom" && variant && !Object.values(variant.options).some((spec) => spec.isRequired);
  });
}
