import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import { RowLocations } from "../row-locations.ts";
import type { Cell, OnProgress, Reader, SummaryRowCandidate } from "../types.ts";

/** A column to read, and the parser that maps its cells to numbers. */
export interface ColumnScan {
  index: number;
  parser: { parse(cell: Cell, row: number): number };
  /** Whether `parser` maps a number to itself, so that a typed array can be copied. */
  acceptsNumbers: boolean;
}

/** What a pass over a file yields besides the columns. */
export interface ScannedRows {
  locations: RowLocations;
  candidates: SummaryRowCandidate[];
  diagnostics: Diagnostic[];
}

/** Reads the columns in one pass over the file. */
export async function scanColumns(
  reader: Reader,
  scans: ColumnScan[],
  onProgress?: OnProgress,
): Promise<{ rows: ScannedRows; columns: Float64Array[] }> {
  const rows: ScannedRows = { locations: new RowLocations(), candidates: [], diagnostics: [] };
  const { locations, diagnostics } = rows;
  const columns: Float64Array[] = scans.map(() => new Float64Array(0));
  const indices = [...new Set(scans.map(({ index }) => index))];
  const batchPositions = new Map(indices.map((index, position) => [index, position]));
  for await (const batch of reader.readBatches(indices, { diagnostics })) {
    const firstRow = locations.rowCount;
    if (typeof batch.locations === "object") appendLocations(locations, batch.locations);
    else locations.append(batch.locations ?? firstRow + 1, batch.rowCount);
    scans.forEach((scan, position) => {
      if (columns[position].length < locations.rowCount)
        columns[position] = growColumn(columns[position], firstRow, locations.rowCount, batch.progress);
      parseCells(batch.columns[batchPositions.get(scan.index) as number], scan, columns[position], firstRow);
    });
    for (const candidate of batch.candidates ?? []) rows.candidates.push(candidate);
    onProgress?.(batch.progress);
  }
  return { rows, columns: columns.map((values) => values.subarray(0, locations.rowCount)) };
}

function appendLocations(locations: RowLocations, ascending: ArrayLike<number>): void {
  const { length } = ascending;
  if (ascending[length - 1] - ascending[0] === length - 1) locations.append(ascending[0], length);
  else for (let index = 0; index < length; index++) locations.append(ascending[index]);
}

function parseCells(cells: ArrayLike<Cell>, scan: ColumnScan, values: Float64Array, firstRow: number): void {
  const { parser, acceptsNumbers } = scan;
  if (acceptsNumbers && ArrayBuffer.isView(cells) && typeof cells[0] === "number") {
    values.set(cells as ArrayLike<number>, firstRow);
    return;
  }
  for (let index = 0; index < cells.length; index++)
    values[firstRow + index] = parser.parse(cells[index], firstRow + index);
}

/** Sized for the whole file at the rate so far: pages that are never written cost no memory, but each copy does. */
function growColumn(
  values: Float64Array,
  usedLength: number,
  minLength: number,
  progress: number,
): Float64Array {
  const expectedLength = progress < 1 ? Math.min((1.25 * minLength) / progress, 32 * minLength) : minLength;
  const grown = new Float64Array(Math.ceil(Math.max(expectedLength, 1.25 * usedLength)));
  grown.set(values.subarray(0, usedLength));
  return grown;
}
