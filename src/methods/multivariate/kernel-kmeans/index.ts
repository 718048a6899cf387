import { least, median } from "d3-array";
import { PointSet } from "../../../kernels/distances/point-set.ts";
import type { Random } from "../../../math/random.ts";
import { computeNormalizedCut } from "../../../neighbors/affinity-graph.ts";
import { buildNeighborIndex } from "../../../neighbors/neighbor-index.ts";
import { createNumberSpec } from "../../../options/spec.ts";
import { fromScaledDistance, toScaledDistance } from "../../../preprocessing/metric.ts";
import type { MultivariateMethod } from "../../method.ts";
import { searchKMeans } from "../kmeans/search.ts";
import { fitOnPoints, GRAPH_METHOD_TAGS, type GraphPoints } from "../landmarks/fit.ts";
import { cutGraph } from "../spectral/graph-cut.ts";
import { createKernelLloyd, type KernelPartition } from "./lloyd.ts";

export interface KernelOptions {
  /** The sigma of the RBF kernel, in standardized units if those are used. Default: selected from the data. */
  bandwidth?: number;
}

/** A partition replaces the compact one if its normalized cut is below this fraction of that one's. */
const MAX_CUT_RATIO = 0.4;
/** The bandwidths to try, as fractions of the median distance between two points. */
const BANDWIDTH_FRACTIONS = [0.7, 0.45, 0.3, 0.2, 0.13, 0.08, 0.05, 0.03, 0.02, 0.01];
/** The median distance is estimated from at most this many points. */
const MEDIAN_SAMPLE_SIZE = 50;
const SEARCH_EFFORTS = [0.25, 0, 0, 0];

export const kernelMethod: MultivariateMethod<KernelOptions> = {
  description: "k-means under an RBF kernel, for curved groups",
  multivariate: {
    options: { bandwidth: createNumberSpec(0, "the sigma of the RBF kernel") },
    tags: GRAPH_METHOD_TAGS,
    fit: (features, { k: requestedK, bandwidth }, context) =>
      fitOnPoints(features, requestedK, context, (points, k) => {
        const requestedSigma = bandwidth && toScaledDistance(features, bandwidth);
        const { labels, sigma } = partitionByKernel(points, k, context.random, requestedSigma);
        return { labels, parameters: { bandwidth: bandwidth ?? fromScaledDistance(features, sigma) } };
      }),
  },
};

/**
 * The global minimum of the kernel sum of squares favors compact clusters at any bandwidth: a ring is usually only a
 * local optimum, at a small one. So if the spectral cut is much smaller, the bandwidth is reduced until it is stable.
 */
function partitionByKernel(
  points: GraphPoints,
  k: number,
  random: Random,
  requestedSigma?: number,
): { labels: Int32Array; sigma: number } {
  const pointSet = new PointSet(points);
  const distances = Array.from(points.weights, (_, point) =>
    pointSet.measureFrom(point, points.rowCount).slice(),
  );
  const [largestSigma, ...smallerSigmas] = requestedSigma ? [requestedSigma] : listBandwidths(distances);
  const { labels: spectralLabels, graph } = cutGraph(buildNeighborIndex(points), k, random);
  const scorePartition = ({ labels }: KernelPartition, sigma: number) => ({
    labels,
    sigma,
    cut: computeNormalizedCut(graph, labels, k),
  });

  const starts = SEARCH_EFFORTS.map((effort) => searchKMeans(points, k, random, effort).labels);
  const optima = [spectralLabels, ...starts].map(
    createKernelLloyd(distances, points.weights, largestSigma, k),
  );
  const compact = scorePartition(least(optima, ({ withinSS }) => withinSS) as KernelPartition, largestSigma);
  const spectralCut = computeNormalizedCut(graph, spectralLabels, k);
  if (spectralCut >= MAX_CUT_RATIO * compact.cut) return compact;

  let best = scorePartition(optima[0], largestSigma);
  for (const sigma of smallerSigmas) {
    if (best.cut <= spectralCut) break;
    const next = scorePartition(
      createKernelLloyd(distances, points.weights, sigma, k)(spectralLabels),
      sigma,
    );
    if (next.cut < best.cut) best = next;
  }
  return best.cut < MAX_CUT_RATIO * compact.cut ? best : compact;
}

function listBandwidths(squaredDistances: Float64Array[]): number[] {
  const step = Math.ceil(squaredDistances.length / MEDIAN_SAMPLE_SIZE);
  const sample = squaredDistances.filter((_, point) => point % step === 0);
  const medianDistance = Math.sqrt(median(sample, (row) => median(row)) || 1);
  return BANDWIDTH_FRACTIONS.map((fraction) => fraction * medianDistance);
}
