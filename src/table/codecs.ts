import type { Format } from "./formats.ts";
import type { ResolvedReadOptions } from "./options.ts";
import type { ConvertedTable, Reader, Source } from "./types.ts";

interface Codec {
  mediaType: string;
  open(source: Source, options: ResolvedReadOptions): Promise<Reader>;
  /** Absent where a plain table cannot be written in the format. */
  create?(table: ConvertedTable): Promise<AsyncIterable<Uint8Array>>;
}

const openCsv: Codec["open"] = async (source, options) =>
  (await import("./csv/read.ts")).openCsv(source, options);
const openJson: Codec["open"] = async (source, options) =>
  (await import("./json/read.ts")).openJson(source, options);

/** How each format is read and written. A format's code loads on first use. */
export const CODECS: Record<Format, Codec> = {
  csv: {
    mediaType: "text/csv",
    open: openCsv,
    create: async (table) => (await import("./csv/create.ts")).createCsv(table, ","),
  },
  tsv: {
    mediaType: "text/tab-separated-values",
    open: openCsv,
    create: async (table) => (await import("./csv/create.ts")).createCsv(table, "\t"),
  },
  json: {
    mediaType: "application/json",
    open: openJson,
    create: async (table) => (await import("./json/create.ts")).createJson(table, "array"),
  },
  jsonl: {
    mediaType: "application/jsonl",
    open: openJson,
    create: async (table) => (await import("./json/create.ts")).createJson(table, "lines"),
  },
  geojson: { mediaType: "application/geo+json", open: openJson },
  geojsonseq: { mediaType: "application/geo+json-seq", open: openJson },
  topojson: { mediaType: "application/json", open: openJson },
  parquet: {
    mediaType: "application/vnd.apache.parquet",
    open: async (source) => (await import("./parquet/read.ts")).openParquet(source),
    create: async (table) => (await import("./parquet/create.ts")).createParquet(table),
  },
  arrow: {
    mediaType: "application/vnd.apache.arrow.file",
    open: async (source) => (await import("./arrow/read.ts")).openArrow(source),
    create: async (table) => (await import("./arrow/write.ts")).createArrow(table),
  },
  xlsx: {
    mediaType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    open: async (source, options) => (await import("./xlsx/read.ts")).openXlsx(source, options),
    create: async (table) => (await import("./xlsx/create.ts")).createXlsx(table),
  },
};
