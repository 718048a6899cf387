import { createInputError, option } from "../../diagnostics/diagnostic.ts";
import { isMissingNumber } from "../cells/cell.ts";
import { isNumber } from "../cells/number.ts";
import { findFormat } from "../formats.ts";
import { isValue } from "../grid/body.ts";
import { BOM, readLineText, replaceLoneCarriageReturns } from "../io/text.ts";
import type { ReadOptions } from "../options.ts";
import type { Dialect, Source } from "../types.ts";
import { NO_CHARACTER, splitRecords } from "./records.ts";

const DELIMITER_BY_NAME = new Map([
  ["tab", "\t"],
  ["\\t", "\t"],
  ["space", " "],
  ["none", NO_CHARACTER],
]);
/** Among equally good delimiters the first wins: a comma is the likeliest to be part of a cell. */
const CANDIDATE_DELIMITERS = ["\t", ";", "|", ","];
const SAMPLE_LINES = 200;
const MIN_SAMPLE_LINES = 10;
const SAMPLE_LENGTH = 2 ** 20;
const MAX_SAMPLE_LENGTH = 2 ** 22;
/** Excel's declaration of the delimiter, on a first line of its own. */
const SEP_LINE = /^"?sep=([^\r\n])"?\r?(\n|$)/i;

/** The dialect that the options, a `sep=` line or else the first lines give. */
export async function detectDialect(
  source: Source,
  options: ReadOptions,
): Promise<Dialect & { hasSepLine: boolean }> {
  const { encoding } = options;
  const quote = options.quote === "none" ? NO_CHARACTER : String(options.quote ?? '"');
  const text = await readSampleText(source, encoding);
  if (/^[^\n]?\0[^\n]\0/.test(text)) {
    throw createInputError(
      "INVALID_ENCODING",
    )`${source.name} has NUL bytes between its characters. If it is text, set ${option("encoding", "utf-16le")} or ${option("encoding", "utf-16be")}.`;
  }
  const declared = SEP_LINE.exec(text)?.[1];
  const requested =
    options.delimiter && (DELIMITER_BY_NAME.get(options.delimiter) ?? String(options.delimiter));
  const fallback = (options.format ?? findFormat(source.name)) === "tsv" ? "\t" : ",";
  const delimiter = requested ?? declared ?? detectDelimiter(text, quote, options) ?? fallback;
  const isAligned = delimiter === " " && hasPadding(text, { delimiter, quote });
  return { delimiter, quote, encoding, isAligned, hasSepLine: declared !== undefined };
}

async function readSampleText(source: Source, encoding?: string): Promise<string> {
  let lines: string[] = [];
  let text = "";
  for await (const chunk of readLineText(source, encoding)) {
    text += replaceLoneCarriageReturns(chunk.text);
    lines = text.split("\n", SAMPLE_LINES);
    const maxLength = lines.length > MIN_SAMPLE_LINES ? SAMPLE_LENGTH : MAX_SAMPLE_LENGTH;
    if (lines.length === SAMPLE_LINES || text.length > maxLength) break;
  }
  return lines
    .map((line) => line.slice(0, SAMPLE_LENGTH))
    .join("\n")
    .slice(text[0] === BOM ? 1 : 0);
}

function detectDelimiter(text: string, quote: string, options: ReadOptions): string | undefined {
  // Papa recognizes a quote only directly after the delimiter, so a space before it must be part of the delimiter.
  const padded = ["; ", ", "].filter((delimiter) => text.includes(delimiter + quote));
  const best = [...padded, ...CANDIDATE_DELIMITERS]
    .map((delimiter) => ({ delimiter, score: scoreDialect(text, { delimiter, quote }) }))
    .reduce((a, b) => (b.score > a.score ? b : a));
  if ((best.delimiter === "," || best.score === 0) && isOneColumnWithCommas(text, quote, options))
    return NO_CHARACTER;
  // Quoted cells between spaces may contain any other delimiter.
  const isQuotedAndSpaced = text.startsWith(quote) && text.split("\n", 1)[0].includes(`${quote} ${quote}`);
  if (best.score > 0 && !(isQuotedAndSpaced && best.score < scoreDialect(text, { delimiter: " ", quote })))
    return best.delimiter;
  return isSpaceDelimited(text, quote) ? " " : undefined;
}

/** The non-empty records of a sample, which may end inside a quoted cell, and whether a quote is misplaced. */
function splitSample(text: string, dialect: Dialect): { records: string[][]; hasInvalidQuotes: boolean } {
  const { data, errors } = splitRecords(text, dialect);
  const isTruncated = data.length > 1 && errors.at(-1)?.code === "MissingQuotes";
  return {
    records: (isTruncated ? data.slice(0, -1) : data).filter((cells) =>
      cells.some((cell) => cell.trim() !== ""),
    ),
    hasInvalidQuotes: errors.some(({ code }) => code === "InvalidQuotes"),
  };
}

/** Whether spaces separate the cells of each line, as R and NumPy write by default. */
function isSpaceDelimited(text: string, quote: string): boolean {
  const { records } = splitSample(text, { delimiter: " ", quote, isAligned: true });
  const body = records
    .filter(([first]) => first !== "#")
    .slice(1)
    .slice(-MIN_SAMPLE_LINES);
  if (body.every((cells) => isValue(cells.join(" ")))) return false;
  if (body.every((cells) => cells.filter(isNumber).length > 1)) return true;
  // With one number in a line, "5 kg" must stay one cell. So the header must name the columns, or all but R's row names.
  const headerLength = records[0].length;
  const maxLength = headerLength + Number(text.startsWith(quote));
  const hasHeaderLength = ({ length }: string[]): boolean =>
    length >= Math.max(headerLength, 2) && length <= maxLength;
  return body.every(hasHeaderLength) && body.some((cells) => cells.slice(1).some(isNumber));
}

/** Whether extra spaces align the columns. They are empty cells only if that makes every row as long as the header. */
function hasPadding(text: string, dialect: Dialect): boolean {
  const [header = [], ...rows] = splitSample(text, dialect).records;
  const isRegular = rows.every((cells) => cells.length === header.length);
  return /^ | {2}/m.test(text) && (!isRegular || header.slice(1).includes(""));
}

/** The fractions of records that are split at all and into the median cell count, plus 1 if cells parse as numbers. */
function scoreDialect(text: string, dialect: Dialect): number {
  if (!text.includes(dialect.delimiter)) return 0;
  const sample = splitSample(text, dialect);
  const records = sample.records.filter((cells) => !/^#\s/.test(cells[0]));
  const splitCounts = records.map((cells) => cells.length).filter((count) => count > 1);
  const medianCount = splitCounts.sort((a, b) => a - b)[splitCounts.length >> 1];
  const regular = records.filter((cells) => cells.length === medianCount);
  const hasNumbers = regular.slice(-MIN_SAMPLE_LINES).some((cells) => cells.some(isNumber));
  const unsplitNumbers = records.filter((cells) => cells.length === 1 && isNumber(cells[0]));
  if (regular.length === 0 || unsplitNumbers.length > regular.length) return 0;
  const score = (regular.length + splitCounts.length) / records.length + Number(hasNumbers);
  return sample.hasInvalidQuotes ? score / 2 : score;
}

/** Whether the lines are single numbers such as 1,5 or 1,234, below a one-cell header or among numbers without a comma. */
function isOneColumnWithCommas(text: string, quote: string, options: ReadOptions): boolean {
  const records = splitSample(text, { delimiter: ",", quote }).records.filter(
    (cells) => !isMissingNumber(cells.join()),
  );
  const start = records.findIndex((cells) => isNumber(cells.join()));
  const body = records.slice(start);
  const splitRows = body.filter((cells) => cells.length > 1);
  if (start < 0 || splitRows.length === 0 || !splitRows.every((cells) => isNumber(cells.join())))
    return false;
  if (start > 0) return records.slice(0, start).findLast((cells) => !isNumber(cells.at(-1)))?.length === 1;
  return options.decimal === "comma" || body.some((cells) => cells.length === 1 && isNumber(cells[0]));
}
