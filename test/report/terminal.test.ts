import * as fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { formatJson } from "../../src/cli/output/json.ts";
import { clearProgress, showProgress } from "../../src/cli/progress.ts";
import { cluster } from "../../src/index.ts";
import { buildFitDocument } from "../../src/report/fit.ts";
import { renderHistogram } from "../../src/report/terminal/histogram.ts";
import { renderTable } from "../../src/report/terminal/table.ts";
import { createTerminal } from "../../src/report/terminal/terminal.ts";
import { getDisplayWidth } from "../../src/report/terminal/text.ts";
import { createColumn } from "../support/data.ts";

const createStream = (columns) => ({ isTTY: true, columns, hasColors: () => true });
const createPlainTerminal = (columns) => createTerminal({ ...createStream(columns), hasColors: () => false });

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test("color requires a TTY, and NO_COLOR disables it", () => {
  vi.stubEnv("NO_COLOR", "");
  expect(createTerminal(createStream(80)).bold("a")).toBe("\x1b[1ma\x1b[22m");
  expect(createTerminal({ isTTY: false }).bold("a")).toBe("a");
  vi.stubEnv("NO_COLOR", "1");
  expect(createTerminal(createStream(80)).bold("a")).toBe("a");
});

test("the progress bar advances synchronously, and is erased at the end", () => {
  const stderr = { isTTY: true, columns: 80, write: vi.fn() };
  vi.stubEnv("TERM", "xterm");
  vi.spyOn(process, "stderr", "get").mockReturnValue(stderr);
  const now = vi.spyOn(process, "uptime");
  for (const [time, done] of [
    [100, 0.1],
    [1000, 0.25],
    [1001, 0.26],
    [2000, 0.5],
  ]) {
    now.mockReturnValue(time / 1000);
    showProgress({ stage: "fitting", done });
  }
  clearProgress();
  expect(stderr.write.mock.calls.flat()).toEqual([
    expect.stringContaining("25% fitting"),
    expect.stringContaining("50% fitting"),
    "\r\x1b[K",
  ]);
});

test.each([
  ["Zürich – ≥5 €", 13],
  ["Zu\u0308rich", 6],
  ["Москва", 6],
  ["東京\u200b", 4],
  ["🇩🇪❤️👩‍👩‍👧", 6],
])("the display width of %s is %d", (text, width) => {
  expect(getDisplayWidth(text)).toBe(width);
});

describe("a table", () => {
  test("aligns wide characters", () => {
    const table = {
      head: ["name", "n"],
      rows: [
        ["東京", "1"],
        ["Zürich", "200"],
      ],
      textColumns: [0],
    };
    expect(renderTable(table, createPlainTerminal(80)).map(getDisplayWidth)).toEqual([13, 13, 13]);
  });

  test("continues below on a narrow terminal", () => {
    const table = { head: ["", "first", "second"], rows: [["a", "1", "2"]], textColumns: [0] };
    expect(renderTable(table, createPlainTerminal(14))).toEqual([
      "     first",
      "  a      1",
      "",
      "     second",
      "  a       2",
    ]);
  });
});

describe("the histogram", () => {
  function renderLines(x, { k = 1, width = 80, weights = undefined } = {}) {
    const fit = cluster({ x }, { method: "kmeans", k, weights });
    const blocks = buildFitDocument(
      { fit, methodDescription: "", diagnostics: [] },
      { data: { x }, weights },
    );
    const block = blocks.find(({ kind }) => kind === "histogram");
    return { fit, lines: renderHistogram(block, createPlainTerminal(width)) };
  }

  test("of evenly spread integers is flat", () => {
    const { lines } = renderLines(new Float64Array(10_000).map((_, row) => row % 100));
    expect(lines[0]).toMatch(/^ {2}█{40,}$/);
  });

  test("follows the weights", () => {
    const { lines } = renderLines(Float64Array.of(0, 1), { weights: Float64Array.of(1, 7) });
    expect([lines[5], lines[6]]).toEqual(["      ████", "  ████████"]);
  });

  test("names its scale for a heavy tail or a far outlier", () => {
    const getCaption = (values) => renderLines(values).lines[9]?.trim();
    expect(getCaption(createColumn("normal", 5000))).toBeUndefined();
    expect(getCaption(createColumn("lognormal", 5000).map((value) => value ** 2))).toBe("(log scale)");
    expect(getCaption(Float64Array.of(-3.4e38, ...createColumn("normal", 500)))).toBe(
      "(outliers drawn nearer)",
    );
  });

  test("fits the terminal and has a line for each cut, on any numbers", async () => {
    const values = fc
      .array(fc.double(), { minLength: 2, maxLength: 30 })
      .map((list) => Float64Array.of(0, 1, ...list));
    const property = fc.property(values, fc.integer({ min: 30, max: 120 }), (x, width) => {
      const { fit, lines } = renderLines(x, { k: 3, width });
      expect(Math.max(...lines.map(getDisplayWidth))).toBeLessThanOrEqual(width);
      expect(lines.join("").match(/┼/g)).toHaveLength(fit.k - 1);
      expect(lines.join("")).not.toMatch(/undefined|NaN/);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

test("formatJson parses back to the same value", async () => {
  const value = fc.dictionary(fc.string(), fc.jsonValue({ stringUnit: "binary" }));
  const property = fc.property(value, (object) => {
    expect(JSON.stringify(JSON.parse(formatJson(object)))).toBe(JSON.stringify(object));
  });
  await fc.assert(property, { seed: 1 });
  expect(formatJson({ a: [[1, 2], ["x, y"]] })).toBe('{\n  "a": [\n    [1, 2],\n    ["x, y"]\n  ]\n}\n');
});
