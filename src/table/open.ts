import { createInputError, option } from "../diagnostics/diagnostic.ts";
import { createRule, isValidList } from "../options/spec.ts";
import { validateOptions } from "../options/validate.ts";
import { CODECS } from "./codecs.ts";
import { type Format, findFormat, getExtension } from "./formats.ts";
import { readFirstChunk } from "./io/source.ts";
import { resolveEncoding } from "./io/text.ts";
import { createColumnLimitError, MAX_COLUMNS } from "./limits.ts";
import { createUniqueNames } from "./names.ts";
import { READ_OPTION_SPECS, type ReadOptions } from "./options.ts";
import type { Reader, Source } from "./types.ts";

/** An open file. Its last three properties are internal to this directory. */
export interface Table {
  /** The file's name, as in messages. */
  name: string;
  format: Format;
  /** Trimmed, unique and never empty. */
  columnNames: string[];
  /** A workbook's sheets or a TopoJSON file's objects; otherwise empty. */
  sheetNames: string[];
  sheetName?: string;
  hasGeometry: boolean;
  columnIndices: Map<string, number>;
  options: ReadOptions;
  reader: Reader;
}

const OPTION_RULES = {
  ...READ_OPTION_SPECS,
  missingValues: createRule("a list of finite numbers", (value) => isValidList(value, Number.isFinite)),
};
const UNSUPPORTED_EXTENSION =
  /^(xls|xlsb|ods|numbers|zip|7z|bz2|xz|docx?|sav|dta|rds|rdata|sas7bdat|shp|dbf|gpkg|sqlite)$/;
/** Patterns for the first bytes of a file, each byte as one character. */
const NON_TABLE_SIGNATURES: [RegExp, string][] = [
  [/^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*)/s, "an image"],
  [/^%PDF-/, "a PDF document"],
  [/^(\xef\xbb\xbf)?\s*<(\?xml|!doctype|!--|(svg|html|table)[\s>])/i, "an SVG, HTML or XML document"],
];
const SIGNATURE_BYTES = 256;

/** Opens a table and finds its column names. */
export async function openTable(source: Source, options: ReadOptions = {}): Promise<Table> {
  validateOptions(OPTION_RULES, options, '{ delimiter: ";" }');
  const { name } = source;
  const firstBytes = await readFirstChunk(source);
  if (firstBytes.length === 0) throw createInputError("EMPTY_FILE")`${name} is empty.`;
  const encoding = await resolveEncoding(firstBytes, options.encoding);
  const format = options.format ?? detectFormat(name, firstBytes, encoding);
  const [sheet, header] = [options.sheet?.toString(), options.header?.toString()];
  const reader = await CODECS[format].open(source, { ...options, encoding, sheet, header });
  if (sheet !== undefined && !reader.sheets)
    throw createInputError("INVALID_OPTION")`${option("sheet")} does not apply: ${name} has no sheets.`;
  if (reader.header.length > MAX_COLUMNS) throw createColumnLimitError(name);
  const columnNames = createUniqueNames(reader.header);
  return {
    name,
    format: reader.delimiter === "\t" && !findFormat(name) ? "tsv" : format,
    columnNames,
    sheetNames: reader.sheets?.names ?? [],
    sheetName: reader.sheets?.selected,
    hasGeometry: reader.readGeometries !== undefined,
    columnIndices: new Map(columnNames.map((columnName, index) => [columnName, index])),
    options,
    reader,
  };
}

/** The sheet names of a workbook, even one whose default sheet cannot be read; otherwise an empty list. */
export async function readSheetNames(source: Source): Promise<string[]> {
  if (findFormat(source.name) !== "xlsx") return [];
  const { sheets } = await (await import("./xlsx/workbook.ts")).readWorkbook(source);
  return sheets.map(({ name }) => name);
}

/** The format by extension, or by content for stdin and names such as data.txt. */
function detectFormat(name: string, firstBytes: Uint8Array, encoding?: string): Format {
  const signature = String.fromCharCode(...firstBytes.subarray(0, SIGNATURE_BYTES));
  const [, description] = NON_TABLE_SIGNATURES.find(([pattern]) => pattern.test(signature)) ?? [];
  const remedy = "Save the data as CSV, xlsx, JSON, Parquet or Arrow.";
  if (description)
    throw createInputError("NOT_A_TABLE")`${name} is not a table: it is ${description}. ${remedy}`;
  const extension = getExtension(name);
  if (UNSUPPORTED_EXTENSION.test(extension))
    throw createInputError("UNSUPPORTED_FORMAT")`${name}: .${extension} files cannot be read. ${remedy}`;
  const format = findFormat(name);
  if (format) return format;
  if (signature.startsWith("PK\x03\x04")) return "xlsx";
  if (signature.startsWith("PAR1\x15")) return "parquet";
  if (/^(ARROW1\0|\xff{4})/.test(signature)) return "arrow";
  if (signature.startsWith("\x1e{")) return "geojsonseq";
  const text = new TextDecoder(encoding?.startsWith("utf-16") ? encoding : "utf-8").decode(firstBytes);
  if (/^\s*\{.*\}\s*\n\s*\{/.test(text)) return "jsonl";
  return /^\s*(\{\s*"|\[\s*[-\d{["n])/.test(text) ? "json" : "csv";
}
