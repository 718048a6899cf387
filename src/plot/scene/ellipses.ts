import { least, range } from "d3-array";
import { sampleRowIndices } from "../../data/select-rows.ts";
import { createClampedScale, createPositionScale } from "../../histogram/axis.ts";
import { sumBy } from "../../math/arrays.ts";
import { clamp } from "../../math/floats.ts";
import { type GaussiansModel, getComponents } from "../../models/gaussians.ts";
import { invertValue, type MonotoneStep } from "../../preprocessing/monotone.ts";
import type { Point } from "./densities.ts";
import type { Projected } from "./points.ts";
import { type Direction, evaluateForm, type LinearForm } from "./projection.ts";

/** The mean and covariance of a cluster in the plane of a scatter. */
export interface PlanarMoments {
  mean: Point;
  xx: number;
  xy: number;
  yy: number;
}

export interface ClusterMoments extends PlanarMoments {
  /** The row nearest to the mean. Unlike the mean, it lies within a curved cluster. */
  representative: Point;
}

/** The Mahalanobis radius that contains 95% of a bivariate normal distribution. */
const RADIUS = Math.sqrt(-2 * Math.log(0.05));
const VERTEX_COUNT = 72;
const LINE_BREAK: Point = [Number.NaN, Number.NaN];
const SAMPLE_ROW_COUNT = 50_000;

/**
 * The 95% contour of each cluster's component. It is curved where an axis shows a transformed column in the data's
 * units. Undefined if a column on an axis is not a monotone function of one feature.
 */
export function traceFittedEllipses(
  { axes }: Projected,
  plane: Direction[],
  model: GaussiansModel,
): Point[][] | undefined {
  const steps = model.preprocessing?.filter(({ type }) => type !== "impute") ?? [];
  const monotoneSteps = steps.filter(
    (step): step is MonotoneStep => step.type === "log" || step.type === "rank",
  );
  if (plane.some(({ form }) => !form) && monotoneSteps.length < steps.length) return undefined;
  const origins = model.scaling.origins.map(() => 0);
  const [xForm, yForm] = plane.map(
    ({ form, column }) => form ?? { weights: origins.map((_, index) => Number(index === column)), origins },
  );
  const [scaleX, scaleY] = plane.map(({ column }, index) => {
    const getPosition = createPositionScale(axes[index]);
    const columnSteps = monotoneSteps.filter((step) => step.column === column);
    return (coordinate: number) =>
      getPosition(columnSteps.reduceRight((inner, step) => invertValue(step, inner), coordinate));
  });
  // The model has no variance for a feature that it ignores.
  if (plane.some(({ column }) => column !== undefined && model.scaling.factors[column] === 0))
    return undefined;
  return getComponents(model)
    .sort((first, second) => first.cluster - second.cluster)
    .map(({ mean, covariance }) => {
      const computeCovariance = (left: LinearForm, right: LinearForm): number =>
        sumBy(
          left.weights,
          (leftWeight, row) =>
            leftWeight &&
            leftWeight * sumBy(right.weights, (weight, column) => weight && weight * covariance[row][column]),
        );
      const moments: PlanarMoments = {
        mean: [evaluateForm(xForm, mean), evaluateForm(yForm, mean)],
        xx: computeCovariance(xForm, xForm),
        xy: computeCovariance(xForm, yForm),
        yy: computeCovariance(yForm, yForm),
      };
      return traceEllipse(moments, ([x, y]) => [scaleX(x), scaleY(y)]);
    });
}

/** The moments of each cluster in axis positions, from a sample of its rows. NaN for an empty cluster. */
export function computePlanarMoments(
  { axes, values: [xs, ys] }: Projected,
  labels: Int32Array,
  sizes: number[],
): ClusterMoments[] {
  const [scaleX, scaleY] = axes.map(createClampedScale);
  const members = sizes.map((): Point[] => []);
  const addRow = (row: number): void => {
    if (Number.isFinite(xs[row]) && Number.isFinite(ys[row]))
      members[labels[row]].push([scaleX(xs[row]), scaleY(ys[row])]);
  };
  // The sample could miss a small cluster, so those are taken whole.
  const isSmall = sizes.map((size) => size * SAMPLE_ROW_COUNT < 100 * labels.length);
  for (const row of sampleRowIndices(labels.length, SAMPLE_ROW_COUNT))
    if (isSmall[labels[row]] === false) addRow(row);
  if (isSmall.includes(true))
    for (let row = 0; row < labels.length; row++) if (labels[row] >= 0 && isSmall[labels[row]]) addRow(row);
  return members.map((points) => {
    const computeMean = (term: (point: Point) => number): number => sumBy(points, term) / points.length;
    const [meanX, meanY] = [computeMean(([x]) => x), computeMean(([, y]) => y)];
    return {
      mean: [meanX, meanY],
      representative: least(points, ([x, y]: Point) => (x - meanX) ** 2 + (y - meanY) ** 2) ?? [meanX, meanY],
      xx: computeMean(([x]) => (x - meanX) ** 2),
      xy: computeMean(([x, y]) => (x - meanX) * (y - meanY)),
      yy: computeMean(([, y]) => (y - meanY) ** 2),
    };
  });
}

/** The 95% ellipse, in positions. NaN marks a part outside the frame. */
export function traceEllipse(
  { mean: [x, y], xx, xy, yy }: PlanarMoments,
  toPosition = (point: Point): Point => point,
): Point[] {
  const width = Math.sqrt(xx);
  const shear = width > 0 ? xy / width : 0;
  const height = Math.sqrt(Math.max(yy - shear ** 2, 0));
  const vertices = range(VERTEX_COUNT + 1).map((index) => {
    const angle = (2 * Math.PI * index) / VERTEX_COUNT;
    const [cos, sin] = [RADIUS * Math.cos(angle), RADIUS * Math.sin(angle)];
    return toPosition([x + width * cos, y + shear * cos + height * sin]);
  });
  return vertices.flatMap((vertex, index): Point[] => {
    if (vertex.every(isOnAxis)) return [vertex];
    return [clipToFrame(vertices[index - 1], vertex), LINE_BREAK, clipToFrame(vertices[index + 1], vertex)];
  });
}

/** The intersection of the frame with the segment from `inside` to `outside`. */
function clipToFrame(inside: Point | undefined, outside: Point): Point {
  if (!inside?.every(isOnAxis)) return LINE_BREAK;
  const fractions = outside.map((end, axis) =>
    isOnAxis(end) ? 1 : (clamp(end, 0, 1) - inside[axis]) / (end - inside[axis]),
  );
  return inside.map((start, axis) => start + Math.min(...fractions) * (outside[axis] - start)) as Point;
}

function isOnAxis(position: number): boolean {
  return position >= 0 && position <= 1;
}
