import { createInputError, option } from "../../diagnostics/diagnostic.ts";
import { buildAddedColumns, DEFAULT_LABEL_COLUMN, type Labeling } from "../../jobs/added-columns.ts";
import { assignModelColumns, getModelReadOptions, runApplyJob } from "../../jobs/apply.ts";
import { runCompareJob } from "../../jobs/compare.ts";
import { runCompositeJob } from "../../jobs/composite.ts";
import { runDistributionJob } from "../../jobs/distribution.ts";
import { type JobContext, runFitJob, type View } from "../../jobs/fit.ts";
import { validateJobOptions } from "../../jobs/fit-options.ts";
import {
  addReportColumns,
  assignColumnRoles,
  type ColumnRoles,
  type JobInput,
  readJobInput,
} from "../../jobs/input.ts";
import { parseGeometry } from "../../jobs/map.ts";
import type { JobOptions } from "../../jobs/options.ts";
import { isCompositeModel, type SavedModel } from "../../models/composite.ts";
import { parseModel } from "../../models/parse.ts";
import type { Progress } from "../../options/fit-options.ts";
import { buildApplyDocument } from "../../report/apply.ts";
import { buildComparisonDocument } from "../../report/comparison.ts";
import { buildCompositeDocument } from "../../report/composite.ts";
import { buildDistributionDocument } from "../../report/distribution.ts";
import type { DistributionCache } from "../../report/figures.ts";
import { buildFitDocument } from "../../report/fit.ts";
import {
  createBlobSource,
  describeColumns,
  openTable,
  planTableOutput,
  type ReadOptions,
  readSheetNames,
  selectColumns,
  type Table,
} from "../../table/index.ts";
import {
  type Attachments,
  getFileStem,
  type Input,
  type Job,
  type JobKind,
  type JobResult,
  type Tasks,
  toFailure,
} from "../protocol.ts";
import { memoizeLast } from "./memoize.ts";
import { createCatalog, parseValues } from "./options.ts";
import { formatCode, formatCommand } from "./snippets.ts";

type JobOutcome = Omit<JobResult, "command" | "code"> & { labeling?: Labeling };

/** The options that determine which columns are read. */
const ROLE_OPTIONS = ["weights", "truth", "by", "key", "categorical", "impute", "each"];

/** The options that only the labeled file depends on. */
const OUTPUT_OPTIONS = ["name", "probabilities", "outlierScore", "color"];

/** The worker's tasks. Each stage is cached, so that a change of k does not read the file again. */
export function createTasks(onProgress: (progress: Progress) => void): Tasks {
  const createListener = (stage: string) => (done: number) => onProgress({ stage, done });
  const getInputKey = ({ fileId, readValues }: Input): unknown => [fileId, readValues];
  const getRowsKey = ({ kind, input, columns, values, attachments }: Job): unknown => [
    kind,
    getInputKey(input),
    columns,
    ROLE_OPTIONS.map((name) => values[name]),
    attachments,
  ];
  const getOutcomeKey = (job: Job): unknown => [
    getRowsKey(job),
    Object.entries(job.values).filter(([name]) => !OUTPUT_OPTIONS.includes(name)),
  ];

  const getModel = memoizeLast(
    (model: Attachments["model"]) => model,
    async (model) => {
      if (!model)
        throw createInputError(
          "MODEL_REQUIRED",
        )`Choose a model file under ${option("model")}, to label these rows with it.`;
      return parseModel<SavedModel>(await model.file.text());
    },
  );
  const getReadDefaults = async ({ attachments: { model } }: Job): Promise<ReadOptions | undefined> =>
    model && getModelReadOptions(await getModel(model));
  const getGeometry = memoizeLast(
    (geometry: Attachments["geometry"]) => [geometry],
    async (geometry) => geometry && parseGeometry(await geometry.file.text(), geometry.file.name),
  );
  const getTable = memoizeLast(
    (input: Input & { defaults?: ReadOptions }) => [getInputKey(input), input.defaults],
    ({ file, readValues, defaults }) =>
      openTable(createBlobSource(file), { ...defaults, ...parseValues(readValues) }),
  );

  async function assignRoles(table: Table, job: Job): Promise<ColumnRoles> {
    const { kind, columns, attachments } = job;
    const options = getJobOptions(job);
    const mapOptions = { hasMap: true, hasSeparateGeometry: attachments.geometry !== undefined };
    if (kind === "apply") {
      const model = await getModel(attachments.model);
      const roles = await assignModelColumns(table, model, options);
      return isCompositeModel(model) ? roles : addReportColumns(table, roles, mapOptions);
    }
    if (columns.length === 0) {
      // If no column is usable, this throws the reason.
      await selectColumns(table, undefined);
      throw createInputError("NO_COLUMNS")`Tick at least one column.`;
    }
    const roles = await assignColumnRoles(table, options);
    return kind === "fit" && !isComposite(options) ? addReportColumns(table, roles, mapOptions) : roles;
  }
  const getRows = memoizeLast(getRowsKey, async (job: Job) => {
    const table = await getTable({ ...job.input, defaults: await getReadDefaults(job) });
    return readJobInput(table, await assignRoles(table, job), createListener("reading the file"));
  });

  const distributionCaches = new WeakMap<JobInput, DistributionCache>();
  const runners: Record<
    JobKind,
    (input: JobInput, options: JobOptions, context: JobContext, job: Job) => Promise<JobOutcome>
  > = {
    async fit(input, options, context, { attachments }) {
      if (isComposite(options)) {
        const { report, ...labeling } = await runCompositeJob(input, options, context);
        return { blocks: buildCompositeDocument(report), labeling };
      }
      const geometry = await getGeometry(attachments.geometry);
      const distributionCache = distributionCaches.get(input) ?? new Map();
      distributionCaches.set(input, distributionCache);
      const view = { ...context.view, distributionCache };
      const { report, ...labeling } = await runFitJob(input, options, { ...context, view, geometry });
      const { scene, map } = report.figures ?? {};
      return { blocks: buildFitDocument(report), k: report.fit.k, scene, map, labeling };
    },
    async compare(input, options, context) {
      const report = await runCompareJob(input, options, context);
      return { blocks: buildComparisonDocument(report), k: report.comparison.k, scene: report.scene };
    },
    async distributions(input, _, context) {
      const report = await runDistributionJob(input, context);
      return { blocks: buildDistributionDocument(report), scene: report.figures?.densities };
    },
    async apply(input, options, _, { attachments }) {
      const [model, geometry] = [await getModel(attachments.model), await getGeometry(attachments.geometry)];
      const modelName = String(attachments.model?.file.name);
      const { report, ...labeling } = await runApplyJob(input, model, modelName, { options, geometry });
      return "members" in report
        ? { blocks: buildCompositeDocument(report), labeling }
        : { blocks: buildApplyDocument(report), map: report.map, labeling };
    },
  };
  const getOutcome = memoizeLast(getOutcomeKey, async (job: Job) => {
    const options = getJobOptions(job);
    validateJobOptions(options);
    const { x, y, scale } = job.values as View;
    return runners[job.kind](await getRows(job), options, { view: { x, y, scale }, onProgress }, job);
  });

  return {
    async open(input) {
      const outline = { catalog: createCatalog(), readValues: input.readValues };
      try {
        const table = await getTable(input);
        const { sheetNames, sheetName } = table;
        const columns = await describeColumns(table);
        // Without default columns, the first job reports why, and the user can still tick some.
        const { columns: defaultColumns } = await selectColumns(table, undefined, {
          onProgress: createListener("reading the file"),
        }).catch(() => ({
          columns: [],
        }));
        return { ...outline, columns, defaultColumns, sheetNames, sheetName };
      } catch (error) {
        return {
          ...outline,
          columns: [],
          defaultColumns: [],
          sheetNames: await readSheetNames(createBlobSource(input.file)).catch(() => []),
          failure: toFailure(error),
        };
      }
    },
    async run(job) {
      const { labeling, ...result } = await getOutcome(job);
      const options = getJobOptions(job);
      return {
        ...result,
        command: formatCommand(job, options),
        code: formatCode(job, options, await getRows(job), await getReadDefaults(job)),
      };
    },
    async createLabeledFile(job) {
      const { labeling } = await getOutcome(job);
      const input = await getRows(job);
      const { table, tableData } = input;
      const stem = getFileStem(table.name);
      const fileName = `${stem}-labeled${table.name.slice(stem.length) || `.${table.format}`}`;
      const options = { name: findUnusedName(table), ...getJobOptions(job) };
      const columns = await buildAddedColumns(input, labeling as Labeling, options);
      const plan = planTableOutput(
        table,
        fileName,
        columns.map(({ name }) => name),
      );
      const blob = await plan.createBlob(tableData, columns, createListener("writing the file"));
      return new File([blob], fileName, { type: blob.type });
    },
    async createModelFile(job) {
      const text = JSON.stringify((await getOutcome(job)).labeling?.model, null, 2);
      return new File([text, "\n"], `${getFileStem(job.input.file.name)}-model.json`, {
        type: "application/json",
      });
    },
  };
}

/** The job's options, without those of the view. The model selects the columns of "apply". */
function getJobOptions({ kind, input, columns, values: { x, y, scale, ...values } }: Job): JobOptions {
  const { missingValues, percent } = parseValues(input.readValues) as JobOptions;
  return {
    ...(kind !== "apply" && { columns }),
    ...parseValues(values),
    missingValues,
    percent,
  };
}

function isComposite({ each, by }: JobOptions): boolean {
  return Boolean(each) || by !== undefined;
}

/** "cluster" or, if the table has such a column, "cluster_2" and so on. */
function findUnusedName({ columnNames }: Table): string {
  const usedNames = new Set(columnNames.map((name) => name.toLowerCase()));
  let name = DEFAULT_LABEL_COLUMN;
  for (let suffix = 2; usedNames.has(name); suffix++) name = `${DEFAULT_LABEL_COLUMN}_${suffix}`;
  return name;
}
