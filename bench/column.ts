// One column, beside simple-statistics and d3, and beside the native peers where they are installed. Times include labels.
import { extent, range } from "d3-array";
import { scaleQuantile, scaleQuantize } from "d3-scale";
import { breaks, cluster } from "distcut";
import { ckmeans } from "simple-statistics";
import { createColumn, createSamplers, SHAPES } from "../test/support/data.ts";
import { isSelected, measureTime, PEERS_DIRECTORY, printComparison, runNativePeer } from "./harness.ts";

const MILLION = 1_000_000;

/** Shapes that only some jobs run on. */
const EXTRA_SHAPES = {
  mixture: ({ uniform, normal }) => 20 * Math.floor(3 * uniform()) + 6 * normal(),
  zeros: ({ uniform, normal }) => (uniform() < 0.8 ? 0 : Math.exp(normal())),
};

function createValues(shape: string, n: number): Float64Array {
  if (shape in SHAPES) return createColumn(shape, n);
  const source = createSamplers(1);
  return new Float64Array(n).map(() => EXTRA_SHAPES[shape](source));
}

type Peer = [name: string, time: (values: Float64Array, k: number) => number];

function createJavaScriptPeer(name: string, run: (values: number[], k: number) => unknown): Peer {
  return [
    name,
    (values, k) => {
      const plain = Array.from(values);
      return measureTime(() => run(plain, k));
    },
  ];
}

function labelValues(values: number[], scale: (value: number) => number): Int32Array {
  const labels = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) labels[row] = scale(values[row]);
  return labels;
}

function createNumpyPeer(cuts: string): Peer {
  const createScript = (k: number): string => `from scipy.special import ndtri
p = np.arange(1, ${k}) / ${k}
answer(ms=timed(lambda: np.searchsorted(${cuts}, x, side="right"))[0])`;
  return ["numpy", (values, k) => runNativePeer("python", createScript(k), [values]).ms];
}

const SIMPLE_STATISTICS = createJavaScriptPeer("simple-statistics ckmeans", ckmeans);
const QUANTIZE = createJavaScriptPeer("d3 extent + scaleQuantize", (values, k) =>
  labelValues(values, scaleQuantize(extent(values), range(k))),
);
const QUANTILE = createJavaScriptPeer("d3 scaleQuantile", (values, k) =>
  labelValues(values, scaleQuantile(values, range(k))),
);
const SORT: Peer = ["Float64Array sort", (values) => measureTime(() => values.toSorted())];
const UNIFORM: Peer = [
  "distcut uniform",
  (values, k) => measureTime(() => cluster(values, { method: "uniform", k })),
];
const NORMAL: Peer = [
  "distcut normal",
  (values, k) => measureTime(() => cluster(values, { method: "normal", k })),
];
const KMEANS_100: Peer = [
  "distcut kmeans, k=100",
  (values) => measureTime(() => cluster(values, { method: "kmeans", k: 100 })),
];
const CKMEANS_R: Peer = [
  "R Ckmeans.1d.dp",
  (values, k) =>
    runNativePeer(
      "Rscript",
      `library(Ckmeans.1d.dp); answer(ms = timed(function() Ckmeans.1d.dp(x, ${k}))$ms)`,
      [values],
    ).ms,
];
const LLOYD: Peer = [
  "scikit-learn KMeans, tol=0",
  (values, k) =>
    runNativePeer(
      "python",
      `from sklearn.cluster import KMeans
answer(ms=timed(lambda: KMeans(${k}, tol=0, max_iter=1000, random_state=0).fit_predict(X))[0])`,
      [values],
    ).ms,
];

interface Job {
  options: { method: string; k?: number; minSize?: number; init?: string };
  n?: number;
  shapes?: string[];
  fit?: typeof breaks;
  /** Each peer with the ratio to reach. */
  peers: [Peer, number][];
  nativePeers?: [Peer, number][];
}

const POSITIVE = ["lognormal", "pareto"];
const JOBS: Job[] = [
  {
    options: { method: "kmeans" },
    shapes: Object.keys({ ...SHAPES, ...EXTRA_SHAPES }),
    peers: [[SIMPLE_STATISTICS, 100]],
    nativePeers: [[CKMEANS_R, 100]],
  },
  { options: { method: "kmeans", k: 1000 }, shapes: ["uniform", "lognormal"], peers: [[KMEANS_100, 1 / 15]] },
  { options: { method: "kmeans" }, n: 3000, peers: [[SIMPLE_STATISTICS, 4]] },
  { options: { method: "kmeans" }, n: 100, fit: breaks, peers: [[SIMPLE_STATISTICS, 1]] },
  {
    options: { method: "uniform" },
    peers: [[QUANTIZE, 8]],
    nativePeers: [[createNumpyPeer("x.min() + np.ptp(x) * p"), 2]],
  },
  {
    options: { method: "normal" },
    peers: [[QUANTIZE, 8]],
    nativePeers: [[createNumpyPeer("x.mean() + x.std(ddof=1) * ndtri(p)"), 3]],
  },
  {
    options: { method: "quantile" },
    peers: [[QUANTILE, 50]],
    nativePeers: [[createNumpyPeer("np.quantile(x, p)"), 2]],
  },
  ...["exponential", "laplace"].map(
    (method): Job => ({ options: { method }, shapes: POSITIVE, peers: [[NORMAL, 0.5]] }),
  ),
  ...["lognormal", "gamma"].map(
    (method): Job => ({ options: { method }, shapes: POSITIVE, peers: [[NORMAL, 0.33]] }),
  ),
  ...["quantile", "geometric", "stddev", "headtail", "pretty", "box"].map(
    (method): Job => ({ options: { method }, shapes: POSITIVE, peers: [[UNIFORM, 0.33]] }),
  ),
  { options: { method: "gaps" }, peers: [[SORT, 1]] },
  { options: { method: "kmeans", minSize: 100_000 }, peers: [[SORT, 1]] },
  {
    options: { method: "kmeans", init: "kmeans++" },
    shapes: ["lognormal"],
    peers: [],
    nativePeers: [[LLOYD, 2]],
  },
  // Last, since the peer's garbage slows later jobs.
  { options: { method: "kmeans", k: 50 }, shapes: ["uniform"], peers: [[SIMPLE_STATISTICS, 60]] },
  { options: { method: "kmeans", k: 256 }, shapes: ["uniform"], peers: [[SIMPLE_STATISTICS, 40]] },
];

for (const method of ["kmeans", "uniform", "quantile"]) {
  const values = createColumn("lognormal", MILLION);
  const variants = {
    "plain array": [Array.from(values), {}],
    weights: [values, { weights: createColumn("uniform", MILLION, 2) }],
  };
  for (const [name, [data, extraOptions]] of Object.entries(variants)) {
    const job = `cluster ${method} n=${MILLION} k=7 ${name}`;
    if (!isSelected(job)) continue;
    const ownMs = measureTime(() => cluster(data, { method, k: 7, ...extraOptions }));
    printComparison(
      job,
      ownMs,
      "a bare Float64Array",
      measureTime(() => cluster(values, { method, k: 7 })),
      0.5,
    );
  }
}

for (const {
  options: jobOptions,
  n = MILLION,
  shapes = Object.keys(SHAPES),
  fit = cluster,
  peers,
  nativePeers = [],
} of JOBS) {
  const options = { k: 7, ...jobOptions };
  for (const shape of shapes) {
    const job = `${fit.name} ${options.method}${options.minSize ? " minSize" : ""}${options.init ? " Lloyd" : ""} n=${n} k=${options.k} ${shape}`;
    if (!isSelected(job)) continue;
    const values = createValues(shape, n);
    const ownMs = measureTime(() => fit(values, options));
    for (const [[peer, timePeer], target] of [...peers, ...(PEERS_DIRECTORY ? nativePeers : [])]) {
      printComparison(job, ownMs, peer, timePeer(values, options.k), target);
    }
  }
}
