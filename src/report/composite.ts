// The summary of many fits: one per column, or one per group of rows.

import { type Diagnostic, formatQuantity } from "../diagnostics/diagnostic.ts";
import { formatCuts, getClasses } from "../format/bounds.ts";
import { formatCount, formatPercent } from "../format/numbers.ts";
import { sumBy } from "../math/arrays.ts";
import {
  type Block,
  createField,
  createNotes,
  createParagraph,
  createTable,
  listPresent,
} from "./document.ts";
import { describeColumns } from "./fit.ts";
import { type Fit, formatSizes, type RowCounts } from "./tables.ts";

/** The result for one column or group. A saved model's has only its counts. */
export type CompositeMember = RowCounts & Pick<Fit, "k" | "method" | "model"> & Partial<Fit>;

/** Everything that is shown about a composite model. It is plain data. */
export interface CompositeReport {
  title: string;
  /** The file of a saved model that was applied. */
  modelName?: string;
  columns: string[];
  /** The column of groups. Without it, each column has its own fit. */
  by?: string;
  rowCount: number;
  members: [name: string, member: CompositeMember][];
  diagnostics: Diagnostic[];
}

const MAX_LISTED_MEMBERS = 100;
const MAX_LISTED_CUTS = 9;

export function buildCompositeDocument(report: CompositeReport): Block[] {
  const { title, modelName, columns, by, rowCount, members, diagnostics } = report;
  const listed = members.slice(0, MAX_LISTED_MEMBERS);
  const fits = listed.map(([, member]) => member);
  const methods = [...new Set(members.map(([, { method }]) => method))];
  const createColumn = (heading: string, format: (member: CompositeMember) => string, isText = false) => ({
    title: heading,
    cells: fits.map(format),
    isText,
  });
  const count = formatQuantity(members.length, modelName === undefined ? "fit" : "saved fit");
  return listPresent<Block>(
    {
      kind: "title",
      text:
        by === undefined
          ? `${count}, one per column`
          : `${count} to ${describeColumns(columns)}, one per ${by}`,
      fields: listPresent(
        createField("Data", `${title}, ${formatQuantity(rowCount, "row")}`),
        modelName !== undefined && createField("Model", modelName),
        methods.length === 1 && createField("Method", methods[0]),
      ),
    },
    createTable(
      "Fits",
      { title: by ?? "Column", cells: listed.map(([name]) => name), isText: true },
      methods.length > 1 && createColumn("Method", ({ method }) => method, true),
      createColumn("Rows", ({ sizes, noise }) => formatCount(sumBy(sizes, Number) + noise)),
      fits.some(({ missing }) => missing > 0) &&
        createColumn("Missing", ({ missing }) => formatCount(missing)),
      fits.some(({ noise }) => noise > 0) && createColumn("Noise", ({ noise }) => formatCount(noise)),
      createColumn("k", ({ k }) => String(k)),
      modelName === undefined &&
        createColumn("Explained", ({ explained = Number.NaN }) => formatPercent(explained)),
      createColumn("Sizes", ({ sizes }) => formatSizes(sizes), true),
      fits.some(({ cuts }) => cuts?.length) && createColumn("Cuts", formatCutList, true),
    ),
    members.length > listed.length &&
      createParagraph(`The table omits ${formatQuantity(members.length - listed.length, "more fit")}.`),
    createNotes(diagnostics),
  );
}

function formatCutList(member: CompositeMember): string {
  if (!member.cuts) return "";
  const labels = formatCuts(getClasses(member)).map((label) => label.replaceAll(",", ""));
  return (labels.length > MAX_LISTED_CUTS ? [labels[0], "…", labels.at(-1)] : labels).join(", ");
}
