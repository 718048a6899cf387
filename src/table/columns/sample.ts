import { isBlank, isMissingNumber } from "../cells/cell.ts";
import { type ColumnKind, inferKind } from "../cells/kind.ts";
import { SAMPLE_ROWS } from "../limits.ts";
import type { Table } from "../open.ts";
import type { Cell, Reader } from "../types.ts";

/** The first non-missing cells of a column. */
export interface ColumnSample {
  cells: Cell[];
  kind: ColumnKind;
}

const sampleCache = new WeakMap<Reader, Map<number, ColumnSample>>();

/** Samples the columns at `indices`. A column that starts empty is followed down the file. */
export async function sampleColumns({ reader }: Table, indices: number[]): Promise<ColumnSample[]> {
  const samples = sampleCache.get(reader) ?? new Map<number, ColumnSample>();
  sampleCache.set(reader, samples);
  const uncached = [...new Set(indices)].filter((index) => !samples.has(index));
  // A column without a name or cells results from a delimiter at the end of each line.
  const isSampled = (cells: Cell[], position: number): boolean =>
    cells.length > 0 || isBlank(reader.header[uncached[position]]);
  if (uncached.length > 0) {
    const columns = await readFirstCells(reader, uncached, isSampled);
    for (const [position, cells] of columns.entries())
      samples.set(uncached[position], { cells, kind: inferKind(cells) });
  }
  return indices.map((index) => samples.get(index) as ColumnSample);
}

/** The non-missing cells of at least the first rows, and of further rows until `isSampled` holds for every column. */
export async function readFirstCells(
  reader: Reader,
  indices: number[],
  isSampled: (cells: Cell[], position: number) => boolean = () => true,
): Promise<Cell[][]> {
  const samples: Cell[][] = indices.map(() => []);
  let rowCount = 0;
  for await (const batch of reader.readBatches(indices, { isSample: true })) {
    const candidateRows = new Set(batch.candidates?.map(({ row }) => row - rowCount));
    samples.forEach((sample, position) => {
      const cells = batch.columns[position];
      for (let row = 0; row < cells.length && sample.length < SAMPLE_ROWS; row++) {
        if (!isMissingNumber(cells[row]) && !candidateRows.has(row)) sample.push(cells[row]);
      }
    });
    rowCount += batch.rowCount;
    if (rowCount >= SAMPLE_ROWS && samples.every(isSampled)) break;
  }
  return samples;
}
