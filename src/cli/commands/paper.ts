import { Command, Option } from "commander";
import { parseNumber, parseNumberList } from "../../jobs/option-text.ts";
import { buildStudyDocument } from "../../report/study.ts";
import { simulate } from "../../simulation/simulate.ts";
import type { Design, SimulateOptions } from "../../simulation/types.ts";
import { addOutputFlags, type OutputFlags } from "../flags/output.ts";
import { formatExamplesHelp } from "../help.ts";
import { checkDestinations } from "../output/destinations.ts";
import { writeOutputs } from "../output/write.ts";
import { showProgress } from "../progress.ts";

type Flags = SimulateOptions & OutputFlags & { design: Design };

const EXAMPLES: [string, string][] = [
  ["The paper's tables, and 1000 runs beside its figures", "distcut paper"],
  ["Larger groups that lie unevenly", "distcut paper --sizes 200,2000 --centers 20,40,90 --repeats 200"],
  ["The figures too", "distcut paper --report paper.html"],
];

/** `distcut paper`: the paper's tables, and its study repeated. */
export function createPaperCommand(): Command {
  const parseList = (text: string): unknown => parseNumberList(text);
  const command = new Command("paper")
    .description("Prints the paper's tables for one sample, then each method's overlap over many runs.")
    .optionsGroup("Study:")
    .option("--sizes <n,m>", "the numbers of values in a group (default: 20,50,200)", parseList)
    .option("--centers <x,y>", "the groups' true means (default: 20,40,60)", parseList)
    .option("--spread <sd>", "the sd of a normal group (default: 6)", parseNumber)
    .option("--width <x>", "the width of a band (default: 20, or in proportion to --spread)", parseNumber)
    .option("--repeats <n>", "the number of runs (default: 1000)", parseNumber)
    .option("--seed <n>", "seeds all randomness (default: 1)", parseNumber)
    .addOption(
      new Option("--design <name>", "the design of the tables' sample")
        .choices(["bands", "normal"])
        .default("bands"),
    );
  return addOutputFlags(command, ["report", "json"])
    .addHelpText("after", formatExamplesHelp(EXAMPLES))
    .action(runStudy);
}

async function runStudy(flags: Flags): Promise<void> {
  checkDestinations(flags);
  const { sizes, centers, spread, width, repeats, seed } = flags;
  const study = simulate({ sizes, centers, spread, width, repeats, seed, onProgress: showProgress });
  await writeOutputs(
    {
      buildDocument: () => buildStudyDocument(study, flags.design),
      buildJson: () => study,
      renderReport: async (command) =>
        (await import("../../report/html/paper.ts")).paperReport(study, { command }),
    },
    flags,
  );
}
