// Rounding creates gaps and peaks. A feature narrower than the local resolution is not a mode or an antimode.

import { mapCuts } from "../../../math/arrays.ts";
import { clamp } from "../../../math/floats.ts";
import { TIE_FACTOR, type TransformedBin } from "../mixture/cells.ts";
import type { TransformedBins } from "../mixture/transformed-bins.ts";

/** The number of gaps on each side of an edge from which its resolution is estimated. */
const GAP_WINDOW_RADIUS = 3;
/** A gap below this multiple of the median gap may be one step. */
const MAX_STEP_RATIO = 2.2;
/** A digit-preference spike exceeds each neighbor's row count by this ratio plus this count. */
const MIN_SPIKE_RATIO = 1.9;
const MIN_SPIKE_EXCESS_ROWS = 3.5;
/** Minimum weight ratio of two spikes in the same series. */
const MIN_SIMILAR_WEIGHT_RATIO = 0.35;
/** A series has at least this many spikes, and sets the resolution within this many spacings of each. */
const MIN_SPIKE_COUNT = 4;
const SPIKE_RADIUS_IN_SPACINGS = 2.1;

/** The resolution at each coarse edge. It varies if values were rounded to significant digits. */
export function computeLocalResolutions(
  { cells, coarseEdges, getStep }: TransformedBins,
  sampleSize: number,
): number[] {
  const gaps = mapCuts(cells.length, (j) => cells[j].min - cells[j - 1].max);
  const spikes = findDigitPreferenceSpikes(cells, sampleSize);
  return coarseEdges.map((edge) => {
    const { max } = cells[Math.max(edge - 1, 0)];
    let resolution = Math.max(
      getStep(max),
      estimateTypicalGap(sliceAround(gaps, edge - 1, GAP_WINDOW_RADIUS), getStep(max) > 0),
    );
    for (const { position, spacing } of spikes) {
      if (Math.abs(max - position) < SPIKE_RADIUS_IN_SPACINGS * spacing)
        resolution = Math.max(resolution, spacing);
    }
    return resolution;
  });
}

/**
 * A unit conversion makes steps unequal (1 inch is 2 or 3 rounded centimeters), which widens the estimate.
 */
function estimateTypicalGap(gaps: number[], isStepped: boolean): number {
  if (gaps.length <= GAP_WINDOW_RADIUS) return 0;
  const medianGap = computeLowerMedian(gaps);
  const steps = gaps.filter((gap) => gap < MAX_STEP_RATIO * medianGap);
  return isStepped && steps.length > 1
    ? Math.max(2 * steps[steps.length - 2] - steps[0], medianGap)
    : medianGap;
}

/** Spikes from digit preference, such as ages that end in 0 or 5, each with the spacing of its series. */
function findDigitPreferenceSpikes(
  cells: TransformedBin[],
  sampleSize: number,
): { position: number; spacing: number }[] {
  const computeDensity = (index: number): number =>
    cells[index].weight /
    ((cells[index + 1]?.min ?? cells[index].max) - (cells[index - 1]?.max ?? cells[index].min));
  const exceedsNeighbor = (index: number, neighbor: number): boolean =>
    cells[index].weight > MIN_SPIKE_RATIO * cells[neighbor]?.weight + MIN_SPIKE_EXCESS_ROWS / sampleSize &&
    computeDensity(index) > MIN_SPIKE_RATIO * computeDensity(neighbor);
  const isNarrowMode = (index: number): boolean =>
    exceedsNeighbor(index - 1, index - 2) && exceedsNeighbor(index + 1, index + 2);
  // The counts keep decreasing away from a narrow mode, but not away from a spike.
  const spikes = cells.filter(
    (_, index) =>
      exceedsNeighbor(index, index - 1) && exceedsNeighbor(index, index + 1) && !isNarrowMode(index),
  );
  if (spikes.length < MIN_SPIKE_COUNT) return [];
  const maxWeightThreshold = spikes.map(({ weight }) => weight).sort((a, b) => b - a)[MIN_SPIKE_COUNT - 1];
  return spikes.map((spike) => {
    const similarSpikes = spikes.filter(
      ({ weight }) =>
        weight * TIE_FACTOR > Math.min(MIN_SIMILAR_WEIGHT_RATIO * spike.weight, maxWeightThreshold),
    );
    const adjacentSpikes = sliceAround(
      similarSpikes,
      clamp(similarSpikes.indexOf(spike), 2, similarSpikes.length - 3),
      2,
    );
    const spacing = computeLowerMedian(
      mapCuts(adjacentSpikes.length, (j) => adjacentSpikes[j].mean - adjacentSpikes[j - 1].mean),
    );
    return { position: spike.mean, spacing };
  });
}

function sliceAround<Item>(items: Item[], index: number, radius: number): Item[] {
  return items.slice(Math.max(index - radius, 0), index + radius + 1);
}

/** Sorts the values in place. */
function computeLowerMedian(values: number[]): number {
  return values.sort((a, b) => a - b)[(values.length - 1) >> 1];
}
