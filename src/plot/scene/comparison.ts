import type { Axis } from "../../histogram/axis.ts";
import { type Bin, fillBins } from "../../histogram/bins.ts";
import type { Scale } from "../../histogram/choose-axis.ts";
import { type ClassInterval, findClassIntervals } from "./class-intervals.ts";
import type { Fit, PlotData } from "./data.ts";
import { chooseFitBins } from "./histogram.ts";
import type { DetailLevel } from "./points.ts";
import type { View } from "./projection.ts";
import { buildScatterScene, projectData, type ScatterScene } from "./scatter.ts";

/** A result and its name in a comparison. */
export interface ComparisonEntry {
  name: string;
  fit: Fit;
  /** Short text beside the name, such as a score. */
  detail: string;
}

type EntryHeading = Omit<ComparisonEntry, "fit">;

/** One column's histogram, and how each method divides it. */
export interface StripsScene {
  axis: Axis;
  unit: string;
  kind: "strips";
  bins: Bin[];
  strips: (EntryHeading & { intervals: ClassInterval[]; k: number })[];
}

/** The same scatter once for each method. */
export interface PanelsScene {
  kind: "panels";
  panels: (EntryHeading & { scene: ScatterScene })[];
}

const PANEL_DETAIL: DetailLevel = { maxDotCount: 1200, columns: 60, rows: 48 };

export function buildStripsOrPanels(
  data: PlotData,
  entries: ComparisonEntry[],
  view: View & { scale?: Scale },
): StripsScene | PanelsScene {
  if (data.columns.length > 1 || data.axisMetadata[0].categories) {
    const projected = projectData(data, view, { preprocessing: entries[0].fit.model.preprocessing });
    const panels = entries.map(({ fit, ...caption }) => ({
      ...caption,
      scene: buildScatterScene(projected, fit, PANEL_DETAIL),
    }));
    return { kind: "panels", panels };
  }
  const binning = chooseFitBins(data, entries[0].fit, view.scale);
  const { axis, unit, total } = binning;
  const strips = entries.map(({ fit, ...caption }) => ({
    ...caption,
    intervals: findClassIntervals(fit, axis),
    k: fit.k,
  }));
  return { kind: "strips", axis, bins: fillBins(data, binning, { total }), unit, strips };
}
