// Fuzzy c-means, kernel k-means, spectral clustering and the scores, beside e1071 and scikit-learn.
import { cluster, evaluate, separability, silhouette } from "distcut";
import { generateCurves } from "../test/support/curves.ts";
import { createBlobs, createColumn } from "../test/support/data.ts";
import { isSelected, measureTime, PEERS_DIRECTORY, printComparison, runNativePeer } from "./harness.ts";

type LabeledColumns = { columns: Record<string, Float64Array>; truth: Int32Array };

/** A native peer. Its script has the true labels as the last column, and answers with `ms` and `score`. */
interface Peer {
  name: string;
  program: "python" | "Rscript";
  script: string;
}

const CMEANS: Peer = {
  name: "e1071",
  program: "Rscript",
  script: `suppressMessages(library(e1071)); set.seed(1); Z <- scale(X[, -ncol(X)])
run <- timed(function() cmeans(Z, 16))
answer(ms = run$ms, score = mclust::adjustedRandIndex(run$result$cluster, X[, ncol(X)]))`,
};

const SPECTRAL = createScikitPeer(
  'cluster.SpectralClustering(2, affinity="nearest_neighbors", random_state=0).fit_predict(Z)',
  "metrics.adjusted_rand_score(y, result)",
);
const SILHOUETTE = createScikitPeer("metrics.silhouette_score(Z, y)", "result");
// A large C makes the margin hard. Where the groups overlap it would take minutes, so C is the default there.
const HARD_SVC = createScikitPeer(
  'svm.SVC(kernel="linear", C=1e6).fit(Z, y)',
  "2 / np.linalg.norm(result.coef_, axis=1).max()",
);
const SOFT_SVC = createScikitPeer('svm.SVC(kernel="linear").fit(Z, y)', "float(result.score(Z, y) == 1)");

function createScikitPeer(call: string, score: string): Peer {
  const script = `from sklearn import cluster, metrics, svm
Z = np.ascontiguousarray(X[:, :-1]); y = X[:, -1].astype(int)
ms, result = timed(lambda: ${call})
answer(ms=ms, score=${score})`;
  return { name: "scikit-learn", program: "python", script };
}

function printTime(job: string, ms: number, result = ""): void {
  console.log(`${job.padEnd(48)}${`${Number(ms.toPrecision(3))} ms`.padStart(11)}  ${result}`);
}

/** Times `run`, and prints the score of its result, with the peer's time and score below. */
function runJob<Result>(
  job: string,
  createData: () => LabeledColumns,
  run: (data: LabeledColumns) => Result,
  [measure, score]: [string, (result: Result, data: LabeledColumns) => number],
  peer?: Peer,
): void {
  if (!isSelected(job)) return;
  const data = createData();
  const ms = measureTime(() => run(data), 1000);
  printTime(job, ms, `${measure} ${score(run(data), data).toFixed(4)}`);
  if (!peer || !PEERS_DIRECTORY) return;
  const peerResult = runNativePeer(peer.program, peer.script, [
    ...Object.values(data.columns),
    Float64Array.from(data.truth),
  ]);
  printComparison("", ms, `${peer.name}, ${peerResult.score.toFixed(4)}`, peerResult.ms, 2);
}

function runMethodJob(job: string, createData: () => LabeledColumns, options: object, peer?: Peer): void {
  const run = ({ columns }: LabeledColumns): Int32Array => cluster(columns, options).labels;
  runJob(job, createData, run, ["ARI", (labels, { truth }) => evaluate(labels, truth).ari], peer);
}

const createSixteenBlobs = (n: number): LabeledColumns => createBlobs({ n, d: 8, k: 16, spread: 1.5 });

runMethodJob("fuzzy, 200k x 8, k=16", () => createSixteenBlobs(200_000), { method: "fuzzy", k: 16 }, CMEANS);
runMethodJob(
  "fuzzy, 200k x 8, k=16, fuzziness 2",
  () => createSixteenBlobs(200_000),
  { method: "fuzzy", k: 16, fuzziness: 2 },
  CMEANS,
);
for (const method of ["fuzzy", "kmeans"] as const) {
  const job = `${method}, 1M values, k=7`;
  if (!isSelected(job)) continue;
  const values = createColumn("normal", 1_000_000);
  const ms = measureTime(() => cluster(values, { method, k: 7 }));
  printTime(job, ms);
}

for (const [method, shape] of [
  ["spectral", "moons"],
  ["spectral", "rings"],
  ["kernel", "rings"],
] as const) {
  for (const n of [1000, 20_000, 1_000_000]) {
    const createData = (): LabeledColumns => generateCurves(shape, { n, noise: 0.05 });
    const peer = shape === "moons" && n === 20_000 ? SPECTRAL : undefined;
    runMethodJob(`${method}, ${n} rows of ${shape}`, createData, { method, k: 2 }, peer);
  }
}

for (const method of ["spectral", "kernel"]) {
  const createHundredBlobs = (): LabeledColumns => createBlobs({ n: 20_000, d: 8, k: 100, spread: 6 });
  runMethodJob(`${method}, 20k x 8, k=100`, createHundredBlobs, { method, k: 100 });
  const createLongColumn = (): LabeledColumns => createBlobs({ n: 10_000_000, d: 1, k: 5, spread: 30 });
  runMethodJob(`${method}, 10M values, k=5`, createLongColumn, { method, k: 5 });
}

for (const [size, shape, peer] of [
  ["150 x 4, k=3", { n: 150, d: 4, k: 3 }, SILHOUETTE],
  ["10k x 8, k=16", { n: 10_000, d: 8, k: 16 }, SILHOUETTE],
  ["5k x 100, k=5", { n: 5000, d: 100, k: 5 }, SILHOUETTE],
  ["1M values, k=7", { n: 1_000_000, d: 1, k: 7 }],
] as const) {
  const createData = (): LabeledColumns => createBlobs({ ...shape, spread: 1.5 });
  const run = ({ columns, truth }: LabeledColumns): number => silhouette(columns, truth);
  runJob(`silhouette, ${size}`, createData, run, ["score", (score) => score], peer);
}

for (const [size, shape, peer] of [
  ["150 x 4, k=3", { n: 150, d: 4, k: 3, spread: 5 }, HARD_SVC],
  ["20k x 8, k=4", { n: 20_000, d: 8, k: 4, spread: 5 }, HARD_SVC],
  ["1M x 8, k=4", { n: 1_000_000, d: 8, k: 4, spread: 5 }, HARD_SVC],
  ["2k x 200, k=2", { n: 2000, d: 200, k: 2, spread: 0.3 }, HARD_SVC],
  ["10k x 8, k=4, overlapping", { n: 10_000, d: 8, k: 4, spread: 1 }, SOFT_SVC],
] as const) {
  runJob(
    `separability, ${size}`,
    () => createBlobs(shape),
    ({ columns, truth }) => separability(columns, truth).pairs,
    ["minimum margin", (pairs) => Math.min(...pairs.map(({ margin }) => margin))],
    peer,
  );
}
