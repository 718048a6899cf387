import { createDiagnostic } from "../../diagnostics/diagnostic.ts";
import { sumBy } from "../../math/arrays.ts";
import { scalePoint, unscalePoint } from "../../preprocessing/scaling.ts";
import type { Refine } from "../method.ts";

/** Each iteration is a full scan, so they stop once one reduces the sum of squares by less than this fraction. */
const MIN_RELATIVE_GAIN = 1e-6;
const MAX_ITERATIONS = 30;

/** Lloyd iterations on all rows. On unit vectors the centers are renormalized: spherical k-means (Dhillon and Modha 2001). */
export const refineCenters: Refine = function* (fit, source, context) {
  if (fit.model.kind !== "centers") return fit;
  const { scaling, weight, featureCount } = source.scaling;
  const toCenter = (mean: number[]): number[] => {
    const norm = (source.isSpherical && Math.hypot(...mean)) || 1;
    return scalePoint(
      scaling,
      mean.map((coordinate) => coordinate / norm),
    );
  };
  const { scaling: sampleScaling } = fit.model;
  let centers = fit.model.centers.map((center) => toCenter(unscalePoint(sampleScaling, center)));
  for (let iteration = 1; ; iteration++) {
    const model = { kind: "centers", k: centers.length, scaling, centers } as const;
    const clusters = yield* source.summarizeClusters(model);
    const sumSquares = (candidates: number[][]): number =>
      sumBy(clusters, ({ weight, means, sds }, label) => {
        if (weight === 0) return 0;
        const bias = sumBy(scalePoint(scaling, means), (mean, j) => (mean - candidates[label][j]) ** 2);
        return weight * (bias + sumBy(sds, (sd, column) => (sd * scaling.factors[column]) ** 2));
      });
    const updated = clusters.map(({ weight, means }, label) =>
      weight > 0 ? toCenter(means) : centers[label],
    );
    const withinSS = sumSquares(centers);
    const hasConverged = withinSS - sumSquares(updated) <= MIN_RELATIVE_GAIN * withinSS;
    if (hasConverged || iteration === MAX_ITERATIONS) {
      if (!hasConverged) {
        context.addDiagnostic(
          createDiagnostic(
            "NOT_CONVERGED",
          )`The centers had not converged after ${iteration} passes over all rows.`,
        );
      }
      const sd = Math.sqrt(withinSS / weight / featureCount);
      return {
        ...fit,
        model: { ...model, ...(sd > 0 && { sd }) },
        labels: undefined,
        isOrderInvariant: false,
      };
    }
    centers = updated;
  }
};
