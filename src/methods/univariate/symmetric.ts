import { mapCuts } from "../../math/arrays.ts";
import { hasDistinctValues } from "../../math/interval-statistics.ts";
import { requestSummary } from "../../passes/class-statistics.ts";
import { extendRequests } from "../../passes/request.ts";
import { createKReducedDiagnostic } from "./boundaries.ts";
import { createLinearTolerance, type UnivariateFit } from "./cut-fit.ts";

/**
 * Adds the option `center` to `fitCuts`: it partitions the distances from the center, and the cuts are
 * mirrored. An even k has a cut at the center, and an odd k has a class around it.
 */
export function addCenterOption<Options>(fitCuts: UnivariateFit<Options>): UnivariateFit<Options> {
  return function* (column, options) {
    const { center, k } = options;
    if (center === undefined) return yield* fitCuts(column, options);

    const distances = yield* extendRequests(requestSummary(column.budget), { around: center });
    const distanceClassCount = Math.ceil(k / 2);
    // For quantiles: with an odd k, the innermost distance class maps to one class, and every other to two.
    const probabilities = mapCuts(distanceClassCount, (j) => (2 * j - (k % 2)) / k);
    const distanceOptions = { ...options, k: distanceClassCount, minK: distanceClassCount, probabilities };
    const fit = hasDistinctValues(distances)
      ? yield* extendRequests(fitCuts(distances, distanceOptions), { around: center })
      : { cuts: [] };
    const radii = fit.cuts.filter((radius) => radius > 0);
    const cuts = [
      ...radii.map((radius) => center - radius).reverse(),
      ...(k % 2 === 0 ? [center] : []),
      ...radii.map((radius) => center + radius),
    ];
    const diagnostics =
      cuts.length + 1 < k
        ? [
            createKReducedDiagnostic(
              k,
              cuts.length + 1,
              "the values have too few distinct distances from the center",
            ),
          ]
        : [];
    return { cuts, diagnostics, cutTolerance: createLinearTolerance(center) };
  };
}
