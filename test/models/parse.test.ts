import { expect, test } from "vitest";
import { cluster, parseModel, predict, probabilities, scoreOutliers } from "../../src/index.ts";
import { MODEL_VERSION } from "../../src/models/header.ts";
import { MODEL_KINDS } from "../../src/models/registry.ts";
import { STEP_KINDS } from "../../src/preprocessing/registry.ts";
import { catchInputError } from "../api/assertions.ts";
import { THREE_GROUPS } from "../support/data.ts";
import { FIXTURES } from "./fixtures.ts";

/** A typed array, or an object of them by column, as one list. */
const flattenValues = (values) =>
  ArrayBuffer.isView(values) ? [...values] : Object.values(values).flatMap(flattenValues);
const expectClose = (values) => values.map((value) => expect.closeTo(value, 5));

test("each model kind and each preprocessing step has a fixture in the current format", () => {
  const models = FIXTURES.map(({ model }) => model).filter(({ version }) => version === MODEL_VERSION);
  expect(new Set(models.map(({ kind }) => kind))).toEqual(
    new Set([...Object.keys(MODEL_KINDS), "columns", "groups"]),
  );
  const steps = models.flatMap(({ preprocessing = [] }) => preprocessing);
  expect(new Set(steps.map(({ type }) => type))).toEqual(new Set(Object.keys(STEP_KINDS)));
});

// Version 1 fixtures have the key "chances".
test.each(FIXTURES)("$file parses without loss, and gives its saved results", (fixture) => {
  const { model, data, labels, outlierScores } = fixture;
  const parsed = parseModel(JSON.stringify(model));
  expect(parsed).toEqual(model);
  expect(flattenValues(predict(parsed, data))).toEqual(labels);
  expect(flattenValues(probabilities(parsed, data))).toEqual(
    expectClose(fixture.probabilities ?? fixture.chances),
  );
  if (model.version > 1)
    expect(flattenValues(scoreOutliers(parsed, data))).toEqual(expectClose(outlierScores));
});

const fit = cluster(THREE_GROUPS, { method: "kmeans", k: 3 });
const text = JSON.stringify(fit.model);

test.each([
  [text.slice(0, 40), "INVALID_MODEL", "JSON"],
  [fit, "NOT_A_MODEL", ".model"],
  ["null", "NOT_A_MODEL", "format"],
  [{ ...fit.model, version: MODEL_VERSION + 1 }, "UNSUPPORTED_MODEL_VERSION", "version 3"],
  [{ ...fit.model, kind: "tree" }, "INVALID_MODEL", "kind"],
  [{ ...fit.model, cuts: [20, 6] }, "INVALID_MODEL", "cuts"],
  [{ ...fit.model, cuts: [6] }, "INVALID_MODEL", "cuts.length"],
  [{ ...fit.model, cuts: [6, null] }, "INVALID_MODEL", "cuts.1"],
  [{ ...fit.model, columns: ["a", "b"] }, "INVALID_MODEL", "columns"],
  [{ ...fit.model, preprocessing: [{ type: "sqrt" }] }, "INVALID_MODEL", "preprocessing.0"],
  [
    { ...fit.model, preprocessing: [{ type: "log", column: 1, threshold: 1 }] },
    "INVALID_MODEL",
    "preprocessing.0",
  ],
])("invalid model %# is rejected, and the error names the field", (json, code, field) => {
  expect(catchInputError(() => parseModel(json))).toMatchObject({
    code,
    message: expect.stringContaining(field),
  });
});

test("accepts a byte order mark", () => {
  expect(parseModel(`\ufeff${text}\r\n`)).toEqual(fit.model);
});
