import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  InputError,
  option,
} from "../diagnostics/diagnostic.ts";
import type { Column } from "../kernels/column/column.ts";
import { findLatitudeColumn } from "../preprocessing/metric.ts";
import type { FitRows } from "../report/fit.ts";
import {
  type ColumnInfo,
  decodeCategories,
  describeColumns,
  findColumn,
  formatNames,
  hasColumn,
  type OnProgress,
  readColumns,
  selectColumns,
  type Table,
  type TableData,
  type TextColumn,
} from "../table/index.ts";
import { splitColumns } from "./option-text.ts";
import type { JobOptions } from "./options.ts";

/** The role of each selected column, in the table's own spelling. */
export interface ColumnRoles {
  columns: string[];
  /** Those of `columns` that hold categories. */
  categorical: string[];
  weights?: string;
  truth?: string;
  /** The column of groups. `JobInput.data` has it too. */
  by?: string;
  /** The column that joins the rows to a geometry. */
  key?: string;
  /** Columns of categories that are profiled, but not fitted. */
  profiled?: string[];
  /** The longitude and latitude of a point map. */
  location?: string[];
  /** Whether the report has a map. */
  hasMap?: boolean;
  /** Notes on the default selection. */
  diagnostics: Diagnostic[];
}

/** The selected columns of a table, as the library takes them. One input can serve many jobs. */
export interface JobInput extends FitRows {
  /** The file's name without its directory, since reports are shared. */
  title: string;
  table: Table;
  roles: ColumnRoles;
  /** The order of `data`, which an object does not preserve for keys such as "2020". */
  columns: string[];
  /** The columns that hold dates. */
  dates: string[];
  /** The fitted and the profiled columns of categories. */
  categoryColumns: TextColumn[];
  truth?: TextColumn;
  key?: TextColumn;
  location?: { longitude: Column; latitude: Column };
  /** What was selected, skipped or assumed. */
  diagnostics: Diagnostic[];
  tableData: TableData;
}

/** Each profiled column is one more to parse. */
const MAX_PROFILED_TEXT_COLUMNS = 8;
/** A text column with more distinct values in its sample holds names or free text, not categories. */
const MAX_CATEGORIES = 100;
const MIN_ROWS_PER_CATEGORY = 5;

/** Resolves the requested names, or selects the default columns. */
export async function assignColumnRoles(
  table: Table,
  options: JobOptions,
  onProgress?: OnProgress,
): Promise<ColumnRoles> {
  const [weights, truth, by, key] = [options.weights, options.truth, options.by, options.key].map((name) =>
    name === undefined ? undefined : findColumn(table, name),
  );
  const [requested, categorical] = [options.columns, options.categorical].map(
    (names) => names && splitColumns(names, (text) => hasColumn(table, text)),
  );
  const excluded = listNames(weights, truth, by, key);
  // Selecting the default columns scans the file, so the other columns are parsed in the same scan.
  const prefetch = requested
    ? undefined
    : {
        numbers: listNames(weights),
        text: listNames(
          truth,
          by,
          key,
          ...(categorical ?? []),
          ...findProfiledColumns(await describeColumns(table)),
        ),
      };
  const selectOptions = {
    prefetch,
    excluded,
    categorical,
    impute: options.impute || options.each,
    onProgress,
  };
  const selection = await selectColumns(table, requested, selectOptions);
  if (by !== undefined && selection.columns.includes(by))
    throw createInputError(
      "CONFLICTING_OPTIONS",
    )`${{ column: by }} cannot be both ${option("by")} and one of ${option("columns")}.`;
  return { ...selection, weights, truth, by, key };
}

/**
 * Adds the columns that only a fit's report uses: categories to profile and, with `hasMap`, the locations or the key
 * for a separate geometry.
 */
export async function addReportColumns(
  table: Table,
  roles: ColumnRoles,
  { hasMap = false, hasSeparateGeometry = false } = {},
): Promise<ColumnRoles> {
  if (roles.columns.length === 1 && !hasMap) return roles;
  const descriptions = await describeColumns(table);
  const unused = descriptions.filter(
    ({ name }) => ![...roles.columns, roles.truth, roles.weights].includes(name),
  );
  const profiled = roles.columns.length > 1 ? findProfiledColumns(unused) : [];
  if (!hasMap || roles.key !== undefined || table.hasGeometry) return { ...roles, profiled, hasMap };
  const location = findLocationColumns(descriptions);
  return {
    ...roles,
    profiled,
    location,
    hasMap: hasSeparateGeometry || location !== undefined,
    key: hasSeparateGeometry && !location ? findKeyColumn(unused) : undefined,
  };
}

function listNames(...names: (string | undefined)[]): string[] {
  return [...new Set(names.filter((name) => name !== undefined))];
}

function findProfiledColumns(descriptions: ColumnInfo[]): string[] {
  return descriptions
    .filter(({ kind }) => kind === "text" || kind === "boolean")
    .filter(
      ({ distinctCount, sampleCount }) =>
        distinctCount > 1 && distinctCount <= Math.min(sampleCount / MIN_ROWS_PER_CATEGORY, MAX_CATEGORIES),
    )
    .slice(0, MAX_PROFILED_TEXT_COLUMNS)
    .map(({ name }) => name);
}

function findLocationColumns(descriptions: ColumnInfo[]): string[] | undefined {
  const names = descriptions.filter(({ kind }) => kind === "number").map(({ name }) => name);
  const longitude = names.find((name) => findLatitudeColumn([name, "latitude"]) === 1);
  const latitude = names.find((name) => findLatitudeColumn(["longitude", name]) === 1);
  return longitude !== undefined && latitude !== undefined ? [longitude, latitude] : undefined;
}

function findKeyColumn(descriptions: ColumnInfo[]): string {
  const candidates = descriptions
    .filter(({ kind, isIdentifier }) => isIdentifier || kind === "text")
    .map(({ name }) => name);
  if (candidates.length === 1) return candidates[0];
  const hint = candidates.length > 0 ? `, such as one of ${formatNames(candidates)}` : "";
  throw createInputError(
    "MISSING_OPTION",
  )`${option("geometry")} requires ${option("key")}: the column that identifies each row's feature${hint}.`;
}

export async function readJobInput(
  table: Table,
  roles: ColumnRoles,
  onProgress?: OnProgress,
): Promise<JobInput> {
  const { columns, categorical, profiled = [], location = [] } = roles;
  const numeric = columns.filter((name) => !categorical.includes(name));
  let tableData: TableData;
  try {
    tableData = await readColumns(table, {
      numbers: listNames(...numeric, roles.weights, ...location),
      text: listNames(...categorical, ...profiled, roles.truth, roles.by, roles.key),
      onProgress,
    });
  } catch (error) {
    if (!(error instanceof InputError) || location.length === 0) throw error;
    // An invalid location must not fail a fit to other columns.
    const input = await readJobInput(table, { ...roles, location: undefined, hasMap: false }, onProgress);
    input.diagnostics.push(createDiagnostic("NO_MAP")`The map cannot be drawn: ${error.parts}`);
    return input;
  }
  const numbers = new Map<string | undefined, TableData["numbers"][number]>(
    tableData.numbers.map((column) => [column.name, column]),
  );
  const texts = new Map<string | undefined, TextColumn>(
    tableData.text.map((column) => [column.name, column]),
  );
  const getValues = (name: string): Float64Array => numbers.get(name)?.values as Float64Array;
  const getText = (name: string): TextColumn => texts.get(name) as TextColumn;
  return {
    title: getFileName(table.name),
    table,
    roles,
    data: Object.fromEntries(
      listNames(...columns, roles.by).map((name) => [
        name,
        !numeric.includes(name) ? decodeCategories(getText(name)) : getValues(name),
      ]),
    ),
    columns,
    dates: numeric.filter((name) => numbers.get(name)?.isDate),
    categoryColumns: [...categorical, ...profiled].map(getText),
    weights: numbers.get(roles.weights)?.values,
    truth: texts.get(roles.truth),
    key: texts.get(roles.key),
    location:
      location.length > 0
        ? { longitude: getValues(location[0]), latitude: getValues(location[1]) }
        : undefined,
    diagnostics: [...roles.diagnostics, ...tableData.diagnostics],
    tableData,
  };
}

export function getFileName(path: string): string {
  return path.replace(/^.*[\\/]/s, "");
}
