import { executeOnColumn, MEMORY_BUDGET } from "../backends/memory/column.ts";
import type { Data, Dataset } from "../data/dataset.ts";
import { findFirstCell, isIterable, maskMissingValues, readColumn } from "../data/read-column.ts";
import { readWeights, type Selection, selectColumns } from "../data/read-dataset.ts";
import { type NamedSource, openSource, type UnnamedSource } from "../data/source.ts";
import { attachWeights } from "../data/weights.ts";
import { createInputError, option } from "../diagnostics/diagnostic.ts";
import { BREAK_METHODS } from "../methods/breaks-registry.ts";
import type { BreaksOptions, ColumnNameCheck, RowOf } from "../methods/option-types.ts";
import { type MethodTable, resolveFixedOptions, selectMethod } from "../methods/resolve-options.ts";
import type { UnivariateFit } from "../methods/univariate/cut-fit.ts";
import { COMMON_OPTIONS } from "../options/common.ts";
import type { FitOptions } from "../options/fit-options.ts";
import type { PassGenerator } from "../passes/request.ts";
import { finalizeCuts, findCuts } from "../pipeline/find-cuts.ts";
import { roundToSignificantDigits } from "../pipeline/round-cuts.ts";

const METHOD_TABLE: MethodTable = {
  methods: BREAK_METHODS,
  defaultMethod: "kmeans",
  commonOptions: COMMON_OPTIONS,
};

/** The methods that give cuts only through `cluster`. This bundle cannot import their tags. */
const EXCLUDED_METHODS: unknown[] = [
  "auto",
  "mixture",
  "gamma",
  "weibull",
  "logistic",
  "distribution",
  "fuzzy",
];

/**
 * The ascending cuts between k classes of one column, ready for d3's `scaleThreshold`.
 * By default, the exact k-means optimum with k = 5.
 *
 * @example
 * breaks([1, 2, 3, 10, 11, 12, 30, 31], { k: 3 }); // [6.5, 20.75]
 */
export function breaks<Input extends Data, Name extends string = string>(
  values: Input,
  options?: BreaksOptions<Name, RowOf<Input>> & NoInfer<ColumnNameCheck<Input, Name>>,
): number[] {
  const { method, k } = Object(options);
  if (k === "auto" || EXCLUDED_METHODS.includes(method)) {
    throw createInputError(
      "UNSUPPORTED_OPTION",
    )`breaks() does not support ${k === "auto" ? option("k", k) : option("method", method)}. Use cluster(values, options).cuts.`;
  }
  const selection = selectMethod(options, METHOD_TABLE);
  const resolved = resolveFixedOptions(selection, 1);
  const fitCuts = selection.method.univariate?.fit as UnivariateFit;
  const data = readOnlyColumn(openSource(values), selection.options);
  return executeOnColumn(computeCuts(fitCuts, resolved), { ...data, values: data.columns[0] });
}

/** `readDataset` for one numeric column. It omits categories, vectors and the schema, to keep the bundle small. */
function readOnlyColumn(source: NamedSource | UnnamedSource, selection: Selection): Dataset {
  const { weights, missingValues = [] } = selection;
  const rawColumns = selectColumns(source, selection);
  const [{ cells, locateCell }] = rawColumns;
  // A row of one number stands for that number.
  const isRows = isIterable(findFirstCell(cells));
  if (rawColumns.length > 1 || (isRows && cells.some((row) => Object(row).length > 1)))
    throw createInputError("TOO_MANY_COLUMNS")`breaks() requires 1 column. Select one, or use cluster().`;
  const column = readColumn(isRows ? cells.map((row) => Object(row)[0]) : cells, locateCell);
  const data = { columns: [maskMissingValues(column, missingValues)], rowCount: column.length };
  return weights === undefined ? data : attachWeights(data, readWeights(source, weights));
}

function* computeCuts(fitCuts: UnivariateFit, options: FitOptions): PassGenerator<number[]> {
  const found = yield* findCuts(fitCuts, options, MEMORY_BUDGET);
  const { cuts } = found.fit.cutTolerance || options.round ? yield* finalizeCuts(found, options) : found.fit;
  return options.significantDigits
    ? roundToSignificantDigits(cuts, options.significantDigits, options)
    : cuts;
}
