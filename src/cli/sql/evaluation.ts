import { NOISE_LABEL } from "../../data/labels.ts";
import { evaluateCounts } from "../../evaluation/evaluate.ts";
import { encodeClasses } from "../../evaluation/labels.ts";
import { getTrueClasses } from "../../jobs/truth.ts";
import type { Model } from "../../models/registry.ts";
import { MAX_K } from "../../options/common.ts";
import type { Truth } from "../../report/truth.ts";
import { isMissingText } from "../../table/index.ts";
import { buildLabelExpressions, formatFilteredTable, type SqlContext } from "./context.ts";

/** Evaluates the model's labels against the column of `--truth`, if any, from a confusion table of all rows. */
export async function evaluateInDatabase(
  { selection, query }: SqlContext,
  model: Model,
): Promise<Truth | undefined> {
  const { builder, truth: name } = selection;
  if (name === undefined) return undefined;
  const { k } = model;
  const expression = buildLabelExpressions(selection, model);
  const table = formatFilteredTable(selection);
  const pairs = builder.buildSubquery(
    [`${expression} AS label`, `${builder.toText(`source.${builder.quoteName(name)}`)} AS truth`],
    table,
  );
  // The limit is reached only with more than MAX_K classes, which `getTrueClasses` rejects.
  const cells = await query(
    `SELECT label, truth, count(*) FROM ${pairs} GROUP BY 1, 2 LIMIT ${2 * MAX_K * (k + 2)}`,
  );
  const texts = cells.map(([, text]) => String(text ?? "").trim());
  const values = [...new Set(texts)].filter((text) => !isMissingText(text));
  const codesByValue = new Map(values.map((value, code) => [value, code]));
  const codes = Int32Array.from(texts, (text) => codesByValue.get(text) ?? -1);
  const classes = encodeClasses(getTrueClasses({ name, codes, values }));

  const hasNoise = cells.some(([label], index) => Number(label) === NOISE_LABEL && codes[index] >= 0);
  const clusters = [...Array(k).keys(), ...(hasNoise ? [NOISE_LABEL] : [])];
  const confusion = classes.names.map(() => clusters.map(() => 0));
  let missing = 0;
  for (const [index, [label, , count]] of cells.entries()) {
    if (label === null || codes[index] < 0) missing += Number(count);
    else confusion[classes.codes[index]][clusters.indexOf(Number(label))] += Number(count);
  }
  return { name, evaluation: evaluateCounts({ confusion, classes: classes.names, clusters, missing }) };
}
