import { munkres } from "munkres";
import { MISSING_LABEL, NOISE_LABEL } from "../data/labels.ts";
import { validateLength } from "../data/read-column.ts";
import { createInputError, formatQuantity } from "../diagnostics/diagnostic.ts";
import { sumBy } from "../math/arrays.ts";
import { encodeClasses, encodeClusters, type Label, type Labels } from "./labels.ts";

/** How well clusters agree with the true classes. */
export interface Evaluation {
  /** The misclassification rate under the best one-to-one matching of clusters to classes. Noise is misclassified. */
  overlap: number;
  /** Counts of rows: `confusion[i][j]` are of `classes[i]`, and in `clusters[j]`. */
  confusion: number[][];
  /** The true classes, sorted. */
  classes: Label[];
  /** The clusters' labels; for a result's labels, 0 to k - 1, and last `NOISE_LABEL` if any row is noise. */
  clusters: Label[];
  /** For each cluster, the index in `classes` of its match; -1 where it has none. */
  matching: number[];
  /** The adjusted Rand index: 1 for the same partition, about 0 by chance. */
  ari: number;
  /** The mutual information over the mean of the two entropies, from 0 to 1. */
  nmi: number;
  /** The number of evaluated rows with the noise label. */
  noise: number;
  /** The number of rows that are excluded because their label or their true class is missing. */
  missing: number;
}

const MAX_CONFUSION_CELLS = 4_000_000;

/**
 * Compares labels with the true classes. The numbers of clusters and classes may differ. A noise row counts against
 * every score, unless its true class is `NOISE_LABEL` too.
 *
 * @example
 * evaluate([2, 2, 0, 0, 0, 1], ["a", "a", "a", "b", "b", "c"]).overlap; // 0.16666666666666666
 */
export function evaluate(labels: Labels, truth: Labels): Evaluation {
  const predicted = encodeClusters(labels);
  const actual = encodeClasses(truth);
  validateLength("truth", actual.codes.length, predicted.codes.length);
  const classes = actual.names;
  const clusters = predicted.codes.includes(NOISE_LABEL)
    ? [...predicted.names, NOISE_LABEL]
    : predicted.names;
  if (classes.length * clusters.length > MAX_CONFUSION_CELLS) {
    throw createInputError(
      "TOO_MANY_CLASSES",
    )`The confusion table of ${formatQuantity(classes.length, "class", "classes")} and ${formatQuantity(clusters.length, "cluster")} exceeds ${formatQuantity(MAX_CONFUSION_CELLS, "cell")}. truth must hold classes, not measurements.`;
  }

  const confusion = classes.map(() => clusters.map(() => 0));
  let missing = 0;
  for (let row = 0; row < predicted.codes.length; row++) {
    const code = predicted.codes[row];
    if (code === MISSING_LABEL || actual.codes[row] === MISSING_LABEL) missing++;
    else confusion[actual.codes[row]][code === NOISE_LABEL ? clusters.length - 1 : code]++;
  }
  return evaluateCounts({ confusion, classes, clusters, missing });
}

/** Like `evaluate`, from a confusion table such as a database returns. `clusters` may include `NOISE_LABEL`. */
export function evaluateCounts({
  confusion,
  classes,
  clusters,
  missing,
}: Pick<Evaluation, "confusion" | "classes" | "clusters" | "missing">): Evaluation {
  const classSizes = confusion.map(sumCounts);
  const total = sumCounts(classSizes);
  if (total === 0)
    throw createInputError(
      "NO_VALID_ROWS",
    )`At least 1 row must have both a label and a true class; ${formatQuantity(missing, "row")} lack one.`;

  // A row that is wrongly labeled as noise is in no cluster: it matches no class, and pairs with no other row.
  const noiseColumn = clusters.indexOf(NOISE_LABEL);
  const noiseRow = classes.indexOf(NOISE_LABEL);
  const clustered = confusion.map((row, index) =>
    noiseColumn < 0 || index === noiseRow ? row : row.with(noiseColumn, 0),
  );
  const { pairs, overlap } = findBestMatching(clustered, total);
  const matching = clusters.map(() => -1);
  for (const [index, cluster] of pairs)
    if (cluster !== noiseColumn || index === noiseRow) matching[cluster] = index;
  const clusterSizes = sumColumns(confusion);
  return {
    overlap,
    confusion,
    classes,
    clusters,
    matching,
    ari: computeAdjustedRandIndex(clustered, classSizes, total),
    nmi: computeNormalizedMutualInformation(clustered, classSizes, clusterSizes, total),
    noise: clusterSizes[noiseColumn] ?? 0,
    missing,
  };
}

function sumCounts(counts: number[]): number {
  return sumBy(counts, (count) => count);
}

function sumColumns(table: number[][]): number[] {
  return table[0].map((_, column) => sumBy(table, (row) => row[column]));
}

/** Hubert and Arabie (1985). The rows that `clustered` omits are singleton clusters. */
function computeAdjustedRandIndex(clustered: number[][], classSizes: number[], total: number): number {
  const countPairs = (sizes: number[]): number => sumBy(sizes, (size) => (size * (size - 1)) / 2);
  const [classPairs, clusterPairs] = [classSizes, sumColumns(clustered)].map(countPairs);
  const index = sumBy(clustered, countPairs);
  const maxIndex = (classPairs + clusterPairs) / 2;
  if (maxIndex === 0) return sumBy(clustered, sumCounts) / total;
  if (index === maxIndex) return 1;
  const expectedIndex = (classPairs * clusterPairs) / countPairs([total]);
  return (index - expectedIndex) / (maxIndex - expectedIndex);
}

/** The rows that `clustered` omits add to the entropies, but not to the mutual information. */
function computeNormalizedMutualInformation(
  clustered: number[][],
  classSizes: number[],
  clusterSizes: number[],
  total: number,
): number {
  const sumLogRatios = (counts: number[], getRatio: (count: number, index: number) => number): number =>
    sumBy(counts, (count, index) => (count > 0 ? (count / total) * Math.log(getRatio(count, index)) : 0));
  const entropySum = sumBy([classSizes, clusterSizes], (sizes) =>
    sumLogRatios(sizes, (size) => total / size),
  );
  if (entropySum === 0) return sumBy(clustered, sumCounts) / total;
  const information = sumBy(clustered, (row, classIndex) =>
    sumLogRatios(row, (count, cluster) => (count / clusterSizes[cluster]) * (total / classSizes[classIndex])),
  );
  const ratio = (2 * information) / entropySum;
  // The sums are in different orders, so identical partitions can differ by rounding error.
  return ratio > 1 - 1e-14 ? 1 : Math.max(ratio, 0);
}

/** The one-to-one matching of classes to clusters with the most rows, and the fraction of `total` that it omits. */
export function findBestMatching(
  confusion: number[][],
  total: number,
): { pairs: number[][]; overlap: number } {
  const pairs = munkres(confusion.map((row) => row.map((count) => -count)));
  return { pairs, overlap: (total - sumBy(pairs, ([index, cluster]) => confusion[index][cluster])) / total };
}
