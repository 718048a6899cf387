// The rows that a multivariate method is fitted to: all of a small table, or a weighted sample.
import { sumBy } from "../../../math/arrays.ts";
import type { IntervalStatistics } from "../../../math/interval-statistics.ts";
import type { FitOptions } from "../../../options/fit-options.ts";
import { requestMoments, requestSummary } from "../../../passes/class-statistics.ts";
import type { MultivariateBackend, RowSample } from "../../../passes/multivariate.ts";
import type { PassGenerator } from "../../../passes/request.ts";
import { type FeatureScaling, fitFeatureScaling } from "../../../preprocessing/feature-scaling.ts";
import { computeColumnMoments } from "../../memory/feature-matrix.ts";
import { TableChangedError } from "../errors.ts";
import { buildScaledCoordinates } from "../preprocessing.ts";
import { buildWeightedProbability, drawSample, fetchAllRows } from "../sample.ts";
import type { Source } from "../source.ts";
import type { TableStatistics } from "../table-statistics.ts";
import { executeColumnPasses, SQL_BUDGET } from "../univariate/execute.ts";
import { createScalarQuery } from "../univariate/scalar-query.ts";

const SAMPLE_ROW_COUNT = 50_000;

export async function readRows(
  source: Source,
  statistics: TableStatistics,
  sampling: Parameters<MultivariateBackend["readRows"]>[0],
  { standardize, seed, impute, categorical }: FitOptions,
): Promise<RowSample> {
  const { count, weight } = statistics.columns[0];
  if (sampling !== "none" && count <= SAMPLE_ROW_COUNT) {
    const data = await fetchAllRows(source);
    if (data.rowCount !== count) throw new TableChangedError();
    return { data };
  }
  const totals = { names: [...source.options.columns], count, weight, isWeighted: source.isWeighted };
  // Empty cells and category codes have no moments in the first pass, so the sample's are used.
  const population =
    impute || categorical?.length
      ? undefined
      : { ...totals, columns: await queryColumnMoments(source, statistics) };
  if (population && sampling === "none")
    return {
      data: { names: totals.names, columns: source.columns.map(() => new Float64Array(0)), rowCount: 0 },
      population,
    };

  const factors = [buildWeightedProbability(source, SAMPLE_ROW_COUNT, weight)];
  if (population && sampling === "sensitivity")
    factors.push(buildSensitivity(source, fitFeatureScaling(population, standardize)));
  const data = await drawSample(source, factors.join(" * "), SAMPLE_ROW_COUNT / weight, seed);
  if (data.rowCount === 0) throw new TableChangedError();
  return {
    data,
    population: population ?? {
      ...totals,
      columns: data.columns.map((values) => computeColumnMoments(values, data)),
    },
  };
}

/** The first pass's moments. A column for which they are ill-conditioned takes one more scan. */
async function queryColumnMoments(
  source: Source,
  statistics: TableStatistics,
): Promise<IntervalStatistics[]> {
  const moments: IntervalStatistics[] = [];
  for (const [index, column] of source.columns.entries()) {
    const scalar = createScalarQuery(source, statistics, column, source.usableRows);
    moments.push(await executeColumnPasses(requestAccurateSummary(), scalar, statistics.columns[index]));
  }
  return moments;
}

function* requestAccurateSummary(): PassGenerator<IntervalStatistics> {
  return yield* requestMoments(yield* requestSummary(SQL_BUDGET));
}

/**
 * A sampling factor with mean 1, half of which is proportional to the squared distance from the mean, so that a small
 * distant cluster is sampled (the lightweight coreset of Bachem, Lucic and Krause 2018).
 */
function buildSensitivity(
  { builder, columns: doubles }: Source,
  { columns, scaling, featureCount }: FeatureScaling,
): string {
  if (featureCount === 0) return "1";
  const squares = buildScaledCoordinates(builder, scaling, doubles).map(
    (double) => `(${double}) * (${double})`,
  );
  const meanSquare = sumBy(columns, ({ sd }, index) => (sd * scaling.factors[index]) ** 2);
  return `(${builder.formatNumber(0.5)} + (${squares.join(" + ")}) * ${builder.formatNumber(0.5 / meanSquare)})`;
}
