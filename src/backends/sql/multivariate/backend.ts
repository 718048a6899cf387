// The multivariate passes, as queries.
import { sumBy } from "../../../math/arrays.ts";
import type { Projection } from "../../../models/axis.ts";
import type { FitOptions } from "../../../options/fit-options.ts";
import type { MultivariateBackend, PrincipalAxis } from "../../../passes/multivariate.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import { findFirstAxisOfCovariance } from "../../../statistics/pca.ts";
import { buildProjection } from "../labels.ts";
import { buildScaledCoordinates } from "../preprocessing.ts";
import { SubqueryScope } from "../scope.ts";
import type { Source } from "../source.ts";
import { buildSelect } from "../sql-builder.ts";
import { queryTableStatistics } from "../table-statistics.ts";
import { executeColumnPasses, SQL_BUDGET, summarizeScalar } from "../univariate/execute.ts";
import { createScalarQuery } from "../univariate/scalar-query.ts";
import { summarizeClusters } from "./cluster-statistics.ts";
import { buildFeatures } from "./features.ts";
import { readRows } from "./read-rows.ts";

/** Runs the first pass, which every later one is checked against. */
export async function createSqlBackend(source: Source, options: FitOptions): Promise<MultivariateBackend> {
  const statistics = await queryTableStatistics(source, true);
  return {
    readRows: (sampling) => readRows(source, statistics, sampling, options),
    summarizeClusters: (request) => summarizeClusters(source, statistics, request),
    findPrincipalAxis: (features) => findPrincipalAxis(source, features),
    async executeOnProjection(features, projection, createPasses) {
      const scope = new SubqueryScope(source.builder, source.usableRows);
      const position = buildProjection(
        source.builder,
        projection,
        buildFeatures(scope, source, features.steps),
      );
      const scalar = createScalarQuery(source, statistics, position, scope.rows);
      const summary = await summarizeScalar(scalar, ...estimatePositionRange(features, projection));
      return { result: await executeColumnPasses(createPasses(SQL_BUDGET), scalar, summary) };
    },
  };
}

async function findPrincipalAxis(source: Source, features: FeatureMatrix): Promise<PrincipalAxis> {
  const { builder } = source;
  const { featureCount, scaling } = features;
  const scope = new SubqueryScope(
    builder,
    builder.buildSubquery(["*"], source.usableRows, source.positiveWeightConditions),
  );
  const point = scope.define(
    buildScaledCoordinates(builder, scaling, buildFeatures(scope, source, features.steps)),
  );
  const pairs = point.flatMap((_, i) => point.slice(0, i + 1).map((_, j) => [i, j]));
  const terms = [...point, ...pairs.map(([i, j]) => `${point[i]} * ${point[j]}`)];
  const aggregates = [source.totalWeight, ...terms.map((term) => source.buildWeightedSum(term))];
  const [[weight, ...sums]] = await source.query(buildSelect(aggregates, scope.rows));
  const covariance = new Float64Array(featureCount * featureCount);
  for (const [index, [i, j]] of pairs.entries())
    covariance[i * featureCount + j] = sums[featureCount + index] - (sums[i] * sums[j]) / weight;
  return findFirstAxisOfCovariance(covariance, featureCount);
}

/** From the mean position to about one standard deviation above it. */
function estimatePositionRange({ columns }: FeatureMatrix, { axis, origins }: Projection): [number, number] {
  const meanPosition = sumBy(columns, ({ mean }, index) => (mean - origins[index]) * axis[index]);
  return [meanPosition, meanPosition + sumBy(columns, ({ sd }, index) => Math.abs(sd * axis[index]))];
}
