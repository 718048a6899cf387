// The options that several methods share. A method declares its other options in its own file. Their help is in help.ts.

import type { CommonOptions, CutPlacementOptions, InitialCenters } from "./fit-options.ts";
import {
  createBooleanSpec,
  createEnumSpec,
  createIntegerSpec,
  createNumberSpec,
  createRule,
  isValidList,
  type OptionSpec,
  type OptionSpecs,
} from "./spec.ts";

/** The maximum number of clusters of any method. */
export const MAX_K = 1000;

const isClusterCount = (value: unknown): boolean =>
  Number.isInteger(value) && (value as number) >= 1 && (value as number) <= MAX_K;

/** Whether `value` is a non-empty list of finite numbers. */
export function isPoint(value: unknown): value is number[] {
  return isValidList(value, Number.isFinite) && value.length > 0;
}

/** Whether `value` is a strictly ascending list of fewer than `MAX_K` numbers that pass `isItem`. */
export function isAscendingList(value: unknown, isItem: (item: unknown) => boolean): value is number[] {
  return (
    isValidList(value, isItem) &&
    value.length < MAX_K &&
    value.every((item, index) => index === 0 || item > value[index - 1])
  );
}

/** Whether `value` is a list of distinct strings. */
export function isNameList(value: unknown): value is string[] {
  return isValidList(value, (name) => typeof name === "string") && new Set(value).size === value.length;
}

/** The options of every method. */
export const COMMON_OPTIONS: OptionSpecs<CommonOptions> = {
  k: {
    type: "custom",
    ...createRule(
      `an integer from 1 to ${MAX_K}, "auto" or an ascending range`,
      (value) =>
        isClusterCount(value) ||
        value === "auto" ||
        (isValidList(value, isClusterCount) && value.length === 2 && value[0] <= value[1]),
    ),
  },
  columns: {
    type: "columnList",
    ...createRule(
      "a list of distinct column names",
      (value) =>
        Array.isArray(value) &&
        value.length > 0 &&
        isNameList(value.filter((item) => typeof item !== "function")),
    ),
  },
  weights: {
    type: "string",
    ...createRule(
      "a list of numbers or a column name",
      (value) => typeof value === "string" || typeof value === "function" || Symbol.iterator in Object(value),
    ),
  },
  missingValues: {
    type: "numberList",
    ...createRule("a list of finite numbers", (value) => isValidList(value, Number.isFinite)),
  },
  seed: {
    type: "integer",
    ...createRule(
      "an integer below 2^32",
      (value) => Number.isInteger(value) && Math.abs(value as number) < 2 ** 32,
    ),
  },
  standardize: createBooleanSpec(),
  onProgress: { type: "custom", ...createRule("a function", (value) => typeof value === "function") },
};

/** The options of every method that cuts one column. */
export const CUT_OPTIONS: OptionSpecs<CutPlacementOptions> = {
  closed: createEnumSpec(["left", "right"]),
  round: createBooleanSpec(),
  significantDigits: {
    ...createIntegerSpec(1),
    conflictsWith: ["round"],
  },
};

export const TRIM_OPTION: OptionSpec<number> = {
  type: "fraction",
  ...createRule(
    "a fraction >= 0 and < 0.5",
    (value) => typeof value === "number" && value >= 0 && value < 0.5,
  ),
};

export const CENTER_OPTION: OptionSpec<number> = {
  ...createNumberSpec(undefined),
  requiresFixedK: true,
  conflictsWith: ["init", "minSize", "probabilities"],
};

export const MIN_SIZE_OPTION: OptionSpec<number> = createIntegerSpec(1);

export const INIT_OPTION: OptionSpec<InitialCenters> = {
  type: "custom",
  choices: ["random", "kmeans++"],
  ...createRule(
    '"random", "kmeans++" or a list of centers',
    (value) =>
      value === "random" ||
      value === "kmeans++" ||
      ((isPoint(value) || isValidList(value, isPoint)) && isClusterCount(value.length)),
  ),
  requiresFixedK: true,
  conflictsWith: ["minSize"],
  getImpliedK: (init) => (typeof init === "string" ? undefined : init.length),
};
