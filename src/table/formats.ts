import { createInputError, InputError, option } from "../diagnostics/diagnostic.ts";

/** The formats that are read and written. Each name is also an extension. */
export const FORMATS = [
  "csv",
  "tsv",
  "json",
  "jsonl",
  "geojson",
  "geojsonseq",
  "topojson",
  "parquet",
  "arrow",
  "xlsx",
] as const;

export type Format = (typeof FORMATS)[number];

const FORMAT_BY_ALIAS = new Map<string, Format>([
  ["tab", "tsv"],
  ["ndjson", "jsonl"],
  ["geojsons", "geojsonseq"],
  ["geojsonl", "geojsonseq"],
  ["pq", "parquet"],
  ["geoparquet", "parquet"],
  ["feather", "arrow"],
  ["arrows", "arrow"],
  ["ipc", "arrow"],
  ["xlsm", "xlsx"],
]);

/** A file name's extension in lower case, without the dot and without a final ".gz" or ".zst". */
export function getExtension(fileName: string): string {
  return /\.(\w+)$/.exec(fileName.toLowerCase().replace(/\.(gz|zst)$/, ""))?.[1] ?? "";
}

/** The format that a file name's extension denotes, if any. */
export function findFormat(fileName: string): Format | undefined {
  const extension = getExtension(fileName);
  return FORMATS.find((format) => format === extension) ?? FORMAT_BY_ALIAS.get(extension);
}

/** The error for a binary file on which a format's library fails with `cause`. */
export function createCorruptFileError(fileName: string, formatName: string, cause: unknown): InputError {
  if (cause instanceof InputError) return cause;
  return createInputError("CORRUPT_FILE", {
    cause,
  })`${fileName} cannot be read as ${formatName} (${(cause as Error).message}). Export it again, or name its real format with ${option("format")}.`;
}
