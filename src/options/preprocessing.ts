import { isNameList } from "./common.ts";
import type { PreprocessingOptions } from "./fit-options.ts";
import { createBooleanSpec, createEnumSpec, createRule, type OptionSpecs } from "./spec.ts";

const TRANSFORM_NAMES = ["auto", "none", "log", "rank"];

const isTransformName = (value: unknown): boolean => TRANSFORM_NAMES.includes(value as string);

/** The options that the pipeline applies before a method sees the data. `breaks` has none of them. */
export const PREPROCESSING_OPTIONS: OptionSpecs<PreprocessingOptions> = {
  metric: createEnumSpec(
    ["euclidean", "cosine", "haversine"],
    "the distance between rows; haversine takes longitude, then latitude, and measures in km",
  ),
  transform: {
    type: "custom",
    choices: TRANSFORM_NAMES,
    help: "transform the columns before the fit",
    ...createRule(
      '"auto", "none", "log", "rank", or an object of these by column name',
      (value) =>
        isTransformName(value) ||
        (typeof value === "object" &&
          value !== null &&
          !Array.isArray(value) &&
          Object.values(value).every(isTransformName)),
    ),
  },
  categorical: {
    type: "columnList",
    help: "the columns that hold categories: text, booleans or codes",
    ...createRule("a list of distinct column names", isNameList),
  },
  impute: createBooleanSpec("fit and label rows that have some missing cells"),
};
