import type { Cell } from "../types.ts";
import { formatCell, isMissingText } from "./cell.ts";

/** A dictionary-encoded column. */
export interface TextColumn {
  name: string;
  /** For each row, an index into `values`; -1 where the cell is missing. */
  codes: Int32Array;
  /** The distinct texts, trimmed, in order of first appearance. */
  values: string[];
}

/** Assigns a code to each distinct text of a column. */
export class CategoryEncoder {
  readonly categories: string[] = [];
  private readonly codes = new Map<string, number>();

  /** The cell's code; NaN where it is missing. */
  parse(cell: Cell): number {
    const text = formatCell(cell);
    const knownCode = this.codes.get(text);
    if (knownCode !== undefined) return knownCode;
    const category = text.trim().normalize();
    const code = isMissingText(category)
      ? Number.NaN
      : (this.codes.get(category) ?? this.categories.push(category) - 1);
    this.codes.set(text, code).set(category, code);
    return code;
  }

  /** The column for these results of `parse`, without the categories that do not occur in them. */
  createColumn(name: string, parsedCodes: Float64Array): TextColumn {
    const newCodes = new Int32Array(this.categories.length).fill(-1);
    const codes = new Int32Array(parsedCodes.length).fill(-1);
    const values: string[] = [];
    for (let row = 0; row < parsedCodes.length; row++) {
      const code = parsedCodes[row];
      if (Number.isNaN(code)) continue;
      if (newCodes[code] < 0) newCodes[code] = values.push(this.categories[code]) - 1;
      codes[row] = newCodes[code];
    }
    return { name, codes, values };
  }
}

/** Each row's text, or null. */
export function decodeCategories({ codes, values }: TextColumn): (string | null)[] {
  return Array.from(codes, (code) => (code < 0 ? null : values[code]));
}
