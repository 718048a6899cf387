// The pass that labels every row, and aggregates each cluster.
import { MISSING_LABEL, NOISE_LABEL } from "../../../data/labels.ts";
import { sumBy } from "../../../math/arrays.ts";
import { computeFiniteWidth, computeUnitScale } from "../../../math/floats.ts";
import {
  createShiftScale,
  type IntervalStatistics,
  isWellConditioned,
  type ShiftScale,
  toIntervalStatistics,
} from "../../../math/interval-statistics.ts";
import type { ClusterRequest, ClusterResponse } from "../../../passes/multivariate.ts";
import { listDomainConditions } from "../inputs.ts";
import { buildLabel } from "../labels.ts";
import { buildScaledOffset } from "../offset.ts";
import { SubqueryScope } from "../scope.ts";
import type { Source } from "../source.ts";
import { buildSelect } from "../sql-builder.ts";
import { assertUnchanged, type TableStatistics } from "../table-statistics.ts";
import { buildFeatures } from "./features.ts";

/** A subquery of the usable rows, with the expressions to aggregate. */
interface LabeledRows {
  rows: string;
  label: string;
  logDensity?: string;
  features: string[];
}

/** The aggregates of the rows with one label. */
interface LabelGroup {
  count: number;
  weight: number;
  checksum: number;
  logLikelihood: number;
  /** Empty for noise and missing rows. */
  columns: IntervalStatistics[];
}

/** Takes one scan, or two if some cluster's sums around the column means are ill-conditioned. */
export async function summarizeClusters(
  source: Source,
  statistics: TableStatistics,
  request: ClusterRequest,
): Promise<ClusterResponse> {
  const { model, features, needsLogLikelihood } = request;
  const labeledRows = buildLabeledRows(source, request);
  const aroundMeans = features.columns.map(({ min, max, mean }) => ({
    origin: mean,
    scale: computeUnitScale(computeFiniteWidth(min, max) || Math.abs(min)),
    log: false,
  }));
  let groups = await queryGroups(source, labeledRows, new Array(model.k).fill(aroundMeans));
  assertUnchanged(statistics, groups);
  if (!groups.every(({ columns }) => columns.every(isWellConditioned))) {
    const fitToRange = ({ weight, min, max, shiftScale }: IntervalStatistics): ShiftScale =>
      weight > 0 ? createShiftScale(min, max, false) : shiftScale;
    const shiftScales = groups.slice(0, model.k).map(({ columns }) => columns.map(fitToRange));
    groups = await queryGroups(source, labeledRows, shiftScales);
    assertUnchanged(statistics, groups);
  }
  const [noise, missing] = groups.slice(model.k);
  return {
    clusters: groups.slice(0, model.k).map(({ count, weight, columns }) => ({
      count,
      weight,
      means: columns.map(({ mean }) => mean),
      sds: columns.map(({ sd }) => sd),
      ...(columns.length === 1 && { range: [columns[0].min, columns[0].max] as [number, number] }),
    })),
    imputableCount: statistics.imputableCount,
    noiseCount: noise.count,
    missingCount: statistics.missingCount + missing.count,
    ...(needsLogLikelihood && { logLikelihood: sumBy(groups, ({ logLikelihood }) => logLikelihood) }),
  };
}

function buildLabeledRows(
  source: Source,
  { model, features, needsLogLikelihood }: ClusterRequest,
): LabeledRows {
  const { builder } = source;
  const scope = new SubqueryScope(builder, source.usableRows);
  const { label, logDensity } = buildLabel(scope, model, buildFeatures(scope, source, model.preprocessing));
  const condition = listDomainConditions(builder, model.preprocessing, source.columns).join(" AND ");
  const [labelColumn] = scope.define([
    condition ? `CASE WHEN ${condition} THEN ${label} ELSE ${MISSING_LABEL} END` : label,
  ]);
  const featureColumns = buildFeatures(scope, source, features.steps);
  return {
    rows: scope.rows,
    label: labelColumn,
    logDensity: needsLogLikelihood ? logDensity : undefined,
    features: featureColumns,
  };
}

/** A group for each cluster, then for noise and for missing rows. `shiftScales` is indexed by cluster, then by feature. */
async function queryGroups(
  source: Source,
  { rows, label, logDensity, features }: LabeledRows,
  shiftScales: ShiftScale[][],
): Promise<LabelGroup[]> {
  const { builder } = source;
  const offsets = features.map((feature, index) => {
    const offset = buildScaledOffset(
      builder,
      feature,
      shiftScales.map((row) => row[index]),
      `greatest(${label}, 0)`,
    );
    return `CASE WHEN ${[`${label} >= 0`, ...source.positiveWeightConditions].join(" AND ")} THEN ${offset} END AS d${index}`;
  });
  const aggregates = features.flatMap((feature, index) => [
    `min(${source.maskZeroWeight(feature)})`,
    `max(${source.maskZeroWeight(feature)})`,
    source.buildWeightedSum(`d${index}`),
    source.buildWeightedSum(`d${index} * d${index}`),
  ]);
  const totals = [
    "count(*)",
    source.totalWeight,
    source.buildChecksum(),
    logDensity ? source.buildWeightedSum(logDensity) : "0",
  ];
  const select = buildSelect(
    [label, ...totals, ...aggregates],
    builder.buildFencedSubquery(["*", ...offsets], rows),
  );
  const rowsByLabel = new Map(
    (await source.query(`${select} GROUP BY ${label}`)).map(([key, ...cells]) => [key, cells]),
  );
  return [...shiftScales.keys(), NOISE_LABEL, MISSING_LABEL].map((key) => {
    const [count = 0, weight = 0, checksum = 0, logLikelihood = 0, ...cells] = rowsByLabel.get(key) ?? [];
    const columns = (shiftScales[key] ?? []).map((shiftScale) => {
      const [min, max, sum, sumOfSquares] = weight > 0 ? cells.splice(0, 4) : [Infinity, -Infinity, 0, 0];
      return toIntervalStatistics({ count, weight, min, max, sum, sumOfSquares }, shiftScale);
    });
    return { count, weight, checksum, logLikelihood: key === MISSING_LABEL ? 0 : logLikelihood, columns };
  });
}
