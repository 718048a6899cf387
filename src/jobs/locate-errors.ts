import { createInputError, InputError, joinParts, option, value } from "../diagnostics/diagnostic.ts";
import { formatNames } from "../table/index.ts";
import type { JobInput } from "./input.ts";

/** Runs library code on a table's columns, and restates its data errors with the file's name, lines and columns. */
export async function runWithFileLocations<Result>(
  input: JobInput,
  run: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await run();
  } catch (error) {
    throw error instanceof InputError ? locateError(error, input) : error;
  }
}

function locateError(error: InputError, input: JobInput): InputError {
  if (error.code === "NO_VALID_ROWS") return createNoValidRowsError(input);
  const rowPart = error.parts.find((part) => typeof part === "object" && "row" in part);
  if (!rowPart) return error;
  if (error.code === "INVALID_WEIGHT") return createWeightError(input, rowPart.row);
  const parts = error.parts.map((part) =>
    typeof part === "object" && "row" in part ? input.tableData.formatLocation(part.row) : part,
  );
  return new InputError({ code: error.code, parts });
}

function createWeightError({ tableData, roles, weights }: JobInput, row: number): InputError {
  const received = Number.isNaN(weights?.[row]) ? "an empty cell" : value(weights?.[row]);
  return createInputError(
    "INVALID_WEIGHT",
  )`${tableData.formatLocation(row)}, column ${{ column: String(roles.weights) }}: ${option("weights")} must be a number >= 0; received ${received}. Use 0 to exclude a row from the fit.`;
}

function createNoValidRowsError({ title, data, columns, roles, weights, tableData }: JobInput): InputError {
  if (weights && !weights.some((weight) => weight > 0))
    return createInputError(
      "INVALID_WEIGHT",
    )`${option("weights")} must be > 0 in at least 1 row; ${{ column: String(roles.weights) }} is 0 in every row.`;
  const emptyColumns = columns.filter(
    (name) => !data[name].some((cell) => typeof cell === "string" || Number.isFinite(cell)),
  );
  const requirement =
    emptyColumns.length > 0
      ? formatNames(emptyColumns)
      : `${columns.length > 1 ? "all of " : ""}${formatNames(columns)}${weights ? " and a weight > 0" : ""}`;
  const readerNotes = joinParts(
    tableData.diagnostics.map(({ parts }) => [" ", parts]),
    "",
  );
  return createInputError(
    "NO_VALID_ROWS",
  )`No row of ${title} has a number in ${requirement}.${readerNotes} Select other ${option("columns")}.`;
}
