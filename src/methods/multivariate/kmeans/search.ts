import { withAssignmentBuffers } from "../../../kernels/centers/assignment-buffers.ts";
import type { DenseMatrix } from "../../../math/dense-matrix.ts";
import type { Random } from "../../../math/random.ts";
import { LocalSearch, type SearchSample } from "./local-search.ts";
import type { Solution } from "./sample-lloyd.ts";

/** A k-means partition of a dense matrix. */
export interface Partition {
  /** Lower than requested if there are fewer distinct rows. No cluster is empty. */
  k: number;
  /** k rows, in no particular order. */
  centers: Float64Array;
  labels: Int32Array;
  withinSS: number;
}

/**
 * k-means on a dense matrix with positive weights. `effort` scales the search: 1 is as thorough as `cluster`, and 0 is
 * one run from greedy k-means++, which suits repeated starts.
 */
export function searchKMeans(matrix: DenseMatrix, k: number, random: Random, effort = 1): Partition {
  const [{ centers }] = searchSolutions({ ...matrix, isComplete: effort >= 1 }, k, random, effort);
  return withAssignmentBuffers(matrix, k, (buffers) => {
    buffers.setCenters(centers);
    buffers.assignLabels();
    const withinSS = buffers.accumulateSums(0);
    return { k: buffers.k, centers, labels: buffers.labels.slice(), withinSS };
  });
}

/** The best solution, followed by those within sampling error of it. The search resumes from `initialCenters`. */
export function searchSolutions(
  sample: SearchSample,
  k: number,
  random: Random,
  effort: number,
  initialCenters: Float64Array[] = [],
): Solution[] {
  return withAssignmentBuffers(sample, 2 * k, (buffers) => {
    const search = new LocalSearch(buffers, sample, k, random);
    const usable = initialCenters.filter(({ length }) => length === k * sample.columnCount);
    for (const centers of usable.length > 0 ? usable : [search.seedCenters(2)])
      search.runTrial(centers.slice());
    if (effort > 0) search.improveSolution(effort);
    return search.pool.solutions;
  });
}
