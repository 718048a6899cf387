import type { AssignmentBuffers } from "../../../kernels/centers/assignment-buffers.ts";
import type { DenseMatrix } from "../../../math/dense-matrix.ts";
import type { Random } from "../../../math/random.ts";
import { runHartigan } from "./hartigan.ts";
import { runLloydOnSample } from "./sample-lloyd.ts";
import { Seeder } from "./seed.ts";
import { SolutionPool } from "./solution-pool.ts";
import { SwapProposals } from "./swaps.ts";

/** The rows to search on. Single-row moves are useful only if they are the complete data. */
export interface SearchSample extends DenseMatrix {
  isComplete: boolean;
}

// `npm run bench -- kmeans quality` checks these against scikit-learn's best of 100 starts.
/** Consecutive trials without improvement before the search stops: a base, plus terms for near ties and swap gain. */
const BASE_STALLED_TRIALS = 10;
const TRIALS_PER_NEAR_TIE = 20;
const TRIALS_PER_GAIN_RATIO = 15;
const MAX_STALLED_TRIALS = 150;
/** At or below this gain-cost ratio, the clusters are so well separated that no swap can help. */
const SEPARATED_GAIN_RATIO = 0.25;
/** The bounds on the work of a search, in multiplications. */
const MIN_WORK = 3e7;
const MAX_WORK = 1.5e9;
/** A trial counts as an improvement if it lowers `withinSS` by this fraction. */
const MIN_RELATIVE_IMPROVEMENT = 2e-4;
/** Hartigan's method runs if the mean cluster has fewer rows than this. */
const MAX_HARTIGAN_CLUSTER_ROWS = 500;
/** It lowers `withinSS` by at most about this fraction of one row's contribution per cluster. */
const HARTIGAN_GAIN_PER_CLUSTER = 0.3;
/** Every nth trial is a restart, and every nth of the others a random swap. */
const RESTART_PERIOD = 3;
const RANDOM_SWAP_PERIOD = 2;

/** Minimizes `withinSS` by restarts and center swaps. */
export class LocalSearch {
  readonly pool: SolutionPool;
  private readonly buffers: AssignmentBuffers;
  private readonly sample: SearchSample;
  private readonly k: number;
  private readonly random: Random;
  private readonly seeder: Seeder;
  /** The work so far, in Lloyd iterations. */
  private passCount = 0;

  /** `buffers` holds `sample`, and has capacity for 2k centers. */
  constructor(buffers: AssignmentBuffers, sample: SearchSample, k: number, random: Random) {
    this.pool = new SolutionPool(sample, k);
    this.buffers = buffers;
    this.sample = sample;
    this.k = k;
    this.random = random;
    this.seeder = new Seeder(buffers, random);
  }

  /** k-means++. A higher `candidateCount` gives better but less varied centers. */
  seedCenters(candidateCount: number): Float64Array {
    this.passCount += 4 * candidateCount;
    return this.seeder.seedKMeansPlusPlus(this.k, candidateCount);
  }

  /** Optimizes from `centers`, and returns whether the result is the new best. */
  runTrial(centers: Float64Array): boolean {
    const { buffers, sample, k } = this;
    const { bestSS } = this.pool;
    const usesHartigan = sample.isComplete && sample.rowCount < MAX_HARTIGAN_CLUSTER_ROWS * k;
    const targetSS = bestSS * (1 + (usesHartigan ? (HARTIGAN_GAIN_PER_CLUSTER * k) / sample.rowCount : 0));
    let solution = runLloydOnSample(buffers, centers, targetSS);
    if (usesHartigan && solution.withinSS < targetSS) solution = runHartigan(buffers, sample, solution);
    this.passCount += solution.passCount;
    this.pool.addSolution(solution);
    return solution.withinSS < bestSS * (1 - 1e-9);
  }

  /** Runs trials until they stall or the work budget, scaled by `effort`, is spent. */
  improveSolution(effort: number): void {
    const { pool, k, sample } = this;
    const workPerPass = (sample.rowCount + 150) * (k + 6) * (sample.columnCount + 4);
    let swaps: SwapProposals | undefined;
    for (let trial = 1, stalledCount = 0; k > 1 && pool.bestSS > 0; trial++) {
      swaps ??= this.exhaustImprovingSwaps();
      const stallLimit =
        BASE_STALLED_TRIALS +
        TRIALS_PER_NEAR_TIE * pool.nearTieCount +
        TRIALS_PER_GAIN_RATIO * k * Math.max(swaps.gainCostRatio - SEPARATED_GAIN_RATIO, 0);
      const isStalled = stalledCount >= effort * Math.min(stallLimit, MAX_STALLED_TRIALS);
      if (this.passCount * workPerPass > effort * (isStalled ? MIN_WORK : MAX_WORK)) return;
      const previousSS = pool.bestSS;
      if (this.runTrial(this.proposeCenters(trial, swaps))) swaps = undefined;
      stalledCount = pool.bestSS < previousSS * (1 - MIN_RELATIVE_IMPROVEMENT) ? 0 : stalledCount + 1;
    }
  }

  private proposeCenters(trial: number, swaps: SwapProposals): Float64Array {
    if (trial % RESTART_PERIOD === 0) return this.seedCenters(1);
    return trial % RANDOM_SWAP_PERIOD === 0 ? swaps.sampleRandomSwap() : swaps.sampleRankedSwap();
  }

  /** Applies every swap that is certain to improve the best solution, and returns the remaining proposals. */
  private exhaustImprovingSwaps(): SwapProposals {
    for (;;) {
      const swaps = new SwapProposals(this.buffers, this.pool.solutions[0], this.random);
      this.passCount += 3;
      const centers = swaps.applyImprovingSwaps();
      if (!centers || !this.runTrial(centers)) return swaps;
    }
  }
}
