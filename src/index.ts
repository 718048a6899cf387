export { breaks } from "./api/breaks.ts";
export { cluster } from "./api/cluster.ts";
export {
  type ColumnsClustering,
  clusterByGroup,
  clusterEachColumn,
  type GroupsClustering,
} from "./api/cluster-many.ts";
export {
  type ComparedMethod,
  type CompareOptions,
  type Comparison,
  compare,
  type SkippedMethod,
} from "./api/compare.ts";
export { type CutTreeOptions, cutTree } from "./api/cut-tree.ts";
export { type DescribeOptions, describeClusters } from "./api/describe-clusters.ts";
export { type Drift, measureDrift } from "./api/drift.ts";
export {
  analyzeDistribution,
  type DistributionAnalysis,
  type DistributionFit,
  type DistributionOptions,
  fitDistributions,
} from "./api/fit-distributions.ts";
export { type LegendEntry, type LegendOptions, legend } from "./api/legend.ts";
export { type PredictOptions, predict, probabilities, scoreOutliers } from "./api/predict.ts";
export { measureStability, type Stability, type StabilityOptions } from "./api/stability.ts";
export type { Cell, Data, Values } from "./data/dataset.ts";
export { MISSING_LABEL, NOISE_LABEL } from "./data/labels.ts";
export { type Diagnostic, InputError, type MessagePart } from "./diagnostics/diagnostic.ts";
export { type Evaluation, evaluate } from "./evaluation/evaluate.ts";
export type { ScoreOptions } from "./evaluation/groups.ts";
export { calinskiHarabasz, daviesBouldin } from "./evaluation/indices.ts";
export type { Label, Labels } from "./evaluation/labels.ts";
export { compareMeans, type MeanComparison, type MeanTest, meanTests } from "./evaluation/mean-tests.ts";
export type { ClusterProfile, ColumnProfile } from "./evaluation/profiles.ts";
export {
  type LogisticBoundary,
  type Separability,
  type SeparatedPair,
  separability,
} from "./evaluation/separability.ts";
export { type SilhouetteOptions, silhouette } from "./evaluation/silhouette.ts";
export type { BreaksOptions, ClusterOptions } from "./methods/option-types.ts";
export type { ClusterTree } from "./models/cluster-tree.ts";
export type { Candidate, Clustering, ColumnClustering, Hyperplane } from "./models/clustering.ts";
export type { ColumnsModel, GroupsModel, SavedModel } from "./models/composite.ts";
export { parseModel } from "./models/parse.ts";
export type { Model } from "./models/registry.ts";
export type { Distribution, Metric, Progress } from "./options/fit-options.ts";
export { simulate } from "./simulation/simulate.ts";
export type {
  OverlapSummary,
  Sample,
  SampleFit,
  SimulateOptions,
  Study,
  StudySettings,
} from "./simulation/types.ts";
export {
  type ContinuousDistribution,
  createDistribution,
  type DistributionFamily,
} from "./statistics/distributions.ts";
