import { createDiagnostic } from "../../diagnostics/diagnostic.ts";
import { computePrefixSums, findFirstIndex, findIndices, mapCuts, sumBy } from "../../math/arrays.ts";
import { getClassEdges, hasDistinctValues, type IntervalStatistics } from "../../math/interval-statistics.ts";
import { CENTER_OPTION, isAscendingList } from "../../options/common.ts";
import { createRule } from "../../options/spec.ts";
import { mergeBinsBetween, refineUntilResolved } from "../../passes/histogram.ts";
import { requestQuantiles } from "../../passes/ranks.ts";
import { extendRequests } from "../../passes/request.ts";
import { createCutMethod } from "../method.ts";
import { chooseCutBetween, describeReducedK, separateStarts } from "./boundaries.ts";
import type { UnivariateFit } from "./cut-fit.ts";
import { addCenterOption } from "./symmetric.ts";

interface QuantileOptions {
  /** Ascending probabilities to cut at, instead of j/k. */
  probabilities?: readonly number[];
  /** Makes the classes symmetric around this value. */
  center?: number;
}

/** Classes of equal count, cut at the type 7 quantiles. The cuts move if ties would leave a class empty. */
const fitQuantileCuts: UnivariateFit<QuantileOptions> = function* (column, { k, probabilities, closed }) {
  const { values: cuts, bins: rankBins } = yield* extendRequests(
    requestQuantiles(column, probabilities ? [...probabilities] : mapCuts(k, (j) => j / k)),
    { allowsAnyBins: true },
  );
  // A class starts at the first bin that reaches its edge.
  const findStartsAtCuts = (bins: IntervalStatistics[]): number[] =>
    getClassEdges(cuts, closed).map((edge) =>
      findFirstIndex(bins.length, (index) => bins[index].max >= edge),
    );
  const starts = [0, ...findStartsAtCuts(rankBins), rankBins.length];
  if (starts.every((start, index) => index === 0 || start > starts[index - 1]))
    return { cuts, classes: mergeBinsBetween(rankBins, starts) };

  const findClassStarts = (bins: IntervalStatistics[]): number[] =>
    separateStarts(probabilities ? findStartsAtCuts(bins) : findEqualWeightStarts(bins, k), bins.length);
  const bins = yield* refineUntilResolved(column, rankBins, (current) => {
    if (current.length <= k) return current.map((_, index) => index);
    const maxClassWeight = probabilities ? Number.POSITIVE_INFINITY : computeClassWeight(current, k);
    return [
      ...findIndices(current, (bin) => bin.weight > maxClassWeight),
      ...findClassStarts(current).flatMap((start) => [start - 1, start]),
    ];
  });
  const classStarts = bins.length <= k ? mapCuts(bins.length, (j) => j) : findClassStarts(bins);
  const movedCuts = classStarts.map((start, index) =>
    chooseCutBetween(bins[start - 1].max, bins[start].min, closed, cuts[index]),
  );
  const diagnostics = [
    createDiagnostic(
      "CUTS_MOVED",
    )`The cuts were moved, because tied values would leave a quantile class empty.`,
  ];
  return { cuts: movedCuts, diagnostics: bins.length < k ? describeReducedK(k, bins.length) : diagnostics };
};

/**
 * The first bin of each class except the lowest, with the weight of a tied value capped at the class weight.
 */
function findEqualWeightStarts(bins: IntervalStatistics[], k: number): number[] {
  const maxClassWeight = computeClassWeight(bins, k);
  const cumulativeWeights = computePrefixSums(bins, (bin) =>
    hasDistinctValues(bin) ? bin.weight : Math.min(bin.weight, maxClassWeight),
  );
  const getMidpointWeight = (index: number): number =>
    (cumulativeWeights[index] + cumulativeWeights[index + 1]) / 2;
  return mapCuts(k, (j) =>
    findFirstIndex(bins.length, (index) => getMidpointWeight(index) >= j * maxClassWeight * (1 - 1e-12)),
  );
}

/** The target weight of a class, after each heavier tied value is assigned a class of its own. */
function computeClassWeight(bins: IntervalStatistics[], k: number): number {
  const ties = bins.filter((bin) => !hasDistinctValues(bin)).sort((a, b) => b.weight - a.weight);
  let remainingWeight = sumBy(bins, (bin) => bin.weight);
  let remainingClassCount = k;
  for (const { weight } of ties) {
    if (remainingClassCount === 1 || weight <= remainingWeight / remainingClassCount) break;
    remainingWeight -= weight;
    remainingClassCount--;
  }
  return remainingWeight / remainingClassCount;
}

export const quantileMethod = /* @__PURE__ */ createCutMethod(
  "equal counts",
  /* @__PURE__ */ addCenterOption(fitQuantileCuts),
  {
    probabilities: {
      type: "numberList",
      help: "ascending probabilities to cut at",
      getImpliedK: (probabilities: readonly number[]) => probabilities.length + 1,
      ...createRule<readonly number[]>("an ascending list of numbers > 0 and < 1", (probabilities) =>
        isAscendingList(probabilities, (p) => typeof p === "number" && p > 0 && p < 1),
      ),
    },
    center: CENTER_OPTION,
  },
);
