// Mixtures on many columns: speed and likelihood against scikit-learn, and accuracy against mclust.
import { cluster, evaluate } from "distcut";
import { DATASETS } from "../test/methods/multivariate/mixture/datasets.ts";
import { createBlobs } from "../test/support/data.ts";
import { readReferenceAnswers, readReferenceColumns } from "../test/support/reference.ts";
import { isSelected, measureTime, PEERS_DIRECTORY, printComparison, runNativePeer } from "./harness.ts";

const JOBS = [
  { name: "1M x 2, k=8", n: 1e6, d: 2, k: 8, spread: 5 },
  { name: "200k x 8, k=16", n: 2e5, d: 8, k: 16, spread: 1.5 },
  { name: "100k x 32, k=32", n: 1e5, d: 32, k: 32, spread: 0.7 },
];
/** Distinct from the seeds of the tests. */
const SEEDS = [11, 12, 13];

const buildScikitScript = (k: number): string => `from sklearn.mixture import GaussianMixture
model = GaussianMixture(${k}, covariance_type="full", random_state=0)
ms, labels = timed(lambda: model.fit_predict(X))
answer(ms=ms, logLikelihood=model.score(X) * len(X))`;

const buildMclustScript = (k: number): string => `suppressMessages(library(mclust)); set.seed(1)
answer(ari = adjustedRandIndex(Mclust(scale(X[, -1]), G = ${k}, verbose = FALSE)$classification, x))`;

for (const { name, ...job } of JOBS.filter(({ name }) => isSelected(`full ${name}`))) {
  const { columns } = createBlobs(job);
  const runFit = () =>
    cluster(columns, { k: job.k, method: "mixture", covariance: "full", standardize: false });
  const elapsedMs = measureTime(runFit);
  const peer = PEERS_DIRECTORY
    ? runNativePeer("python", buildScikitScript(job.k), Object.values(columns))
    : undefined;
  if (!peer) console.log(`full mixture, ${name}: ${elapsedMs.toFixed(0)} ms`);
  else {
    printComparison(`full mixture, ${name}`, elapsedMs, "scikit-learn", peer.ms, 2);
    const difference = Number(runFit().logLikelihood) - peer.logLikelihood;
    console.log(
      `  log-likelihood ${difference.toFixed(1)} above scikit-learn${difference < 0 ? "  (MISSED)" : ""}`,
    );
  }
}

const DEFAULT_JOBS = [
  { n: 150, d: 4, spread: 3 },
  { n: 1e4, d: 8, spread: 2 },
  { n: 1e6, d: 8, spread: 2 },
  { n: 1e4, d: 30, spread: 1 },
  { n: 1e4, d: 200, spread: 0.4 },
];

for (const job of DEFAULT_JOBS) {
  const name = `no options, ${job.n} x ${job.d}`;
  if (!isSelected(name)) continue;
  const { columns, truth } = createBlobs({ ...job, k: 4 });
  const ms = measureTime(() => cluster(columns));
  const { k, labels } = cluster(columns);
  console.log(`${name}: ${ms.toFixed(0)} ms, k = ${k} of 4, ARI ${evaluate(labels, truth).ari.toFixed(3)}`);
}

/** Prints the adjusted Rand index of `mixture` with the true k on each set, beside mclust's. */
function compareAccuracy(
  title: string,
  sets: { name: string; data; truth; k: number; peerAri: number }[],
): void {
  let difference = 0;
  for (const { name, data, truth, k, peerAri } of sets) {
    const { ari } = evaluate(cluster(data, { method: "mixture", k }).labels, truth);
    difference += (ari - peerAri) / sets.length;
    const status = ari < peerAri - 0.1 ? "  (MISSED)" : "";
    console.log(`${name.padEnd(24)}ARI ${ari.toFixed(3)}  mclust ${peerAri.toFixed(3)}${status}`);
  }
  if (sets.length > 0) console.log(`${title}: mean ARI ${difference.toFixed(3)} above mclust's\n`);
}

if (isSelected("accuracy reference")) {
  const sets = Object.entries(readReferenceAnswers("clusters").datasets).map(([name, set]) => {
    const { label, ...data } = readReferenceColumns(set);
    return { name, data, truth: label, k: set.k, peerAri: set.zscored.buildMclustScript.ari };
  });
  compareAccuracy("reference data", sets);
}

if (PEERS_DIRECTORY && isSelected("accuracy drawn")) {
  const sets = Object.entries(DATASETS).flatMap(([kind, draw]) =>
    SEEDS.map((seed) => {
      const { rows, truth, k } = draw(seed);
      const columns = rows[0].map((_, index) => Float64Array.from(rows, (row) => row[index]));
      const { ari } = runNativePeer("Rscript", buildMclustScript(k), [Float64Array.from(truth), ...columns]);
      return { name: `${kind} ${seed}`, data: rows, truth, k, peerAri: ari };
    }),
  );
  compareAccuracy("drawn data", sets);
}
