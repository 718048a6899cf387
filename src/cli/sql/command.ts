import { type Command, Option } from "commander";
import { CancelFailedError } from "../../backends/sql/index.ts";
import { createInputError, InputError, option } from "../../diagnostics/diagnostic.ts";
import { getFitOptions, toJobOptionName, validateJobOptions } from "../../jobs/fit-options.ts";
import { METHODS } from "../../methods/registry.ts";
import type { Terminal } from "../../report/terminal/terminal.ts";
import { escapeControlCharacters } from "../../report/terminal/text.ts";
import { addFitFlags } from "../flags/fit.ts";
import { addOutputFlags } from "../flags/output.ts";
import { addReadFlags } from "../flags/read.ts";
import { addJobFlags, addLegendFlags } from "../flags/specs.ts";
import { formatExamplesHelp, formatHelpList } from "../help.ts";
import { readModel } from "../model-file.ts";
import { checkDestinations } from "../output/destinations.ts";
import { formatReportCommand, writeOutputs } from "../output/write.ts";
import { clearProgress } from "../progress.ts";
import type { SqlFlags } from "./context.ts";
import type { Database } from "./database.ts";
import { runSqlJob } from "./job.ts";
import { RedactingCommand, redactPasswords, restorePassword } from "./secrets.ts";
import { resolveTarget, type Target, URL_FORMS } from "./target.ts";

const EXAMPLES: [string, string][] = [
  ["Natural breaks of files larger than memory", "distcut sql 'trips/*.parquet' -c fare -k 5 -m kmeans"],
  [
    "Cluster a table, and keep a labeled copy",
    "distcut sql postgres://ann@db/shop --table customers -c age,spend -k 4 -m kmeans --into segments",
  ],
  [
    "Quartiles of a query's rows",
    `distcut sql trino://ann@lake/hive/shop --query "SELECT total FROM orders WHERE paid" -k 4 -m quantile`,
  ],
];

const SIGNAL_EXIT_CODES = { SIGINT: 130, SIGTERM: 143 } as const;

/** A longer expression would scroll the summary off a terminal. */
const MAX_PRINTED_EXPRESSION_LENGTH = 2000;

/** The main command's job, inside a database. */
export function createSqlCommand(): Command {
  const command = new RedactingCommand("sql")
    .description("Splits a table's numeric columns into k groups, inside DuckDB, PostgreSQL or Trino.")
    .argument("<url>", "the database, or files: see below")
    .optionsGroup("Rows:")
    .option("-t, --table <name>", "a table or view, such as orders or shop.orders; in DuckDB, also files")
    .option("--query <sql>", "a query, in place of a table");
  addJobFlags(addFitFlags(command), "Fit:", ["truth", "each", "by"])
    .option("--model <model.json>", "label the rows with a saved model of any method, instead of fitting")
    .optionsGroup("Output:")
    .option("--into <table>", "create this table: the rows, with a column of labels")
    .option("--print-sql", "print the labeling expression, however long it is");
  addReadFlags(addLegendFlags(addOutputFlags(command, ["name", "save", "plot", "report", "json"])));
  const unsupportedOptions = listUnsupportedOptions();
  for (const flag of command.options) {
    if (flag.name() === "columns") flag.description = "the columns to use, by name or number";
    if (unsupportedOptions.has(flag.attributeName())) flag.hideHelp();
  }
  return command
    .addOption(new Option("-o, --out <file>").hideHelp().argParser(rejectOutFlag))
    .addHelpText(
      "after",
      () => `${formatHelpList("URLs:", URL_FORMS, command.createHelp())}\n${formatExamplesHelp(EXAMPLES)}`,
    )
    .action(clusterTable);
}

/** The options that only methods without SQL support have. */
function listUnsupportedOptions(): Set<string> {
  const variants = Object.values(METHODS).flatMap(({ univariate, multivariate }) => [
    univariate,
    multivariate,
  ]);
  const listOptions = (runsInSql: boolean): Set<string> =>
    new Set(
      variants.flatMap((variant) =>
        variant && Boolean(variant.tags.sql) === runsInSql
          ? Object.keys(variant.options).map(toJobOptionName)
          : [],
      ),
    );
  return listOptions(false).difference(listOptions(true));
}

function rejectOutFlag(): never {
  throw createInputError(
    "UNSUPPORTED_OPTION",
  )`distcut sql has no ${option("out")}, since the rows stay in the database. Use ${option("into")} NEW_TABLE, or the SQL expression that it prints. For one file that fits in memory, omit the word sql.`;
}

async function clusterTable(url: string, flags: SqlFlags): Promise<void> {
  validateJobOptions(flags);
  const target = resolveTarget(restorePassword(url), flags);
  if (flags.name !== undefined && flags.into === undefined)
    throw createInputError(
      "MISSING_OPTION",
    )`${option("name")} applies to the labeled table. Add ${option("into")} NEW_TABLE.`;
  const isComposite = flags.each || flags.by !== undefined;
  const unusedName = (
    flags.model !== undefined
      ? ["save", "plot", "each", "weights", ...Object.keys(getFitOptions(flags))]
      : isComposite
        ? ["plot"]
        : []
  ).find((name) => Object(flags)[name] !== undefined && name !== "missingValues");
  if (unusedName)
    throw createInputError(
      "CONFLICTING_OPTIONS",
    )`${option(unusedName)} requires a single new fit, so it cannot be combined with ${option(flags.model !== undefined ? "model" : flags.each ? "each" : "by")}.`;
  checkDestinations({ ...flags, name: undefined }, [
    ...target.inputPaths,
    ...(flags.model === undefined ? [] : [flags.model]),
  ]);
  const savedModel = flags.model === undefined ? undefined : await readModel(flags.model);
  const { sql, createOutputs } = await runUntilCancelled(target, (database, signal) =>
    runSqlJob(database, target, flags, savedModel, signal),
  );

  const outputs = await createOutputs();
  await writeOutputs(
    {
      ...outputs,
      buildJson: () => ({ ...outputs.buildJson(), sql }),
      renderFooter: (terminal) => renderFooter(sql, flags, terminal),
      command: formatReportCommand(process.argv.slice(2).map(redactPasswords)),
    },
    flags,
  );
}

/** The first Ctrl-C cancels the running query, closes the connection and exits. A second one exits at once. */
async function runUntilCancelled<Result>(
  target: Target,
  runJob: (database: Database, signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const database = await target.open();
  const controller = new AbortController();
  const cancel = (signal: keyof typeof SIGNAL_EXIT_CODES): void => {
    process.exitCode = SIGNAL_EXIT_CODES[signal];
    controller.abort();
  };
  for (const signal of Object.keys(SIGNAL_EXIT_CODES)) process.once(signal, cancel);
  let outcome: string;
  try {
    return await runJob(database, controller.signal);
  } catch (error) {
    if (!controller.signal.aborted)
      throw error instanceof InputError ? error : createEngineError(error as Error);
    outcome =
      error instanceof CancelFailedError
        ? `${createEngineError(error).message.replace(/\.?$/, ".")} Closed the connection; the server ends the query when it detects that.`
        : "Cancelled.";
  } finally {
    for (const signal of Object.keys(SIGNAL_EXIT_CODES)) process.off(signal, cancel);
    await database.close();
  }
  clearProgress();
  process.stderr.write(`distcut: ${escapeControlCharacters(outcome)}\n`);
  // A request that never completed would keep the process alive.
  process.exit();
}

/** An engine's message on one line, without its excerpt of the generated query. */
function createEngineError({ message }: Error): Error {
  return new Error(redactPasswords(message.replace(/\n+LINE \d+:.*/s, "").replace(/\s*\n\s*/g, " ")));
}

function renderFooter(
  sql: string | Record<string, string>,
  { printSql, into }: SqlFlags,
  terminal: Terminal,
): string[][] {
  const expression = typeof sql === "string" ? sql : Object.values(sql).join(", ");
  return [
    printSql || expression.length <= MAX_PRINTED_EXPRESSION_LENGTH
      ? [terminal.dim("To label a row in SQL:"), escapeControlCharacters(expression)]
      : terminal.wrapParagraph(
          `The SQL that labels a row has ${expression.length.toLocaleString("en")} characters. Add --print-sql or --json to print it.`,
        ),
    into ? terminal.wrapParagraph(`Created the table ${into}.`) : [],
  ];
}
