// The command line and the JavaScript that repeat a job.
import { formatCommandLine, formatOptionArguments } from "../../jobs/command-line.ts";
import { resolveFitOptions } from "../../jobs/fit-options.ts";
import type { JobInput } from "../../jobs/input.ts";
import type { JobOptions } from "../../jobs/options.ts";
import { getFileStem, type Job, type JobKind } from "../protocol.ts";
import { parseValues } from "./options.ts";

const SUBCOMMANDS: Record<JobKind, string[]> = {
  fit: [],
  compare: ["compare"],
  distributions: ["fit"],
  apply: ["apply"],
};

/** The options that the command accepts only with the flag that writes their file. */
const OUT_OPTIONS = ["name", "probabilities", "outlierScore", "classLabel", "color"];

export function formatCommand({ kind, input, attachments }: Job, options: JobOptions): string {
  const formatPath = ({ name }: File): string => (name.startsWith("-") ? `./${name}` : name);
  const { model, geometry } = attachments;
  const stem = getFileStem(formatPath(input.file));
  const files = {
    geometry: geometry && formatPath(geometry.file),
    map: geometry && `${stem}-map.svg`,
    out: OUT_OPTIONS.some((name) => name in options)
      ? `${stem}-labeled${formatPath(input.file).slice(stem.length)}`
      : undefined,
  };
  const args = [
    ...SUBCOMMANDS[kind],
    ...(model ? [formatPath(model.file)] : []),
    formatPath(input.file),
    ...formatOptionArguments({ ...options, ...parseValues(input.readValues), ...files }),
  ];
  // Without --no-install, npx would fetch a package of this name from the registry if the project lacks distcut.
  return `npx --no-install ${formatCommandLine(args)}`;
}

/** An ES module for Node. */
export function formatCode(job: Job, options: JobOptions, input: JobInput, readDefaults?: object): string {
  const { weights, truth } = input.roles;
  const fitOptions: Record<string, unknown> = { ...resolveFitOptions(input, options), weights };
  const classes = truth === undefined ? undefined : `table.getChild(${formatLiteral(truth)})`;
  const formatCall = (name: string, properties: object, ...extraLines: string[]): string =>
    [
      `const result = ${name}(table, {`,
      ...[...listProperties(properties), ...extraLines].map((line) => `  ${line},`),
      "});",
    ].join("\n");
  const builders: Record<JobKind, () => [imports: string, ...statements: string[]]> = {
    fit() {
      const { each, by } = options;
      if (each)
        return [
          "clusterEachColumn",
          formatCall("clusterEachColumn", fitOptions),
          "console.log(result.fits);",
        ];
      if (by !== undefined)
        return [
          "clusterByGroup",
          formatCall("clusterByGroup", { ...fitOptions, by }),
          "console.log(result.fits);",
        ];
      const call = formatCall("cluster", fitOptions);
      return classes
        ? ["cluster, evaluate", call, `console.log(result.sizes, evaluate(result.labels, ${classes}));`]
        : ["cluster", call, "console.log(result.sizes);"];
    },
    compare: () => [
      "compare",
      formatCall(
        "compare",
        { ...fitOptions, methods: options.methods },
        ...(classes ? [`truth: ${classes}`] : []),
      ),
      "console.log(result.methods.map(({ name }) => name));",
    ],
    distributions: () => [
      "fitDistributions",
      formatCall("fitDistributions", { columns: input.columns, weights }),
      "console.log(result);",
    ],
    apply: () => [
      "parseModel, predict",
      `const model = parseModel(await readFile(${formatLiteral(job.attachments.model?.file.name)}, "utf8"));`,
      "const result = predict(model, table);",
      "console.log(result);",
    ],
  };
  const [imports, ...statements] = builders[job.kind]();
  const readOptions = { ...readDefaults, ...parseValues(job.input.readValues) };
  const readArguments = [
    job.input.file.name,
    ...(listProperties(readOptions).length > 0 ? [readOptions] : []),
  ];
  return [
    ...(job.kind === "apply" ? ['import { readFile } from "node:fs/promises";'] : []),
    `import { ${imports} } from "distcut";`,
    'import { readTable } from "distcut/table";',
    "",
    `const table = await readTable(${readArguments.map(formatLiteral).join(", ")});`,
    ...statements,
  ].join("\n");
}

function listProperties(object: object): string[] {
  return Object.entries(object).flatMap(([name, value]) =>
    value === undefined
      ? []
      : `${/^[a-z]\w*$/i.test(name) ? name : `[${JSON.stringify(name)}]`}: ${formatLiteral(value)}`,
  );
}

function formatLiteral(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatLiteral).join(", ")}]`;
  return typeof value === "object" && value
    ? `{ ${listProperties(value).join(", ")} }`
    : JSON.stringify(value);
}
