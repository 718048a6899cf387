import { extent } from "d3-array";
import type { LegendEntry } from "../api/legend.ts";
import type { Stability } from "../api/stability.ts";
import { createParts, type Diagnostic, formatQuantity, option } from "../diagnostics/diagnostic.ts";
import type { ClusterProfile } from "../evaluation/profiles.ts";
import { formatCuts, getClasses } from "../format/bounds.ts";
import { getColumnNames } from "../format/columns.ts";
import { formatCount, formatFixed, formatNumber, formatPercent } from "../format/numbers.ts";
import { sumBy } from "../math/arrays.ts";
import { type Projection, projectDataset } from "../models/axis.ts";
import {
  type Block,
  createField,
  createNotes,
  createParagraph,
  createSceneFigure,
  createSection,
  createTable,
  joinWithAnd,
  listPresent,
  type Optional,
  type Text,
} from "./document.ts";
import type { FitFigures } from "./figures.ts";
import { buildProfileBlocks } from "./profiles.ts";
import { describeSelection } from "./selection.ts";
import {
  addNoiseRow,
  buildCenterTable,
  buildClassTable,
  createBoundFormatter,
  createClusterColumn,
  createSizeColumns,
  type Fit,
  type RowCounts,
} from "./tables.ts";
import { buildTruthSection, type Truth } from "./truth.ts";

/** Everything that is shown about a fit. It is plain data, and its size does not depend on the row count. */
export interface FitReport {
  /** The name of the file or table. */
  title?: string;
  fit: Fit;
  /** The method's name and what it does. */
  methodDescription: string;
  /** The fitted columns that hold milliseconds since 1970. */
  dates?: string[];
  /** The reader's notes, followed by the fit's. */
  diagnostics: Diagnostic[];
  profiles?: ClusterProfile[];
  stability?: Stability;
  legend?: LegendEntry[];
  truth?: Truth;
  figures?: FitFigures;
}

/** The fitted columns by name, or a random sample of their rows. */
export interface FitRows {
  data: Record<string, Float64Array | (string | null)[]>;
  weights?: Float64Array;
}

const MAX_LISTED_COLUMNS = 4;
const STABILITY_EXPLANATION =
  "Stability is a cluster's mean Jaccard similarity with its best match in refits to resamples, from 0 to 1.";

/** The summary of a fit. With `rows`, it has a character histogram for the terminal. */
export function buildFitDocument(report: FitReport, rows?: FitRows): Block[] {
  const { fit, truth, figures } = report;
  const { candidates = [] } = fit;
  const selection =
    fit.diagnostics.find(({ code }) => code === "AUTO_SELECTED")?.parts ?? describeSelection(candidates);
  const hasScores = candidates.filter(({ bic }) => Number.isFinite(bic)).length > 1;
  const hasNoClusters = hasFoundNoClusters(fit);
  return listPresent<Block>(
    {
      kind: "title",
      text: `${hasNoClusters || fit.k === 0 ? "No groups" : formatQuantity(fit.k, "cluster")} in ${describeColumns(getColumnNames(fit))}`,
      fields: listPresent(
        createField("Data", describeData(report.title, fit)),
        createField("Method", report.methodDescription),
        fit.parameters && createField("Parameters", formatParameters(fit.parameters)),
        selection !== undefined && createField("Why", selection),
      ),
    },
    hasNoClusters && { ...createParagraph(describeNoClusters(fit)), style: "strong" },
    !report.profiles && buildOverviewFigures(report),
    buildCutBlocks(report, rows),
    buildClusterTables(report),
    fit.k > 1 && createParagraph(`The clusters explain ${formatPercent(fit.explained)} of the variance.`),
    report.stability && { ...createParagraph(report.stability.summary), style: "strong" },
    report.stability && { ...createParagraph(STABILITY_EXPLANATION), style: "dim" },
    truth && buildTruthSection(truth),
    figures?.dendrogram && createSection("Merge tree", createSceneFigure(figures.dendrogram)),
    hasScores &&
      createSection(
        "Model selection",
        createSceneFigure({ kind: "scores", candidates, clusterCount: fit.k }),
      ),
    figures?.distribution &&
      createSection(
        "The distribution of all rows",
        createSceneFigure(figures.distribution.densities),
        createSceneFigure(figures.distribution.qq),
      ),
    createNotes(report.diagnostics.filter(({ code }) => code !== "NO_CLUSTERS" && code !== "AUTO_SELECTED")),
  );
}

/** "a and b", or "12 columns". The elements of a vector, such as "emb[0]", count as one column. */
export function describeColumns(names: readonly string[]): string {
  const sources = [...new Set(names.map((name) => name.replace(/(?<=.)\[\d+\]$/, "")))];
  return sources.length > MAX_LISTED_COLUMNS ? `${sources.length} columns` : joinWithAnd(sources);
}

/** "penguins.csv, 342 rows (2 more left out as missing)". */
export function describeData(title: string | undefined, { sizes, missing, noise }: RowCounts): string {
  const rows = formatQuantity(sumBy(sizes, Number) + noise, "row");
  const noiseCount = noise > 0 ? `, ${formatCount(noise)} of them noise` : "";
  const omitted = missing > 0 ? ` (${formatCount(missing)} more left out as missing)` : "";
  return `${title === undefined ? "" : `${title}, `}${rows}${noiseCount}${omitted}`;
}

/** "shape 4.21, scale 0.02134". */
export function formatParameters(parameters: Record<string, number>): string {
  return Object.entries(parameters)
    .map(([name, value]) => `${name} ${formatNumber(value, 5).replaceAll(",", "")}`)
    .join(", ");
}

/** Whether a search for k ended at one cluster. */
function hasFoundNoClusters({ k, candidates = [], diagnostics }: Fit): boolean {
  return (
    k <= 1 &&
    (candidates.some((candidate) => candidate.k > 1) ||
      diagnostics.some(({ code }) => code === "NO_CLUSTERS"))
  );
}

/** The map, and the histogram or scatter plot. Profiles, if there are any, precede them. */
function buildOverviewFigures({ figures }: FitReport): Block[] {
  const { map, scene } = figures ?? {};
  return listPresent(createSceneFigure(map), !(map && scene?.kind === "map") && createSceneFigure(scene));
}

/** The method's own explanation, with an example of a k if it has none. */
function describeNoClusters({ diagnostics }: Fit): Text {
  const { parts } = diagnostics.find(({ code }) => code === "NO_CLUSTERS") ?? {
    parts: createParts`No separate groups were found. Set ${option("k")} to split the data anyway.`,
  };
  const hasExample = parts.some(
    (part) => typeof part === "object" && "option" in part && part.option === "k" && "value" in part,
  );
  return hasExample ? parts : createParts`${parts} For example, ${option("k", 3)} gives 3 segments.`;
}

function isDateFit({ fit, dates = [] }: FitReport): boolean {
  const names = getColumnNames(fit);
  return names.length === 1 && dates.includes(names[0]);
}

function buildCutBlocks(report: FitReport, rows: FitRows | undefined): Optional<Block[]> {
  const { fit } = report;
  const { cuts, model } = fit;
  // An axis of transformed columns has no units that a reader knows.
  if (!cuts || ("axis" in model && model.preprocessing?.some(({ type }) => type !== "impute")))
    return undefined;
  const names = getColumnNames(fit);
  const isDate = isDateFit(report);
  const formatBound = createBoundFormatter(fit, isDate);
  const cutLabels = isDate ? formatCuts(getClasses(fit, true)) : cuts.map(formatBound);
  const projection = "axis" in model ? model : undefined;
  const columns = rows && names.map((name) => rows.data[name] as Float64Array);
  const values =
    columns &&
    (projection ? projectDataset(projection, { columns, rowCount: columns[0].length }) : columns[0]);
  const bounds = fit.ranges?.flat().filter(Number.isFinite) ?? (values ? (extent(values) as number[]) : []);
  const ends = [bounds[0], bounds[bounds.length - 1]];
  return listPresent<Block>(
    values &&
      ends[0] < ends[1] && {
        kind: "histogram",
        values,
        weights: rows?.weights,
        isDate,
        cuts,
        cutLabels,
        endLabels: ends.map(formatBound),
        caption: projection && "along the axis",
      },
    cuts.length > 0 && {
      kind: "fields",
      fields: listPresent(
        // Without thousands separators, the list can be pasted into an option.
        createField("Cuts", cutLabels.map((label) => label.replaceAll(",", "")).join(", "), true),
        projection && createField("Axis", formatProjection(projection, names)),
      ),
    },
  );
}

/** A row's position along the axis, as a linear combination of its columns. */
function formatProjection({ axis, origins }: Projection, names: string[]): string {
  const addSign = (value: number, text: string): string => `${value < 0 ? "-" : "+"} ${text}`;
  const terms = axis.flatMap((coefficient, column) => {
    const origin = origins[column];
    const factor =
      origin === 0 ? names[column] : `(${names[column]} ${addSign(-origin, `${Math.abs(origin)}`)})`;
    return coefficient === 0
      ? []
      : [addSign(coefficient, `${formatNumber(Math.abs(coefficient), 4)} × ${factor}`)];
  });
  return terms.join(" ").replace(/^\+ /, "").replace(/^- /, "-");
}

function buildClusterTables(report: FitReport): Block[] {
  const { fit, legend, profiles, figures, dates = [] } = report;
  const colors = figures?.colors;
  const stabilityColumn = report.stability && {
    title: "Stability",
    cells: report.stability.clusters.map((similarity) => formatFixed(similarity, 2)),
  };
  if (getColumnNames(fit).length === 1 && !fit.modes) {
    const legendLabels = legend?.map(({ label }) => label);
    return [
      {
        ...addNoiseRow(buildClassTable(fit, isDateFit(report), legendLabels, stabilityColumn), fit),
        colors,
      },
    ];
  }
  const clusterTable = createTable(
    "Clusters",
    createClusterColumn(fit.k),
    createSizeColumns(fit),
    stabilityColumn,
    profiles && { title: "Profile", cells: profiles.map(({ name }) => name), isText: true },
  );
  const profileBlocks = profiles && buildProfileBlocks(profiles, dates, colors);
  const centerTable = buildCenterTable(fit, dates);
  return listPresent<Block>(
    { ...addNoiseRow(clusterTable, fit), colors },
    figures?.profiles
      ? { kind: "figure", figure: figures.profiles, equivalent: profileBlocks }
      : profileBlocks,
    profiles && buildOverviewFigures(report),
    centerTable && { ...centerTable, colors },
  );
}
