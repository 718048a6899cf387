// Distribution fits beside scipy, and the silhouette of one column with many groups.
import { cluster, fitDistributions, silhouette } from "distcut";
import { createColumn, createSamplers } from "../test/support/data.ts";
import { isSelected, measureTime, PEERS_DIRECTORY, printComparison, runNativePeer } from "./harness.ts";

const ROW_COUNT = 1_000_000;
const SCIPY_WEIBULL = `from scipy.stats import weibull_min
ms, parameters = timed(lambda: weibull_min.fit(x, floc=0))
answer(ms=ms, logLikelihood=float(weibull_min.logpdf(x, *parameters).sum()))`;

for (const shape of ["lognormal", "pareto"]) {
  const job = `fitDistributions n=${ROW_COUNT} ${shape}`;
  if (!isSelected(job)) continue;
  const values = createColumn(shape, ROW_COUNT);
  const ms = measureTime(() => fitDistributions(values));
  if (!PEERS_DIRECTORY) {
    console.log(`${job.padEnd(48)}${ms.toFixed(0).padStart(8)} ms`);
    continue;
  }
  const peer = runNativePeer("python", SCIPY_WEIBULL, [values]);
  printComparison(job, ms, "scipy, one Weibull fit", peer.ms, 2);
  const gain =
    fitDistributions(values).find(({ family }) => family === "weibull").logLikelihood - peer.logLikelihood;
  console.log(
    `Weibull log-likelihood minus scipy's: ${gain.toPrecision(3)}${gain < -1e-6 ? ": MISSED" : ""}`,
  );
}

const LABELERS = {
  contiguous: (values, k) => cluster(values, { method: "quantile", k }).labels,
  interleaved: (values, k) => {
    const { uniform } = createSamplers(2);
    return Int32Array.from(values, () => Math.floor(k * uniform()));
  },
};
for (const [name, createLabels] of Object.entries(LABELERS)) {
  const job = `silhouette n=${ROW_COUNT}, 1000 ${name} groups`;
  if (!isSelected(job)) continue;
  const values = createColumn("normal", ROW_COUNT);
  const [manyMs, fewMs] = [1000, 5].map((k) => {
    const labels = createLabels(values, k);
    return measureTime(() => silhouette(values, labels));
  });
  printComparison(job, manyMs, "distcut, 5 groups", fewMs, 0.5);
}
