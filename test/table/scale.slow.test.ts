import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { randomLcg, randomLogNormal, randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { readColumns } from "../../src/table/index.ts";
import { projectBlocksInWorkers } from "../../src/table/node/csv-pool.ts";
import { openFile, planFileOutput } from "../../src/table/node/index.ts";
import { expectError, readContent, writeBytes } from "./support.ts";

test("rejects a row past the size limit", async () => {
  await expectError(readContent(`x\n1\n"${`${"a".repeat(999)}\n`.repeat(36_000)}`), "SIZE_LIMIT", "line 3");
});

test("rejects a row of 30 million delimiters", async () => {
  await expectError(readContent(`a,x\np,1\nq,2${",".repeat(30e6)}\n`), "COLUMN_LIMIT", "line 3");
});

test("ordinary tables almost never have a row that passes for a total", async () => {
  const random = randomLcg(2);
  const [normal, logNormal] = [randomNormal.source(random), randomLogNormal.source(random)];
  const samplers = [normal(0, 30), normal(50, 10), logNormal(3, 2), logNormal(7, 0.5), () => 1000 * random()];
  const trialCount = Number(process.env.FUZZ_RUNS ?? 3000);
  const counts = { skipped: 0, ambiguous: 0 };
  for (let trial = 0; trial < trialCount; trial++) {
    const [rowCount, columnCount] = [4 + (trial % 47), 1 + (trial % 3)];
    const createRow = () =>
      Array.from({ length: columnCount }, () => samplers[trial % 5]().toFixed(trial % 4));
    const text = [["x", "y", "z"].slice(0, columnCount), ...Array.from({ length: rowCount }, createRow)].join(
      "\n",
    );
    try {
      if ((await readContent(text, { columns: ["x"] })).data.rowCount < rowCount) counts.skipped++;
    } catch (error) {
      expect(error.code).toBe("AMBIGUOUS_TOTAL");
      counts.ambiguous++;
    }
  }
  expect(counts.skipped / trialCount).toBeLessThan(0.001);
  expect(counts.ambiguous / trialCount).toBeLessThan(0.005);
});

test.skipIf(availableParallelism() < 2)(
  "worker threads change neither the values nor the output of a large file",
  async ({ onTestFinished }) => {
    const directory = mkdtempSync(join(tmpdir(), "distcut-test-"));
    onTestFinished(() => rmSync(directory, { recursive: true }));
    const IRREGULAR_LINES = [
      "",
      "short,5",
      "# a comment",
      "name,x,note",
      `"${"a,1,b\n".repeat(30_000)}",7,multiline`,
    ];
    const lines = Array.from({ length: 600_000 }, (_, row) =>
      row % 20_000 === 19_999
        ? IRREGULAR_LINES[((row / 20_000) % 5) | 0]
        : `é${row},${row % 977}.5,"some, ""quoted"" text"`,
    );
    const text = `name,x,note\r\n${lines.join("\r\n")}\r\n`;
    const [inputPath, outputPath] = ["in.csv", "out.csv"].map((name) => join(directory, name));
    writeFileSync(inputPath, text);
    const table = await openFile(inputPath);
    const data = await readColumns(table, { numbers: ["x"] });
    const { data: expected } = await readContent(text, { columns: ["x"] });
    expect(
      Buffer.from(data.numbers[0].values.slice().buffer).equals(
        Buffer.from(expected.numbers[0].values.slice().buffer),
      ),
    ).toBe(true);
    expect(data.diagnostics).toEqual(expected.diagnostics);
    const values = Int32Array.from({ length: data.rowCount }, (_, row) => row);
    await planFileOutput(table, outputPath, ["cluster"]).write(data, [
      { name: "cluster", type: "integer", values },
    ]);
    expect(readFileSync(outputPath).equals(await writeBytes(text, { columns: ["x"] }))).toBe(true);
  },
);

test.skipIf(availableParallelism() < 2)("a worker projects an ordinary block", async () => {
  // The pool never waits, so the blocks are slow enough for a worker to start.
  async function* generateBlocks() {
    for (let index = 0; index < 2000; index++) {
      yield { bytes: new TextEncoder().encode(`${"a".repeat(60_000)},5\nb,7\n`), progress: 0 };
      await setTimeout(10);
    }
  }
  const request = { dialect: { delimiter: ",", quote: '"' }, header: ["name", "x"], indices: [1] };
  let projection;
  for await ({ projection } of projectBlocksInWorkers(generateBlocks(), request)) if (projection) break;
  expect(projection).toEqual({ rowCount: 2, columns: ["5\n7"] });
});
