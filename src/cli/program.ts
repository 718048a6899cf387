import type { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { createInputError, formatValue } from "../diagnostics/diagnostic.ts";
import { formatSuggestion } from "../diagnostics/suggest.ts";
import { redactPasswords } from "./sql/secrets.ts";

interface Subcommand {
  usage: string;
  description: string;
  /** Only the command that runs is loaded. */
  load(): Promise<Command>;
}

const SUBCOMMANDS: Record<string, Subcommand> = {
  compare: {
    usage: "FILE",
    description: "every method that applies, side by side",
    load: async () => (await import("./commands/compare.ts")).createCompareCommand(),
  },
  fit: {
    usage: "FILE",
    description: "rank the distributions that could underlie a column",
    load: async () => (await import("./commands/fit.ts")).createFitCommand(),
  },
  apply: {
    usage: "MODEL FILE",
    description: "label new rows with a saved model",
    load: async () => (await import("./commands/apply.ts")).createApplyCommand(),
  },
  sql: {
    usage: "URL",
    description: "the same job inside a database",
    load: async () => (await import("./sql/command.ts")).createSqlCommand(),
  },
  paper: {
    usage: "",
    description: "the paper's tables, and its study repeated",
    load: async () => (await import("./commands/paper.ts")).createPaperCommand(),
  },
  ui: {
    usage: "",
    description: "a page in your browser, to drop a file on",
    load: async () => (await import("./ui.ts")).createUiCommand(),
  },
};

/** Runs the command that the first argument names, or else the default command. */
export async function runProgram(argv: string[]): Promise<void> {
  const args = argv.length === 0 || argv[0] === "help" ? [...argv.slice(1), "--help"] : argv;
  const [first, ...rest] = args;
  if (first !== "sql") rejectUrls(args);
  const isSubcommand = Object.hasOwn(SUBCOMMANDS, first);
  const command = isSubcommand
    ? (await SUBCOMMANDS[first].load()).name(`distcut ${first}`)
    : await createMainCommand();
  command
    .optionsGroup("Other:")
    .version(manifest.version, "-V, --version", "print the version")
    .helpOption("-h, --help", "print this help")
    .allowExcessArguments()
    .hook("preAction", rejectExtraArguments)
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  await command.parseAsync(isSubcommand ? rest : args, { from: "user" });
}

async function createMainCommand(): Promise<Command> {
  const { createClusterCommand } = await import("./commands/cluster.ts");
  const lines = Object.entries(SUBCOMMANDS).map(
    ([name, { usage, description }]) => `\n       ${`distcut ${name} ${usage}`.padEnd(27)}${description}`,
  );
  return createClusterCommand().usage(`FILE [options]${lines.join("")}`);
}

/** A URL may hold a password, so the message does not repeat it. */
function rejectUrls(args: string[]): void {
  if (!args.some((argument) => /^(--[\w-]+=)?[a-z][\w+:]+:\/\//i.test(argument))) return;
  throw createInputError(
    "URL_ARGUMENT",
  )`A URL is not a file. For a database, start with distcut sql URL. For a file on the web, download it, or pipe it to distcut -.`;
}

/** The usual causes are a mistyped command, and a list or a name with spaces in it. */
function rejectExtraArguments({ args, registeredArguments }: Command): void {
  if (args.length <= registeredArguments.length) return;
  const [first] = args.map(redactPasswords);
  if (Object.hasOwn(SUBCOMMANDS, first))
    throw createInputError(
      "MISPLACED_COMMAND",
    )`The command must precede its flags: distcut ${first} ${SUBCOMMANDS[first].usage}.`;
  const hint = formatSuggestion(first, Object.keys(SUBCOMMANDS));
  if (hint) throw createInputError("UNKNOWN_COMMAND")`Unknown command ${formatValue(first)}.${hint}`;
  const extra = redactPasswords(args[registeredArguments.length]);
  throw createInputError(
    "EXTRA_ARGUMENT",
  )`Unexpected argument ${formatValue(extra)}. Give one file, separate list items with commas and no spaces, and quote a name that has spaces.`;
}
