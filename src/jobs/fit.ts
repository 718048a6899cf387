import { cluster } from "../api/cluster.ts";
import type { LegendEntry } from "../api/legend.ts";
import { createInputError, type Diagnostic, option } from "../diagnostics/diagnostic.ts";
import type { ClusterOptions } from "../methods/option-types.ts";
import { METHODS } from "../methods/registry.ts";
import type { Clustering } from "../models/clustering.ts";
import type { Progress } from "../options/fit-options.ts";
import type { ParallelOptions } from "../parallel/index.ts";
import type { GeoData } from "../plot/map/features.ts";
import type { FigureOptions } from "../report/figures.ts";
import type { FitReport, FitRows } from "../report/fit.ts";
import { hasProfiles } from "../report/profiles.ts";
import type { Fit } from "../report/tables.ts";
import type { Truth } from "../report/truth.ts";
import type { TextColumn } from "../table/index.ts";
import type { Labeling } from "./added-columns.ts";
import { annotateModel, getFitOptions, resolveFitOptions, validateJobOptions } from "./fit-options.ts";
import type { JobInput } from "./input.ts";
import { runWithFileLocations } from "./locate-errors.ts";
import type { JobOptions } from "./options.ts";
import { createProfiles } from "./profiles.ts";
import { createTruthEvaluator } from "./truth.ts";

/** The axes, scale and colors of the figures. */
export type View = Omit<FigureOptions, "weights" | "dates">;

export interface JobContext {
  /** If present, the report has figures. */
  view?: View;
  onProgress?: (progress: Progress) => void;
  /** Aborts a fit that runs on other threads. */
  signal?: AbortSignal;
  /** The map's features, if the rows are joined to them by key; otherwise its basemap. */
  geometry?: GeoData;
}

export interface FitJobResult extends Labeling {
  labels: Int32Array;
  report: FitReport;
}

/** Where a fit came from. `data` may be a sample of the fitted rows; without it there are no figures. */
export interface FitSource extends Partial<FitRows> {
  title: string;
  dates?: string[];
  /** Columns of categories to profile, whether or not they were fitted. */
  categoryColumns?: TextColumn[];
  diagnostics?: Diagnostic[];
  truth?: Truth;
}

const MIN_PARALLEL_VALUES = 5000;

/** Clusters the input, and gathers everything that is shown about the result. */
export async function runFitJob(
  input: JobInput,
  options: JobOptions,
  context: JobContext = {},
): Promise<FitJobResult> {
  const evaluateLabels = await createTruthEvaluator(input);
  const fitOptions = {
    ...resolveFitOptions(input, options),
    onProgress: context.onProgress,
  } as ClusterOptions;
  const result = await runWithFileLocations(input, () =>
    fitColumns(input, fitOptions, { signal: context.signal, threads: options.threads }),
  );
  const { labels } = result;
  const fit = { ...result, model: annotateModel(result.model, input, options) };
  const { truth, diagnostics } = evaluateLabels(labels);
  const source = { ...input, truth, diagnostics: [...input.diagnostics, ...diagnostics] };
  const { hasMap } = input.roles;
  const maps = context.view && (hasMap || options.scheme) ? await import("./map.ts") : undefined;
  const view = context.view && { ...context.view, colors: maps?.listClassColors(fit.model, options) };
  const report = await createFitReport(fit, source, options, view);
  if (options.stability) {
    const { measureLabelStability } = await import("../api/stability.ts");
    report.stability = measureLabelStability(input.data, fitOptions, labels);
  }
  if (report.figures && maps && hasMap) {
    const { map, diagnostics: mapDiagnostics } = await maps.buildJobMap(
      input,
      fit,
      options,
      context.geometry,
    );
    report.figures.map = map;
    report.diagnostics.push(...mapDiagnostics);
  }
  const classLabels = report.legend?.map(({ label }) => label) ?? report.profiles?.map(({ name }) => name);
  return { report, labels, model: fit.model, classLabels };
}

/** One column, or a small table, is fitted in less time than it takes to copy it or to load the thread pool. */
async function fitColumns(
  { data, columns, tableData }: JobInput,
  options: ClusterOptions,
  parallelOptions: ParallelOptions,
): Promise<Clustering> {
  if (columns.length === 1 || tableData.rowCount * columns.length < MIN_PARALLEL_VALUES)
    return cluster(data, options);
  const { clusterAsync } = await import("../parallel/index.ts");
  return clusterAsync(data, { ...options, ...parallelOptions });
}

/** The report of a fit, whether it ran in memory or in a database. */
export async function createFitReport(
  result: Fit & Partial<Clustering>,
  source: FitSource,
  options: JobOptions,
  view?: View,
): Promise<FitReport> {
  const { title, data, weights, dates, truth, diagnostics = [] } = source;
  const { labels, strengths, tree, ...fit } = result;
  const profiles =
    data && hasProfiles(fit) ? createProfiles(result, { data, weights }, source.categoryColumns) : undefined;
  const figures =
    view &&
    data &&
    (await import("../report/figures.ts")).buildFitFigures(
      data,
      result,
      { ...view, weights, dates },
      profiles,
    );
  return {
    title,
    fit,
    dates,
    truth,
    profiles,
    figures,
    methodDescription: describeMethod(fit, options),
    diagnostics: [...diagnostics, ...fit.diagnostics],
    legend: await createLegend(fit, options, dates),
  };
}

function describeMethod({ method, diagnostics }: Fit, options: JobOptions): string {
  if (getFitOptions(options).init !== undefined)
    return `${method}, by Lloyd's algorithm from the given initialization`;
  const requested = validateJobOptions(options).name;
  // That note describes the model more exactly than the method's description does.
  if (requested !== method && diagnostics.some(({ code }) => code === "AUTO_SELECTED"))
    return `${requested} chose ${method}`;
  return `${requested === method ? "" : `${requested} chose `}${method}, ${METHODS[method].description.replace(/ \(.*\)$/, "")}`;
}

async function createLegend(
  fit: Fit,
  options: JobOptions,
  dates: string[] = [],
): Promise<LegendEntry[] | undefined> {
  const { locale, legendFormat: format } = options;
  const hasClasses = fit.cuts && fit.ranges;
  if (!options.legend && !locale && !format && !(options.classLabel && hasClasses)) return undefined;
  if (!hasClasses)
    throw createInputError(
      "NO_CUTS",
    )`${option("legend")} requires one column and a method that gives cuts. Change ${option("columns")} or ${option("method")}.`;
  const { legend } = await import("../api/legend.ts");
  return legend(fit, { locale, format, dates: dates.length > 0 });
}
