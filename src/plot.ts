export {
  type ColorScale,
  type ColorScaleOptions,
  createColorScale,
  SCHEME_NAMES,
} from "./plot/color-scale.ts";
export { toSVG } from "./plot/draw/svg-file.ts";
export {
  plot,
  plotComparison,
  plotConfusion,
  plotDendrogram,
  plotDistributions,
  plotLegend,
  plotMap,
  plotProfiles,
  plotQQ,
  plotScores,
} from "./plot/figures.ts";
export type {
  ComparisonPlotOptions,
  DendrogramOptions,
  DistributionPlotOptions,
  FigureOptions,
  LegendPlotOptions,
  MapOptions,
  PlotOptions,
  ProfilesPlotOptions,
} from "./plot/options.ts";
export { comparisonReport } from "./report/html/comparison.ts";
export type { ComparisonReportOptions } from "./report/html/file.ts";
export { type ReportOptions, report } from "./report/html/fit.ts";
export { paperReport } from "./report/html/paper.ts";
