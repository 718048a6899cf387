// The nearest-neighbor chain algorithm (Murtagh 1983), which is exact for Ward, average and complete linkage in
// O(n²) time. A cluster is named by its last row, and ties go to the previous link and then to the first cluster,
// as in SciPy.
import { PointSet } from "../../../kernels/distances/point-set.ts";
import type { DenseMatrix } from "../../../math/dense-matrix.ts";
import { type EdgeList, sortEdges } from "../../../neighbors/merge-tree.ts";

/** The clusters that remain, under one linkage. */
interface ActiveClusters {
  /** The nearest other cluster and its distance. `preferred`, unless it is -1, wins a tie. */
  findNearest(cluster: number, preferred: number): [nearest: number, distance: number];
  mergeClusters(removed: number, kept: number): void;
}

/** The merges of Ward linkage, in linear memory. A length is sqrt(2 * increase of the sum of squares). */
export function linkByWard(points: DenseMatrix): EdgeList {
  const centroids = new PointSet(points);
  let count = points.rowCount;
  // The remaining clusters are packed into the first `count` slots.
  const clusters = new Int32Array(count).map((_, cluster) => cluster);
  const slots = clusters.slice();
  const inverseWeights = new Float64Array(count).map((_, row) => 1 / (points.weights?.[row] ?? 1));
  return followChains(count, {
    findNearest(cluster, preferred) {
      const own = slots[cluster];
      const squares = centroids.measureFrom(own, count);
      const ownInverse = inverseWeights[own];
      squares[own] = Number.POSITIVE_INFINITY;
      let nearest = preferred < 0 ? Number(own === 0) : slots[preferred];
      let minCost = squares[nearest] / (ownInverse + inverseWeights[nearest]);
      // The product avoids a division for all but the few candidates that it admits.
      let threshold = minCost * (1 + 1e-12);
      for (let slot = 0; slot < squares.length; slot++) {
        if (squares[slot] > threshold * (ownInverse + inverseWeights[slot])) continue;
        const cost = squares[slot] / (ownInverse + inverseWeights[slot]);
        const winsTie =
          cost === minCost && clusters[nearest] !== preferred && clusters[slot] < clusters[nearest];
        if (!(cost < minCost || winsTie)) continue;
        nearest = slot;
        minCost = cost;
        threshold = minCost * (1 + 1e-12);
      }
      return [clusters[nearest], Math.sqrt(2 * minCost)];
    },
    mergeClusters(removed, kept) {
      const [source, target] = [slots[removed], slots[kept]];
      const fraction = inverseWeights[target] / (inverseWeights[source] + inverseWeights[target]);
      centroids.moveToward(target, source, fraction);
      inverseWeights[target] = fraction * inverseWeights[source];
      count--;
      centroids.moveToward(source, count, 1);
      inverseWeights[source] = inverseWeights[count];
      clusters[source] = clusters[count];
      slots[clusters[source]] = source;
    },
  });
}

/** The merges of average or complete linkage, from a triangular matrix of all `toDistance(euclideanDistance)`. */
export function linkByDistanceMatrix(
  points: DenseMatrix,
  linkage: "average" | "complete",
  toDistance: (euclideanDistance: number) => number,
): EdgeList {
  let count = points.rowCount;
  const distances = new Float64Array((count * (count - 1)) / 2);
  const getIndex = (a: number, b: number): number =>
    a > b ? ((a * (a - 1)) >>> 1) + b : ((b * (b - 1)) >>> 1) + a;
  const pointSet = new PointSet(points);
  for (let row = 1, index = 0; row < count; row++) {
    const squares = pointSet.measureFrom(row, row);
    for (let other = 0; other < row; other++) distances[index++] = toDistance(Math.sqrt(squares[other]));
  }
  const clusters = new Int32Array(count).map((_, cluster) => cluster);
  const weights = new Float64Array(count).map((_, row) => points.weights?.[row] ?? 1);
  return followChains(count, {
    findNearest(cluster, preferred) {
      let nearest = preferred;
      let minDistance = preferred < 0 ? Number.POSITIVE_INFINITY : distances[getIndex(cluster, preferred)];
      for (let slot = 0; slot < count; slot++) {
        const other = clusters[slot];
        if (other === cluster || (nearest >= 0 && distances[getIndex(cluster, other)] >= minDistance))
          continue;
        nearest = other;
        minDistance = distances[getIndex(cluster, other)];
      }
      return [nearest, minDistance];
    },
    mergeClusters(removed, kept) {
      const removedSlot = clusters.indexOf(removed);
      clusters.copyWithin(removedSlot, removedSlot + 1, count--);
      const [removedWeight, keptWeight] = [weights[removed], weights[kept]];
      weights[kept] += removedWeight;
      for (let slot = 0; slot < count; slot++) {
        if (clusters[slot] === kept) continue;
        const index = getIndex(kept, clusters[slot]);
        const distance = distances[getIndex(removed, clusters[slot])];
        distances[index] =
          linkage === "complete"
            ? Math.max(distance, distances[index])
            : (removedWeight * distance + keptWeight * distances[index]) / weights[kept];
      }
    },
  });
}

function followChains(rowCount: number, clusters: ActiveClusters): EdgeList {
  const from = new Int32Array(rowCount - 1);
  const to = new Int32Array(rowCount - 1);
  const lengths = new Float64Array(rowCount - 1);
  const isRemoved = new Uint8Array(rowCount);
  const isInChain = new Uint8Array(rowCount);
  const chain: number[] = [];
  for (let merge = 0; merge < rowCount - 1;) {
    if (chain.length === 0) chain.push(isRemoved.indexOf(0));
    const cluster = chain[chain.length - 1];
    isInChain[cluster] = 1;
    const [nearest, distance] = clusters.findNearest(cluster, chain.at(-2) ?? -1);
    if (!isInChain[nearest]) {
      chain.push(nearest);
      continue;
    }
    // `nearest` is the previous link or, if rounding has broken a tie, an earlier one.
    for (const link of chain.splice(chain.lastIndexOf(nearest))) isInChain[link] = 0;
    from[merge] = Math.min(cluster, nearest);
    to[merge] = Math.max(cluster, nearest);
    lengths[merge] = distance;
    isRemoved[from[merge]] = 1;
    clusters.mergeClusters(from[merge], to[merge]);
    merge++;
  }
  return sortEdges({ from, to, lengths });
}
