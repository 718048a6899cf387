import {
  createInputError,
  formatQuantity,
  type MessageArgument,
  option,
  value,
} from "../diagnostics/diagnostic.ts";
import { formatSuggestion } from "../diagnostics/suggest.ts";
import { MAX_K } from "../options/common.ts";
import type {
  Closed,
  CommonOptions,
  Distribution,
  FitOptions,
  PreprocessingOptions,
} from "../options/fit-options.ts";
import { createRule, type OptionRule, type OptionSpecs } from "../options/spec.ts";
import { validateOption, validateOptions } from "../options/validate.ts";
import type { Method, Variant } from "./method.ts";

/** The methods of one entry point. */
export interface MethodTable {
  methods: Record<string, Method>;
  defaultMethod: string;
  /** The options that all of them accept. */
  commonOptions: OptionSpecs;
  /** The names that other tools give to the options, for suggestions. */
  optionAliases?: Record<string, string>;
}

/** A method with options that are valid for some number of columns. */
export interface MethodSelection {
  table: MethodTable;
  name: string;
  method: Method;
  options: CommonOptions & PreprocessingOptions & Record<string, unknown>;
}

export type VariantName = "univariate" | "multivariate";

const DEFAULT_K = 5;
export const DEFAULT_MAX_AUTO_K = 9;

/** The names that other tools give to our methods. */
const METHOD_ALIASES: Record<string, string> = {
  jenks: "kmeans",
  fisher: "kmeans",
  ckmeans: "kmeans",
  natural: "kmeans",
  equal: "uniform",
  quantize: "uniform",
  gmm: "mixture",
  gaussian: "normal",
  sd: "stddev",
  maximum: "gaps",
  log: "geometric",
};

const METHOD_RULE = createRule(
  "a method name, or an object with a quantile(p) function",
  (method) => typeof method === "string" || typeof Object(method).quantile === "function",
);

/** Validates all that does not depend on the data, and finds the requested method. */
export function selectMethod(given: unknown, table: MethodTable): MethodSelection {
  const { method: requested, cuts } = Object(given);
  validateOption("method", METHOD_RULE, requested);
  const name =
    typeof requested === "object" ? "custom" : (requested ?? (cuts ? "manual" : table.defaultMethod));
  if (typeof requested !== "object") validateMethodName(name, table);
  const method = table.methods[name];
  const rules: Record<string, OptionRule> = {
    method: METHOD_RULE,
    ...table.commonOptions,
    ...getOwnOptions(method),
  };
  // An option of another method gets a more specific error from `resolveVariant`.
  const isComplete = Object.keys(Object(given)).every((key) => Object.hasOwn(rules, key));
  const allRules = isComplete
    ? rules
    : Object.assign({}, ...Object.values(table.methods).map(getOwnOptions), rules);
  return { table, name, method, options: validateOptions(allRules, given, "{ k: 3 }", table.optionAliases) };
}

/** Throws UNKNOWN_METHOD unless a caller can request `name`. */
export function validateMethodName(name: string, { methods }: MethodTable): void {
  if (Object.hasOwn(methods, name) && name !== "custom") return;
  const names = Object.keys(methods).filter((other) => other !== "custom");
  const hint = formatSuggestion(
    Object.hasOwn(METHOD_ALIASES, name) ? METHOD_ALIASES[name] : String(name),
    names,
  );
  throw createInputError(
    "UNKNOWN_METHOD",
  )`Unknown method ${value(name)}.${hint} The methods are ${names.join(", ")}.`;
}

/** The options of either variant of `method`. */
export function getOwnOptions({ univariate, multivariate }: Method): OptionSpecs {
  return { ...multivariate?.options, ...univariate?.options };
}

/** The variant that runs on `columnCount` columns, if the method has one. */
export function getVariant(
  method: Method,
  columnCount: number,
): Variant<Record<string, unknown>> | undefined {
  return ((columnCount === 1 && method.univariate) || method.multivariate) as Variant<
    Record<string, unknown>
  >;
}

/** Selects the variant for `columnCount` columns, checks the options against it, and applies the defaults. */
export function resolveVariant(
  selection: MethodSelection,
  columnCount: number,
): { variantName: VariantName; options: FitOptions } {
  const { table, name, method, options } = selection;
  const { categorical, noise, metric = "euclidean", standardize } = options;
  // A column of categories becomes several, and only multivariate variants label noise.
  const featureCount =
    categorical?.length || (noise && method.multivariate) ? Math.max(columnCount, 2) : columnCount;
  const suggestMethods = createMethodSuggester(table, featureCount);
  const subject = option("method", name);
  const variant = getVariant(method, featureCount);
  if (!variant) {
    throw createInputError(
      "TOO_MANY_COLUMNS",
    )`${subject} requires 1 numeric column; received ${featureCount > columnCount ? "categories" : columnCount}. Select one${suggestMethods(() => true)}.`;
  }
  const { tags } = variant;
  if (metric !== "euclidean" && !tags.metrics?.includes(metric)) {
    throw createInputError(
      "INVALID_METRIC",
    )`${subject} does not accept ${option("metric", metric)} on ${formatQuantity(columnCount, "column")}. Remove it${suggestMethods((other) => other.tags.metrics?.includes(metric))}.`;
  }
  const range = findKRange(selection, variant);
  const resolved = resolveFixedOptions(
    range ? { ...selection, options: { ...options, k: range[1] } } : selection,
    featureCount,
  );
  return {
    variantName: variant === method.univariate ? "univariate" : "multivariate",
    options: {
      ...resolved,
      minK: range?.[0] ?? resolved.k,
      standardize: standardize ?? tags.standardize ?? featureCount > 1,
      fallbackMethod: name === "auto" ? "uniform" : undefined,
      isKDefault: options.k === undefined,
      isStandardizeExplicit: standardize !== undefined,
    },
  };
}

/** The part of `resolveVariant` that `breaks` needs: the variant's own options, and a k that is one number. */
export function resolveFixedOptions(
  { table, name, method, options }: MethodSelection,
  columnCount: number,
): FitOptions {
  const variant = getVariant(method, columnCount) as Variant<Record<string, unknown>>;
  const suggestMethods = createMethodSuggester(table, columnCount);
  const subject = option("method", name);
  let { k } = options;
  let fixingOption: MessageArgument | undefined;
  for (const [key, received] of Object.entries(options)) {
    // A flag that is false is as good as absent.
    if ((received ?? false) === false || key === "method" || key in table.commonOptions) continue;
    const spec = variant.options[key];
    if (!spec) {
      throw createInputError(
        "UNSUPPORTED_OPTION",
      )`${subject} does not accept ${option(key)} on ${columnCount === 1 ? "one column" : "several columns"}. Remove it${suggestMethods((other) => other.options[key])}.`;
    }
    validateOption(key, spec, received);
    const conflict = spec.conflictsWith?.find((other) => (options[other] ?? false) !== false);
    if (conflict)
      throw createInputError(
        "CONFLICTING_OPTIONS",
      )`${option(key)} cannot be combined with ${option(conflict)}. Remove one.`;
    const impliedK = spec.getImpliedK?.(received);
    if (impliedK && impliedK !== (k ?? impliedK)) {
      throw createInputError(
        "INVALID_K",
      )`${option(key)} requires ${option("k", impliedK)}; received ${option("k", k)}. Remove one.`;
    }
    k = impliedK ?? k;
    if (spec.requiresFixedK) fixingOption = option(key);
  }
  for (const [key, { isRequired, expected }] of Object.entries(variant.options)) {
    if (isRequired && options[key] === undefined)
      throw createInputError("MISSING_OPTION")`${subject} requires ${option(key)}: ${expected}.`;
  }
  k ??= variant.tags.defaultK ?? DEFAULT_K;
  if (typeof k !== "number") {
    const alternatives = fixingOption
      ? ""
      : suggestMethods((other) => other.tags.clusterCount === "selectable");
    throw createInputError(
      "INVALID_K",
    )`${fixingOption ?? subject} requires a fixed ${option("k")}; received ${option("k", k)}. Give an integer${alternatives}.`;
  }
  const { method: requested, columns, weights, seed = 1, closed = "left", ...rest } = options;
  const distribution = typeof requested === "object" ? (requested as Distribution) : undefined;
  return {
    ...rest,
    method: name,
    distribution,
    k,
    minK: k,
    seed,
    standardize: false,
    closed: closed as Closed,
  };
}

/** The range in which the variant selects or infers k. Undefined if k must be one number. */
function findKRange(
  { name, options }: MethodSelection,
  { tags, options: specs }: Variant<Record<string, unknown>>,
): readonly [number, number] | undefined {
  const { clusterCount, maxAutoK = DEFAULT_MAX_AUTO_K } = tags;
  const { k = "auto" } = options;
  if (clusterCount === "inferred" && k !== "auto") {
    throw createInputError(
      "INVALID_K",
    )`${option("method", name)} infers the number of clusters, so it does not accept ${option("k", k)}. Remove it.`;
  }
  if (clusterCount === "inferred" || clusterCount === "optional")
    return k === "auto" ? [1, MAX_K] : undefined;
  const isFixed = Object.keys(specs).some((key) => specs[key].requiresFixedK && options[key] !== undefined);
  if (clusterCount !== "selectable" || isFixed || typeof k === "number") return undefined;
  return k === "auto" ? [1, maxAutoK] : k;
}

/** A function that lists, as the end of a sentence, the methods whose variant for `columnCount` passes a test. */
function createMethodSuggester(
  { methods }: MethodTable,
  columnCount: number,
): (isSuitable: (variant: Variant<Record<string, unknown>>) => unknown) => string {
  return (isSuitable) => {
    const names = Object.keys(methods).filter((name) => {
      const variant = getVariant(methods[name], columnCount);
      return name !== "custom" && variant && isSuitable(variant);
    });
    return names.length > 0 ? `, or use one of these methods: ${names.join(", ")}` : "";
  };
}
