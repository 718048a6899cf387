// Many fits in one call, and segments of mixed tables with missing cells, beside pandas and scikit-learn.
import { cluster, clusterByGroup, clusterEachColumn, evaluate } from "../src/index.ts";
import { createColumn, createSamplers } from "../test/support/data.ts";
import { isSelected, measureTime, PEERS_DIRECTORY, printComparison, runNativePeer } from "./harness.ts";

const ROW_COUNT = 1_000_000;

if (isSelected("each")) {
  const columns = Array.from({ length: 50 }, (_, index) =>
    createColumn(index % 2 ? "normal" : "lognormal", ROW_COUNT, index + 1),
  );
  const data = Object.fromEntries(columns.map((column, index) => [`x${index}`, column]));
  const ms = measureTime(() => clusterEachColumn(data, { method: "quantile", k: 5 }));
  const script = `from sklearn.preprocessing import KBinsDiscretizer
X = np.asfortranarray(X)
answer(ms=timed(lambda: KBinsDiscretizer(5, encode="ordinal", strategy="quantile", subsample=None).fit_transform(X))[0])`;
  const peerMs = PEERS_DIRECTORY ? runNativePeer("python", script, columns).ms : Number.NaN;
  printComparison("clusterEachColumn, 1M x 50, quantile", ms, "KBinsDiscretizer", peerMs, 4);
}

if (isSelected("group")) {
  const { uniform } = createSamplers(2);
  const x = createColumn("lognormal", ROW_COUNT);
  const group = x.map(() => Math.floor(10_000 * uniform()));
  const ms = measureTime(() => clusterByGroup({ x, group }, { by: "group", method: "quantile", k: 5 }));
  const script = `import pandas as pd
frame = pd.DataFrame({"x": x, "group": X[:, 1].astype(int)})
answer(ms=timed(lambda: frame.groupby("group")["x"].transform(lambda values: pd.qcut(values, 5, labels=False)))[0])`;
  const peerMs = PEERS_DIRECTORY ? runNativePeer("python", script, [x, group]).ms : Number.NaN;
  printComparison("clusterByGroup, 1M in 10,000 groups, quantile", ms, "pandas groupby, qcut", peerMs, 5);
}

/** k segments in numeric and categorical columns, half of the latter unrelated to them. 10% of the cells are missing. */
function createMixedTable(
  k: number,
  numericCount: number,
  categoricalCount: number,
  spread: number,
  seed: number,
) {
  const { uniform, normal } = createSamplers(seed);
  const drawInteger = (count: number): number => Math.floor(count * uniform());
  const truth = new Float64Array(2000).map(() => drawInteger(k));
  const createCells = (drawCell: (segment: number) => number) =>
    truth.map((segment) => (uniform() < 0.1 ? Number.NaN : drawCell(segment)));
  const numeric = Array.from({ length: numericCount }, () => {
    const centers = Array.from({ length: k }, () => spread * normal());
    return createCells((segment) => centers[segment] + normal());
  });
  const categorical = Array.from({ length: categoricalCount }, (_, index) => {
    const levelCount = 2 + drawInteger(5);
    const modes = Array.from({ length: k }, () => drawInteger(levelCount));
    return createCells((segment) =>
      index % 2 === 0 && uniform() < 0.7 ? modes[segment] : drawInteger(levelCount),
    );
  });
  return { truth, numeric, categorical };
}

if (isSelected("mixed")) {
  console.log("Adjusted Rand index with 10% of the cells missing");
  const designs = [
    [3, 2, 1, 3],
    [3, 4, 2, 2],
    [4, 3, 4, 2],
    [5, 6, 2, 1.5],
    [6, 4, 6, 2.5],
    [4, 10, 3, 1],
    [3, 1, 5, 2],
    [8, 5, 2, 3],
  ];
  for (const [seed, [k, numericCount, categoricalCount, spread]] of designs.entries()) {
    const { truth, numeric, categorical } = createMixedTable(
      k,
      numericCount,
      categoricalCount,
      spread,
      seed + 1,
    );
    const data = Object.fromEntries(
      [...numeric, ...categorical].map((column, index) => [`x${index}`, column]),
    );
    const options = { k, impute: true, categorical: Object.keys(data).slice(numericCount) };
    const scores = (["auto", "kmeans"] as const).map(
      (method) => `${method} ${evaluate(cluster(data, { ...options, method }).labels, truth).ari.toFixed(3)}`,
    );
    const script = `from sklearn import cluster, impute, metrics, pipeline, preprocessing as p
numeric = pipeline.make_pipeline(impute.SimpleImputer(), p.StandardScaler()).fit_transform(X[:, 1:${numericCount + 1}])
encoded = pipeline.make_pipeline(impute.SimpleImputer(strategy="most_frequent"), p.OneHotEncoder(sparse_output=False)).fit_transform(X[:, ${numericCount + 1}:])
score = lambda Z: metrics.adjusted_rand_score(x, cluster.KMeans(${k}, n_init=10, random_state=0).fit_predict(Z))
answer(plain=score(np.hstack([numeric, encoded])), scaled=score(np.hstack([numeric, p.scale(encoded)])))`;
    if (PEERS_DIRECTORY) {
      const { plain, scaled } = runNativePeer("python", script, [truth, ...numeric, ...categorical]);
      scores.push(`scikit-learn ${plain.toFixed(3)}, or ${scaled.toFixed(3)} with scaled indicators`);
    }
    console.log(
      `k = ${k}, ${numericCount} numeric, ${categoricalCount} categorical`.padEnd(36),
      scores.join("  "),
    );
  }
}
