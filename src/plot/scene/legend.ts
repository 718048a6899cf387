import type { Dataset } from "../../data/dataset.ts";
import { formatQuantity } from "../../diagnostics/diagnostic.ts";
import { sumBy } from "../../math/arrays.ts";
import { getClusterColors } from "../draw/colors.ts";
import type { Fit } from "./data.ts";

/** The meaning of a figure's colors. */
export interface SceneLegend {
  /** The color of each cluster. */
  colors: string[];
  clusters: { label: string; detail: string }[];
  noiseCount: number;
}

export function buildSceneLegend(fit: Fit, labels: string[] = []): SceneLegend {
  const clusters = fit.sizes.map((size, cluster) => ({
    label: labels[cluster] ?? "",
    detail: formatQuantity(size, "row"),
  }));
  return { colors: getClusterColors(fit.k, hasOrderedClusters(fit)), clusters, noiseCount: fit.noise };
}

/** Whether the clusters are ordered along one column or axis. */
export function hasOrderedClusters({ cuts, centers }: Fit): boolean {
  return cuts !== undefined || typeof centers[0] === "number";
}

/** A caption if the data is a sample of the fitted rows. */
export function getSampleCaptions({ rowCount }: Dataset, { sizes }: Fit): string[] {
  const total = sumBy(sizes, (size) => size);
  return rowCount < total ? [`Drawn from a sample of ${formatQuantity(rowCount, "row")}`] : [];
}
