// One fit, or with `--each` and `--by` one for each column or group.
import { clusterSQL, type SQLClustering, type SQLOptions } from "../../backends/sql/index.ts";
import { buildCategory, buildCategorySwitch, isNumericType } from "../../backends/sql/inputs.ts";
import { buildWeightedProbability, drawSample, fetchAllRows } from "../../backends/sql/sample.ts";
import { openSource, type SourceOptions } from "../../backends/sql/source.ts";
import { createNoValidRowsError } from "../../data/read-column.ts";
import {
  createDiagnostic,
  createInputError,
  formatQuantity,
  InputError,
  option,
} from "../../diagnostics/diagnostic.ts";
import { mergeDiagnostics } from "../../jobs/composite.ts";
import { createFitReport, type FitSource } from "../../jobs/fit.ts";
import { getFitOptions } from "../../jobs/fit-options.ts";
import { sumBy } from "../../math/arrays.ts";
import type { SavedModel } from "../../models/composite.ts";
import { MODEL_VERSION } from "../../models/header.ts";
import type { FitRows } from "../../report/fit.ts";
import { decodeCategories } from "../../table/index.ts";
import { getView } from "../flags/output.ts";
import { createCompositeOutputs } from "../output/composite-outputs.ts";
import { createReportOutputs } from "../output/fit-outputs.ts";
import { formatJson } from "../output/json.ts";
import { showProgress } from "../progress.ts";
import { formatFilteredTable, getFilteredRows, type SqlContext, type SqlOutcome } from "./context.ts";
import { evaluateInDatabase } from "./evaluation.ts";

const SAMPLE_ROW_COUNT = 20_000;

/** Each group takes several scans of the table. */
const MAX_GROUP_COUNT = 200;

export async function fitOnce(context: SqlContext): Promise<SqlOutcome> {
  const { engine, title, selection, flags } = context;
  const options = getSourceOptions(context);
  const fit = await clusterSQL(engine, { ...options, onProgress: showProgress } as SQLOptions);
  const view = getView(flags);
  const sample =
    view || !flags.json || options.columns.length > 1 ? await fetchSample(context, options, fit) : {};
  const truth = await evaluateInDatabase(context, fit.model);
  const source = { title, dates: selection.dates, diagnostics: selection.diagnostics, truth, ...sample };
  return {
    model: fit.model,
    createOutputs: async () =>
      createReportOutputs(
        await createFitReport(fit, source, flags, view),
        source.data && (source as FitRows),
      ),
  };
}

export async function fitMany(context: SqlContext): Promise<SqlOutcome> {
  const { engine, title, selection, query } = context;
  const { columns, by } = selection;
  const options = getSourceOptions(context);
  const tasks = by === undefined ? listColumnTasks(options) : await listGroupTasks(context, by);
  const members: [string, SQLClustering][] = [];
  for (const [index, [name, overrides]] of tasks.entries()) {
    showProgress({ stage: name, done: index / tasks.length });
    try {
      members.push([name, await clusterSQL(engine, { ...options, ...overrides } as SQLOptions)]);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (by === undefined || error.code !== "NO_VALID_ROWS")
        throw createInputError(
          error.code,
        )`${by === undefined ? "Column" : "Group"} ${{ column: name }}: ${error.parts}`;
    }
  }
  if (members.length === 0) throw createNoValidRowsError();

  const header = { format: "distcut", version: MODEL_VERSION } as const;
  const [names, models] = [members.map(([name]) => name), members.map(([, fit]) => fit.model)];
  const model: SavedModel =
    by === undefined
      ? { ...header, kind: "columns", columns, models }
      : { ...header, kind: "groups", by, columns, groups: names, models };
  const rowCount = Number((await query(`SELECT count(*) FROM ${formatFilteredTable(selection)}`))[0][0]);
  const ungroupedCount =
    rowCount - sumBy(members, ([, { sizes, missing, noise }]) => sumBy(sizes, Number) + missing + noise);
  const diagnostics = [
    ...selection.diagnostics,
    ...mergeDiagnostics(members, by === undefined ? "column" : "group"),
  ];
  if (by !== undefined && ungroupedCount > 0)
    diagnostics.push(
      createDiagnostic(
        "MISSING_GROUP",
      )`${formatQuantity(ungroupedCount, "row")} got no label, since ${{ column: by }} is missing or names a group without a complete row.`,
    );
  const outputs = createCompositeOutputs({ title, columns, by, rowCount, members, diagnostics });
  return { model, createOutputs: async () => ({ ...outputs, formatModel: () => formatJson(model) }) };
}

function getSourceOptions({ selection, flags, signal }: SqlContext): SourceOptions & { transform?: unknown } {
  const { columns, categorical, weights, missingValues } = selection;
  return {
    ...getFitOptions(flags),
    from: getFilteredRows(selection),
    columns,
    weights,
    signal,
    missingValues,
    ...(categorical.length > 0 && { categorical }),
  };
}

type Task = [name: string, overrides: Partial<SourceOptions>];

function listColumnTasks({ columns, categorical }: SourceOptions): Task[] {
  if (categorical)
    throw createInputError(
      "UNSUPPORTED_OPTION",
    )`${option("each")} requires numeric columns; ${{ column: categorical[0] }} holds categories.`;
  return columns.map((name) => [name, { columns: [name] }]);
}

async function listGroupTasks({ selection, query }: SqlContext, by: string): Promise<Task[]> {
  const { builder, columnTypes } = selection;
  const column = { expression: `source.${builder.quoteName(by)}`, type: columnTypes[by] };
  const category = buildCategory(builder, column);
  const table = formatFilteredTable(selection);
  const rows = await query(
    `SELECT DISTINCT ${category} FROM ${table} WHERE ${category} IS NOT NULL ORDER BY 1 LIMIT ${MAX_GROUP_COUNT + 1}`,
  );
  if (rows.length > MAX_GROUP_COUNT)
    throw createInputError(
      "TOO_MANY_GROUPS",
    )`In a database, ${option("by")} accepts at most ${MAX_GROUP_COUNT} groups, since each takes several scans; ${{ column: by }} has more. Export the rows, and run distcut without sql.`;
  return rows.map(([cell]) => {
    const name = String(isNumericType(column.type) ? Number(cell) : cell);
    return [
      name,
      {
        from: {
          sql: `SELECT * FROM ${table} WHERE ${buildCategorySwitch(builder, column, [name], ["1"])} = 1`,
        },
      },
    ];
  });
}

/** Rows for the figures and profiles: all of a small table, or a sample in proportion to the weights. */
async function fetchSample(
  { engine, flags }: SqlContext,
  options: SourceOptions,
  fit: SQLClustering,
): Promise<Partial<FitSource>> {
  const source = await openSource(engine, options);
  const rowCount = sumBy(fit.sizes, Number);
  const probability = buildWeightedProbability(
    source,
    SAMPLE_ROW_COUNT,
    fit.weights ? sumBy(fit.weights, Number) : rowCount,
  );
  const { columns, weights, categories } = await (rowCount <= SAMPLE_ROW_COUNT
    ? fetchAllRows(source)
    : drawSample(source, probability, 1, flags.seed ?? 1));
  const categoryColumns = options.columns.map((name, index) => {
    const values = categories?.[index];
    return (
      values && {
        name,
        values,
        codes: Int32Array.from(columns[index], (code) => (Number.isNaN(code) ? -1 : code)),
      }
    );
  });
  return {
    data: Object.fromEntries(
      categoryColumns.map((column, index) => [
        options.columns[index],
        column ? decodeCategories(column) : columns[index],
      ]),
    ),
    categoryColumns: categoryColumns.filter((column) => column !== undefined),
    weights: source.isWeighted ? weights : undefined,
  };
}
