import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { createClusterCommand } from "../../src/cli/commands/cluster.ts";
import { createDiagnostic, option, renderMessage } from "../../src/diagnostics/diagnostic.ts";
import { FLAG_SYNTAX, formatOptionArguments, quoteShellArgument } from "../../src/jobs/command-line.ts";
import { FIT_OPTION_SPECS } from "../../src/jobs/fit-options.ts";
import { JOB_OPTION_SPECS } from "../../src/jobs/options.ts";

function parseArguments(args) {
  const command = createClusterCommand().exitOverride();
  expect(command.parseOptions(args)).toEqual({ operands: [], unknown: [] });
  return command.opts();
}

describe("the command accepts the flags that messages print", () => {
  test.each([
    [{ k: [9, 18] }, "-k 9-18"],
    [{ k: "auto" }, "-k auto"],
    [{ method: "kmeans" }, "--method kmeans"],
    [{ minSize: 5 }, "--min-size 5"],
    [{ standardize: false }, "--no-standardize"],
    [{ standardize: true }, "--standardize"],
    [{ cuts: [-1, 2.5] }, "--cuts -1,2.5"],
    [
      {
        init: [
          [1, 2],
          [5, 6],
        ],
      },
      "--init 1,2/5,6",
    ],
    [{ missingValues: [] }, "--missing-values none"],
    [{ missingValues: [-9999] }, "--missing-values -9999"],
    [{ transform: { price: "log", age: "none" } }, "--transform price=log,age=none"],
    [{ legendFormat: { maximumFractionDigits: 1 } }, `--legend-format '{"maximumFractionDigits":1}'`],
  ])("%j is %s", (options, expected) => {
    const [[name, value]] = Object.entries(options);
    expect(renderMessage({ parts: [option(name, value)] }, FLAG_SYNTAX)).toBe(expected);
    expect(parseArguments(formatOptionArguments(options))).toEqual(options);
  });

  test("the fit option probabilities is --quantiles", () => {
    expect(parseArguments(formatOptionArguments({ probabilities: [0.1, 0.9] }))).toEqual({
      quantiles: [0.1, 0.9],
    });
    expect(formatOptionArguments({ probabilities: true })).toEqual(["--probabilities"]);
  });

  test("every option spec has a flag", () => {
    const flags = createClusterCommand().options.map((flag) => flag.attributeName());
    const names = Object.keys({ ...FIT_OPTION_SPECS, ...JOB_OPTION_SPECS });
    expect(names.filter((name) => !flags.includes(name))).toEqual(["methods"]);
  });
});

test("flag syntax does not alter a column name that resembles an option", () => {
  const note = createDiagnostic("TEST")`${{ column: "minSize" }} has ${option("minSize")}`;
  expect(renderMessage(note, FLAG_SYNTAX)).toBe('"minSize" has --min-size');
});

test.skipIf(process.platform === "win32")("quoteShellArgument preserves arguments through a shell", () => {
  const args = ["plain.csv", "two words", "it's", "$HOME `id` *", "~", "", "a\nb"];
  const output = execFileSync("sh", ["-c", `printf '%s|' ${args.map(quoteShellArgument).join(" ")}`], {
    encoding: "utf8",
  });
  expect(output).toBe(`${args.join("|")}|`);
});
