import { expect, test } from "vitest";
import {
  createDiagnostic,
  createInputError,
  InputError,
  joinParts,
  option,
  renderMessage,
  value,
} from "../../src/diagnostics/diagnostic.ts";

const diagnostic = createDiagnostic(
  "EXAMPLE",
)`Set ${option("k", [9, 18])} or ${option("minSize")}: ${{ row: 0 }} of ${joinParts([{ column: "a" }, { column: "b" }], " and ")} is ${value("x")}, not ${0}.`;

test("message is in library syntax", () => {
  expect(diagnostic.message).toBe('Set k: [9, 18] or minSize: row 0 of "a" and "b" is "x", not 0.');
});

test("an interface renders options, rows and columns in its own syntax", () => {
  const syntax = {
    formatOption: (name, assigned) => `--${name}${assigned ? ` ${assigned.join("-")}` : ""}`,
    formatRow: (row) => `line ${row + 2}`,
    formatColumn: (name) => name,
  };
  expect(renderMessage(diagnostic, syntax)).toBe(
    'Set --k 9-18 or --minSize: line 2 of a and b is "x", not 0.',
  );
});

test("an InputError is a RangeError whose code and parts survive structured cloning", () => {
  const error = createInputError("INVALID_OPTION")`Received ${value(() => 1)} and ${value([Symbol("s")])}.`;
  expect(error).toBeInstanceOf(RangeError);
  const copy = new InputError(structuredClone({ code: error.code, parts: error.parts }));
  expect(copy).toMatchObject({ code: "INVALID_OPTION", message: error.message });
});
