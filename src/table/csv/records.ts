import Papa from "papaparse";
import { createInputError, option } from "../../diagnostics/diagnostic.ts";
import { BOM, countLineFeeds, decodeUtf8, replaceLoneCarriageReturns } from "../io/text.ts";
import { checkByteLimit, createColumnLimitError, MAX_BYTES, MAX_COLUMNS } from "../limits.ts";
import type { Dialect, Source } from "../types.ts";

/** A Unicode noncharacter, which stands for no delimiter or no quote. */
export const NO_CHARACTER = "\uffff";

/** Consecutive records. */
export interface RecordBatch {
  records: string[][];
  /** The line on which each record starts, followed by the line after the last. */
  lines: number[];
}

/** Splits text into records. Unless `isEndOfFile`, an unfinished last record is left unparsed. */
export function splitRecords(
  text: string,
  { delimiter, quote, isAligned }: Dialect,
  isEndOfFile = true,
): Papa.ParseResult<string[]> {
  // Papa accepts one kind of line ending. With LF, it leaves the CR of a CRLF on an unquoted last cell.
  const parser = new Papa.Parser({ delimiter, quoteChar: quote, newline: "\n", fastMode: false });
  const result: Papa.ParseResult<string[]> = parser.parse(text, 0, !isEndOfFile);
  if (text.includes("\r")) {
    for (const cells of result.data) {
      const lastCell = cells[cells.length - 1];
      if (lastCell.endsWith("\r")) cells[cells.length - 1] = lastCell.slice(0, -1);
    }
  }
  if (isAligned) result.data = result.data.map((cells) => cells.filter(Boolean));
  return result;
}

/** Splits consecutive blocks of lines into records, which may span blocks. */
export class RecordSplitter {
  /** The line on which the next record starts. */
  nextLine = 1;
  private readonly source: Source;
  private readonly dialect: Dialect;
  private pending = "";
  private unfinishedLength = 0;

  constructor(source: Source, dialect: Dialect) {
    this.source = source;
    this.dialect = dialect;
  }

  get isBetweenRecords(): boolean {
    return this.pending === "";
  }

  /** The records that the block completes. */
  addBlock(bytes: Uint8Array): RecordBatch {
    this.pending += replaceLoneCarriageReturns(decodeUtf8(bytes, this.source));
    // Waiting until the text has doubled keeps the cost of a very long record linear.
    if (this.pending.length < 2 * this.unfinishedLength && this.pending.length <= MAX_BYTES.row)
      return { records: [], lines: [] };
    const batch = this.splitPending(false);
    checkByteLimit(
      `The row at ${this.formatLine(this.nextLine)}`,
      this.unfinishedLength,
      MAX_BYTES.row,
      "Look for an unclosed quote.",
    );
    return batch;
  }

  /** The records that the end of the file completes. */
  finish(): RecordBatch {
    return this.splitPending(true);
  }

  private splitPending(isEndOfFile: boolean): RecordBatch {
    const { dialect, nextLine } = this;
    const text = nextLine === 1 && this.pending[0] === BOM ? this.pending.slice(1) : this.pending;
    checkCellCounts(text, dialect, (offset) => this.formatLine(nextLine + countLineFeeds(text, offset)));
    const { data: records, errors, meta } = splitRecords(text, dialect, isEndOfFile);
    const hasMultilineCells =
      text.includes(dialect.quote) &&
      countLineFeeds(text, meta.cursor) !== records.length - Number(isEndOfFile);
    const lines = listStartLines(records, nextLine, hasMultilineCells);
    if (errors.length > 0) {
      throw createInputError(
        "UNCLOSED_QUOTE",
      )`${this.formatLine(lines[errors[0].row ?? 0])} has a cell that starts with a quote but does not end with one. Close it and double any quote inside it, or set ${option("quote", "none")} if quotes are ordinary text.`;
    }
    this.pending = text.slice(meta.cursor);
    this.unfinishedLength = this.pending.length;
    this.nextLine = lines[records.length];
    return { records, lines };
  }

  private formatLine(line: number): string {
    return `${this.source.name}, line ${line}`;
  }
}

/** Rejects a line with too many unquoted delimiters before the parser allocates its cells. */
function checkCellCounts(
  text: string,
  { delimiter, quote }: Dialect,
  describeOffset: (offset: number) => string,
): void {
  if (text.length <= MAX_COLUMNS || delimiter === " ") return;
  let delimiterCount = 0;
  let isQuoted = false;
  for (let offset = 0; offset < text.length; offset++) {
    const character = text[offset];
    if (character === quote) isQuoted = !isQuoted;
    else if (character === "\n") delimiterCount = 0;
    else if (character === delimiter[0] && !isQuoted && ++delimiterCount >= MAX_COLUMNS)
      throw createColumnLimitError(describeOffset(offset));
  }
}

function listStartLines(records: string[][], firstLine: number, hasMultilineCells: boolean): number[] {
  const lines = [firstLine];
  for (let index = 0; index < records.length; index++) {
    const lineFeedCount = hasMultilineCells
      ? records[index].reduce((sum, cell) => sum + countLineFeeds(cell), 0)
      : 0;
    lines.push(lines[index] + 1 + lineFeedCount);
  }
  return lines;
}
