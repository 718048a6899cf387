import { createDiagnostic, option } from "../../../diagnostics/diagnostic.ts";
import { withRowBlockReader } from "../../../kernels/row-blocks.ts";
import { toRows } from "../../../math/dense-matrix.ts";
import type { Random } from "../../../math/random.ts";
import { INIT_OPTION } from "../../../options/common.ts";
import type { InitialCenters } from "../../../options/fit-options.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import { sampleRows } from "../../../statistics/sampling.ts";
import { createSensitivitySampler, type Sampler } from "../../../statistics/sensitivity.ts";
import type { FitContext, MultivariateVariant } from "../../method.ts";
import { refineCenters } from "../refine-centers.ts";
import { MAX_LLOYD_ITERATIONS, orderCenters, runLloydToConvergence } from "./converge.ts";
import { findInitialCenters, type KMeansRequest, validateCenterCount } from "./initialize.ts";
import { Lloyd } from "./lloyd.ts";
import { computeOutlierThreshold, needsResampling } from "./resampling.ts";
import type { Partition } from "./search.ts";
import { selectK } from "./select-k.ts";

/** A distant cluster can mask a less distant one, so the search may be repeated this often. */
const MAX_RESAMPLINGS = 4;

/** k-means on many columns: a local search on samples, and then Lloyd's algorithm on all rows. */
export const multivariateKMeans: MultivariateVariant<{ init?: InitialCenters }> = {
  options: { init: INIT_OPTION },
  tags: { clusterCount: "selectable", maxAutoK: 100, sql: "sampled", metrics: ["cosine", "haversine"] },
  refine: refineCenters,
  fit(features, options, context) {
    const { random, reportProgress } = context;
    const selection =
      options.minK < options.k ? selectK(features, [options.minK, options.k], random) : undefined;
    const request = { k: selection?.k ?? options.k, init: options.init };
    const { k, centers, labels, withinSS, hasConverged } = fitKMeans(
      features,
      request,
      random,
      reportProgress,
    );
    if (!hasConverged) {
      context.addDiagnostic(
        createDiagnostic(
          "NOT_CONVERGED",
        )`Lloyd's algorithm had not converged after ${MAX_LLOYD_ITERATIONS} iterations.`,
      );
    }
    if (selection?.k === 1) {
      context.addDiagnostic(
        createDiagnostic(
          "NO_CLUSTERS",
        )`No separate groups were found. Set ${option("k")} to split the data anyway.`,
      );
    }
    const sd = Math.sqrt(withinSS / features.weight / features.featureCount);
    const { scaling } = features;
    return {
      model: { kind: "centers", k, scaling, centers: toRows(centers, k), ...(sd > 0 && { sd }) },
      labels,
      ...(selection && { candidates: selection.candidates }),
    };
  },
};

/** The k-means partition of all rows, with its clusters in order. `labels` has an entry for every row of the data. */
export function fitKMeans(
  features: FeatureMatrix,
  request: KMeansRequest,
  random: Random,
  reportProgress?: FitContext["reportProgress"],
): Partition & { hasConverged: boolean } {
  validateCenterCount(request.k, features.featureCount);
  reportProgress?.("searching for centers", 0);
  return withRowBlockReader(features.scaling, features.data, request.k, (reader) => {
    const lloyd = new Lloyd(reader);
    initializeLloyd(lloyd, features, request, random);
    const hasConverged = runLloydToConvergence(lloyd, features, !request.init, reportProgress);
    const { labels, centers, withinSS } = lloyd;
    return { k: centers.length / features.featureCount, centers, labels, withinSS, hasConverged };
  });
}

/** Labels every row by the best centers that samples give. */
function initializeLloyd(
  lloyd: Lloyd,
  features: FeatureMatrix,
  request: KMeansRequest,
  random: Random,
): void {
  const { featureCount } = features;
  let sampler: Sampler = (drawCount) => sampleRows(features, drawCount, random);
  for (let resamplings = 0, previousSS = Number.POSITIVE_INFINITY; ; resamplings++) {
    const { centers, sample } = findInitialCenters(features, sampler, request, random);
    // Ordering the centers first usually saves renumbering all rows. Explicit ones keep their order, which breaks ties.
    const rows = toRows(centers, centers.length / featureCount);
    const ordered = request.init ? centers : orderCenters(features, centers).flatMap((label) => rows[label]);
    // A duplicate center gets no row, so it is reseeded at a row that the sample omitted, if there is one.
    const padded = new Float64Array(request.k * featureCount).map(
      (_, index) => ordered[index % centers.length],
    );
    const pass = lloyd.runFullPass(
      padded,
      sample && computeOutlierThreshold(sample.meanSquare, featureCount),
    );
    const hasImproved = pass.withinSS < previousSS / 2;
    if (
      !sample ||
      !hasImproved ||
      resamplings === MAX_RESAMPLINGS ||
      !needsResampling(pass, sample.drawCount)
    )
      return;
    previousSS = pass.withinSS;
    sampler = createSensitivitySampler(features, random, {
      centers: padded,
      outlierThreshold: 0,
      outlierDrawRatio: 1,
    });
  }
}
