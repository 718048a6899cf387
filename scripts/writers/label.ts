// Adds known columns to tables, for check.py. The arguments are pairs of an input path and an output path.
import { readColumns, selectColumns } from "../../src/table/index.ts";
import { openFile, planFileOutput } from "../../src/table/node/index.ts";

const paths = process.argv.slice(2);
for (let index = 0; index < paths.length; index += 2) {
  const table = await openFile(paths[index]);
  const { columns } = await selectColumns(table, undefined);
  const data = await readColumns(table, { numbers: columns.slice(0, 1) });
  const labels = Int32Array.from({ length: data.rowCount }, (_, row) => (row % 4) - 2);
  await planFileOutput(table, paths[index + 1], ["cluster", "score", "class"]).write(data, [
    { name: "cluster", type: "integer", values: labels },
    {
      name: "score",
      type: "number",
      values: Float64Array.from(labels, (label) => (label < 0 ? Number.NaN : label + 0.25)),
    },
    { name: "class", type: "text", values: labels, categories: ["constructor", '<1,000 & "é"'] },
  ]);
}
