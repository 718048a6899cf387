import { createInputError, option } from "../diagnostics/diagnostic.ts";
import { findIndices } from "../math/arrays.ts";
import { ALL_OPTION_SPECS, CLUSTER_METHODS } from "../methods/registry.ts";
import { type MethodSelection, selectMethod } from "../methods/resolve-options.ts";
import type { Model } from "../models/registry.ts";
import { createEnumSpec, type OptionSpec, type OptionSpecs } from "../options/spec.ts";
import { validateOption } from "../options/validate.ts";
import { findColumn } from "../table/index.ts";
import type { JobInput } from "./input.ts";
import { JOB_OPTION_SPECS, type JobOptions } from "./options.ts";

/** The options that name columns. The job resolves them against the table. */
const COLUMN_OPTIONS = ["columns", "weights", "categorical"];

/** The specs of the options of `cluster` that a job accepts, apart from `method`, by their names in `JobOptions`. */
export const FIT_OPTION_SPECS: OptionSpecs = Object.fromEntries(
  Object.entries(ALL_OPTION_SPECS)
    .filter(([, spec]) => spec.help !== undefined)
    .map(([name, spec]) => [toJobOptionName(name), spec]),
);

export function toJobOptionName(fitOptionName: string): string {
  return fitOptionName === "probabilities" ? "quantiles" : fitOptionName;
}

/** The options for `cluster` among a job's, apart from those that name columns. */
export function getFitOptions(options: JobOptions): Record<string, unknown> {
  return Object.fromEntries(
    ["method", ...Object.keys(ALL_OPTION_SPECS)]
      .filter((name) => !COLUMN_OPTIONS.includes(name))
      .map((name) => [name, options[toJobOptionName(name) as keyof JobOptions]])
      .filter(([, value]) => value !== undefined),
  );
}

/** The options for `cluster` on an input. The model stores the sentinels that the reader found. */
export function resolveFitOptions(
  { table, columns, roles, weights, tableData }: JobInput,
  options: JobOptions,
): Record<string, unknown> {
  const { transform } = options;
  // A number can be a sentinel in one column and a value in another, but `missingValues` applies to all.
  const sentinels = tableData.missingValues.filter(
    (sentinel) => !tableData.numbers.some(({ values }) => values.includes(sentinel)),
  );
  return {
    ...(sentinels.length > 0 && { missingValues: sentinels }),
    ...getFitOptions(options),
    ...(typeof transform === "object" && {
      transform: Object.fromEntries(
        Object.entries(transform).map(([name, value]) => [findColumn(table, name), value]),
      ),
    }),
    ...(roles.categorical.length > 0 && { categorical: roles.categorical }),
    columns,
    weights,
  };
}

/** Adds what only the reader knows: which columns are dates, and how percent cells were read. */
export function annotateModel(model: Model, { dates }: JobInput, { percent }: JobOptions): Model {
  const dateColumns = findIndices(model.columns ?? [], (name) => dates.includes(name));
  return { ...model, ...(dateColumns.length > 0 && { dateColumns }), ...(percent && { percent }) };
}

/** Validates what does not depend on the data, so that a mistake is reported before a long read. */
export function validateJobOptions(options: JobOptions): MethodSelection {
  const getValue = (name: string): unknown => options[name as keyof JobOptions];
  for (const [name, spec] of Object.entries<OptionSpec>(JOB_OPTION_SPECS)) {
    validateOption(name, spec, getValue(name));
    const conflict = getValue(name) && spec.conflictsWith?.find(getValue);
    if (conflict)
      throw createInputError(
        "CONFLICTING_OPTIONS",
      )`${option(name)} and ${option(conflict as string)} cannot be combined.`;
  }
  // Checked one by one, so that the error names the invalid transform and not a JavaScript object.
  const transformSpec = createEnumSpec(ALL_OPTION_SPECS.transform.choices ?? []);
  for (const transform of typeof options.transform === "object"
    ? Object.values(options.transform)
    : [options.transform])
    validateOption("transform", transformSpec, transform);
  return selectMethod(getFitOptions(options), CLUSTER_METHODS);
}
