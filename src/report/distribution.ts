import type { DistributionAnalysis } from "../api/fit-distributions.ts";
import { createParts, type Diagnostic, option } from "../diagnostics/diagnostic.ts";
import { formatFixed } from "../format/numbers.ts";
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
} from "./document.ts";
import type { DistributionFigures } from "./figures.ts";
import { describeData, formatParameters } from "./fit.ts";

/** Everything that is shown about the distribution of one column. It is plain data. */
export interface DistributionReport {
  title: string;
  column: string;
  /** The number of fitted rows. */
  rowCount: number;
  analysis: DistributionAnalysis;
  /** The reader's notes, followed by the analysis's. */
  diagnostics: Diagnostic[];
  figures?: DistributionFigures;
}

const EXPLANATION =
  "A lower BIC is better, and a difference over 10 is decisive. KS, the Kolmogorov-Smirnov statistic, is the largest distance between the fitted and the observed distribution function.";

/** The families by ascending BIC, and why the others do not apply. */
export function buildDistributionDocument({
  title,
  column,
  rowCount,
  analysis,
  diagnostics,
  figures,
}: DistributionReport): Block[] {
  const { fits, inapplicable, missing } = analysis;
  const [best] = fits;
  const warnings = analysis.diagnostics;
  const table = createTable(
    "Families",
    { title: "Family", cells: fits.map(({ family }) => family), isText: true },
    { title: "Log-likelihood", cells: fits.map(({ logLikelihood }) => formatFixed(logLikelihood, 1)) },
    { title: "BIC", cells: fits.map(({ bic }) => formatFixed(bic, 1)) },
    { title: "Above best", cells: fits.map(({ bic }) => formatFixed(bic - best.bic, 1)) },
    { title: "KS", cells: fits.map(({ ksStatistic }) => formatFixed(ksStatistic, 4)) },
    { title: "Parameters", cells: fits.map(({ parameters }) => formatParameters(parameters)), isText: true },
  );
  const reasons = Map.groupBy(inapplicable, ({ reason }) => reason.code).values();
  return listPresent<Block>(
    {
      kind: "title",
      text: `The ${best.family} distribution ${warnings.length > 0 ? "is the closest to" : "best fits"} ${column}`,
      fields: [createField("Data", describeData(title, { sizes: [rowCount], missing, noise: 0 }))],
    },
    warnings.map(({ parts }): Block => ({ ...createParagraph(parts), style: "strong" })),
    { ...table, rows: table.rows.with(0, markRow(table.rows[0])), rowKeys: fits.map(({ family }) => family) },
    { ...createParagraph(EXPLANATION), style: "dim" },
    warnings.length === 0 &&
      createParagraph(
        createParts`To cut it into classes of equal probability, cluster with ${option("method", best.family)}.`,
      ),
    createSceneFigure(figures?.densities),
    createSceneFigure(figures?.qq),
    createNotes([
      ...diagnostics.filter(({ code }) => !warnings.some((warning) => warning.code === code)),
      ...Array.from(reasons, (group) => ({
        parts: createParts`Skipped ${joinWithAnd(group.map(({ family }) => family))}: ${group[0].reason.parts}`,
      })),
    ]),
  );
}
