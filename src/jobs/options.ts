// The options of a job: one flat record, whose keys are the command's flags and the page's fields.

import type { CommonOptions, PreprocessingOptions } from "../options/fit-options.ts";
import {
  createBooleanSpec,
  createEnumSpec,
  createIntegerSpec,
  createRule,
  type OptionSpec,
  type OptionSpecs,
} from "../options/spec.ts";
import { PROJECTION_NAMES } from "../plot/map/projection-names.ts";

/** The options that the jobs implement themselves. */
export interface OwnJobOptions {
  /** The column of true classes. */
  truth?: string;
  /** Fits each column separately. */
  each?: boolean;
  /** Fits the rows of each value of this column separately. */
  by?: string;
  /** The methods that `compare` runs. */
  methods?: string[];
  /** Measures how reproducible each cluster is under resampling. */
  stability?: boolean;
  /** The maximum number of threads. */
  threads?: number;
  legend?: boolean;
  /** Implies `legend`. */
  locale?: string;
  /** Implies `legend`. */
  legendFormat?: Intl.NumberFormatOptions;
  /** The column that joins the rows to the features of a separate geometry. */
  key?: string;
  featureKey?: string;
  /** The TopoJSON object of that geometry. */
  object?: string;
  projection?: string;
  scheme?: string | string[];
  reverse?: boolean;
  /** Adds a column with each row's legend label or profile. */
  classLabel?: boolean;
  /** Adds a column with each row's color on the map. */
  color?: boolean;
  /** The name of the label column, and the prefix of the other added columns. Default: "cluster". */
  name?: string;
  /** Adds a column per cluster. The fit option of this name is `quantiles` here. */
  probabilities?: boolean;
  outlierScore?: boolean;
}

/** Plain data. It may also have any method's own options. Columns are named as the user typed them. */
export interface JobOptions
  extends OwnJobOptions,
    Pick<CommonOptions, "k" | "columns" | "missingValues" | "seed" | "standardize">,
    PreprocessingOptions {
  method?: string;
  weights?: string;
  quantiles?: number[];
  /** The read option, which the model stores. */
  percent?: "displayed" | "stored";
}

const SINGLE_FIT_OPTIONS = ["truth", "stability", "legend", "key"];

const isString = (value: unknown): boolean => typeof value === "string";

function createStringSpec(help: string, expected = "a string", isValid = isString): OptionSpec<string> {
  return { type: "string", help, ...createRule(expected, isValid) };
}

/** `Intl` throws on a malformed tag or format. */
function isAcceptedByIntl(test: () => unknown): boolean {
  try {
    return Boolean(test());
  } catch {
    return false;
  }
}

export const JOB_OPTION_SPECS: OptionSpecs<OwnJobOptions> = {
  truth: createStringSpec("evaluate the clusters against the classes in this column"),
  each: { ...createBooleanSpec("fit each column separately"), conflictsWith: ["by", ...SINGLE_FIT_OPTIONS] },
  by: {
    ...createStringSpec("fit the rows of each value of this column separately"),
    conflictsWith: SINGLE_FIT_OPTIONS,
  },
  methods: {
    type: "columnList",
    help: "run only these methods, however long they take",
    ...createRule("a list of method names", (value) => Array.isArray(value) && value.every(isString)),
  },
  stability: createBooleanSpec("refit to resamples, and report which clusters are reproducible"),
  threads: createIntegerSpec(1, "the maximum number of threads (default: one per core)"),
  legend: createBooleanSpec("show a label for each class, as a map's legend would"),
  locale: createStringSpec(
    "the labels' language, such as de or en-IN",
    "a known language tag, such as de or en-IN",
    (value) => isAcceptedByIntl(() => Intl.NumberFormat.supportedLocalesOf(value as string).length),
  ),
  legendFormat: {
    type: "custom",
    help: "percent, compact, a currency such as EUR, or Intl.NumberFormat's options as JSON",
    ...createRule(
      `percent, compact, a currency such as EUR, or Intl.NumberFormat's options such as '{"maximumFractionDigits":1}'`,
      (value) =>
        typeof value === "object" &&
        !Array.isArray(value) &&
        isAcceptedByIntl(() => new Intl.NumberFormat("en", value as object)),
    ),
  },
  key: createStringSpec("the column that identifies each row's feature in the geometry"),
  featureKey: createStringSpec("the features' property to match (default: the one that matches most rows)"),
  object: createStringSpec("the TopoJSON object to draw (default: the one that matches the rows)"),
  projection: createEnumSpec(PROJECTION_NAMES, "the map's projection"),
  scheme: {
    type: "custom",
    help: "a ColorBrewer scheme such as Blues; sequential, diverging or categorical; or a list of colors",
    ...createRule("a scheme's name or a list of colors", (value) => [value].flat().every(isString)),
  },
  reverse: createBooleanSpec("reverse the scheme"),
  classLabel: createBooleanSpec(
    "add a column with each row's legend label or, on several columns, its cluster's profile",
  ),
  color: createBooleanSpec("add a column with each row's color on the map"),
  name: createStringSpec("the name of the label column (default: cluster)"),
  probabilities: createBooleanSpec("add a column with each cluster's probability"),
  outlierScore: createBooleanSpec("add a column with the fraction of training rows that are more typical"),
};
