import { createDiagnostic } from "../../diagnostics/diagnostic.ts";
import type { GridRow } from "../grid/body.ts";
import { findLayout, getMedianCellCount, LAYOUT_SAMPLE_ROWS, type Layout } from "../grid/layout.ts";
import { RowClassifier } from "../grid/rows.ts";
import { readLineBytes } from "../io/text.ts";
import type { ResolvedReadOptions } from "../options.ts";
import type { Batch, BatchOptions, Dialect, LineBlock, Reader, Source } from "../types.ts";
import { detectDialect } from "./dialect.ts";
import { type RecordBatch, RecordSplitter } from "./records.ts";
import { IrregularRecords, rewriteCsv } from "./rewrite.ts";

const MAX_SAMPLE_CELLS = 1_000_000;

/** Opens a delimited file. It is never held in memory: each pass reads it from the start. */
export async function openCsv(source: Source, options: ResolvedReadOptions): Promise<Reader> {
  const dialect = await detectDialect(source, options);
  const sample = (await readSampleRows(source, dialect, Number(options.header) || 0)).slice(
    dialect.hasSepLine ? 1 : 0,
  );
  if (dialect.delimiter === " ") resolveComments(sample);
  const layout = findLayout(sample, source.name, "line", options.header);
  layout.isAligned = dialect.isAligned;
  layout.isSpaceDelimited = dialect.delimiter === " ";
  if (dialect.hasSepLine) layout.firstDataLine = Math.max(layout.firstDataLine, 2);
  if (/^[\t ]$/.test(dialect.delimiter) && hasUnnamedRowNames(layout, sample)) {
    layout.header.unshift("");
    layout.diagnostics.push(
      createDiagnostic(
        "ROW_NAMES",
      )`The header is one name short, so the first column is read as row names, as R writes them.`,
    );
  }
  let irregularRecords = new IrregularRecords();

  async function* readBatches(
    indices: number[],
    { diagnostics, isSample }: BatchOptions = {},
  ): AsyncGenerator<Batch> {
    const classifier = new RowClassifier(layout, indices);
    const found = new IrregularRecords();
    const splitter = new RecordSplitter(source, dialect);
    const createBatch = (batch: RecordBatch, progress: number): Batch => {
      collectIrregularRecords(batch, layout, found);
      return classifier.createBatch(batch.records, batch.lines, progress);
    };
    const blocks: AsyncIterable<LineBlock> = readLineBytes(source, dialect.encoding);
    const projected = isSample
      ? undefined
      : source.projectBlocks?.(blocks, { dialect, header: layout.header, indices });
    for await (const { bytes, progress, projection } of projected ?? blocks) {
      const firstLocation = splitter.nextLine;
      if (
        projection &&
        splitter.isBetweenRecords &&
        classifier.acceptOrdinaryRows(firstLocation, projection.rowCount)
      ) {
        const { rowCount, columns } = projection;
        splitter.nextLine += rowCount;
        yield {
          rowCount,
          columns: columns.map((cells) => cells.split("\n")),
          locations: firstLocation,
          progress,
        };
      } else {
        yield createBatch(splitter.addBlock(bytes), progress);
      }
    }
    yield createBatch(splitter.finish(), 1);
    irregularRecords = found;
    diagnostics?.push(...classifier.getDiagnostics());
  }

  return {
    header: layout.header,
    locationUnit: "line",
    delimiter: dialect.delimiter,
    hasTypedCells: false,
    hasInferredHeader: true,
    readBatches,
    rewrite: (request) => rewriteCsv({ source, dialect, layout, irregularRecords }, request),
  };
}

async function* readRecords(source: Source, dialect: Dialect): AsyncGenerator<RecordBatch> {
  const splitter = new RecordSplitter(source, dialect);
  for await (const { bytes } of readLineBytes(source, dialect.encoding)) yield splitter.addBlock(bytes);
  yield splitter.finish();
}

async function readSampleRows(source: Source, dialect: Dialect, headerLine: number): Promise<GridRow[]> {
  const sample: GridRow[] = [];
  let filledRowCount = 0;
  let cellCount = 0;
  for await (const { records, lines } of readRecords(source, dialect)) {
    for (const [index, cells] of records.entries()) {
      sample.push({ cells, line: lines[index] });
      if (lines[index] >= headerLine && cells.some(Boolean)) filledRowCount++;
      cellCount += cells.length;
      if (
        filledRowCount === LAYOUT_SAMPLE_ROWS ||
        (cellCount > MAX_SAMPLE_CELLS && lines[index] > headerLine + 2)
      )
        return sample;
    }
  }
  return sample;
}

/**
 * Between spaces, the "#" of a comment is a cell. The last leading comment that has one word for each column is the
 * header, as NumPy writes it; any other becomes a single cell, which is skipped as a title.
 */
function resolveComments(sample: GridRow[]): void {
  const commentCount = sample.findIndex(({ cells }) => cells[0] !== "#" && cells.some(Boolean));
  const comments = sample.slice(0, Math.max(commentCount, 0)).filter(({ cells }) => cells[0] === "#");
  const body = sample.slice(comments.length).filter(({ cells }) => cells.some(Boolean));
  const columnCount = getMedianCellCount(body);
  const isRowNumbered = body.every(({ cells }, row) => cells[0] === String(row + 1));
  const header = comments.findLast(({ cells }) => cells.length === columnCount + 1);
  for (const comment of comments) {
    // "#" can also be the name of a column of row numbers.
    if (!header && isRowNumbered && comment.cells.length === columnCount) continue;
    const isHeader = comment === header && body[0].cells.some((cell) => /^[-+.\d]/.test(String(cell)));
    comment.cells = isHeader ? comment.cells.slice(1) : [comment.cells.join(" ")];
  }
}

function hasUnnamedRowNames({ header, headerLine, firstDataLine }: Layout, sample: GridRow[]): boolean {
  const body = sample.filter(({ line, cells }) => line >= firstDataLine && cells.length > 1);
  const hasExtraCell =
    body.every(({ cells }) => cells.length === header.length + 1) &&
    body.some(({ cells }) => cells.at(-1) !== "");
  return (
    headerLine !== undefined &&
    hasExtraCell &&
    new Set(body.map(({ cells }) => cells[0])).size === body.length
  );
}

function collectIrregularRecords(
  { records, lines }: RecordBatch,
  layout: Layout,
  found: IrregularRecords,
): void {
  for (let index = 0; index < records.length; index++) {
    const missingCount =
      lines[index] === layout.headerLine ? 0 : layout.header.length - records[index].length;
    if (missingCount !== 0 || lines[index + 1] !== lines[index] + 1)
      found.add(lines[index], lines[index + 1] - 1, missingCount);
  }
}
