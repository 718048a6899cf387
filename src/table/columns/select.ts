import { createDiagnostic, createInputError, type Diagnostic, option } from "../../diagnostics/diagnostic.ts";
import { formatCell } from "../cells/cell.ts";
import type { ColumnKind } from "../cells/kind.ts";
import { hasUnitSuffix, isNumber } from "../cells/number.ts";
import { formatNames } from "../names.ts";
import type { Table } from "../open.ts";
import { type OnProgress, ROW_STATE } from "../types.ts";
import { parseAndFilter } from "./filter.ts";
import { classifyIdentifier } from "./identifiers.ts";
import { getVectorLength, retainParsedColumns } from "./parse.ts";
import { type ColumnReference, findColumn, resolveColumn } from "./reference.ts";
import { type ColumnSample, sampleColumns } from "./sample.ts";
import { findSparseColumns, listSparseColumns, type SparseColumn } from "./sparse.ts";

/** A list this long is an embedding, which is not mixed with scalar columns by default. */
const MIN_EMBEDDING_LENGTH = 8;
/** With imputation, a default column may be missing in up to this fraction of the rows. */
const MAX_IMPUTED_FRACTION = 0.5;

/** What a column holds, judged by its first thousand non-missing cells. */
export interface ColumnInfo {
  name: string;
  /** "number" even if a few cells are not; reading the column then reports them. */
  kind: ColumnKind;
  /** Whether its numbers label rows instead of measuring them: an id, a postal code, a timestamp. */
  isIdentifier: boolean;
  /** The number of cells that were judged, and of distinct texts among them. The latter is 0 for a vector. */
  sampleCount: number;
  distinctCount: number;
}

export interface SelectOptions {
  /** Columns with another role, such as the weights, which are never a default. */
  excluded?: readonly string[];
  /** Columns to use as categories, whatever their kind. They are added to the selection. */
  categorical?: readonly string[];
  /** Whether incomplete rows will be fitted, so that a partly missing column costs no rows. */
  impute?: boolean;
  /** Other columns that `readColumns` will be asked for. If choosing the defaults takes a pass, it reads them too. */
  prefetch?: { numbers?: readonly string[]; text?: readonly string[] };
  onProgress?: OnProgress;
}

export interface ColumnSelection {
  /** In the table's own spelling. A list column is expanded to "name[0]", "name[1]" and so on. */
  columns: string[];
  /** Those of `columns` to read as text. */
  categorical: string[];
  diagnostics: Diagnostic[];
}

interface ColumnProfile extends ColumnReference, ColumnSample {
  identifier?: "certain" | "likely";
}

async function profileColumns(table: Table): Promise<ColumnProfile[]> {
  const { header } = table.reader;
  const samples = await sampleColumns(table, [...header.keys()]);
  const hasUnnamedIndex = header[0] === "" && header.some(Boolean);
  return table.columnNames.map((name, index) => {
    const { cells, kind } = samples[index];
    const spelling = index === 0 && hasUnnamedIndex ? "" : name;
    return {
      name,
      index,
      cells,
      kind,
      identifier: kind === "number" ? classifyIdentifier(spelling, cells) : undefined,
    };
  });
}

export async function describeColumns(table: Table): Promise<ColumnInfo[]> {
  const profiles = await profileColumns(table);
  return profiles.map(({ name, kind, identifier, cells }) => ({
    name,
    kind,
    isIdentifier: identifier !== undefined,
    sampleCount: cells.length,
    distinctCount: kind === "vector" ? 0 : new Set(cells.map(formatCell)).size,
  }));
}

/** The columns to fit: those that `requested` names, or the default ones where it is undefined. */
export async function selectColumns(
  table: Table,
  requested: readonly string[] | undefined,
  options: SelectOptions = {},
): Promise<ColumnSelection> {
  const categorical = (options.categorical ?? []).map((query) => findColumn(table, query));
  const { columns, diagnostics } = requested
    ? { columns: resolveRequestedColumns(table, requested), diagnostics: [] }
    : await selectDefaultColumns(table, categorical, options);
  const samples = await sampleColumns(
    table,
    columns.map(({ index }) => index),
  );
  const names = columns.flatMap(({ name, element }, position) => {
    const sample = samples[position];
    if (element !== undefined || categorical.includes(name)) return [name];
    if (sample.kind === "vector") return expandVector(name, sample);
    if (isCategorical(sample)) categorical.push(name);
    return [name];
  });
  return { columns: [...new Set([...names, ...categorical])], categorical, diagnostics };
}

function expandVector(name: string, sample: ColumnSample): string[] {
  return Array.from({ length: getVectorLength(sample) }, (_, element) => `${name}[${element}]`);
}

/** Text such as "5k" and "1.2 M" is a numeric column that cannot be parsed, which reading it then reports. */
function isCategorical({ kind, cells }: ColumnSample): boolean {
  if (kind !== "text") return kind === "boolean";
  return !cells.every((cell) => hasUnitSuffix(cell) || isNumber(cell));
}

function resolveRequestedColumns(table: Table, requested: readonly string[]): ColumnReference[] {
  if (requested.length === 0)
    throw createInputError("INVALID_OPTION")`${option("columns")} must name a column.`;
  const columns = requested.map((query) => resolveColumn(table, query));
  const names = new Set<string>();
  for (const { name } of columns) {
    if (names.has(name))
      throw createInputError("DUPLICATE_COLUMN")`${option("columns")} names ${{ column: name }} twice.`;
    names.add(name);
  }
  return columns;
}

async function selectDefaultColumns(
  table: Table,
  categorical: string[],
  options: SelectOptions,
): Promise<{ columns: ColumnReference[]; diagnostics: Diagnostic[] }> {
  const excluded = [...categorical, ...(options.excluded ?? []).map((query) => findColumn(table, query))];
  const allColumns = await profileColumns(table);
  if (allColumns.every(({ kind }) => kind === "empty"))
    throw createInputError("NO_ROWS")`${table.name} has no values below its column names.`;
  const available = allColumns.filter(({ name }) => !excluded.includes(name));
  const candidates = findCandidates(table, available);
  const identifiers = available
    .filter((column) => column.identifier && !candidates.includes(column))
    .map(({ name }) => name);
  if (candidates.length === 0) {
    if (categorical.length > 0) return { columns: [], diagnostics: [] };
    throw identifiers.length > 0
      ? createInputError(
          "ONLY_IDENTIFIERS",
        )`The numeric columns of ${table.name} look like identifiers: ${formatNames(identifiers)}. Name the ones to use with ${option("columns")}.`
      : createInputError(
          "NO_NUMERIC_COLUMNS",
        )`${table.name} has no numeric column among ${formatNames(table.columnNames)}. Name the ones to use with ${option("columns")}.`;
  }
  const sparseColumns = await findExcludedSparseColumns(table, candidates, options);
  const sparseNames = new Set(sparseColumns.map(({ name }) => name));
  const columns = candidates.filter(({ name }) => !sparseNames.has(name));
  const usedNames = formatNames(columns.map(({ name }) => name));
  const identifierNote =
    identifiers.length > 0 ? ` Excluded as identifiers or times: ${formatNames(identifiers)}.` : "";
  const diagnostics = [
    createDiagnostic(
      "DEFAULT_COLUMNS",
    )`Used the numeric ${columns.length > 1 ? "columns" : "column"} ${usedNames}.${identifierNote} Choose others with ${option("columns")}.`,
  ];
  if (sparseColumns.length > 0) {
    diagnostics.push(
      createDiagnostic(
        "EXCLUDED_SPARSE_COLUMNS",
      )`Excluded because of missing values: ${listSparseColumns(sparseColumns)}. To use such a column, name it in ${option("columns")} and set ${option("impute", true)}.`,
    );
  }
  return { columns, diagnostics: allColumns.length > 1 ? diagnostics : [] };
}

/** The first non-empty group of columns, from the most to the least likely to be what the user means. */
function findCandidates({ reader }: Table, columns: ColumnProfile[]): ColumnProfile[] {
  const isCoordinate = ({ index }: ColumnProfile): boolean =>
    reader.coordinateColumns?.includes(index) === true;
  const numeric = columns.filter((column) => column.kind === "number" && !isCoordinate(column));
  const vectors = columns.filter(({ kind }) => kind === "vector");
  const groups = [
    vectors.filter((column) => getVectorLength(column) >= MIN_EMBEDDING_LENGTH).slice(0, 1),
    numeric.filter(({ identifier }) => !identifier),
    columns.filter(isCoordinate),
    vectors.slice(0, 1),
    columns.filter(({ kind }) => kind === "duration"),
    // A lone column such as 1, 2, 3 is the data.
    numeric.filter(({ identifier }) => identifier === "likely" || columns.length === 1),
  ];
  return groups.find((group) => group.length > 0) ?? [];
}

/** A sample cannot tell: a column may end after its first rows. So the columns are read, and kept for `readColumns`. */
async function findExcludedSparseColumns(
  table: Table,
  candidates: ColumnReference[],
  { impute, prefetch, onProgress }: SelectOptions,
): Promise<SparseColumn[]> {
  if (candidates.length < 2) return [];
  const [numbers, text] = [prefetch?.numbers ?? [], prefetch?.text ?? []].map((queries) =>
    queries.map((query) => resolveColumn(table, query)),
  );
  const parsed = await parseAndFilter(table, [...candidates, ...numbers], text, onProgress);
  retainParsedColumns(table, parsed);
  // Footnotes and totals are not data, and an invalid cell must be reported instead of making its column sparse.
  const columns = parsed.numbers.slice(0, candidates.length);
  const { states } = parsed;
  for (const { row } of parsed.rows.candidates) states[row] = ROW_STATE.summary;
  for (const { parser } of columns)
    for (const row of parser.invalidCells.rows) states[row] = ROW_STATE.summary;
  return findSparseColumns(columns, states).filter(
    ({ missingCount, rowCount }) => !impute || missingCount > MAX_IMPUTED_FRACTION * rowCount,
  );
}
