import { createInputError, option } from "../../../diagnostics/diagnostic.ts";
import { getNextDown, getNextUp } from "../../../math/floats.ts";
import type { Method } from "../../../methods/method.ts";
import type { UnivariateFit } from "../../../methods/univariate/cut-fit.ts";
import type { ColumnClustering } from "../../../models/clustering.ts";
import type { FitOptions } from "../../../options/fit-options.ts";
import { fitUnivariate } from "../../../pipeline/fit-univariate.ts";
import { diagnoseSentinels } from "../../../pipeline/sentinels.ts";
import type { Source } from "../source.ts";
import { queryTableStatistics } from "../table-statistics.ts";
import { executeColumnPasses, SQL_BUDGET } from "./execute.ts";
import { createScalarQuery } from "./scalar-query.ts";

/** Runs the univariate variant of `method` on the source's only column. */
export async function fitUnivariateInSql(
  source: Source,
  { univariate, multivariate }: Method,
  options: FitOptions,
): Promise<Omit<ColumnClustering, "labels">> {
  const names = [...source.options.columns];
  const { transform = "none", missingValues } = options;
  const transformName = (typeof transform === "object" ? transform[names[0]] : transform) ?? "none";
  if (transformName !== "none" && !(transformName === "auto" && multivariate?.tags.selectsTransforms))
    throw createInputError(
      "UNSUPPORTED_IN_SQL",
    )`${option("transform", transformName)} on one column is not available in a database. Select the transformed column in a query, or use ${option("method", "lognormal")} or ${option("method", "quantile")}.`;

  const statistics = await queryTableStatistics(source, Boolean(univariate?.tags.startsFromMoments));
  const description = { budget: SQL_BUDGET, name: names[0], isWeighted: source.isWeighted };
  const passes = fitUnivariate(univariate?.fit as UnivariateFit, options, description);
  const scalar = createScalarQuery(source, statistics, "x0", source.rows);
  const result = await executeColumnPasses(passes, scalar, statistics.columns[0]);

  // Only a value that fills a class by itself is known to be isolated, so other class bounds are perturbed.
  const bounds = result.ranges.flatMap(([min, max]) =>
    min === max ? min : [getNextUp(min), getNextDown(max)],
  );
  const boundData = { columns: [Float64Array.from(bounds)], rowCount: bounds.length, names };
  const diagnostics = [...(missingValues ? [] : diagnoseSentinels(boundData)), ...result.diagnostics];
  return {
    ...result,
    missing: statistics.missingCount,
    diagnostics,
    notes: diagnostics.map(({ message }) => message),
  };
}
