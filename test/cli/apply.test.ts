import { expect, test } from "vitest";
import { enterWorkspace } from "./in-process.ts";

async function createModelWorkspace(files) {
  const workspace = enterWorkspace(files);
  await workspace.getOutput("small.csv -c x -k 3 -m kmeans --save m.json");
  return workspace;
}

test("labels new rows with the saved cuts, whatever the column's index and case", async () => {
  const { runCommand } = await createModelWorkspace({ "new.csv": "name,X\na,5\nb,\nc,6.5\nd,100\n" });
  const { stdout, stderr } = await runCommand("apply m.json new.csv --out -");
  expect(stdout).toBe("name,X,cluster\na,5,0\nb,,\nc,6.5,1\nd,100,2\n");
  expect(stderr).toContain("3 rows (1 more left out as missing)");
});

test("gives the fitted rows their own labels and probabilities, on many columns too", async () => {
  const { getOutput, readFile } = enterWorkspace();
  await getOutput("small.csv -c w,x -k 2 -m normal --save m.json --out fit.csv --probabilities");
  await getOutput("apply m.json small.csv --out applied.csv --probabilities");
  expect(readFile("applied.csv")).toBe(readFile("fit.csv"));
});

test("takes a column of another name from --columns, and evaluates against --truth", async () => {
  const { getJson, getError } = await createModelWorkspace({ "new.csv": "cost,kind\n1,a\n2,b\n40,b\n" });
  expect((await getError("apply m.json new.csv")).code).toBe("MODEL_COLUMN_NOT_FOUND");
  const { sizes, evaluation } = await getJson("apply m.json new.csv -c cost --truth kind");
  expect(sizes).toEqual([2, 0, 1]);
  expect(evaluation.overlap).toBeCloseTo(1 / 3);
});

test.each([
  ["apply small.csv m.json", "NOT_A_MODEL"],
  ["apply truncated.json small.csv", "INVALID_MODEL"],
  ["apply m.json small.csv -c x,w", "COLUMN_COUNT_MISMATCH"],
])("%s fails with %s", async (line, code) => {
  expect(
    (await (await createModelWorkspace({ "truncated.json": '{"format": "distcut", "ver' })).getError(line))
      .code,
  ).toBe(code);
});

test("does not overwrite the model", async () => {
  const { getError, readFile } = await createModelWorkspace();
  expect((await getError("apply m.json small.csv --out m.json")).message).toContain("m.json");
  expect(JSON.parse(readFile("m.json")).cuts).toEqual([6.5, 20.75]);
});
