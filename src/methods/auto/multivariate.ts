// `auto` on several columns: transform the columns, find the groups, and return the model that describes them.
import { deriveFeatures } from "../../backends/memory/feature-matrix.ts";
import {
  createDiagnostic,
  formatQuantity,
  joinParts,
  type MessageArgument,
  option,
} from "../../diagnostics/diagnostic.ts";
import { findIndices, sumBy } from "../../math/arrays.ts";
import { clamp } from "../../math/floats.ts";
import type { FitOptions } from "../../options/fit-options.ts";
import type { FeatureMatrix } from "../../preprocessing/feature-matrix.ts";
import { selectLogStep } from "../../preprocessing/monotone.ts";
import type { FitContext, ModelFit, MultivariateVariant } from "../method.ts";
import { MAX_GROUP_FEATURES, sampleGroups } from "../multivariate/groups/index.ts";
import { estimateNoise } from "../multivariate/groups/noise.ts";
import { countClusters, NOISE_OPTION } from "../multivariate/mixture/index.ts";
import { buildKMeansFit, buildPartitionFit } from "./partition.ts";
import { selectPartition } from "./select-partition.ts";

const MAX_AUTO_K = 100;
/** Wide data has one unit if its variance is spread over at least this fraction of the columns. */
const MIN_EFFECTIVE_COLUMN_FRACTION = 0.25;
/** Over a smaller ratio of maximum to minimum, the logarithm is too close to linear to matter. */
const MIN_LOG_RANGE = 10;
const MAX_LISTED_COLUMNS = 10;

export const multivariateAuto: MultivariateVariant<{ noise?: boolean }> = {
  options: { noise: NOISE_OPTION },
  tags: {
    clusterCount: "selectable",
    maxAutoK: MAX_AUTO_K,
    sql: "sampled",
    metrics: ["cosine", "haversine"],
    dependsOnOrigin: true,
    selectsTransforms: true,
    requiresContinuousFeatures: true,
  },
  fit: fitMultivariateAuto,
};

function fitMultivariateAuto(
  input: FeatureMatrix,
  options: FitOptions<{ noise?: boolean }>,
  context: FitContext,
): ModelFit {
  const { random, reportProgress, addDiagnostic } = context;
  reportProgress("finding the groups", 0);
  const isEmbedding = !options.isStandardizeExplicit && hasCommonUnit(input);
  const standardize = options.standardize && !isEmbedding;
  if (isEmbedding && options.standardize) {
    addDiagnostic(
      createDiagnostic(
        "NOT_STANDARDIZED",
      )`The columns have similar scales, as those of an embedding do, so they were not standardized. Set ${option("standardize", true)} to override this.`,
    );
  }
  const features = transformFeatures(
    input,
    isEmbedding ? [] : input.autoTransformColumns,
    standardize,
    context,
  );
  if (options.minK > MAX_AUTO_K) {
    addDiagnostic(
      createDiagnostic(
        "AUTO_SELECTED",
      )`The result is k-means, because groups are searched only up to ${MAX_AUTO_K} clusters.`,
    );
    return { ...buildKMeansFit(features, options.minK, random), features };
  }
  const { sample, groups } = sampleGroups(features, standardize, random);
  reportProgress("selecting the model", 0.6);
  const k = clamp(groups.count, options.minK, options.k);
  const { partition, diagnostic } = selectPartition(sample, groups, k, options.minK === options.k, random);
  reportProgress("labeling the rows", 0.8);
  const noise = options.noise ? estimateNoise(groups, sample.outlierCount) : undefined;
  const fit = buildPartitionFit(partition, sample, groups, noise, random);
  // A cluster of dequantized rows may have none of the exact rows, and a tiny one may be all noise.
  if (countClusters(fit.labels as Int32Array, features, k) < Math.min(k, options.minK)) {
    addDiagnostic(
      createDiagnostic(
        "AUTO_SELECTED",
      )`The result is k-means, because the other models left a cluster empty.`,
    );
    return { ...buildKMeansFit(features, k, random), features };
  }
  if (k > 1) {
    addDiagnostic(diagnostic);
    diagnoseIrrelevantColumns(features, fit, context);
  } else if (options.k > 1) {
    addDiagnostic(
      createDiagnostic(
        "NO_CLUSTERS",
      )`No separate groups were found: the density has no significant gap. To split the rows into segments anyway, set ${option("k")}, for example ${option("k", 4)}.`,
    );
  }
  return { ...fit, features };
}

/** Whether the data is wide, and no few columns dominate its variance. */
function hasCommonUnit({ columns, featureCount }: FeatureMatrix): boolean {
  if (featureCount <= MAX_GROUP_FEATURES || columns.some(({ isIndicator }) => isIndicator)) return false;
  const maxSd = columns.reduce((max, { sd }) => Math.max(max, sd), 0);
  const variances = columns.map(({ sd }) => (sd / maxSd) ** 2);
  // The participation ratio.
  const effectiveCount = sumBy(variances, Number) ** 2 / sumBy(variances, (variance) => variance ** 2);
  return effectiveCount >= MIN_EFFECTIVE_COLUMN_FRACTION * featureCount;
}

function transformFeatures(
  features: FeatureMatrix,
  columns: readonly number[],
  standardize: boolean,
  context: FitContext,
): FeatureMatrix {
  const steps = columns.flatMap((column) => {
    const { min, max } = features.columns[column];
    return (max > MIN_LOG_RANGE * min && selectLogStep(features.data, column)) || [];
  });
  if (steps.length > 0) {
    context.addDiagnostic(
      createDiagnostic("LOG_TRANSFORMED")`Clustered on a logarithmic scale because of skew: ${listColumns(
        features,
        steps.map(({ column }) => column),
      )}. Set ${option("transform", "none")} to keep the original scale.`,
    );
  }
  return deriveFeatures(features, steps, { standardize });
}

function diagnoseIrrelevantColumns(features: FeatureMatrix, { model }: ModelFit, context: FitContext): void {
  const ignored = findIndices(
    features.scaling.factors,
    (factor, column) => factor > 0 && "scaling" in model && model.scaling.factors[column] === 0,
  );
  if (ignored.length === 0) return;
  context.addDiagnostic(
    createDiagnostic(
      "IRRELEVANT_COLUMNS",
    )`Ignored as unimodal and independent of the other columns: ${listColumns(features, ignored)}.`,
  );
}

function listColumns({ names }: FeatureMatrix, columns: number[]): MessageArgument {
  const listed = columns
    .slice(0, MAX_LISTED_COLUMNS)
    .map((column) => (names ? { column: names[column] } : `column ${column}`));
  const remainingCount = columns.length - listed.length;
  return [joinParts(listed), remainingCount > 0 ? ` and ${formatQuantity(remainingCount, "other")}` : ""];
}
