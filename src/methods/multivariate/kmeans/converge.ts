import { toRows } from "../../../math/dense-matrix.ts";
import { orderByCenter } from "../../../passes/cluster-summary.ts";
import type { FeatureScaling } from "../../../preprocessing/feature-scaling.ts";
import { getFeatureColumns } from "../../../preprocessing/scaling.ts";
import type { FitContext } from "../../method.ts";
import type { Lloyd } from "./lloyd.ts";

export const MAX_LLOYD_ITERATIONS = 2000;
/** Convergence is slow if it takes more iterations than this, so later ones use momentum while `withinSS` decreases. */
const ITERATIONS_BEFORE_MOMENTUM = 8;
const MOMENTUM = 0.9;
/** The fraction of the work that is complete when Lloyd's algorithm starts on all rows. */
const SEARCH_FRACTION = 0.4;
/** The iteration count is unknown, so the remaining progress halves after this many. */
const TYPICAL_ITERATIONS = 20;

/**
 * On large data without groups, many rows keep changing cluster for hundreds of iterations, which lower `withinSS` by
 * about 0.1% in all. There the momentum is higher and starts at once, and a plateau ends the iterations.
 */
const PLATEAU_MIN_ROWS = 100_000;
const PLATEAU_MIN_CHANGE_FRACTION = 0.003;
const PLATEAU_MOMENTUM = 0.96;
/** A plateau is a relative decrease below the tolerance over the window, after two windows. */
const PLATEAU_WINDOW = 10;
const PLATEAU_TOLERANCE = 5e-4;

/**
 * Iterates until no label changes and the clusters are in order, and returns whether it converged. Ordering them
 * here lets a row that ties between two centers reach its final cluster.
 */
export function runLloydToConvergence(
  lloyd: Lloyd,
  features: FeatureScaling,
  isAccelerated: boolean,
  reportProgress?: FitContext["reportProgress"],
): boolean {
  const history: number[] = [];
  let previousMeans: Float64Array | undefined;
  let isSlow = false;
  let hasPlateaued = false;
  for (let iteration = 1; iteration <= MAX_LLOYD_ITERATIONS && !hasPlateaued; iteration++) {
    const remaining = TYPICAL_ITERATIONS / (TYPICAL_ITERATIONS + iteration);
    reportProgress?.("refining the centers", 1 - (1 - SEARCH_FRACTION) * remaining);
    const { means, withinSS } = lloyd;
    const origin =
      previousMeans?.length === means.length && withinSS < history[iteration - 2] && previousMeans;
    history.push(withinSS);
    hasPlateaued =
      isSlow &&
      iteration > 2 * PLATEAU_WINDOW &&
      history[iteration - 1 - PLATEAU_WINDOW] - withinSS < PLATEAU_TOLERANCE * withinSS;
    const momentum = isSlow ? PLATEAU_MOMENTUM : MOMENTUM;
    const changeCount = lloyd.runIteration(
      origin && !hasPlateaued ? means.map((mean, index) => mean + momentum * (mean - origin[index])) : means,
    );
    // The first iteration corrects the sampling error, and a full pass does not count its changes.
    isSlow =
      isAccelerated &&
      iteration > 1 &&
      features.count >= PLATEAU_MIN_ROWS &&
      changeCount < lloyd.labels.length &&
      changeCount > PLATEAU_MIN_CHANGE_FRACTION * features.count;
    previousMeans = isSlow || (isAccelerated && iteration >= ITERATIONS_BEFORE_MOMENTUM) ? means : undefined;
    if (changeCount > 0 || origin) continue;

    const order = orderCenters(features, lloyd.centers);
    if (order.every((label, index) => label === index)) return true;
    lloyd.permuteClusters(order);
    previousMeans = undefined;
  }
  lloyd.permuteClusters(orderCenters(features, lloyd.centers));
  lloyd.runFullPass(lloyd.centers);
  return hasPlateaued;
}

/** The indices of scaled centers in the order in which the result numbers them. */
export function orderCenters(
  { columns, scaling, featureCount }: FeatureScaling,
  centers: Float64Array,
): number[] {
  const sds = getFeatureColumns(scaling).map(
    (index) => (columns[index].robustScale?.spread ?? columns[index].sd) * scaling.factors[index],
  );
  return orderByCenter(
    toRows(centers, centers.length / featureCount).map((means) => ({ weight: 1, means, sds })),
  );
}
