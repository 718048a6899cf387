// How often `auto` is right beside each single method, and the speed of one-column mixtures.
import { cluster, evaluate } from "distcut";
import { createColumn } from "../test/support/data.ts";
import {
  createEqualGroups,
  createLognormalSampler,
  createNormalSampler,
  createUniformSampler,
  DATASETS,
  drawLabeledValues,
} from "../test/support/mixtures.ts";
import { isSelected, measureTime, PEERS_DIRECTORY, printComparison, runNativePeer } from "./harness.ts";

const RUNS = 40;
const SINGLE_METHODS = {
  kmeans: { method: "kmeans" },
  normal: { method: "normal" },
  uniform: { method: "uniform" },
  "normal mix": { method: "mixture" },
  "lognorm mix": { method: "mixture", family: "lognormal" },
  "uniform mix": { method: "mixture", family: "uniform" },
};

const createGroupSeries = (k, shape) => createEqualGroups(...Array.from({ length: k }, (_, j) => shape(j)));
const createDatasets = (k) => ({
  "adjacent uniforms": createGroupSeries(k, (j) => createUniformSampler(5 + 7 * j, 12 + 7 * j)),
  "equal normals": createGroupSeries(k, (j) => createNormalSampler(100 + 35 * j, 10)),
  "unequal spreads": createGroupSeries(k, (j) => createNormalSampler(20 * 2 ** j - 30, 2.5 * 2 ** j)),
  "unequal sizes": createGroupSeries(k, (j) => createNormalSampler(9 * j, 2)).map(([, shape], j) => [
    600 / 2.5 ** j,
    shape,
  ]),
  lognormals: createGroupSeries(k, (j) => createLognormalSampler(2 * j, 0.5)),
  "unequal uniforms": createGroupSeries(k, (j) => createUniformSampler(4 * j * j + j, 4 * (j + 1) ** 2 + j)),
});
const STUDIES = {
  "600 values": { kinds: DATASETS },
  "150 values": { kinds: DATASETS, sizeFactor: 1 / 4 },
  "12,000 values": { kinds: DATASETS, sizeFactor: 20 },
  "whole numbers": { kinds: DATASETS, map: Math.round },
  "times 1e-9": { kinds: DATASETS, map: (value) => value * 1e-9 },
  "k=2": { kinds: createDatasets(2) },
  "k=5": { kinds: createDatasets(5) },
};

/** The mean overlap in %; NaN if the method rejects the data. */
function computeMeanOverlap(samples, options) {
  if (options.family === "lognormal" && samples.some(({ values }) => values.some((value) => value <= 0)))
    return Number.NaN;
  const overlaps = samples.map(
    ({ values, truth }) => evaluate(cluster(values, options).labels, truth).overlap,
  );
  return (100 * overlaps.reduce((a, b) => a + b)) / samples.length;
}

function printAccuracyTable(title, { kinds, sizeFactor = 1, map = (value) => value }) {
  const printRow = (name, cells) =>
    console.log(name.padEnd(28) + cells.map((cell) => cell.padStart(12)).join(""));
  printRow(`\nOverlap in %, ${title}`.padEnd(29), [...Object.keys(SINGLE_METHODS), "auto"]);
  const totals = { auto: 0, kmeans: 0 };
  for (const [name, groups] of Object.entries(kinds)) {
    const k = groups.length;
    const samples = Array.from({ length: RUNS }, (_, run) => {
      const { values, truth } = drawLabeledValues(groups, run + 1, sizeFactor);
      return { values: values.map(map), truth };
    });
    const singles = Object.values(SINGLE_METHODS).map((options) =>
      computeMeanOverlap(samples, { ...options, k }),
    );
    const auto = computeMeanOverlap(samples, { k });
    const isMissed = auto > Math.min(...singles.filter(Number.isFinite)) + 1;
    const cells = [...singles, auto].map((overlap) => (Number.isNaN(overlap) ? "-" : overlap.toFixed(2)));
    printRow(name, isMissed ? [...cells, "  (target within 1 of the best: MISSED)"] : cells);
    totals.auto += auto;
    totals.kmeans += singles[0];
  }
  const ratio = totals.auto / totals.kmeans;
  const status = title === "600 values" ? `  (target 0.2${ratio > 0.2 ? ": MISSED" : ""})` : "";
  console.log(`auto has ${ratio.toFixed(2)} of k-means' overlap${status}`);
}

const SKLEARN = `from sklearn.mixture import GaussianMixture
ms, labels = timed(lambda: GaussianMixture(3, random_state=0).fit_predict(X))
answer(ms=ms, logLikelihood=GaussianMixture(3, random_state=0).fit(X).score(X) * len(X))`;

function compareSpeed(name, values, targets = []) {
  const peer = PEERS_DIRECTORY ? runNativePeer("python", SKLEARN, [values]) : undefined;
  const weights = values.map((_, row) => 1 + (row % 3));
  const jobs = [
    ["mixture, k=3", { method: "mixture", k: 3 }],
    ["auto, k=3", { k: 3 }],
    ["no options", {}],
    ["weighted mixture, k=3", { method: "mixture", k: 3, weights }],
    ["weighted, no k", { weights }],
  ];
  jobs.forEach(([job, options], index) => {
    const ms = measureTime(() => cluster(values, options), 250);
    if (peer) printComparison(`${job}: ${name}`, ms, "scikit-learn, one fit", peer.ms, targets[index]);
    else console.log(`${`${job}: ${name}`.padEnd(48)}${ms.toFixed(2).padStart(8)} ms`);
  });
  if (!peer) return;
  const { logLikelihood } = cluster(values, { method: "mixture", k: 3, variances: "free" });
  const gain = logLikelihood - peer.logLikelihood;
  console.log(`log-likelihood beyond scikit-learn's: ${gain.toPrecision(3)}${gain < 0 ? ": MISSED" : ""}`);
}

for (const [title, design] of Object.entries(STUDIES))
  if (isSelected(`accuracy ${title}`)) printAccuracyTable(title, design);

const SPEED_JOBS = {
  "1M, three normals": [() => drawLabeledValues(DATASETS["equal normals"], 1, 1e6 / 600).values, [30, 10, 4]],
  "1M, unequal spreads": [
    () => drawLabeledValues(DATASETS["unequal spreads"], 1, 1e6 / 600).values,
    [30, 10, 4],
  ],
  "1M, pareto": [() => createColumn("pareto", 1e6), [30, 10, 4]],
  "1000, three normals": [() => drawLabeledValues(DATASETS["equal normals"], 1, 1000 / 600).values],
  "100, one normal": [() => createColumn("normal", 100)],
};
console.log();
for (const [name, [createValues, targets]] of Object.entries(SPEED_JOBS))
  if (isSelected(`speed ${name}`)) compareSpeed(name, createValues(), targets);
