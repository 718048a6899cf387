// Each kind of model as SQL, from the columns that its preprocessing produces.
import { NOISE_LABEL } from "../../data/labels.ts";
import type { Projection } from "../../models/axis.ts";
import { toCentersModel } from "../../models/fuzzy.ts";
import type { Model } from "../../models/registry.ts";
import type { Scaling } from "../../preprocessing/scaling.ts";
import { assignByCost, createDistanceTable, createGaussianTable } from "./costs.ts";
import { buildScaledCoordinates } from "./preprocessing.ts";
import type { Scope } from "./scope.ts";
import type { SqlBuilder } from "./sql-builder.ts";

export interface LabelExpressions {
  /** An integer: the cluster, or `NOISE_LABEL`. */
  label: string;
  /** For a mixture, the logarithm of its density in scaled coordinates. */
  logDensity?: string;
}

type LabelBuilders = {
  [Kind in Model as Kind["kind"]]: (scope: Scope, model: Kind, doubles: string[]) => LabelExpressions;
};

/** A component whose log density is this far below the highest adds nothing, and its exponential would underflow. */
const MIN_RELATIVE_LOG_DENSITY = -700;

const LABEL_BUILDERS: LabelBuilders = {
  cuts: ({ builder }, { cuts, closed }, [double]) => ({ label: builder.findInterval(double, cuts, closed) }),
  axis(scope, model, doubles) {
    const [position] = scope.define([buildProjection(scope.builder, model, doubles)]);
    return { label: scope.builder.findInterval(position, model.cuts, model.closed) };
  },
  centers: (scope, { scaling, centers }, doubles) => ({
    label: assignByCost(scope, createDistanceTable(centers, definePoint(scope, scaling, doubles))).index,
  }),
  fuzzy: (scope, model, doubles) =>
    model.cuts
      ? { label: scope.builder.findInterval(doubles[0], model.cuts) }
      : buildLabel(scope, toCentersModel(model), doubles),
  gaussians(scope, { scaling, components, clusters, noiseScore }, doubles) {
    const { builder } = scope;
    const table = createGaussianTable(builder, components, definePoint(scope, scaling, doubles));
    const { index, lowestCost, buildSum } = assignByCost(scope, table);
    const label = clusters ? lookUpCluster(builder, clusters, scope.define([index])[0]) : index;
    const density = buildSum((cost) => `exp(greatest(${lowestCost} - ${cost}, ${MIN_RELATIVE_LOG_DENSITY}))`);
    return {
      label:
        noiseScore === undefined ? label : markNoise(label, lowestCost, builder.formatNumber(-noiseScore)),
      logDensity: `(ln(${density}) - ${lowestCost})`,
    };
  },
  landmarks(scope, { scaling, landmarks, clusters, radii }, doubles) {
    if (landmarks.length === 0) return { label: String(NOISE_LABEL) };
    const { builder } = scope;
    const { index, lowestCost } = assignByCost(
      scope,
      createDistanceTable(landmarks, definePoint(scope, scaling, doubles)),
    );
    const [nearest] = scope.define([index]);
    const label = lookUpCluster(builder, clusters, nearest);
    if (!radii) return { label };
    const squaredRadius = builder.getItem(
      radii.map((radius) => radius * radius),
      nearest,
    );
    return { label: markNoise(label, lowestCost, squaredRadius) };
  },
};

/** `doubles` are the preprocessed columns of a row that is not missing. */
export function buildLabel(scope: Scope, model: Model, doubles: string[]): LabelExpressions {
  return LABEL_BUILDERS[model.kind](scope, model as never, doubles);
}

/** A row's position along an axis. */
export function buildProjection(
  builder: SqlBuilder,
  { axis, origins }: Projection,
  doubles: string[],
): string {
  const terms = doubles.map(
    (double, index) =>
      `${builder.subtractConstant(double, origins[index])} * ${builder.formatNumber(axis[index])}`,
  );
  return `(${terms.join(" + ")})`;
}

function lookUpCluster(builder: SqlBuilder, clusters: number[], index: string): string {
  return `CAST(${builder.getItem(clusters, index)} AS INTEGER)`;
}

function markNoise(label: string, cost: string, maxCost: string): string {
  return `CASE WHEN ${cost} > ${maxCost} THEN ${NOISE_LABEL} ELSE ${label} END`;
}

function definePoint(scope: Scope, scaling: Scaling, doubles: string[]): string[] {
  return scope.define(buildScaledCoordinates(scope.builder, scaling, doubles));
}
