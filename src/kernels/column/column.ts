/** A column that is read without a copy: a typed array, or an array that holds only numbers. */
export type Column = Exclude<NumericArray, BigInt64Array | BigUint64Array> | readonly number[];

/** Any typed array. */
export type NumericArray =
  | Float64Array
  | Float32Array
  | Int32Array
  | Uint32Array
  | Int16Array
  | Uint16Array
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | BigInt64Array
  | BigUint64Array;

/** Copies rows [start, end) of `column` into `target`, starting at index `targetIndex`. */
export function copyRows(
  column: Column,
  start: number,
  end: number,
  target: Float64Array,
  targetIndex: number,
): void {
  if (start === 0 && end === column.length) target.set(column, targetIndex);
  else target.set("subarray" in column ? column.subarray(start, end) : column.slice(start, end), targetIndex);
}
