// A swap merges two clusters and splits a third, which relocates one center.
import type { AssignmentBuffers } from "../../../kernels/centers/assignment-buffers.ts";
import { computeSquaredDistance } from "../../../math/dense-matrix.ts";
import { drawIndex, type Random } from "../../../math/random.ts";
import type { Solution } from "./sample-lloyd.ts";
import { moveToMeans } from "./update-step.ts";

interface Merge {
  source: number;
  target: number;
  /** The increase in the sum of squares. */
  cost: number;
}

interface Split {
  label: number;
  /** The decrease in the sum of squares. */
  gain: number;
}

const BISECTION_ITERATIONS = 3;

/** The swaps of one solution. The buffers need capacity for twice its centers. */
export class SwapProposals {
  private readonly buffers: AssignmentBuffers;
  private readonly solution: Solution;
  private readonly random: Random;
  /** Each row's contribution to the sum of squares. */
  private readonly rowCosts: Float64Array;
  /** Two centers per cluster: those of its halves. */
  private readonly halfCenters: Float64Array;
  /** Both are sorted best first. */
  private readonly merges: Merge[];
  private readonly splits: Split[];

  constructor(buffers: AssignmentBuffers, solution: Solution, random: Random) {
    this.buffers = buffers;
    this.solution = solution;
    this.random = random;
    buffers.assignAndAccumulate(solution.centers);
    const { squares } = buffers.takeSums();
    const { weights } = buffers;
    this.rowCosts = buffers.distances.map((distance, row) => distance * weights[row]);
    this.halfCenters = this.seedHalves(squares);
    this.splits = this.bisectClusters().sort((a, b) => b.gain - a.gain);
    this.merges = findCheapestMerges(solution).sort((a, b) => a.cost - b.cost);
  }

  /** The best split's gain divided by the cheapest merge's cost. Far below 1, the clusters are well separated. */
  get gainCostRatio(): number {
    return this.splits[0].gain / this.merges[0].cost;
  }

  /** The centers after all disjoint swaps whose gain exceeds their cost, or undefined if there is none. */
  applyImprovingSwaps(): Float64Array | undefined {
    const centers = this.solution.centers.slice();
    const changed = new Set<number>();
    for (const merge of this.merges) {
      if (changed.has(merge.source) || changed.has(merge.target)) continue;
      const split = this.splits.find(({ label }) => !changed.has(label) && !involvesLabel(merge, label));
      if (!split || split.gain <= merge.cost * (1 + 1e-6)) break;
      this.applySwap(centers, merge, split);
      changed.add(merge.source).add(merge.target).add(split.label);
    }
    return changed.size > 0 ? centers : undefined;
  }

  /** The centers after one swap, drawn with a bias toward cheap merges and high-gain splits. */
  sampleRankedSwap(): Float64Array {
    const merge = this.drawByRank(this.merges);
    const splits = this.splits.filter(({ label }) => !involvesLabel(merge, label));
    if (splits.length === 0) return this.sampleRandomSwap();
    const centers = this.solution.centers.slice();
    this.applySwap(centers, merge, this.drawByRank(splits));
    return centers;
  }

  /** The centers after moving a random one to a row, which is drawn in proportion to its cost. */
  sampleRandomSwap(): Float64Array {
    const centers = this.solution.centers.slice();
    const label = Math.floor(this.random() * this.splits.length);
    centers.set(
      this.buffers.getRow(drawIndex(this.rowCosts, this.random)),
      label * this.buffers.featureCount,
    );
    return centers;
  }

  /** Draws an item with a log-uniform rank. */
  private drawByRank<Item>(items: Item[]): Item {
    return items[Math.floor((items.length + 1) ** this.random()) - 1];
  }

  private applySwap(centers: Float64Array, { source, target }: Merge, { label }: Split): void {
    const { featureCount } = this.buffers;
    const { weights } = this.solution;
    const sourceFraction = weights[source] / (weights[source] + weights[target]);
    for (let j = 0; j < featureCount; j++) {
      const targetIndex = target * featureCount + j;
      centers[targetIndex] += sourceFraction * (centers[source * featureCount + j] - centers[targetIndex]);
      centers[source * featureCount + j] = this.halfCenters[2 * label * featureCount + j];
      centers[label * featureCount + j] = this.halfCenters[(2 * label + 1) * featureCount + j];
    }
  }

  /** Seeds each cluster's halves with a row drawn by cost and its reflection in the center. Doubles the labels. */
  private seedHalves(clusterSquares: Float64Array): Float64Array {
    const { buffers, rowCosts } = this;
    const { featureCount, labels } = buffers;
    const { centers } = this.solution;
    const halfCenters = new Float64Array(2 * centers.length);
    const remaining = clusterSquares.map((sum) => sum * this.random());
    for (let row = 0; row < labels.length; row++) {
      const label = labels[row];
      labels[row] = 2 * label;
      if (remaining[label] < 0) continue;
      remaining[label] -= rowCosts[row];
      if (remaining[label] > 0) continue;
      buffers.getRow(row).forEach((value, j) => {
        halfCenters[2 * label * featureCount + j] = value;
        halfCenters[(2 * label + 1) * featureCount + j] = 2 * centers[label * featureCount + j] - value;
      });
      remaining[label] = -1;
    }
    return halfCenters;
  }

  /** Runs 2-means inside all clusters at once. */
  private bisectClusters(): Split[] {
    const { buffers, halfCenters } = this;
    let weights: Float64Array = new Float64Array();
    for (let iteration = 0; iteration < BISECTION_ITERATIONS; iteration++) {
      buffers.setCenters(halfCenters);
      buffers.assignWithinPairs();
      buffers.accumulateSums();
      const sums = buffers.takeSums();
      moveToMeans(halfCenters, sums, halfCenters);
      weights = sums.weights;
    }
    return Array.from(this.solution.weights, (_, label) => ({
      label,
      gain: computeWardCost(halfCenters, weights, 2 * label, 2 * label + 1) || 0,
    }));
  }
}

function involvesLabel({ source, target }: Merge, label: number): boolean {
  return label === source || label === target;
}

/** The increase in the sum of squares from merging two clusters. */
function computeWardCost(
  centers: Float64Array,
  weights: Float64Array,
  first: number,
  second: number,
): number {
  const distance = computeSquaredDistance(centers, first, centers, second, centers.length / weights.length);
  return (weights[first] / (weights[first] + weights[second])) * weights[second] * distance;
}

/** Each cluster's cheapest merge. A mutual pair is listed once. */
function findCheapestMerges({ centers, weights }: Solution): Merge[] {
  const merges = Array.from(weights, (_, label) => ({
    source: label,
    target: label,
    cost: Number.POSITIVE_INFINITY,
  }));
  for (let first = 0; first < weights.length; first++) {
    for (let second = 0; second < first; second++) {
      const cost = computeWardCost(centers, weights, first, second);
      if (cost < merges[first].cost) merges[first] = { source: first, target: second, cost };
      if (cost < merges[second].cost) merges[second] = { source: second, target: first, cost };
    }
  }
  return merges.filter(({ source, target }) => source <= target || merges[target].target !== source);
}
