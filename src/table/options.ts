import { createEnumSpec, createRule, type OptionSpec, type OptionSpecs } from "../options/spec.ts";
import { FORMATS, type Format } from "./formats.ts";

/** How to read a file. Each option is inferred where it is absent. */
export interface ReadOptions {
  format?: Format;
  /** A workbook's sheet or a TopoJSON object, by name or by number from 1. */
  sheet?: string | number;
  encoding?: string;
  /** One character, "tab", "space" or "none". */
  delimiter?: string;
  /** One character, or "none". */
  quote?: string;
  decimal?: "point" | "comma";
  dateOrder?: "dmy" | "mdy";
  /** Whether a workbook's cell that displays 12% is read as 12 or as 0.12. Default: "displayed". */
  percent?: "displayed" | "stored";
  /** The line of the column names, from 1, or "none". */
  header?: string | number;
  totals?: "skip" | "keep";
  /** Conditions that a row must meet, such as `year >= 2020 and country != "Euro area"`. */
  where?: string | readonly string[];
  /** The sentinel values. Default: conventional ones that are far outside the rest of their column. */
  missingValues?: readonly number[];
}

/** The options as a format's reader receives them. `encoding` is normalized, and undefined for UTF-8. */
export type ResolvedReadOptions = ReadOptions & { sheet?: string; header?: string };

/** Encodings to offer in a menu. Any WHATWG label is accepted. */
export const COMMON_ENCODINGS = [
  "utf-8",
  "windows-1252",
  "windows-1250",
  "windows-1251",
  "utf-16le",
  "shift_jis",
  "gb18030",
  "big5",
  "euc-kr",
] as const;

function createTextSpec<Value = string>(pattern: RegExp, expected: string, help: string): OptionSpec<Value> {
  const isValid = (value: unknown): boolean =>
    (typeof value === "string" || Number.isInteger(value)) && pattern.test(String(value));
  return { type: "string", help, ...createRule<Value>(expected, isValid) };
}

/** Flags and form fields derive from these. `missingValues` is absent, since it is an option of the fit too. */
export const READ_OPTION_SPECS: OptionSpecs<Omit<ReadOptions, "missingValues">> = {
  where: {
    type: "string",
    help: 'use only the rows that meet a condition: year >= 2020 and country != "Euro area"',
    ...createRule("a condition such as year >= 2020", (value) =>
      [value].flat().every((condition) => typeof condition === "string"),
    ),
  },
  format: createEnumSpec(FORMATS, "the input's format, if not its extension"),
  sheet: createTextSpec(/./, "a name, or a number from 1", "a workbook's sheet, by name or number"),
  encoding: createTextSpec(/\D/, "an encoding's name", "the text encoding, if not UTF-8: windows-1252, ..."),
  delimiter: createTextSpec(
    /^([^"\r\n]|\\t|tab|space|none)$/,
    "one character, tab, space or none",
    "the cell separator: a character, tab, space or none",
  ),
  quote: createTextSpec(/^(\S|none)$/, "one character, or none", 'the quote character, if not ", or none'),
  decimal: createEnumSpec(["point", "comma"], "the decimal separator"),
  dateOrder: createEnumSpec(["dmy", "mdy"], "the order of day and month in dates such as 01/02/2024"),
  percent: createEnumSpec(["displayed", "stored"], "whether 12% in a workbook is 12 or 0.12"),
  header: createTextSpec(
    /^(none|[1-9]\d*)$/,
    "a line number from 1, or none",
    "the line that holds the column names, or none",
  ),
  totals: createEnumSpec(["skip", "keep"], "what to do with rows that may be totals or footnotes"),
};
