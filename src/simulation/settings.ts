import { createInputError, formatQuantity, option } from "../diagnostics/diagnostic.ts";
import { sumBy } from "../math/arrays.ts";
import { COMMON_OPTIONS } from "../options/common.ts";
import { createRule, type OptionRule } from "../options/spec.ts";
import { validateOptions } from "../options/validate.ts";
import { PAPER_SETTINGS } from "./published.ts";
import type { SimulateOptions, StudySettings } from "./types.ts";

const MAX_GROUP_SIZE = 1_000_000;
const MAX_GROUP_COUNT = 20;
const MAX_REPEATS = 1_000_000;
/** Over all replications of one design: a few minutes. */
const MAX_VALUE_COUNT = 2_000_000_000;
const MAX_MAGNITUDE = 1e100;

const isGroupList = (
  value: unknown,
  minLength: number,
  isItem: (item: unknown) => boolean,
): value is number[] =>
  Array.isArray(value) && value.length >= minLength && value.length <= MAX_GROUP_COUNT && value.every(isItem);
const isBoundedNumber = (value: unknown): value is number =>
  typeof value === "number" && Math.abs(value) <= MAX_MAGNITUDE;
const isIntegerInRange = (value: unknown, min: number, max: number): boolean =>
  Number.isInteger(value) && Number(value) >= min && Number(value) <= max;

function createRules(): Record<keyof SimulateOptions, OptionRule> {
  const positiveRule = createRule(
    `a number > 0 and <= ${MAX_MAGNITUDE}`,
    (value) => isBoundedNumber(value) && value > 0,
  );
  return {
    sizes: createRule(
      `a list of up to ${MAX_GROUP_COUNT} distinct integers from 2 to ${MAX_GROUP_SIZE}`,
      (value) =>
        isGroupList(value, 1, (size) => isIntegerInRange(size, 2, MAX_GROUP_SIZE)) &&
        new Set(value).size === value.length,
    ),
    centers: createRule(
      `an ascending list of 2 to ${MAX_GROUP_COUNT} distinct numbers`,
      (value) =>
        isGroupList(value, 2, isBoundedNumber) &&
        value.every((center, index) => index === 0 || center > value[index - 1]),
    ),
    spread: positiveRule,
    width: positiveRule,
    seed: COMMON_OPTIONS.seed,
    repeats: createRule(`an integer from 1 to ${MAX_REPEATS}`, (value) =>
      isIntegerInRange(value, 1, MAX_REPEATS),
    ),
    onProgress: COMMON_OPTIONS.onProgress,
  };
}

/** The validated options, with the paper's values as defaults. */
export function resolveStudySettings(options: unknown): StudySettings {
  const aliases = { runs: "repeats", sd: "spread" };
  const requested = validateOptions<SimulateOptions>(createRules(), options, "{ repeats: 100 }", aliases);
  const paper = PAPER_SETTINGS;
  const { sizes = paper.sizes, centers = paper.centers, spread = paper.spread } = requested;
  const {
    width = (spread * paper.width) / paper.spread,
    seed = paper.seed,
    repeats = paper.repeats,
  } = requested;
  const valueCount = repeats * centers.length * sumBy(sizes, Number);
  if (valueCount > MAX_VALUE_COUNT) {
    throw createInputError(
      "STUDY_TOO_LARGE",
    )`The study would draw ${formatQuantity(valueCount, "value")} per design; the limit is ${formatQuantity(MAX_VALUE_COUNT, "value")}. Lower ${option("repeats")} or ${option("sizes")}.`;
  }
  return { sizes: [...sizes], centers: [...centers], spread, width, seed, repeats };
}
