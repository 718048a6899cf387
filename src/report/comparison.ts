import type { ComparedMethod, Comparison } from "../api/compare.ts";
import { createParts, type Diagnostic, formatQuantity } from "../diagnostics/diagnostic.ts";
import { getColumnNames } from "../format/columns.ts";
import { formatColumn, formatCount, formatFixed, formatPercent, MISSING_TEXT } from "../format/numbers.ts";
import type { Scene } from "../plot/scene/scene.ts";
import {
  type Block,
  createField,
  createNotes,
  createParagraph,
  createSceneFigure,
  createTable,
  joinWithAnd,
  listPresent,
  markRow,
  type TableBlock,
  type TableColumn,
  type Text,
} from "./document.ts";
import { describeColumns, describeData } from "./fit.ts";
import { formatSizes } from "./tables.ts";
import { AGREEMENT_EXPLANATION } from "./truth.ts";

/** Everything that is shown about a comparison. It is plain data, and its size does not depend on the row count. */
export interface ComparisonReport {
  title?: string;
  comparison: Comparison;
  /** The reader's notes, followed by the comparison's. */
  diagnostics: Diagnostic[];
  scene?: Scene;
}

const MAX_LISTED_BEST = 4;
const INDEX_EXPLANATION =
  "A higher silhouette and Calinski-Harabasz index (CH) are better, and a lower Davies-Bouldin index (DB).";

/** The methods side by side, best first, and why any were skipped. */
export function buildComparisonDocument({
  title,
  comparison,
  diagnostics,
  scene,
}: ComparisonReport): Block[] {
  const { k, methods } = comparison;
  const [best] = methods;
  return listPresent<Block>(
    {
      kind: "title",
      text: `${formatQuantity(methods.length, "method")} on ${describeColumns(getColumnNames(best))}, with k = ${k}`,
      fields: [
        createField("Data", describeData(title, { ...best, sizes: [...best.sizes, best.noise], noise: 0 })),
      ],
    },
    { ...createParagraph(describeBestMethods(comparison)), style: "strong" },
    createSceneFigure(scene),
    buildScoreTable(comparison),
    { ...createParagraph(best.evaluation && AGREEMENT_EXPLANATION, INDEX_EXPLANATION), style: "dim" },
    createNotes([...diagnostics, ...describeSkippedMethods(comparison)]),
  );
}

/** The ranking score, as printed. */
function formatScore({ evaluation, explained }: ComparedMethod): string {
  return evaluation ? formatPercent(evaluation.overlap, 2) : formatPercent(explained);
}

/** The first method, and those whose printed score equals its. */
function findBestMethods({ methods }: Comparison): ComparedMethod[] {
  const [best] = methods;
  return methods.filter((method) => method.k === best.k && formatScore(method) === formatScore(best));
}

function describeBestMethods(comparison: Comparison): string {
  const { k, methods } = comparison;
  const [best] = methods;
  const names = findBestMethods(comparison).map(({ name }) => name);
  const subject = names.length > MAX_LISTED_BEST ? `${names.length} methods` : joinWithAnd(names);
  const scope = best.k === k && methods.some((method) => method.k !== k) ? `With k = ${k}, the` : "The";
  return `${scope} ${best.evaluation ? "least overlap" : "most variance explained"} is ${formatScore(best)}, by ${subject}.`;
}

function buildScoreTable(comparison: Comparison): TableBlock {
  const { k, methods } = comparison;
  const bestMethods = findBestMethods(comparison);
  const createColumn = (
    title: string,
    format: (method: ComparedMethod) => string,
    isText = false,
  ): TableColumn => ({
    title,
    cells: methods.map(format),
    isText,
  });
  const table = createTable(
    "Scores",
    createColumn(
      "Method",
      (method) => (bestMethods.includes(method) ? `${method.name} (best)` : method.name),
      true,
    ),
    methods.some((method) => method.k !== k) && createColumn("k", (method) => String(method.k)),
    methods[0].evaluation && [
      createColumn("Overlap", ({ evaluation }) =>
        evaluation ? formatPercent(evaluation.overlap, 2) : MISSING_TEXT,
      ),
      createColumn("ARI", ({ evaluation }) => formatFixed(evaluation?.ari, 3)),
    ],
    createColumn("Explained", ({ explained }) => formatPercent(explained)),
    createColumn("Silhouette", ({ silhouette }) => formatFixed(silhouette, 3)),
    {
      title: "CH",
      cells: formatColumn(
        methods.map(({ calinskiHarabasz = Number.NaN }) => calinskiHarabasz),
        3,
      ),
    },
    createColumn("DB", ({ daviesBouldin }) => formatFixed(daviesBouldin, 2)),
    methods.some(({ noise }) => noise > 0) && createColumn("Noise", ({ noise }) => formatCount(noise)),
    createColumn("Sizes", ({ sizes }) => formatSizes(sizes), true),
  );
  const rows = table.rows.map((cells, index) =>
    bestMethods.includes(methods[index]) ? markRow(cells) : cells,
  );
  return { ...table, rows, rowKeys: methods.map(({ name }) => name) };
}

/** One note per error code, with the reason that the first such method gave. */
function describeSkippedMethods({ skipped }: Comparison): { parts: Text }[] {
  return Array.from(Map.groupBy(skipped, ({ code }) => code).values(), ([first, ...others]) => {
    const similar = others.length > 0 ? ` Likewise ${joinWithAnd(others.map(({ name }) => name))}.` : "";
    return { parts: createParts`Skipped ${first.name}: ${first.parts}${similar}` };
  });
}
