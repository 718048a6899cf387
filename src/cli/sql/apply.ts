// `--model`: labels the rows with a saved model, which may come from any method.
import { buildCategorySwitch } from "../../backends/sql/inputs.ts";
import { NOISE_LABEL } from "../../data/labels.ts";
import { getFileName } from "../../jobs/input.ts";
import { sumBy } from "../../math/arrays.ts";
import { isCompositeModel, type SavedModel } from "../../models/composite.ts";
import type { Model } from "../../models/registry.ts";
import { buildApplyDocument } from "../../report/apply.ts";
import type { CompositeMember } from "../../report/composite.ts";
import { createCompositeOutputs } from "../output/composite-outputs.ts";
import { formatDiagnostics } from "../output/json.ts";
import { buildLabelExpressions, formatFilteredTable, type SqlContext, type SqlOutcome } from "./context.ts";
import { evaluateInDatabase } from "./evaluation.ts";

/** The number of rows with one label. `group` is the index of their model. */
type LabelCount = { group: number | null; label: number | null; count: number };

export async function applyModel(context: SqlContext, savedModel: SavedModel): Promise<SqlOutcome> {
  const { title, selection, flags } = context;
  const { builder, columns, columnTypes, by, diagnostics } = selection;
  const model = savedModel.kind === "groups" ? { ...savedModel, by: by as string } : savedModel;
  const description = { title, modelName: getFileName(String(flags.model)), columns, diagnostics };
  const group =
    model.kind === "groups"
      ? buildCategorySwitch(
          builder,
          { expression: builder.quoteName(model.by), type: columnTypes[model.by] },
          model.groups,
          model.groups.map((_, index) => String(index)),
        )
      : "0";
  const expressions = buildLabelExpressions(selection, model);
  const counts: LabelCount[][] = [];
  for (const label of typeof expressions === "string"
    ? [expressions]
    : columns.map((name) => expressions[name]))
    counts.push(await countLabels(context, group, label));

  if (!isCompositeModel(model)) {
    const { model: _, ...result } = summarizeCounts(model, counts[0]);
    const truth = await evaluateInDatabase(context, model);
    const outputs = {
      buildDocument: () => buildApplyDocument({ ...description, result, truth }),
      buildJson: () => ({ ...result, ...formatDiagnostics(diagnostics), evaluation: truth?.evaluation }),
    };
    return { model, createOutputs: async () => outputs };
  }
  const members = model.models.map((member, index): [string, CompositeMember] =>
    model.kind === "groups"
      ? [
          model.groups[index],
          summarizeCounts(
            member,
            counts[0].filter(({ group }) => group === index),
          ),
        ]
      : [columns[index], summarizeCounts(member, counts[index])],
  );
  const rowCount = sumBy(counts[0], ({ count }) => count);
  return {
    model,
    createOutputs: async () => createCompositeOutputs({ ...description, by, rowCount, members }),
  };
}

async function countLabels(
  { selection, query }: SqlContext,
  group: string,
  label: string,
): Promise<LabelCount[]> {
  const labeledRows = selection.builder.buildSubquery(
    [`${group} AS group_index`, `${label} AS label`],
    formatFilteredTable(selection),
  );
  const rows = await query(`SELECT group_index, label, count(*) FROM ${labeledRows} GROUP BY 1, 2`);
  return rows.map((cells) => {
    const [group, label, count] = cells.map((cell) => (cell === null ? null : Number(cell)));
    return { group, label, count: Number(count) };
  });
}

function summarizeCounts(model: Model, counts: LabelCount[]): CompositeMember {
  const countsByLabel = new Map(counts.map(({ label, count }) => [label, count]));
  const getCount = (label: number | null): number => countsByLabel.get(label) ?? 0;
  const { method, k } = model;
  return {
    model,
    method,
    k,
    sizes: Array.from({ length: k }, (_, label) => getCount(label)),
    missing: getCount(null),
    noise: getCount(NOISE_LABEL),
  };
}
