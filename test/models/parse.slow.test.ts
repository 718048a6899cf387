import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  InputError,
  NOISE_LABEL,
  parseModel,
  predict,
  probabilities,
  scoreOutliers,
} from "../../src/index.ts";
import { FIXTURES } from "./fixtures.ts";

const REPLACEMENTS = [
  undefined,
  null,
  0,
  -1,
  0.5,
  2,
  1e9,
  1e-320,
  1e308,
  -1e308,
  "",
  "1",
  [],
  [[]],
  [0],
  {},
  true,
];
const RUN_COUNT = 400;

/** Follows `path` as deep as it goes, taking each step modulo the number of keys. */
function replaceValue(node, [step, ...rest], value) {
  const keys = Object.keys(node);
  const key = keys[step % keys.length] ?? 0;
  if (rest.length > 0 && typeof node[key] === "object" && node[key] !== null)
    replaceValue(node[key], rest, value);
  else if (value === undefined && Array.isArray(node)) node.splice(Number(key), 1);
  else node[key] = value;
}

test.each(FIXTURES.filter(({ model }) => !model.models))(
  "$file, when corrupted, is rejected or gives valid results",
  async ({ model, data }) => {
    const counts = { accepted: 0, rejected: 0 };
    const change = fc.tuple(
      fc.array(fc.nat(), { minLength: 1, maxLength: 5 }),
      fc.constantFrom(...REPLACEMENTS),
    );
    const property = fc.property(fc.array(change, { minLength: 1, maxLength: 2 }), (changes) => {
      const corrupted = structuredClone(model);
      for (const [path, value] of changes) replaceValue(corrupted, path, structuredClone(value));
      let labels;
      try {
        labels = predict(parseModel(JSON.stringify(corrupted)), data);
      } catch (error) {
        // Without `columns`, a model reads every column of the data, and text is a TypeError.
        if (!(error instanceof InputError) && corrupted.columns) throw error;
        counts.rejected++;
        return;
      }
      counts.accepted++;
      const parsed = parseModel(JSON.stringify(corrupted));
      const { k } = parsed;
      expect(labels.filter((label) => label < NOISE_LABEL || label >= k)).toHaveLength(0);
      const matrix = probabilities(parsed, data);
      const scores = parsed.training ? scoreOutliers(parsed, data) : [];
      for (const [row, label] of labels.entries()) {
        if (label < 0) continue;
        expect(
          [...matrix.subarray(row * k, (row + 1) * k)].filter((entry) => !(entry >= 0 && entry <= 1)),
        ).toEqual([]);
        expect(scores[row] < 0 || scores[row] > 1).toBe(false);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: RUN_COUNT });
    expect(Math.min(counts.accepted, counts.rejected)).toBeGreaterThan(RUN_COUNT / 100);
  },
);
