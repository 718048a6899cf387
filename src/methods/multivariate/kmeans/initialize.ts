// The initial centers of Lloyd's algorithm on all rows.
import { createInputError, formatQuantity, option } from "../../../diagnostics/diagnostic.ts";
import { withAssignmentBuffers } from "../../../kernels/centers/assignment-buffers.ts";
import type { DenseMatrix } from "../../../math/dense-matrix.ts";
import type { Random } from "../../../math/random.ts";
import type { InitialCenters } from "../../../options/fit-options.ts";
import type { FeatureScaling } from "../../../preprocessing/feature-scaling.ts";
import { scalePoint } from "../../../preprocessing/scaling.ts";
import type { Sampler } from "../../../statistics/sensitivity.ts";
import { searchSolutions } from "./search.ts";
import { Seeder } from "./seed.ts";

export interface KMeansRequest {
  k: number;
  init?: InitialCenters;
}

export interface Initialization {
  /** Row-major, in scaled coordinates. There are fewer than k if the sample had fewer distinct rows. */
  centers: Float64Array;
  /** If the search did not see all rows: its sample size, and the rows' mean squared distance from their centers. */
  sample?: { drawCount: number; meanSquare: number };
}

/** The size of the first sample. */
const DRAWS_PER_CLUSTER = 100;
const MIN_DRAWS = 4096;
/** While solutions are within sampling error of each other, the sample grows by this factor, up to both limits. */
const SAMPLE_GROWTH_FACTOR = 6;
const MAX_DRAWS = 150_000;
const MAX_SAMPLE_VALUES = 4_000_000;
/** The search effort on a later sample, unless it holds all rows. */
const RESAMPLE_EFFORT = 0.25;
/** The maximum of k × features. */
const MAX_CENTER_VALUES = 2_000_000;

/** The centers that `init` specifies, or else the best that a search on samples finds. */
export function findInitialCenters(
  features: FeatureScaling,
  sampler: Sampler,
  { k, init }: KMeansRequest,
  random: Random,
): Initialization {
  if (typeof init === "object") return { centers: scaleCenters(features, init) };
  const maxDraws = Math.min(
    MAX_DRAWS,
    Math.max(Math.floor(MAX_SAMPLE_VALUES / features.featureCount), 4 * k),
  );
  const firstDraws = Math.min(Math.max(MIN_DRAWS, DRAWS_PER_CLUSTER * k), maxDraws);
  let drawCount = features.count <= 2 * firstDraws ? features.count : firstDraws;
  let sample = sampler(drawCount);
  if (init) return { centers: seedCenters(sample, init, k, random) };

  let solutions = searchSolutions(sample, k, random, 1);
  while (solutions.length > 1 && !sample.isComplete && drawCount < maxDraws) {
    drawCount = Math.min(SAMPLE_GROWTH_FACTOR * drawCount, maxDraws);
    sample = sampler(drawCount);
    const initialCenters = solutions.map(({ centers }) => centers);
    solutions = searchSolutions(sample, k, random, sample.isComplete ? 1 : RESAMPLE_EFFORT, initialCenters);
  }
  const [{ centers, withinSS }] = solutions;
  return {
    centers,
    sample: sample.isComplete ? undefined : { drawCount, meanSquare: withinSS / features.weight },
  };
}

/** Rejects a k whose centers would take too much memory. */
export function validateCenterCount(k: number, featureCount: number): void {
  const maxK = Math.floor(MAX_CENTER_VALUES / featureCount);
  if (k <= maxK) return;
  throw createInputError(
    "INVALID_K",
  )`${option("k")} must be at most ${maxK} for k-means on ${formatQuantity(featureCount, "column")}; received ${k}. Lower it, or select fewer columns.`;
}

function seedCenters(
  sample: DenseMatrix,
  init: "random" | "kmeans++",
  k: number,
  random: Random,
): Float64Array {
  return withAssignmentBuffers(sample, k, (buffers) => {
    const seeder = new Seeder(buffers, random);
    return init === "random" ? seeder.seedRandomly(k) : seeder.seedKMeansPlusPlus(k, 1);
  });
}

function scaleCenters(
  { columns, scaling }: FeatureScaling,
  init: readonly (number | readonly number[])[],
): Float64Array {
  const centers = Array.from(init, (center, index) => {
    if (typeof center !== "number" && center.length === columns.length) return scalePoint(scaling, center);
    const length = typeof center === "number" ? 1 : center.length;
    throw createInputError(
      "INVALID_OPTION",
    )`Each center of ${option("init")} must have one number per column (${columns.length}); center ${index} has ${length}.`;
  });
  return new Float64Array(centers.flat());
}
