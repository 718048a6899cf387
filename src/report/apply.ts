import type { Drift } from "../api/drift.ts";
import { type Diagnostic, formatQuantity } from "../diagnostics/diagnostic.ts";
import { formatPercent } from "../format/numbers.ts";
import type { Scene } from "../plot/scene/scene.ts";
import {
  type Block,
  createField,
  createNotes,
  createParagraph,
  createSceneFigure,
  createTable,
  listPresent,
} from "./document.ts";
import { describeColumns, describeData } from "./fit.ts";
import { addNoiseRow, createClusterColumn, createSizeColumns } from "./tables.ts";
import { buildTruthSection, type Truth } from "./truth.ts";

/** The row counts under a saved model. */
export interface ApplyReport {
  title: string;
  modelName: string;
  columns: string[];
  result: { method: string; k: number; sizes: number[]; missing: number; noise: number };
  truth?: Truth;
  /** Absent for a version 1 model. */
  drift?: Drift;
  map?: Scene;
  diagnostics: Diagnostic[];
}

export function buildApplyDocument({
  title,
  modelName,
  columns,
  result,
  truth,
  drift,
  map,
  diagnostics,
}: ApplyReport): Block[] {
  return listPresent<Block>(
    {
      kind: "title",
      text: `${formatQuantity(result.k, "saved cluster")}, applied to ${describeColumns(columns)}`,
      fields: [
        createField("Data", describeData(title, result)),
        createField("Model", `${modelName}, fitted by ${result.method}`),
      ],
    },
    drift?.diagnostics.map(
      ({ parts }): Block => ({ ...createParagraph("Warning:", parts), style: "strong" }),
    ),
    createSceneFigure(map),
    addNoiseRow(
      createTable(
        "Clusters",
        createClusterColumn(result.k),
        createSizeColumns(result),
        drift && {
          title: "In training",
          cells: drift.trainingFractions.map((fraction) => formatPercent(fraction)),
        },
      ),
      result,
    ),
    truth && buildTruthSection(truth),
    createNotes(diagnostics.filter(({ code }) => code !== "DRIFT")),
  );
}
