// A scene is the plain data that a figure shows. Building one needs no DOM, so it can run in a worker.

import type { Data } from "../../data/dataset.ts";
import { createInputError, option, value } from "../../diagnostics/diagnostic.ts";
import type { Evaluation } from "../../evaluation/evaluate.ts";
import { formatPercent } from "../../format/numbers.ts";
import type { Scale } from "../../histogram/choose-axis.ts";
import type { Candidate } from "../../models/clustering.ts";
import { findLatitudeColumn } from "../../preprocessing/metric.ts";
import { getClusterColors, resolveClusterColors } from "../draw/colors.ts";
import type { Locations } from "../map/features.ts";
import { buildMapScene, type MapScene } from "../map/scene.ts";
import { buildStripsOrPanels, type PanelsScene, type StripsScene } from "./comparison.ts";
import { type Fit, getRowLabels, type PlotData, type PlotDataOptions, readPlotData } from "./data.ts";
import type { DendrogramScene } from "./dendrogram.ts";
import type { DistributionsScene, QQScene } from "./distributions.ts";
import { buildHistogramScene, type HistogramScene } from "./histogram.ts";
import { hasOrderedClusters } from "./legend.ts";
import type { ProfilesScene } from "./profiles.ts";
import type { View } from "./projection.ts";
import { buildScatterScene, projectData, type ScatterScene } from "./scatter.ts";
import type { LegendScene } from "./swatches.ts";
export type Scene =
  | HistogramScene
  | ScatterScene
  | StripsScene
  | PanelsScene
  | ScoresScene
  | ConfusionScene
  | MapScene
  | LegendScene
  | QQScene
  | DistributionsScene
  | ProfilesScene
  | DendrogramScene;

export interface ScoresScene {
  kind: "scores";
  candidates: Candidate[];
  /** The result's k, which is below that of the chosen candidate if components were merged. */
  clusterCount?: number;
}

export interface ConfusionScene {
  kind: "confusion";
  evaluation: Evaluation;
}

/** The options of figures that take data. */
export interface SceneOptions extends View, PlotDataOptions {
  /** The default, "auto", selects a log scale for heavy tails. */
  scale?: Scale;
}

export interface FitSceneOptions extends SceneOptions {
  /** The color of each cluster, such as the `colors` of `createColorScale`. */
  colors?: readonly string[];
}

/** A result in a comparison. It is titled by `name` or its method, and shows its misclassification rate if it has one. */
export type NamedFit = Fit & { name?: string; evaluation?: Evaluation };

/** A histogram for one column, a map for longitude and latitude, and otherwise a scatter. */
export function buildFitScene(data: Data, fit: Fit, options: FitSceneOptions): Scene {
  const plotData = readPlotData(data, fit, options);
  const colors =
    resolveClusterColors(options.colors, fit.k) ?? getClusterColors(fit.k, hasOrderedClusters(fit));
  const locations = (options.x ?? options.y ?? options.scale) === undefined && findLocations(plotData, fit);
  if (locations)
    return buildMapScene(locations, { ...fit, labels: getRowLabels(fit, plotData) } as Fit, {
      scheme: colors,
    });
  const scene =
    plotData.columns.length === 1 && !plotData.axisMetadata[0].categories
      ? buildHistogramScene(plotData, fit, options.scale)
      : buildScatterScene(projectData(plotData, options, { ...fit.model, axis: fit.axis }), fit);
  return { ...scene, legend: { ...scene.legend, colors } };
}

/** The columns as locations, if the model treats them as such, or if their names and ranges are those of degrees. */
function findLocations({ columns, names }: PlotData, { model }: Fit): Locations | undefined {
  const latitudeColumn =
    model.preprocessing?.find((step) => step.type === "spherical")?.latitudeColumn ??
    findLatitudeColumn(names);
  if (latitudeColumn === undefined) return undefined;
  const [latitude, longitude] = [columns[latitudeColumn], columns[1 - latitudeColumn]];
  const isOutOfRange =
    latitude.some((degrees) => Math.abs(degrees) > 90) ||
    longitude.some((degrees) => Math.abs(degrees) > 360);
  return isOutOfRange ? undefined : { longitude, latitude };
}

export function buildScoresScene(fit: Pick<Fit, "candidates"> & { k?: number }): ScoresScene {
  if (!fit?.candidates?.some(({ bic }) => Number.isFinite(bic)))
    throw createInputError(
      "NO_CANDIDATES",
    )`The result has no candidates to plot, since its method compared no likelihoods. Fit with ${option("method", "mixture")}.`;
  return { kind: "scores", candidates: fit.candidates, clusterCount: fit.k };
}

export function buildConfusionScene(evaluation: Evaluation): ConfusionScene {
  if (!Array.isArray(evaluation?.confusion))
    throw createInputError(
      "INVALID_RESULT",
    )`evaluation must be a result of evaluate(labels, truth); received ${value(evaluation)}.`;
  return { kind: "confusion", evaluation };
}

/** Strips for one column, and small scatters for many. */
export function buildComparisonScene(data: Data, fits: readonly NamedFit[], options: SceneOptions): Scene {
  if (!Array.isArray(fits) || fits.length === 0)
    throw createInputError(
      "INVALID_RESULT",
    )`fits must be a non-empty array of results of cluster(); received ${value(fits)}.`;
  const getName = ({ name, method }: NamedFit): string => name ?? method;
  const needsK = (fit: NamedFit): boolean =>
    fit.k !== fits[0].k || fits.some((other) => getName(other) === getName(fit) && other.k !== fit.k);
  const entries = fits.map((fit) => ({
    fit,
    name: needsK(fit) ? `${getName(fit)}, k = ${fit.k}` : getName(fit),
    detail: fit.evaluation
      ? `${formatPercent(fit.evaluation.overlap)} misclassified`
      : `${formatPercent(fit.explained)} explained`,
  }));
  return buildStripsOrPanels(readPlotData(data, fits[0], options), entries, options);
}
