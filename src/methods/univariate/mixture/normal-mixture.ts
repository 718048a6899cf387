import { findFirstIndex, mapCuts } from "../../../math/arrays.ts";
import { interpolate } from "../../../math/floats.ts";
import { mergeBinsBetween } from "../../../passes/histogram.ts";
import { solveOnEdges } from "../kmeans/bounds.ts";
import { createFullWindows } from "../kmeans/dynamic-program.ts";
import {
  type Boundaries,
  completeBoundaries,
  findBoundariesAtFractions,
  TIE_FACTOR,
  type TransformedBin,
} from "./cells.ts";
import {
  computeMeanLogDensity,
  createComponents,
  type NormalComponent,
  packCells,
  runSquarem,
  type ScoredComponents,
} from "./em.ts";
import type { TransformedBins } from "./transformed-bins.ts";
import { createUniformMixtureSolver, type UniformMixtureSolver } from "./uniform-mixture.ts";

/**
 * The best k normals that EM finds, by ascending mean, with their mean log density in transformed
 * coordinates. If that is below `targetScore` after the trials, EM is not run to convergence.
 */
export type NormalMixtureSolver = (k: number, isTied: boolean, targetScore: number) => ScoredComponents;

/**
 * EM stops when a cycle adds less than this to the total log-likelihood: in a trial, and in the final run.
 */
const TRIAL_TOLERANCE = 0.02;
const FINAL_TOLERANCE = 1e-4;
const TRIAL_CYCLES = 12;
const COARSE_CYCLES = 60;
const FINE_CYCLES = 20;

/**
 * Runs trials from several initializations on the coarse cells, and the best one to convergence on the fine
 * cells.
 */
export function createNormalMixtureSolver(
  transformed: TransformedBins,
  sampleSize: number,
): NormalMixtureSolver {
  const [coarse, fine, quadraturePoints] = [
    transformed.coarse,
    transformed.cells,
    transformed.quadraturePoints,
  ].map(packCells);
  const solveUniformMixture = createUniformMixtureSolver(transformed.coarse, transformed, [
    ...transformed.coarseEdges.keys(),
  ]);
  const starts: NormalComponent[][][] = [];
  const toMeanTolerance = (total: number): number => Math.max(total / sampleSize, 1e-12);
  const scoreComponents = (components: NormalComponent[]): ScoredComponents => ({
    components: components.toSorted((a, b) => a.mean - b.mean),
    score: computeMeanLogDensity(quadraturePoints, components),
  });

  return (k, isTied, targetScore) => {
    const constraints = { isTied, getMinSd: transformed.getMinSd };
    starts[k] ??= createInitialPartitions(transformed.coarse, k, solveUniformMixture).map((boundaries) =>
      createComponents(mergeBinsBetween(transformed.coarse, boundaries), transformed),
    );
    const trial = starts[k]
      .map((start) => runSquarem(coarse, start, constraints, toMeanTolerance(TRIAL_TOLERANCE), TRIAL_CYCLES))
      .reduce((best, other) => (other.score > best.score + toMeanTolerance(TRIAL_TOLERANCE) ? other : best));
    let fit = scoreComponents(trial.components);
    if (k > 1 && fit.score >= targetScore) {
      const coarseFit = runSquarem(
        coarse,
        fit.components,
        constraints,
        toMeanTolerance(FINAL_TOLERANCE),
        COARSE_CYCLES,
      );
      fit = scoreComponents(
        runSquarem(fine, coarseFit.components, constraints, toMeanTolerance(FINAL_TOLERANCE), FINE_CYCLES)
          .components,
      );
    }
    // A free-variance fit that is initialized from the tied fit is at least as likely.
    if (isTied) starts[k].push(fit.components);
    return fit;
  };
}

/**
 * The distinct partitions among k-means, equal counts, equal widths and the uniform mixture. Each alone fails
 * on some data.
 */
function createInitialPartitions(
  cells: TransformedBin[],
  k: number,
  solveUniformMixture: UniformMixtureSolver,
): Boundaries[] {
  const { length } = cells;
  if (k === 1) return [[0, length]];
  const findEqualWidthEdge = (j: number): number => {
    const position = interpolate(cells[0].min, cells[length - 1].max, j / k / TIE_FACTOR);
    return findFirstIndex(length, (index) => cells[index].mean > position);
  };
  const all = [
    findKMeansBoundaries(cells, k),
    findBoundariesAtFractions(
      cells,
      mapCuts(k, (j) => j / k),
    ),
    completeBoundaries(mapCuts(k, findEqualWidthEdge), length),
    solveUniformMixture(k),
  ];
  return [...new Map(all.map((boundaries) => [boundaries.join(), boundaries])).values()];
}

/** The optimal k-means partition of at least `k` cells. */
export function findKMeansBoundaries(cells: TransformedBin[], k: number): Boundaries {
  const best = solveOnEdges(cells, () => createFullWindows(cells.length, k), 0);
  return best?.boundaries ?? completeBoundaries(new Array(k - 1).fill(0), cells.length);
}
