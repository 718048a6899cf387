import type { Engine } from "../../backends/sql/index.ts";
import { DEFAULT_LABEL_COLUMN } from "../../jobs/added-columns.ts";
import { getModelReadOptions } from "../../jobs/apply.ts";
import { splitColumns } from "../../jobs/option-text.ts";
import { isCompositeModel, type SavedModel } from "../../models/composite.ts";
import { getCategoricalInputs } from "../../models/input.ts";
import { applyModel } from "./apply.ts";
import { buildLabelExpressions, type SqlFlags, type SqlOutcome } from "./context.ts";
import type { Database } from "./database.ts";
import { fitMany, fitOnce } from "./fit.ts";
import { planLabeledTable } from "./into.ts";
import { selectRows } from "./selection.ts";
import type { Target } from "./target.ts";

export interface SqlJobResult extends SqlOutcome {
  /** The labeling expression, or one for each column. */
  sql: string | Record<string, string>;
}

/** Fits the rows, or applies `savedModel` to them, and creates the table of `--into`. */
export async function runSqlJob(
  database: Database,
  target: Target,
  flags: SqlFlags,
  savedModel: SavedModel | undefined,
  signal: AbortSignal,
): Promise<SqlJobResult> {
  const { engine, snapshot } = database;
  const query: Engine["query"] = (sql) => engine.query(sql, signal);
  const selection = await selectRows(
    database,
    target,
    savedModel ? addModelDefaults(flags, savedModel, target) : flags,
    signal,
  );
  const { into, each, by, name = DEFAULT_LABEL_COLUMN } = flags;
  const labelNames =
    each || savedModel?.kind === "columns" ? selection.columns.map((column) => `${column}_${name}`) : [name];
  const buildCreateTable =
    into === undefined ? undefined : await planLabeledTable(database, selection, into, labelNames);

  if (snapshot) await engine.query(snapshot[0]);
  const context = { engine, query, signal, title: target.title, selection, flags };
  const outcome = await (savedModel
    ? applyModel(context, savedModel)
    : each || by !== undefined
      ? fitMany(context)
      : fitOnce(context));
  const sql = buildLabelExpressions(selection, outcome.model);
  if (buildCreateTable)
    await query(
      buildCreateTable(typeof sql === "string" ? [sql] : selection.columns.map((column) => sql[column])),
    );
  if (snapshot) await engine.query(snapshot[1]);
  return { ...outcome, sql };
}

/** Selects the model's own columns unless the flags name others, and reads files as its training data was read. */
function addModelDefaults(flags: SqlFlags, model: SavedModel, { rows }: Target): SqlFlags {
  const columns = flags.columns ?? model.columns;
  const member = isCompositeModel(model) ? model.models[0] : model;
  const names = columns && splitColumns(columns, (text) => Boolean(model.columns?.includes(text)));
  return {
    ...("paths" in rows && getModelReadOptions(model)),
    ...(model.kind === "groups" && { by: model.by }),
    ...flags,
    columns,
    categorical: getCategoricalInputs(member).flatMap((index) => names?.[index] ?? []),
  };
}
