import { sumBy } from "../math/arrays.ts";
import { sumValues } from "../math/dense-matrix.ts";
import { DENSITY_NEIGHBORS, listNeighbors, measurePair, type NeighborIndex } from "./neighbor-index.ts";

/** An undirected weighted graph. A pair of nodes may have several edges. */
export interface AffinityGraph {
  edges: Edge[];
  /** The total weight of each node's edges. */
  degrees: Float64Array;
}

export interface Edge {
  from: number;
  to: number;
  weight: number;
}

export interface GraphOptions {
  neighbors: number;
  /** "density" weakens the edges in low-density regions; "alignment" those across the direction of a thin curve. */
  edgeWeighting?: "density" | "alignment";
}

type Neighborhood = ReturnType<typeof listNeighbors>;
type EdgeFactor = (from: number, to: number) => number;

/** Added to each neighbor's affinity, which is at most 1, so that neighbors at one distance keep a positive weight. */
const MIN_AFFINITY = 0.02;
/** The maximum weight of a spanning tree edge, as a fraction of a point's weight. */
const TREE_EDGE_FRACTION = 0.01;
const MIN_EDGE_FACTOR = 1e-6;
/** The number of neighbors that define a curve's direction at a point. */
const DIRECTION_NEIGHBORS = 4;

/**
 * Each point distributes its weight over its nearest neighbors, by a biweight kernel that vanishes at the next one.
 * Weak edges along the spanning tree connect the graph, so that the nearest of too many components are joined.
 */
export function buildAffinityGraph(
  index: NeighborIndex,
  { neighbors, edgeWeighting }: GraphOptions,
): AffinityGraph {
  const { points, tree } = index;
  const { rowCount, weights } = points;
  const neighborhoods = Array.from(weights, (_, point) => listNeighbors(index, point, neighbors));
  let getFactor: EdgeFactor = () => 1;
  if (edgeWeighting === "density") getFactor = createDensityFactor(index, neighborhoods);
  if (edgeWeighting === "alignment") getFactor = createAlignmentFactor(index);
  const graph: AffinityGraph = { edges: [], degrees: new Float64Array(rowCount) };
  const addEdge = (from: number, to: number, baseWeight: number): void => {
    const weight = baseWeight * Math.max(getFactor(from, to), MIN_EDGE_FACTOR);
    graph.edges.push({ from, to, weight });
    graph.degrees[from] += weight;
    graph.degrees[to] += weight;
  };
  neighborhoods.forEach(({ indices, squaredDistances, nextSquaredDistance }, from) => {
    const affinities = squaredDistances.map(
      (square) => (1 - square / nextSquaredDistance) ** 2 + MIN_AFFINITY,
    );
    const total = sumValues(affinities);
    for (let rank = 0; rank < indices.length; rank++)
      addEdge(from, indices[rank], (weights[from] * affinities[rank]) / total);
  });
  tree.from.forEach((from, edge) => {
    const to = tree.to[edge];
    const scale = Math.min(neighborhoods[from].nextSquaredDistance, neighborhoods[to].nextSquaredDistance);
    const proximity = Math.max(scale / (scale + tree.lengths[edge] ** 2), MIN_EDGE_FACTOR);
    addEdge(from, to, TREE_EDGE_FRACTION * proximity * Math.min(weights[from], weights[to]));
  });
  return graph;
}

/** The normalized cut (Shi and Malik 2000): the sum over the clusters of the fraction of edge weight that leaves each. */
export function computeNormalizedCut(
  { edges, degrees }: AffinityGraph,
  labels: Int32Array,
  k: number,
): number {
  const volumes = new Float64Array(k);
  for (let node = 0; node < labels.length; node++) volumes[labels[node]] += degrees[node];
  return sumBy(edges, ({ from, to, weight }) =>
    labels[from] === labels[to] ? 0 : weight / volumes[labels[from]] + weight / volumes[labels[to]],
  );
}

/** The product of the densities at both ends, each relative to the maximum among its neighbors. */
function createDensityFactor(index: NeighborIndex, neighborhoods: Neighborhood[]): EdgeFactor {
  const { weights } = index.points;
  const densities = neighborhoods.map(({ indices, squaredDistances, nextSquaredDistance }, point) => {
    const mass = squaredDistances.reduce(
      (sum, square, rank) => sum + weights[indices[rank]] * (1 - square / nextSquaredDistance),
      weights[point],
    );
    return mass / nextSquaredDistance;
  });
  const relativeDensities = densities.map((density, point) => {
    const { indices } = listNeighbors(index, point, DENSITY_NEIGHBORS + 1);
    return density / indices.reduce((max, other) => Math.max(max, densities[other]), density) || 1;
  });
  return (from, to) => relativeDensities[from] * relativeDensities[to];
}

/** At each end, the mean squared cosine between the edge and the shortest edges there, by the law of cosines. */
function createAlignmentFactor(index: NeighborIndex): EdgeFactor {
  const references = Array.from(index.points.weights, (_, point) =>
    listNeighbors(index, point, DIRECTION_NEIGHBORS),
  );
  const computeAlignment = (from: number, to: number, edgeSquare: number): number => {
    const { indices, squaredDistances } = references[from];
    let sum = 0;
    for (let rank = 0; rank < indices.length; rank++) {
      const product = (edgeSquare + squaredDistances[rank] - measurePair(index, to, indices[rank])) / 2;
      sum += Math.min((product / edgeSquare) * (product / squaredDistances[rank]), 1) || 0;
    }
    return sum / indices.length;
  };
  return (from, to) => {
    const edgeSquare = measurePair(index, from, to);
    return (computeAlignment(from, to, edgeSquare) * computeAlignment(to, from, edgeSquare)) ** 2;
  };
}
