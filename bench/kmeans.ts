// k-means and axis cuts on many columns: speed with the sum of squares beside it, quality, and memory.
import { spawnSync } from "node:child_process";
import { kmeans } from "ml-kmeans";
import { cluster } from "../dist/index.js";
import { LOCAL_OPTIMUM_CASES, toRowArrays } from "../test/methods/multivariate/kmeans-data.ts";
import { createBlobs } from "../test/support/data.ts";
import { readExampleColumns, readReferenceAnswers, readReferenceColumns } from "../test/support/reference.ts";
import { isSelected, measureTime, PEERS_DIRECTORY, printComparison, runNativePeer } from "./harness.ts";

const JOBS = [
  { name: "1M x 2, k=8", n: 1e6, d: 2, k: 8, spread: 5 },
  { name: "200k x 8, k=16", n: 2e5, d: 8, k: 16, spread: 1.5 },
  { name: "100k x 32, k=32", n: 1e5, d: 32, k: 32, spread: 0.7 },
  { name: "no groups, 200k x 8, k=8", n: 2e5, d: 8, k: 8, spread: 0 },
];

/** Each peer's sum of squares is taken around the means of its labels, as ours is. */
const createPeersScript = (k: number): string => `import faiss
from sklearn.cluster import KMeans
def sum_squares(labels): return sum(((X[labels == j] - X[labels == j].mean(0)) ** 2).sum() for j in np.unique(labels))
X32 = X.astype("float32")
def run_faiss():
    model = faiss.Kmeans(X.shape[1], ${k}); model.train(X32)
    return model.index.search(X32, 1)[1][:, 0]
scikitMs, labels = timed(lambda: KMeans(${k}, random_state=0).fit_predict(X))
faissMs, faissLabels = timed(run_faiss)
answer(scikitMs=scikitMs, scikitSS=sum_squares(labels), faissMs=faissMs, faissSS=sum_squares(faissLabels))`;

const createBestOf100Script = (k: number): string => `from sklearn.cluster import KMeans
answer(best=KMeans(${k}, n_init=100, tol=0, random_state=0).fit(X).inertia_)`;

const fitKMeans = (data, k: number) => cluster(data, { k, method: "kmeans", standardize: false });
const formatExcess = (value: number, base: number): string => `${(100 * (value / base - 1)).toFixed(3)}%`;

function computeWithinSS(rows: number[][], labels: number[], centers: number[][]): number {
  const computeSquare = (row, index) =>
    row.reduce((sum, x, j) => sum + (x - centers[labels[index]][j]) ** 2, 0);
  return rows.reduce((sum, row, index) => sum + computeSquare(row, index), 0);
}

for (const { name, ...job } of JOBS.filter(({ name }) => isSelected(`speed ${name}`))) {
  const { columns } = createBlobs(job);
  const { withinSS } = fitKMeans(columns, job.k);
  const printResult = (
    shape: string,
    distcutMs: number,
    peer: string,
    ms: number,
    squares: number,
    target?: number,
  ) => {
    printComparison(`kmeans, ${name}, ${shape}`, distcutMs, peer, ms, job.spread > 0 ? target : undefined);
    console.log(`  its sum of squares is ${formatExcess(squares, withinSS)} above ours`);
  };
  const columnsMs = measureTime(() => fitKMeans(columns, job.k), 1000);
  if (PEERS_DIRECTORY) {
    const { scikitMs, scikitSS, faissMs, faissSS } = runNativePeer(
      "python",
      createPeersScript(job.k),
      Object.values(columns),
    );
    printResult("columns", columnsMs, "scikit-learn", scikitMs, scikitSS, 2);
    printResult("columns", columnsMs, "faiss", faissMs, faissSS);
  }
  const rows = toRowArrays(columns);
  const rowsMs = measureTime(() => fitKMeans(rows, job.k));
  const start = performance.now();
  const { clusters, centroids } = kmeans(rows, job.k, { seed: 1 });
  const ms = performance.now() - start;
  printResult("rows", rowsMs, "ml-kmeans", ms, computeWithinSS(rows, clusters, centroids), 30);
}

if (isSelected("iris")) {
  const { species, ...iris } = readExampleColumns("iris");
  const rows = toRowArrays(iris);
  console.log(`kmeans, iris, k=3: ${measureTime(() => fitKMeans(rows, 3)).toFixed(1)} ms  (target a few ms)`);
}

if (isSelected("axis")) {
  const { columns } = createBlobs({ n: 1e6, d: 8, k: 5, spread: 3 });
  console.log(
    `normal, 1M x 8, k=5: ${measureTime(() => cluster(columns, { k: 5, method: "normal" })).toFixed(0)} ms`,
  );
}

/** Prints the worst sum of squares among the sets, over scikit-learn's best of 100 starts. */
function printWorstRatio(title: string, ratios: [name: string, ratio: number][]): void {
  const [name, worst] = ratios.toSorted((a, b) => b[1] - a[1])[0];
  const status = `(target 0.1%${worst > 1.001 ? ": MISSED" : ""})`;
  console.log(
    `${title}: ${formatExcess(worst, 1)} above the best of 100 starts at worst, on ${name}  ${status}`,
  );
}

const reference = Object.entries(readReferenceAnswers("clusters").datasets);
if (reference.length > 0 && isSelected("quality reference")) {
  const ratios = reference.flatMap(([name, set]) => {
    const { label, ...data } = readReferenceColumns(set);
    const standardized = cluster(data, { k: set.k, method: "kmeans" });
    return [
      [name, fitKMeans(data, set.k).withinSS / set.raw.kmeans.bestInertia],
      [`${name}, standardized`, standardized.withinSS / set.zscored.kmeans.bestInertia],
    ];
  });
  printWorstRatio(`${ratios.length} reference fits`, ratios);
}

if (PEERS_DIRECTORY && isSelected("quality drawn")) {
  const ratios = Object.entries(LOCAL_OPTIMUM_CASES).map(([name, draw]) => {
    const { rows, k } = draw(1);
    const columns = rows[0].map((_, index) => Float64Array.from(rows, (row) => row[index]));
    return [
      name,
      fitKMeans(rows, k).withinSS / runNativePeer("python", createBestOf100Script(k), columns).best,
    ];
  });
  printWorstRatio(`${ratios.length} drawn sets`, ratios);
}

if (isSelected("memory")) {
  // A separate process, since the peak is that of a whole process.
  const script = `import { cluster } from "${new URL("../dist/index.js", import.meta.url)}";
    const createColumn = (j) => new Float64Array(1e7).map((_, row) => Math.sin((row % 16) * (j + 1)) + Math.random());
    const columns = { ...Array.from({ length: 8 }, (_, j) => createColumn(j)) };
    const start = performance.now();
    cluster(columns, { k: 16, method: "kmeans" });
    console.log(JSON.stringify([performance.now() - start, 1024 * process.resourceUsage().maxRSS]));`;
  const { stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
  const [ms, peak] = JSON.parse(stdout);
  const ratio = peak / (8 * 8e7);
  const status = `(target under 2x${ratio < 2 ? "" : ": MISSED"})`;
  console.log(
    `kmeans, 10M x 8, k=16: ${ms.toFixed(0)} ms, at a peak of ${ratio.toFixed(2)}x the input  ${status}`,
  );
}
