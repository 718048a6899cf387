import type { ClusterProfile, ColumnProfile } from "../evaluation/profiles.ts";
import { createDateFormatter } from "../format/dates.ts";
import { createDistinctFormatter, formatFixed, formatPercent } from "../format/numbers.ts";
import { type Block, type Cell, createParagraph } from "./document.ts";
import { createClusterCell, type Fit } from "./tables.ts";

export const MAX_DETAILED_CLUSTERS = 12;
/** Wider data is usually an embedding, whose single columns have no meaning. */
const MAX_PROFILED_COLUMNS = 100;
const MAX_PROFILED_CLUSTERS = 200;
const MAX_COLUMNS_PER_CLUSTER = 3;
/** Romano et al. (2006) call a smaller Cliff's delta negligible. */
const MIN_EFFECT_SIZE = 0.147;

/** One numeric column has ranges instead. */
export function hasProfiles({ k, centers, modes }: Fit): boolean {
  const columnCount = [centers[0]].flat().length;
  return (
    k > 1 &&
    k <= MAX_PROFILED_CLUSTERS &&
    (columnCount > 1 || modes !== undefined) &&
    columnCount <= MAX_PROFILED_COLUMNS
  );
}

/** The most distinctive columns of each cluster, beside all rows. Empty if there are too many clusters to read. */
export function buildProfileBlocks(
  profiles: readonly ClusterProfile[],
  dates: readonly string[],
  colors: string[] | undefined,
): Block[] {
  if (profiles.length > MAX_DETAILED_CLUSTERS) return [];
  const rows = profiles.flatMap(({ label, columns }) =>
    columns
      .filter(({ effectSize }) => Math.abs(effectSize) >= MIN_EFFECT_SIZE)
      .slice(0, MAX_COLUMNS_PER_CLUSTER)
      .map((column, index): Cell[] => [
        index === 0 ? createClusterCell(label) : "",
        ...formatColumnProfile(column, dates.includes(column.name)),
        `${column.effectSize > 0 ? "+" : ""}${formatFixed(column.effectSize, 2)}`,
      ]),
  );
  if (rows.length === 0) return [];
  const head = ["Cluster", "Differs most in", "Median", "Quartiles", "Overall", "Effect"];
  return [
    { kind: "table", label: "Profiles", head, rows, textColumns: [0, 1], colors },
    {
      ...createParagraph(
        "A category shows its share. The effect (Cliff's delta) is +1 if every member is above every other row, and -1 if below.",
      ),
      style: "dim",
    },
  ];
}

function formatColumnProfile(column: ColumnProfile, isDate: boolean): string[] {
  if (column.type === "categorical") {
    const [{ value, fraction, overallFraction }] = column.categories;
    return [`${column.name} = ${value}`, formatPercent(fraction, 0), "", formatPercent(overallFraction, 0)];
  }
  const { name, median, quartiles, overall } = column;
  const values = [median, ...quartiles, overall.median];
  const format = isDate ? createDateFormatter(values) : createDistinctFormatter(values, 3);
  return [
    name,
    format(median),
    quartiles.map((quartile) => format(quartile)).join(" to "),
    format(overall.median),
  ];
}
