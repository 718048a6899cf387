// Loaded on demand: a terminal summary needs no scene.

import { type DistributionFit, fitDistributions } from "../api/fit-distributions.ts";
import type { Data } from "../data/dataset.ts";
import { InputError } from "../diagnostics/diagnostic.ts";
import type { ClusterProfile } from "../evaluation/profiles.ts";
import { getClusterColors } from "../plot/draw/colors.ts";
import type { Fit } from "../plot/scene/data.ts";
import { buildDendrogramScene } from "../plot/scene/dendrogram.ts";
import {
  buildDistributionsScene,
  buildQQScene,
  type DistributionSceneOptions,
  type DistributionSource,
} from "../plot/scene/distributions.ts";
import { hasOrderedClusters } from "../plot/scene/legend.ts";
import { buildProfilesScene } from "../plot/scene/profiles.ts";
import { buildFitScene, type FitSceneOptions, type Scene, type SceneOptions } from "../plot/scene/scene.ts";
import { isDistributionFamily } from "../statistics/distributions.ts";
import { MAX_DETAILED_CLUSTERS } from "./profiles.ts";

/** The scenes of a fit's report. */
export interface FitFigures {
  /** The histogram or scatter plot. */
  scene: Scene;
  /** The color of each cluster. */
  colors: string[];
  map?: Scene;
  profiles?: Scene;
  dendrogram?: Scene;
  distribution?: DistributionFigures;
}

export interface FigureOptions extends FitSceneOptions {
  /** Builds only the main scene. */
  isOverviewOnly?: boolean;
  /** Results for the same rows and weights. The distribution figures do not depend on k, and cost more than a fit. */
  distributionCache?: DistributionCache;
}

export type DistributionCache = Map<string, DistributionFigures | undefined>;

export interface DistributionFigures {
  /** The best families' densities over the histogram. */
  densities: Scene;
  qq: Scene;
}

export function buildFitFigures(
  data: Data,
  fit: Fit,
  { isOverviewOnly, distributionCache = new Map(), ...options }: FigureOptions,
  profiles?: ClusterProfile[],
): FitFigures {
  const scene = buildFitScene(data, fit, options);
  const colors = [...(options.colors ?? getClusterColors(fit.k, hasOrderedClusters(fit)))];
  if (isOverviewOnly) return { scene, colors };
  const hasDistribution = scene.kind === "histogram" && !scene.axis.isDate;
  const key = JSON.stringify([
    fit.model.missingValues,
    options.scale,
    isFamilyCut(fit) && [fit.method, fit.parameters],
  ]);
  if (hasDistribution && !distributionCache.has(key))
    distributionCache.set(key, checkDistribution(data, fit, options));
  return {
    scene,
    colors,
    profiles:
      profiles && fit.k <= MAX_DETAILED_CLUSTERS ? buildProfilesScene(profiles, { colors }) : undefined,
    dendrogram: fit.tree && fit.labels && buildDendrogramScene(fit),
    distribution: hasDistribution ? distributionCache.get(key) : undefined,
  };
}

/** The Q-Q plot is of `checked`, which defaults to the best of `fits`. */
export function buildDistributionFigures(
  data: Data,
  fits: DistributionFit[],
  options: DistributionSceneOptions,
  checked: DistributionSource = fits[0],
): DistributionFigures {
  return {
    densities: buildDistributionsScene(data, fits, options),
    qq: buildQQScene(data, checked, options),
  };
}

function isFamilyCut({ method, parameters }: Fit): boolean {
  return isDistributionFamily(method) && parameters !== undefined;
}

/** Checks the family that was cut, or else the best one. */
function checkDistribution(
  data: Data,
  fit: Fit,
  { weights, scale }: SceneOptions,
): DistributionFigures | undefined {
  const { columns, missingValues } = fit.model;
  try {
    const fits = fitDistributions(data, { columns, missingValues, weights });
    return buildDistributionFigures(
      data,
      fits,
      { columns, missingValues, weights, scale },
      isFamilyCut(fit) ? fit : undefined,
    );
  } catch (error) {
    if (error instanceof InputError && error.code === "CONSTANT_DATA") return undefined;
    throw error;
  }
}
