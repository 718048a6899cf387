import { MISSING_LABEL, NOISE_LABEL } from "../data/labels.ts";
import { isIterable } from "../data/read-column.ts";
import { formatValue } from "../diagnostics/diagnostic.ts";

/** The name of a cluster or of a true class. */
export type Label = string | number | boolean | bigint;

/** A label for each row; null, undefined and NaN are missing. */
export type Labels = Iterable<Label | null | undefined>;

/** Labels as indices into their sorted `names`, or `MISSING_LABEL` or `NOISE_LABEL`. */
export interface EncodedLabels {
  codes: Int32Array;
  names: Label[];
}

/** Integer labels up to this value are their own codes. */
const MAX_IDENTITY_CODE = 10_000;

/**
 * Encodes cluster labels, where -1 is missing and -2 is noise. Small integers keep their values, so a name may have no rows.
 */
export function encodeClusters(labels: Labels): EncodedLabels {
  const items = toArrayLike(labels, "labels");
  const largest = findMaxIdentityCode(items);
  if (largest === undefined) return encodeLabels(items, "labels", true);
  const codes = items instanceof Int32Array ? items : new Int32Array(items as ArrayLike<number>);
  return { codes, names: Array.from({ length: largest + 1 }, (_, code) => code) };
}

/** Encodes true classes, where -1 and -2 are ordinary classes. */
export function encodeClasses(truth: Labels): EncodedLabels {
  return encodeLabels(toArrayLike(truth, "truth"), "truth");
}

function toArrayLike(labels: unknown, name: string): ArrayLike<unknown> {
  if (!isIterable(labels))
    throw new TypeError(
      `${name} must be an iterable with one label per row; received ${formatValue(labels)}.`,
    );
  return Array.isArray(labels) || ArrayBuffer.isView(labels)
    ? (labels as ArrayLike<unknown>)
    : Array.from(labels);
}

function findMaxIdentityCode(items: ArrayLike<unknown>): number | undefined {
  let largest = -1;
  for (let row = 0; row < items.length; row++) {
    const item = items[row] as number;
    if (!Number.isInteger(item) || item < NOISE_LABEL || item > MAX_IDENTITY_CODE) return undefined;
    if (item > largest) largest = item;
  }
  return largest;
}

function encodeLabels(items: ArrayLike<unknown>, name: string, hasReservedLabels = false): EncodedLabels {
  const seen = new Map<unknown, number>();
  const codes = new Int32Array(items.length);
  for (let row = 0; row < items.length; row++) {
    const item = items[row];
    let code = seen.get(item);
    if (code === undefined) {
      if (Object(item) === item)
        throw new TypeError(
          `${name}[${row}] must be a string, a number or a boolean; received ${formatValue(item)}.`,
        );
      if (item === null || item === undefined || Number.isNaN(item)) code = MISSING_LABEL;
      else if (hasReservedLabels && (item === MISSING_LABEL || item === NOISE_LABEL)) code = item;
      else code = seen.set(item, seen.size).size - 1;
    }
    codes[row] = code;
  }
  const names = ([...seen.keys()] as Label[]).sort((a, b) => (a < b ? -1 : Number(a > b)));
  const ranks = new Int32Array(names.length);
  names.forEach((label, rank) => {
    ranks[seen.get(label) as number] = rank;
  });
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) codes[row] = ranks[codes[row]];
  return { codes, names };
}
