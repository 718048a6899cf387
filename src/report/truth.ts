import { formatQuantity } from "../diagnostics/diagnostic.ts";
import type { Evaluation } from "../evaluation/evaluate.ts";
import type { Separability } from "../evaluation/separability.ts";
import { formatColumn, formatCount, formatFixed, formatPercent } from "../format/numbers.ts";
import { sumBy } from "../math/arrays.ts";
import {
  type Block,
  type Cell,
  createParagraph,
  createSection,
  createTable,
  listPresent,
} from "./document.ts";
import { createClusterCell } from "./tables.ts";

/** The agreement of a result with known classes. */
export interface Truth {
  /** The name of the column of classes. */
  name: string;
  evaluation: Evaluation;
  /** Of the classes themselves. */
  separability?: Separability;
}

const MAX_LISTED_CLASSES = 40;
const MAX_LISTED_PAIRS = 15;

export const AGREEMENT_EXPLANATION =
  "Overlap is the share of rows outside their class's cluster, after the best matching of clusters to classes. The adjusted Rand index (ARI) is 1 for identical groups and 0 for chance agreement.";

/** The confusion table, the agreement scores, and whether the classes are linearly separable. */
export function buildTruthSection({ name, evaluation, separability }: Truth): Block {
  const { classes, confusion, missing, overlap, ari, nmi } = evaluation;
  const rowCount = sumBy(confusion.flat(), Number);
  const misclassified = `${formatCount(Math.round(overlap * rowCount))} of ${formatQuantity(rowCount, "row")}`;
  return createSection(
    `Confusion table: ${name} by cluster`,
    {
      kind: "figure",
      figure: { kind: "confusion", evaluation },
      equivalent: [
        Math.max(classes.length, evaluation.clusters.length) > MAX_LISTED_CLASSES
          ? createParagraph(
              `With ${formatCount(classes.length)} classes and ${formatCount(evaluation.clusters.length)} clusters, the table is too large to list.`,
            )
          : buildConfusionTable(evaluation, name),
      ],
    },
    {
      ...createParagraph(`Overlap ${formatPercent(overlap, 2)}: ${misclassified} misclassified.`),
      style: "strong",
    },
    createParagraph(
      `Adjusted Rand index ${formatFixed(ari, 3)}, normalized mutual information ${formatFixed(nmi, 3)}.`,
      evaluation.noise > 0 && `The ${formatQuantity(evaluation.noise, "noise row")} count as misclassified.`,
      missing > 0 && `This excludes ${formatQuantity(missing, "row")} without a cluster or a class.`,
    ),
    { ...createParagraph(AGREEMENT_EXPLANATION), style: "dim" },
    separability && buildSeparabilityBlocks(separability),
  );
}

/** A row per class and a column per cluster, with the totals of both. Matched cells have their cluster's color. */
function buildConfusionTable(
  { classes, clusters, confusion, matching }: Evaluation,
  truthName: string,
): Block {
  const createTotalCell = (count: number): Cell => ({ text: formatCount(count), style: "dim" });
  const clusterSizes = clusters.map((_, cluster) => sumBy(confusion, (counts) => counts[cluster]));
  const createRow = (counts: number[], classIndex: number): Cell[] => [
    String(classes[classIndex]),
    ...counts.map(
      (count, index): Cell => ({
        text: formatCount(count),
        cluster: matching[index] === classIndex ? Number(clusters[index]) : undefined,
        style: count === 0 ? "dim" : undefined,
      }),
    ),
    createTotalCell(sumBy(counts, Number)),
  ];
  return {
    kind: "table",
    label: "Confusion table",
    head: [truthName, ...clusters.map((cluster) => createClusterCell(cluster as number)), "Total"],
    rows: [
      ...confusion.map(createRow),
      [
        { text: "Total", style: "dim" },
        ...[...clusterSizes, sumBy(clusterSizes, Number)].map(createTotalCell),
      ],
    ],
    textColumns: [0],
  };
}

function buildSeparabilityBlocks(separability: Separability): Block[] {
  const { pairs } = separability;
  const hasTable = pairs.length > 0 && pairs.length <= MAX_LISTED_PAIRS;
  const hasMargins = hasTable && pairs.some(({ separable }) => separable);
  const hasBaselines = hasTable && !separability.separable;
  return listPresent<Block>(
    createParagraph(
      describeSeparability(separability),
      hasMargins && "The margin is the widest gap between two classes, in the data's units.",
      hasBaselines &&
        "Logistic regression, which is given the classes, is a baseline for any straight cut between two of them.",
    ),
    hasTable &&
      createTable(
        "Separability",
        { title: "Pair", cells: pairs.map(({ a, b }) => `${a}, ${b}`), isText: true },
        { title: "Separable", cells: pairs.map(({ separable }) => (separable ? "yes" : "no")), isText: true },
        hasMargins && {
          title: "Margin",
          cells: formatColumn(pairs.map(({ separable, margin }) => (separable ? margin : Number.NaN))),
        },
        hasBaselines && {
          title: "Logistic overlap",
          cells: pairs.map(({ logistic }) => formatPercent(logistic?.misclassificationRate ?? Number.NaN, 2)),
        },
      ),
  );
}

function describeSeparability({ pairs }: Separability): string {
  const overlapCount = pairs.filter((pair) => !pair.separable).length;
  if (pairs.length === 0) return "There is one class, so there is nothing to separate.";
  if (overlapCount === 0) return "The classes are linearly separable.";
  const detail =
    overlapCount === pairs.length
      ? `${pairs.length === 1 ? "they overlap" : "every pair overlaps"}`
      : `${formatCount(overlapCount)} of ${formatCount(pairs.length)} pairs ${overlapCount === 1 ? "overlaps" : "overlap"}`;
  return `The classes are not linearly separable: ${detail}.`;
}
