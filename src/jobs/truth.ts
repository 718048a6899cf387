import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  formatQuantity,
  option,
} from "../diagnostics/diagnostic.ts";
import type { Label } from "../evaluation/labels.ts";
import type { Separability } from "../evaluation/separability.ts";
import { MAX_K } from "../options/common.ts";
import type { Truth } from "../report/truth.ts";
import type { TextColumn } from "../table/index.ts";
import type { JobInput } from "./input.ts";

/** Separability is tested per pair of classes, at a cost of up to the cube of the column count. */
const MAX_SEPARABILITY_CLASSES = 40;
const MAX_SEPARABILITY_COLUMNS = 100;

/** Separability does not depend on the fit, so the jobs on one input share it. */
const separabilityCache = new WeakMap<JobInput, Separability>();

/** Each row's true class, or null. Numeric classes become numbers, so that 10 sorts after 9. */
export function getTrueClasses({ name, codes, values }: TextColumn): (Label | null)[] {
  if (values.length === 0 || values.length > MAX_K)
    throw createInputError(
      "INVALID_TRUTH",
    )`${option("truth")} must name a column with 1 to ${MAX_K} classes; ${{ column: name }} has ${formatQuantity(values.length, "distinct value")}.`;
  // Negative classes stay strings, since `evaluate` reads -1 and -2 as the missing and noise labels.
  const isNumeric = values.every((text) => /^\d/.test(text) && String(Number(text)) === text);
  const classes: Label[] = isNumeric ? values.map(Number) : values;
  const rows = new Array<Label | null>(codes.length);
  for (let row = 0; row < codes.length; row++) rows[row] = codes[row] < 0 ? null : classes[codes[row]];
  return rows;
}

/** Validates the true classes before a fit, and returns the function that evaluates its labels. */
export async function createTruthEvaluator(
  input: JobInput,
): Promise<(labels: Int32Array) => { truth?: Truth; diagnostics: Diagnostic[] }> {
  const { truth, data, roles } = input;
  const columns = input.columns.filter((name) => !roles.categorical.includes(name));
  if (!truth) return () => ({ diagnostics: [] });
  const classes = getTrueClasses(truth);
  const { evaluate } = await import("../evaluation/evaluate.ts");
  const { separability } = await import("../evaluation/separability.ts");
  const isTested =
    truth.values.length <= MAX_SEPARABILITY_CLASSES && columns.length <= MAX_SEPARABILITY_COLUMNS;
  const skipped = createDiagnostic(
    "SEPARABILITY_SKIPPED",
  )`Separability is tested only on up to ${MAX_SEPARABILITY_CLASSES} classes and ${MAX_SEPARABILITY_COLUMNS} columns.`;
  return (labels) => {
    const evaluation = evaluate(labels, classes);
    if (isTested && columns.length > 0 && !separabilityCache.has(input))
      separabilityCache.set(input, separability(data, classes, { columns }));
    return {
      truth: { name: truth.name, evaluation, separability: separabilityCache.get(input) },
      diagnostics: isTested ? [] : [skipped],
    };
  };
}
