// Incremental EM (Neal and Hinton, 1998): an M step after each batch converges in about half as many passes.
import { clamp } from "../../../math/floats.ts";
import { type Mixture, type MixtureFit, runEStep, runMStep } from "./em.ts";
import { type ClusterMoments, mergeMoments } from "./moments.ts";
import type { EmRows } from "./rows.ts";
import { countAffordableIterations } from "./search.ts";

const BATCH_COUNT = 12;
/** The limit on multiplications, and the per-row gain at which EM stops earlier. */
const OPERATION_BUDGET = 5e9;
const TOLERANCE = 2e-5;

/**
 * Refits a sample's fit on all rows. `warmStart` is a simpler fit with a lower BIC on the sample. It overfits less, so
 * it gives the initial responsibilities.
 */
export function runIncrementalEm(
  rows: EmRows,
  start: MixtureFit,
  warmStart: MixtureFit | undefined,
  reportProgress: (done: number) => void,
): Mixture {
  const { covarianceModel } = start;
  const passCount = clamp(countAffordableIterations(OPERATION_BUDGET, rows, start), 1, 20);
  const runBatchEStep = (index: number, mixture: Mixture): MixtureFit =>
    runEStep(
      { ...rows, source: { ...rows.source, batch: { index, of: BATCH_COUNT } } },
      mixture,
      covarianceModel.isDense,
    );
  // Without a warm start, the sample's moments substitute for each batch until that batch is processed.
  const placeholder = start.moments.map((cluster) => ({ ...cluster, weight: cluster.weight / BATCH_COUNT }));
  const batches = Array.from({ length: BATCH_COUNT }, (_, index) =>
    warmStart ? runBatchEStep(index, warmStart).moments : placeholder,
  );

  let mixture = runMStep(covarianceModel, mergeBatches(batches), rows, start.scales);
  for (let pass = 0, previous = Number.NEGATIVE_INFINITY; pass < passCount; pass++) {
    let logLikelihood = 0;
    for (let index = 0; index < BATCH_COUNT; index++) {
      reportProgress((pass + index / BATCH_COUNT) / passCount);
      const fit = runBatchEStep(index, mixture);
      logLikelihood += fit.logLikelihood;
      batches[index] = fit.moments;
      mixture = runMStep(covarianceModel, mergeBatches(batches), rows, mixture.scales);
    }
    if (!(logLikelihood - previous > TOLERANCE * rows.sampleSize)) break;
    previous = logLikelihood;
  }
  return mixture;
}

function mergeBatches(batches: ClusterMoments[][]): ClusterMoments[] {
  return batches[0].map((_, j) => batches.map((batch) => batch[j]).reduce(mergeMoments));
}
