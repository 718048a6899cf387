import { formatQuantity } from "../../diagnostics/diagnostic.ts";
import {
  type Axis,
  createClampedScale,
  createPositionScale,
  getAxisValue,
  withDomain,
} from "../../histogram/axis.ts";
import { chooseAxis, type Scale } from "../../histogram/choose-axis.ts";
import type { Model } from "../../models/registry.ts";
import { findLatitudeColumn } from "../../preprocessing/metric.ts";
import { traceBoundaries } from "./boundaries.ts";
import { type Fit, getRowLabels, type PlotData, predictColumns } from "./data.ts";
import type { Point } from "./densities.ts";
import { computePlanarMoments, type PlanarMoments, traceEllipse, traceFittedEllipses } from "./ellipses.ts";
import { buildSceneLegend, getSampleCaptions, type SceneLegend } from "./legend.ts";
import { buildPointLayer, type DetailLevel, type PointLayer, type Projected } from "./points.ts";
import { choosePlane, type Direction, type FeatureSpace, type View } from "./projection.ts";

/** The figure of a many-column result. Points are in axis positions. */
export interface ScatterScene {
  kind: "scatter";
  axes: [Axis, Axis];
  points: PointLayer;
  /** By cluster, as are `moments` and `ellipses`. NaN for an empty cluster. */
  centers: Point[];
  moments: PlanarMoments[];
  ellipses: Point[][];
  boundaries: Point[][];
  legend: SceneLegend;
  captions: string[];
}

/** The data on a plane, over which any number of results can be drawn. */
export interface ProjectedData extends Projected {
  data: PlotData;
  plane: [Direction, Direction];
}

interface Outlines {
  ellipses?: Point[][];
  boundaries?: Point[][];
  caption?: string;
}

interface OutlineContext {
  projected: ProjectedData;
  fit: Fit;
  moments: PlanarMoments[];
  detail: DetailLevel;
}

const FULL_DETAIL: DetailLevel = { maxDotCount: 4000, columns: 160, rows: 104 };

/** The margin beyond the outermost rows, as a fraction of an axis. */
const PADDING = 0.04;

/** Undefined for clusters of arbitrary shape, whose mean and covariance are misleading. */
const OUTLINE_TRACERS: {
  [Kind in Model["kind"]]: (
    context: OutlineContext,
    model: Extract<Model, { kind: Kind }>,
  ) => Outlines | undefined;
} = {
  cuts: tracePartition,
  axis: tracePartition,
  centers: tracePartition,
  fuzzy: tracePartition,
  gaussians(context, model) {
    if (model.components.length > model.k) return undefined;
    const { projected } = context;
    const ellipses = traceFittedEllipses(projected, projected.plane, model);
    return ellipses
      ? { ellipses, caption: "Ellipses: 95% of each fitted component" }
      : traceEmpiricalEllipses(context);
  },
  landmarks: () => undefined,
};

export function projectData(
  data: PlotData,
  view: View & { scale?: Scale },
  space: FeatureSpace = {},
): ProjectedData {
  const plane = choosePlane(data, view, space);
  const isGeographic = findLatitudeColumn(plane.map(({ label }) => label)) !== undefined;
  const axes = plane.map(({ label, isDate, categories, values, column }): Axis => {
    if (categories)
      return { label, categories, spacing: { kind: "linear" }, min: -0.5, max: categories.length - 0.5 };
    const isLogTransformed = space.preprocessing?.some(
      (step) => step.type === "log" && step.column === column,
    );
    const defaultScale = isLogTransformed ? "log" : isGeographic ? "linear" : "auto";
    const axis = chooseAxis(values, { label, isDate }, view.scale ?? defaultScale);
    return withDomain(axis, getAxisValue(axis, -PADDING), getAxisValue(axis, 1 + PADDING));
  }) as ProjectedData["axes"];
  return { data, plane, values: [plane[0].values, plane[1].values], axes };
}

export function buildScatterScene(projected: ProjectedData, fit: Fit, detail = FULL_DETAIL): ScatterScene {
  const { data, plane, axes } = projected;
  const labels = getRowLabels(fit, data);
  const moments = computePlanarMoments(projected, labels, fit.sizes);
  const traceOutlines = OUTLINE_TRACERS[fit.model.kind] as (
    context: OutlineContext,
    model: Model,
  ) => Outlines | undefined;
  const outlines = axes.some(({ categories }) => categories)
    ? undefined
    : traceOutlines({ projected, fit, moments, detail }, fit.model);
  const scales = axes.map(createClampedScale);
  const centers = moments.map(({ mean, representative }, cluster) => {
    if (!outlines) return representative;
    const center = [fit.centers[cluster]].flat();
    return plane.map(({ column }, index) =>
      column === undefined || center.length !== data.columns.length
        ? mean[index]
        : scales[index](center[column]),
    ) as Point;
  });
  const points = buildPointLayer(projected, labels, fit.sizes, detail);
  const hiddenColumns = plane[0].form
    ? []
    : data.axisMetadata.filter(
        ({ categories }, column) => categories && !plane.some((direction) => direction.column === column),
      );
  const captions = [
    outlines?.caption,
    points.cells && "Stronger color: more rows",
    hiddenColumns.length > 0 && `Also clustered on ${hiddenColumns.map(({ label }) => label).join(", ")}`,
    points.incompleteCount > 0 &&
      `Not drawn: ${formatQuantity(points.incompleteCount, "row")} with a missing coordinate`,
    ...getSampleCaptions(data, fit),
  ];
  return {
    kind: "scatter",
    axes,
    points,
    centers,
    moments,
    ellipses: outlines?.ellipses ?? [],
    boundaries: outlines?.boundaries ?? [],
    legend: buildSceneLegend(fit),
    captions: captions.filter((caption) => typeof caption === "string"),
  };
}

function tracePartition(context: OutlineContext): Outlines {
  const boundaries = findBoundaries(context);
  if (!boundaries) return traceEmpiricalEllipses(context);
  return { boundaries, caption: boundaries.length > 0 ? "Lines: the boundaries" : undefined };
}

function traceEmpiricalEllipses({ moments }: OutlineContext): Outlines {
  return {
    ellipses: moments.map((cluster) => traceEllipse(cluster)),
    caption: "Ellipses: about 95% of each cluster",
  };
}

/** Undefined if the two coordinates do not determine a row's label. */
function findBoundaries({
  projected: { data, plane, axes },
  fit,
  detail,
}: OutlineContext): Point[][] | undefined {
  if (fit.cuts && fit.axis && plane[0].form?.weights === fit.axis) {
    return fit.cuts
      .map(createPositionScale(axes[0]))
      .filter((x) => x > 0 && x < 1)
      .map((x) => [0, 1].map((y): Point => [x, y]));
  }
  if (data.columns.length > 2 || plane[0].column === plane[1].column) return undefined;
  return traceBoundaries((points) => {
    const columns = axes.map((axis, index) => points.map((point) => getAxisValue(axis, point[index])));
    return predictColumns(fit, plane[0].column === 0 ? columns : columns.reverse());
  }, detail.rows);
}
