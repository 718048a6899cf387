// The jobs of `each` and `by`: many fits, saved as one model.

import { clusterByGroup, clusterEachColumn } from "../api/cluster-many.ts";
import { createDiagnostic, type Diagnostic, formatQuantity, value } from "../diagnostics/diagnostic.ts";
import type { Clustering } from "../models/clustering.ts";
import type { SavedModel } from "../models/composite.ts";
import type { CompositeReport } from "../report/composite.ts";
import type { Labeling } from "./added-columns.ts";
import type { JobContext } from "./fit.ts";
import { annotateModel, resolveFitOptions } from "./fit-options.ts";
import type { JobInput } from "./input.ts";
import { runWithFileLocations } from "./locate-errors.ts";
import type { JobOptions } from "./options.ts";

export interface CompositeJobResult extends Labeling {
  report: CompositeReport;
}

/** Fits each group of `roles.by` or, without it, each column. */
export async function runCompositeJob(
  input: JobInput,
  options: JobOptions,
  { onProgress }: JobContext = {},
): Promise<CompositeJobResult> {
  const { title, data, columns, tableData } = input;
  const { by } = input.roles;
  const fitOptions = { ...resolveFitOptions(input, options), onProgress };
  const result = await runWithFileLocations(input, () => {
    if (by !== undefined) return clusterByGroup(data, { ...fitOptions, by });
    const { fits, model } = clusterEachColumn(data, fitOptions);
    const labels = Object.fromEntries(columns.map((name) => [name, fits[name].labels]));
    return {
      model,
      labels,
      diagnostics: [],
      fits: new Map<unknown, Clustering>(columns.map((name) => [name, fits[name]])),
    };
  });
  const members: CompositeReport["members"] = Array.from(
    result.fits,
    ([name, { labels, strengths, tree, ...fit }]) => [
      String(name),
      { ...fit, model: annotateModel(fit.model, input, options) },
    ],
  );
  const model: SavedModel = {
    ...result.model,
    percent: options.percent,
    models: members.map(([, member]) => member.model),
  };
  const diagnostics = [
    // A missing cell removes its row only from that column's fit.
    ...input.diagnostics.filter(({ code }) => by !== undefined || code !== "SPARSE_COLUMNS"),
    ...result.diagnostics,
    ...mergeDiagnostics(members, by === undefined ? "column" : "group"),
  ];
  return {
    model,
    labels: result.labels,
    report: { title, columns, by, rowCount: tableData.rowCount, members, diagnostics },
  };
}

/** One note per code: that of the first member that has it. */
export function mergeDiagnostics(
  members: [name: string, member: { diagnostics?: Diagnostic[] }][],
  noun: string,
): Diagnostic[] {
  const notes = members.flatMap(([name, { diagnostics = [] }]) =>
    diagnostics.map((diagnostic) => ({ name, ...diagnostic })),
  );
  return Array.from(
    Map.groupBy(notes, ({ code }) => code),
    ([code, [first, ...others]]) => {
      const similar =
        others.length > 0 ? ` Likewise for ${formatQuantity(others.length, `more ${noun}`)}.` : "";
      return createDiagnostic(code)`For ${value(first.name)}: ${first.parts}${similar}`;
    },
  );
}
