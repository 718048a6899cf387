import {
  computeMembershipSums,
  createWeightedTiles,
  type MembershipSums,
} from "../../../kernels/distances/sums.ts";
import { forEachBlock } from "../../../kernels/row-blocks.ts";
import { computeSquaredDistance } from "../../../math/dense-matrix.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import type { FuzzyInitialization } from "./initialize.ts";
import { minimizeObjective } from "./lbfgs.ts";

/** Fuzzy centers in scaled coordinates, fitted at a loose tolerance. */
export interface CoarseFit {
  centers: Float64Array;
  fuzziness: number;
  /** Whether two centers nearly coincide. */
  hasMergedCenters: boolean;
}

/** The default fuzziness, and its fallbacks if centers merge, as they do in high dimensions. */
export const FUZZINESS_LEVELS = [2, 1.5, 1.25, 1.1, 1.02];

/** Two centers have merged if their distance is below this fraction of the minimum between k-means centers. */
const MERGED_DISTANCE_RATIO = 0.1;

/** Relative tolerances of the objective. On few points a pass is cheap, so the tolerance is tighter. */
const COARSE_TOLERANCE = 1e-7;
const ALL_ROWS_TOLERANCE = 1e-9;
const FEW_POINTS_TOLERANCE = 1e-15;

/** Runs c-means on the initialization's points, and selects the fuzziness unless one is requested. */
export function fitCoarseCenters(
  { featureCount, weight }: FeatureMatrix,
  initial: FuzzyInitialization,
  requestedFuzziness?: number,
): CoarseFit {
  const tiles = createWeightedTiles(initial.points, weight);
  const mergedDistance = MERGED_DISTANCE_RATIO * findMinDistance(initial.centers, featureCount);
  for (let index = 0; ; index++) {
    const fuzziness = requestedFuzziness ?? FUZZINESS_LEVELS[index];
    const centers = minimizeObjective(
      initial.centers,
      (candidate) => computeMembershipSums(tiles, featureCount, candidate, fuzziness),
      COARSE_TOLERANCE,
    );
    const hasMergedCenters = findMinDistance(centers, featureCount) < mergedDistance;
    if (requestedFuzziness || !hasMergedCenters || index === FUZZINESS_LEVELS.length - 1)
      return { centers, fuzziness, hasMergedCenters };
  }
}

/** Runs c-means to convergence on points that represent every row. */
export function runCMeansToConvergence(
  features: FeatureMatrix,
  { points, isSample }: FuzzyInitialization,
  { centers, fuzziness }: CoarseFit,
  onPass: () => void,
): Float64Array {
  const tiles = isSample ? tileAllRows(features) : createWeightedTiles(points, features.weight);
  const computeSums = (candidate: Float64Array): MembershipSums => {
    onPass();
    return computeMembershipSums(tiles, features.featureCount, candidate, fuzziness);
  };
  return minimizeObjective(centers, computeSums, isSample ? ALL_ROWS_TOLERANCE : FEW_POINTS_TOLERANCE);
}

function tileAllRows({ scaling, data, weight }: FeatureMatrix): Float64Array[] {
  const tiles: Float64Array[] = [];
  forEachBlock(scaling, data, (block) => tiles.push(...createWeightedTiles(block, weight)));
  return tiles;
}

function findMinDistance(centers: Float64Array, featureCount: number): number {
  let minSquare = Number.POSITIVE_INFINITY;
  for (let i = 0; i < centers.length / featureCount; i++) {
    for (let j = 0; j < i; j++)
      minSquare = Math.min(minSquare, computeSquaredDistance(centers, i, centers, j, featureCount));
  }
  return Math.sqrt(minSquare);
}
