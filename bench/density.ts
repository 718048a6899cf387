// HDBSCAN, DBSCAN and Ward linkage, beside fast_hdbscan, R's dbscan, turf and SciPy. Every peer runs on one thread.
import { cluster } from "distcut";
import { createNoisyBlobs } from "../test/support/curves.ts";
import { isSelected, measureTime, PEERS_DIRECTORY, printComparison, runNativePeer } from "./harness.ts";

/** A native peer. Its script has distcut's labels as the last column of `X`, and answers with `ms` and `ari`. */
interface Peer {
  name: string;
  program: "python" | "Rscript";
  script: string;
}

const HDBSCAN_OPTIONS = { method: "hdbscan", minSize: 50, minSamples: 10 };

// fast_hdbscan's min_samples does not count the row itself. The first call compiles it.
const FAST_HDBSCAN = createPythonPeer(
  "fast_hdbscan",
  `import numba; numba.set_num_threads(1)
from fast_hdbscan import HDBSCAN
run = lambda rows: HDBSCAN(min_cluster_size=50, min_samples=9).fit_predict(rows)
run(Z[:2000])`,
);

const SCIPY_WARD = createPythonPeer(
  "SciPy",
  `from scipy.cluster.hierarchy import fcluster, linkage
run = lambda rows: fcluster(linkage(rows, "ward"), 20, "maxclust")`,
);

function createPythonPeer(name: string, setup: string): Peer {
  const script = `from sklearn.metrics import adjusted_rand_score
Z = np.ascontiguousarray(X[:, :-1])
${setup}
ms, labels = timed(lambda: run(Z))
answer(ms=ms, ari=adjusted_rand_score(X[:, -1].astype(int), labels))`;
  return { name, program: "python", script };
}

function createRDbscanPeer(epsilon: number): Peer {
  const script = `Z <- X[, -ncol(X)]; run <- timed(function() dbscan::dbscan(Z, ${epsilon}, 10))
answer(ms = run$ms, ari = mclust::adjustedRandIndex(run$result$cluster, X[, ncol(X)]))`;
  return { name: "R dbscan", program: "Rscript", script };
}

function runJob(job: string, [rowCount, columnCount]: number[], options: object, peer?: Peer): void {
  if (!isSelected(job)) return;
  const { columns } = createNoisyBlobs({ rowCount, columnCount, k: 20 });
  let labels = new Int32Array();
  const ms = measureTime(() => {
    ({ labels } = cluster(columns, { ...options, standardize: false }));
  });
  if (!peer || !PEERS_DIRECTORY) {
    const peakMegabytes = process.resourceUsage().maxRSS >> 10;
    console.log(
      `${job.padEnd(48)}${`${Math.round(ms)} ms`.padStart(11)}  peak memory so far ${peakMegabytes} MB`,
    );
    return;
  }
  const result = runNativePeer(peer.program, peer.script, [
    ...Object.values(columns),
    Float64Array.from(labels),
  ]);
  printComparison(job, ms, `${peer.name}, ARI ${result.ari.toFixed(4)}`, result.ms, 2);
}

async function compareWithTurf(job: string): Promise<void> {
  if (!isSelected(job)) return;
  const { clustersDbscan } = await import("@turf/clusters-dbscan");
  const { x0, x1 } = createNoisyBlobs({ rowCount: 20_000, columnCount: 2, k: 20 }).columns;
  const columns = { longitude: x0.map((x) => x / 10), latitude: x1.map((y) => y / 10) };
  const features = Array.from(columns.longitude, (longitude, row) => ({
    type: "Feature",
    properties: {},
    geometry: { type: "Point", coordinates: [longitude, columns.latitude[row]] },
  }));
  // The default budget would end before the JIT compiler has finished.
  const ms = measureTime(
    () => cluster(columns, { method: "dbscan", metric: "haversine", epsilon: 8, minSamples: 10 }),
    2000,
  );
  const turfMs = measureTime(() =>
    clustersDbscan({ type: "FeatureCollection", features }, 8, { minPoints: 10 }),
  );
  printComparison(job, ms, "turf", turfMs, 100);
}

runJob("hdbscan, 200k x 2", [200_000, 2], HDBSCAN_OPTIONS, FAST_HDBSCAN);
runJob("hdbscan, 50k x 8", [50_000, 8], HDBSCAN_OPTIONS, FAST_HDBSCAN);
for (const [job, size, epsilon] of [
  ["dbscan at epsilon 0.3, 200k x 2", [200_000, 2], 0.3],
  ["dbscan at epsilon 2, 50k x 8", [50_000, 8], 2],
] as const)
  runJob(job, [...size], { method: "dbscan", epsilon, minSamples: 10 }, createRDbscanPeer(epsilon));
runJob("dbscan at epsilon 1000, 200k x 2", [200_000, 2], { method: "dbscan", epsilon: 1000 });
await compareWithTurf("dbscan on the globe, 20k points");
runJob("ward, 20k x 8", [20_000, 8], { method: "hierarchical", k: 20 }, SCIPY_WARD);
runJob("hdbscan, 10k x 384", [10_000, 384], HDBSCAN_OPTIONS);
runJob("hdbscan, 5M x 2", [5_000_000, 2], { method: "hdbscan" });
