import { greatest } from "d3-array";
import { sumBy } from "../../../math/arrays.ts";
import type { Random } from "../../../math/random.ts";
import {
  type AffinityGraph,
  buildAffinityGraph,
  computeNormalizedCut,
  type GraphOptions,
} from "../../../neighbors/affinity-graph.ts";
import { computeSmallestEigenpairs, type Eigenpairs } from "../../../neighbors/eigenpairs.ts";
import type { NeighborIndex } from "../../../neighbors/neighbor-index.ts";
import { searchKMeans } from "../kmeans/search.ts";

/** The points' clusters, and the graph that was cut. */
export interface GraphCut {
  labels: Int32Array;
  graph: AffinityGraph;
  neighbors: number;
  /** The ratio of eigenvalue k + 1 to eigenvalue k. */
  eigengap: number;
}

const SMALL_CLUSTER_GRAPH: GraphOptions = { neighbors: 6, edgeWeighting: "density" };
/** In order: for any data, then for noisy, adjacent and thin clusters. */
const CANDIDATE_GRAPHS: GraphOptions[] = [
  { neighbors: 12 },
  { neighbors: 12, edgeWeighting: "density" },
  SMALL_CLUSTER_GRAPH,
  { neighbors: 10, edgeWeighting: "alignment" },
];

/** A graph with a larger eigengap is accepted without trying the others. */
const DECISIVE_EIGENGAP = 1000;
/** If the cuts cross the edges of more points than this, the clusters are not thin and the search stops. */
const MAX_THIN_CUT_WIDTH = 6;
/** The alignment weighting finds spurious curves in diffuse data, so it needs this eigengap. */
const MIN_ALIGNMENT_EIGENGAP = 2;

/** With more clusters, each has too few points for the graphs to differ, so only one graph is cut. */
const MAX_SEARCHED_K = 20;

const SEARCH_EFFORT = 0.25;

/**
 * Spectral clustering (Ng, Jordan and Weiss 2001) into k clusters, where 2 <= k < the point count. Of the cuts of a
 * few graphs, it selects the one with the best ratio of its own eigengap to its mean normalized cut in all of them.
 */
export function cutGraph(
  index: NeighborIndex,
  k: number,
  random: Random,
  requestedNeighbors?: number,
): GraphCut {
  const { rowCount, weights } = index.points;
  const cuts: GraphCut[] = [];
  for (const { neighbors: defaultNeighbors, edgeWeighting } of k > MAX_SEARCHED_K
    ? [SMALL_CLUSTER_GRAPH]
    : CANDIDATE_GRAPHS) {
    const neighbors = requestedNeighbors
      ? Math.min(requestedNeighbors, rowCount - 1)
      : Math.min(defaultNeighbors, Math.floor(rowCount / k));
    const graph = buildAffinityGraph(index, { neighbors, edgeWeighting });
    const eigenpairs = computeSmallestEigenpairs(graph, k + 1, random);
    const embedding = { values: embedNodes(eigenpairs, k), rowCount, columnCount: k, weights };
    const { labels } = searchKMeans(embedding, k, random, SEARCH_EFFORT);
    const { values } = eigenpairs;
    const cut = { labels, graph, neighbors, eigengap: values[k] / Math.max(values[k - 1], 1e-14) };
    if (cut.eigengap > DECISIVE_EIGENGAP) return cut;
    if (edgeWeighting !== "alignment" || cut.eigengap > MIN_ALIGNMENT_EIGENGAP) cuts.push(cut);
    if ((values[k - 1] * rowCount) / k > MAX_THIN_CUT_WIDTH) break;
  }
  const scoreCut = ({ labels, eigengap }: GraphCut): number =>
    Math.log(eigengap) -
    sumBy(cuts, ({ graph }) => Math.log(computeNormalizedCut(graph, labels, k))) / cuts.length;
  return greatest(cuts, scoreCut) ?? cuts[0];
}

/** Each node's coordinates in the first k eigenvectors, normalized to unit length. */
function embedNodes({ vectors }: Eigenpairs, k: number): Float64Array {
  const nodeCount = vectors[0].length;
  const embedding = new Float64Array(nodeCount * k);
  for (let node = 0; node < nodeCount; node++) {
    let squaredNorm = 0;
    for (let j = 0; j < k; j++) squaredNorm += vectors[j][node] ** 2;
    const norm = Math.sqrt(squaredNorm) || 1;
    for (let j = 0; j < k; j++) embedding[node * k + j] = vectors[j][node] / norm;
  }
  return embedding;
}
