import type { ClassSource } from "../api/classes.ts";
import type { DistributionFit } from "../api/fit-distributions.ts";
import type { Data } from "../data/dataset.ts";
import type { Evaluation } from "../evaluation/evaluate.ts";
import type { ClusterProfile } from "../evaluation/profiles.ts";
import { measureLegendWidth } from "./draw/legend.ts";
import { drawScene } from "./draw/scene.ts";
import type { GeoData, Locations } from "./map/features.ts";
import { buildMapScene } from "./map/scene.ts";
import {
  type ComparisonPlotOptions,
  createCanvas,
  DENDROGRAM_RULES,
  type DendrogramOptions,
  DISTRIBUTION_RULES,
  type DistributionPlotOptions,
  FIGURE_RULES,
  type FigureOptions,
  LEGEND_PLOT_RULES,
  type LegendPlotOptions,
  MAP_RULES,
  type MapOptions,
  PLOT_RULES,
  type PlotOptions,
  PROFILES_RULES,
  type ProfilesPlotOptions,
  SCENE_RULES,
} from "./options.ts";
import type { Fit } from "./scene/data.ts";
import { buildDendrogramScene } from "./scene/dendrogram.ts";
import { buildDistributionsScene, buildQQScene, type DistributionSource } from "./scene/distributions.ts";
import { buildProfilesScene } from "./scene/profiles.ts";
import {
  buildComparisonScene,
  buildConfusionScene,
  buildFitScene,
  buildScoresScene,
  type NamedFit,
} from "./scene/scene.ts";
import { buildLegendScene } from "./scene/swatches.ts";

/**
 * Draws a result over the data that it was made from. One column gives a histogram colored by cluster, with
 * the cuts and any fitted density. Many columns give a scatter with centers, and boundaries or ellipses.
 *
 * @example
 * document.body.append(plot(prices, cluster(prices, { k: 4 })));
 */
export function plot(data: Data, fit: Fit, options: PlotOptions = {}): SVGSVGElement {
  const canvas = createCanvas(options, PLOT_RULES);
  return drawScene(buildFitScene(data, fit, options), canvas);
}

/**
 * Draws several results for the same data side by side: as strips under one column's histogram, or as small scatters.
 *
 * @example
 * plotComparison(prices, compare(prices, { k: 5 }).methods);
 */
export function plotComparison(
  data: Data,
  fits: readonly NamedFit[],
  options: ComparisonPlotOptions = {},
): SVGSVGElement {
  const canvas = createCanvas(options, { ...FIGURE_RULES, ...SCENE_RULES });
  return drawScene(buildComparisonScene(data, fits, options), canvas);
}

/**
 * Draws a map colored by class: GeoJSON or TopoJSON with one feature for each row, any features joined to the rows
 * by `keys`, or points.
 *
 * @example
 * plotMap(counties, cluster(rates, { k: 5 }), { keys: fipsCodes, scheme: "Blues" });
 */
export function plotMap(
  geometry: GeoData | Locations,
  fit: ClassSource,
  options: MapOptions = {},
): SVGSVGElement {
  const canvas = createCanvas(options, MAP_RULES);
  return drawScene(buildMapScene(geometry, fit, options), canvas);
}

/**
 * Draws the legend of a result, a saved model or cuts, in the colors of `createColorScale`.
 *
 * @example
 * plotLegend(fit, { scheme: "Blues", format: { style: "percent" }, title: "Unemployment" });
 */
export function plotLegend(fit: ClassSource, options: LegendPlotOptions = {}): SVGSVGElement {
  const canvas = createCanvas(options, LEGEND_PLOT_RULES);
  const scene = buildLegendScene(fit, options);
  return drawScene(scene, {
    ...canvas,
    width: options.width ?? measureLegendWidth(scene.swatches, options.title),
  });
}

/**
 * Draws the most distinctive columns of each cluster.
 *
 * @example
 * plotProfiles(describeClusters(customers, fit.labels));
 */
export function plotProfiles(
  profiles: readonly ClusterProfile<unknown>[],
  options: ProfilesPlotOptions = {},
): SVGSVGElement {
  const canvas = createCanvas(options, PROFILES_RULES);
  return drawScene(buildProfilesScene(profiles, options), canvas);
}

/**
 * Draws the top of the merge tree of a hierarchical result.
 *
 * @example
 * plotDendrogram(cluster(customers, { method: "hierarchical", k: 4 }));
 */
export function plotDendrogram(fit: Fit, options: DendrogramOptions = {}): SVGSVGElement {
  const canvas = createCanvas(options, DENDROGRAM_RULES);
  return drawScene(buildDendrogramScene(fit, options), canvas);
}

/**
 * Draws the quantiles of one column against those of a fitted distribution. The default is the family with the
 * lowest BIC.
 *
 * @example
 * plotQQ(rates, fitDistributions(rates)[1]);
 */
export function plotQQ(
  values: Data,
  distribution?: DistributionSource,
  options: DistributionPlotOptions = {},
): SVGSVGElement {
  const canvas = createCanvas(options, DISTRIBUTION_RULES);
  return drawScene(buildQQScene(values, distribution, options), canvas);
}

/**
 * Draws the histogram of one column under the densities of the first four `fits`.
 *
 * @example
 * plotDistributions(rates, fitDistributions(rates));
 */
export function plotDistributions(
  values: Data,
  fits?: readonly DistributionFit[],
  options: DistributionPlotOptions = {},
): SVGSVGElement {
  const canvas = createCanvas(options, DISTRIBUTION_RULES);
  return drawScene(buildDistributionsScene(values, fits, options), canvas);
}

/**
 * Draws a confusion table as a heat map.
 *
 * @example
 * plotConfusion(evaluate(fit.labels, species));
 */
export function plotConfusion(evaluation: Evaluation, options: FigureOptions = {}): SVGSVGElement {
  return drawScene(buildConfusionScene(evaluation), createCanvas(options, FIGURE_RULES));
}

/**
 * Draws the score of each candidate model, against k if k was searched.
 *
 * @example
 * plotScores(cluster(prices));
 */
export function plotScores(fit: Pick<Fit, "candidates">, options: FigureOptions = {}): SVGSVGElement {
  return drawScene(buildScoresScene(fit), createCanvas(options, FIGURE_RULES));
}
