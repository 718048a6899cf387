import type { ColumnProfile, NumericProfile } from "./columns.ts";

/** The conventional lower bound of a medium effect for Cliff's delta. */
const MIN_EFFECT_SIZE = 0.33;
const MAX_TERMS = 3;
/** A cluster is "medium" in a column if its interquartile range is at most this fraction of the overall one. */
const MAX_MEDIUM_IQR_RATIO = 0.5;

/** A short, distinct name for each cluster, such as "high spend, low visits, plan = business". */
export function nameClusters(profiles: ColumnProfile[][]): string[] {
  if (profiles.length === 1) return ["all rows"];
  const names = profiles.map(
    (columns) => listTerms(columns).slice(0, MAX_TERMS).join(", ") || "typical rows",
  );
  for (const [name, labels] of Map.groupBy(names.keys(), (label) => names[label])) {
    if (labels.length === 1) continue;
    const suffixes = describeMedians(labels.map((label) => profiles[label]));
    for (const [index, label] of labels.entries())
      names[label] = `${name} (${suffixes?.[index] ?? index + 1})`;
  }
  return names;
}

function listTerms(columns: ColumnProfile[]): string[] {
  const distinctive = columns.filter(({ effectSize }) => Math.abs(effectSize) >= MIN_EFFECT_SIZE);
  if (distinctive.length === 0) return columns.filter(isMedium).map(({ name }) => `medium ${name}`);
  return distinctive.map((column) =>
    column.type === "numeric"
      ? `${column.effectSize > 0 ? "high" : "low"} ${column.name}`
      : `${column.name} = ${column.categories[0].value}`,
  );
}

function isMedium(column: ColumnProfile): boolean {
  return column.type === "numeric" && getIqr(column) < MAX_MEDIUM_IQR_RATIO * getIqr(column.overall);
}

function getIqr({ quartiles: [lower, upper] }: Pick<NumericProfile, "quartiles">): number {
  return upper - lower;
}

/** For clusters that share a name: their medians in the numeric column that separates them most, if those differ. */
function describeMedians(profiles: ColumnProfile[][]): string[] | undefined {
  const numeric = profiles.flat().filter((column) => column.type === "numeric");
  const computeRange = (columns: NumericProfile[]): number =>
    Math.max(...columns.map(({ effectSize }) => effectSize)) -
    Math.min(...columns.map(({ effectSize }) => effectSize));
  const candidates = [...Map.groupBy(numeric, ({ name }) => name).values()];
  for (const columns of candidates.sort((a, b) => computeRange(b) - computeRange(a))) {
    for (let digits = 2; digits <= 6; digits++) {
      const texts = columns.map(({ name, median }) => `${name} ≈ ${Number(median.toPrecision(digits))}`);
      if (new Set(texts).size === texts.length) return texts;
    }
  }
  return undefined;
}
