const createNines = (digitCount: number): number => 10 ** digitCount - 1;

/** Runs of nines, the US Census Bureau's annotation values, integer limits, and fill values of climate and well data. */
const CONVENTIONAL_VALUES = new Set(
  [
    ...Array.from({ length: 13 }, (_, index) => [createNines(index + 3), -createNines(index + 2)]),
    [2, 3, 5, 6, 8].map((digit) => -digit * 111_111_111),
    [-32_768, -32_767, 32_767, 65_535, -(2 ** 31), 1 - 2 ** 31, 2 ** 31 - 1, 2 ** 32 - 1, -(2 ** 63)],
    // These are often stored as 32-bit floats.
    [-99.9, -99.99, -999.9, -999.99, -999.25, -9999.9, -9999.99, 999.9, 9999.9, 1e20, 1e30, -1e30].flatMap(
      (fillValue) => [fillValue, Math.fround(fillValue)],
    ),
  ].flat(),
);

/** The largest float32, netCDF's default fill value and the largest float64, printed to any precision. */
const FLOAT_LIMIT_RANGES = [
  [3.4e38, 3.403e38],
  [9.969e36, 9.97e36],
  [1.79e308, Number.MAX_VALUE],
];

/**
 * How many times a sentinel must exceed every other value of its sign. Prices and counts do reach 999, so a positive
 * one needs more: 8 still separates 999 from any human age.
 */
const MIN_NEGATIVE_RATIO = 3;
const MIN_POSITIVE_RATIO = 8;

/** Whether data publishers use `value` to mean "no data". */
export function isConventionalSentinel(value: number): boolean {
  const magnitude = Math.abs(value);
  if (magnitude < 99) return false;
  if (magnitude < 1e36) return CONVENTIONAL_VALUES.has(value);
  return FLOAT_LIMIT_RANGES.some(([low, high]) => magnitude >= low && magnitude <= high);
}

/** Whether `value` is a conventional sentinel far outside the range of its column's unconventional values. */
export function isSentinel(value: number, restMin: number, restMax: number): boolean {
  if (restMin > restMax || !isConventionalSentinel(value)) return false;
  return value < 0 ? value < restMin * MIN_NEGATIVE_RATIO : value > restMax * MIN_POSITIVE_RATIO;
}

/** The sentinels of a column, in ascending order. With `range`, a column that has none is not scanned. */
export function findSentinels(values: ArrayLike<number>, range?: { min: number; max: number }): number[] {
  if (range && !isConventionalSentinel(range.min) && !isConventionalSentinel(range.max)) return [];
  const candidates = new Set<number>();
  let restMin = Number.POSITIVE_INFINITY;
  let restMax = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if ((value >= restMin && value <= restMax) || !Number.isFinite(value)) continue;
    if (isConventionalSentinel(value)) {
      candidates.add(value);
    } else {
      restMin = Math.min(restMin, value);
      restMax = Math.max(restMax, value);
    }
  }
  return [...candidates].filter((value) => isSentinel(value, restMin, restMax)).sort((a, b) => a - b);
}
