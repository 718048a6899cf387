import { findIndices } from "../math/arrays.ts";
import { getNextDown, getNextUp, interpolate } from "../math/floats.ts";
import type { IntervalStatistics } from "../math/interval-statistics.ts";
import { findRoundestNumber } from "../math/roundest.ts";
import { getCutInterval } from "../methods/univariate/boundaries.ts";
import type { FitOptions } from "../options/fit-options.ts";

/** A double holds any decimal of this many digits. */
const MAX_SIGNIFICANT_DIGITS = 15;

/** The roundest cuts that leave every value in its class. Cuts that are symmetric around `center` stay so. */
export function roundCuts(
  cuts: number[],
  classes: IntervalStatistics[],
  { closed, center }: FitOptions,
): number[] {
  const intervals = cuts.map((cut, index) => {
    const [below, above] = [classes[index], classes[index + 1]];
    // Beside an empty class, a cut may go halfway to the next cut; beyond the data, as far as it already is from it.
    const floor =
      below.count > 0
        ? below.max
        : index > 0
          ? interpolate(cuts[index - 1], cut, 0.5)
          : getNextDown(reflectValue(cut, above.min, cuts[1]));
    const ceiling =
      above.count > 0
        ? above.min
        : index + 1 < cuts.length
          ? interpolate(cut, cuts[index + 1], 0.5)
          : getNextUp(reflectValue(cut, below.max, cuts[index - 1]));
    return getCutInterval(floor, ceiling, closed);
  });
  return cuts.map((cut, index) => {
    const [low, high] = intervals[index];
    const rounded =
      center === undefined
        ? findRoundestNumber(low, high, cut)
        : roundSymmetrically(center, cut, intervals[index], intervals[cuts.length - 1 - index]);
    return Number.isFinite(rounded) && rounded >= low && rounded <= high ? rounded : cut;
  });
}

/** Rounds each cut, or its distance from `center`, to `digits` significant digits, or more where cuts would collide. */
export function roundToSignificantDigits(
  cuts: number[],
  digits: number,
  { center = 0 }: FitOptions,
): number[] {
  const precisions = cuts.map(() => digits);
  const roundCut = (cut: number, index: number): number => {
    if (precisions[index] > MAX_SIGNIFICANT_DIGITS) return cut;
    const rounded = Number(
      (center + Number((cut - center).toPrecision(precisions[index]))).toPrecision(MAX_SIGNIFICANT_DIGITS),
    );
    return Number.isFinite(rounded) ? rounded : cut;
  };
  for (;;) {
    const rounded = cuts.map(roundCut);
    const colliding = findIndices(
      rounded,
      (cut, index) => cut <= rounded[index - 1] || cut >= rounded[index + 1],
    );
    if (colliding.length === 0) return rounded;
    for (const index of colliding) precisions[index]++;
  }
}

/** The mirror image, in `cut`, of the nearest value on its other side, or else of the next cut. */
function reflectValue(cut: number, value: number, nextCut: number | undefined): number {
  return cut + (cut - (Number.isFinite(value) ? value : (nextCut ?? cut)));
}

/** Rounds the distance from `center`, within the allowed intervals of both the cut and its mirror image. */
function roundSymmetrically(
  center: number,
  cut: number,
  interval: [number, number],
  mirrorInterval: [number, number],
): number {
  if (cut === center) return cut;
  const low = Math.max(interval[0] - center, center - mirrorInterval[1]);
  const high = Math.min(interval[1] - center, center - mirrorInterval[0]);
  if (low > high || (low <= 0 && high >= 0)) return cut;
  const offset =
    cut > center
      ? findRoundestNumber(low, high, cut - center)
      : -findRoundestNumber(-high, -low, center - cut);
  return Number((center + offset).toPrecision(15));
}
