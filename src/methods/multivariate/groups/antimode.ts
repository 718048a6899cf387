// A multiscale likelihood-ratio test for an antimode in a histogram, after Dümbgen and Walther (2008).

export const BIN_COUNT = 40;

const ANTIMODE_WIDTHS = [1, 2, 3, 4, 6, 8, 11, 15, 20, 26, 32];
const MODE_WIDTHS = [1, 2, 4, 7, 11, 16];

/** The null hypothesis allows this ratio of antimode density to mode density, so that no sample size makes a slight dip significant. */
const NULL_DENSITY_RATIO = 0.85;

/**
 * The Poisson log-likelihood ratio for a window in the bins `start` to `end` whose density is below that of a window
 * on each side. It is the smaller ratio of the two sides, maximized over the windows, and 0 for a unimodal histogram.
 */
export function computeAntimodeEvidence(counts: Float64Array, start = 1, end = BIN_COUNT - 1): number {
  const totals = new Float64Array(BIN_COUNT + 1);
  for (let bin = 0; bin < BIN_COUNT; bin++) totals[bin + 1] = totals[bin] + counts[bin];
  const leftModes = MODE_WIDTHS.map((width) => findRunningMaxima(totals, width, false));
  const rightModes = MODE_WIDTHS.map((width) => findRunningMaxima(totals, width, true));
  let best = 0;
  for (const width of ANTIMODE_WIDTHS) {
    // Narrow windows have more positions, and so more chances of a spurious antimode.
    const penalty = Math.log((end - start) / width);
    for (let from = start; from + width <= end; from++) {
      const count = Math.max(totals[from + width] - totals[from], 0);
      const left = compareWithModes(leftModes, from, count, width, best + penalty) - penalty;
      if (left > best)
        best = Math.max(
          best,
          Math.min(left, compareWithModes(rightModes, from + width, count, width, best + penalty) - penalty),
        );
    }
  }
  return best;
}

/** For each bin edge, the highest count of `width` consecutive bins before it, or after it if `isAfter`. */
function findRunningMaxima(totals: Float64Array, width: number, isAfter: boolean): Float64Array {
  const maxima = new Float64Array(BIN_COUNT + 1);
  for (let step = 1; step <= BIN_COUNT; step++) {
    const edge = isAfter ? BIN_COUNT - step : step;
    maxima[edge] = isAfter
      ? Math.max(maxima[edge + 1], totals[Math.min(edge + width, BIN_COUNT)] - totals[edge])
      : Math.max(maxima[edge - 1], totals[edge] - totals[Math.max(edge - width, 0)]);
  }
  return maxima;
}

/** The highest log-likelihood ratio over the mode widths. It may be 0 instead of a value below `minRatio`. */
function compareWithModes(
  modes: Float64Array[],
  edge: number,
  count: number,
  width: number,
  minRatio: number,
): number {
  let best = 0;
  for (let index = 0; index < MODE_WIDTHS.length; index++) {
    const modeCount = modes[index][edge];
    const total = count + modeCount;
    const expected = (total * NULL_DENSITY_RATIO * width) / (NULL_DENSITY_RATIO * width + MODE_WIDTHS[index]);
    // Pearson's statistic bounds the ratio from above, and needs no logarithm.
    const bound = ((expected - count) ** 2 * total) / (expected * (total - expected));
    if (count >= expected || bound <= Math.max(best, minRatio)) continue;
    const antimodeTerm = count > 0 ? count * Math.log(count / expected) : 0;
    best = Math.max(best, antimodeTerm + modeCount * Math.log(modeCount / (total - expected)));
  }
  return best;
}
