import { validateLength } from "./read-column.ts";

/** The ascending row indices of each code from 0 to `codeCount` - 1, by a counting sort. A NaN code is in no list. */
export function listRowsByCode(codes: Float64Array, codeCount: number, rowCount: number): Int32Array[] {
  validateLength("The column of groups", codes.length, rowCount);
  const offsets = new Int32Array(codeCount + 1);
  for (let row = 0; row < rowCount; row++) if (codes[row] >= 0) offsets[codes[row] + 1]++;
  for (let code = 0; code < codeCount; code++) offsets[code + 1] += offsets[code];
  const rows = new Int32Array(offsets[codeCount]);
  const lists = Array.from({ length: codeCount }, (_, code) =>
    rows.subarray(offsets[code], offsets[code + 1]),
  );
  for (let row = 0; row < rowCount; row++) if (codes[row] >= 0) rows[offsets[codes[row]]++] = row;
  return lists;
}
