// The passes of a multivariate fit. The pipeline requests them, and each backend implements them.
import type { Dataset } from "../data/dataset.ts";
import type { Projection } from "../models/axis.ts";
import type { Model } from "../models/registry.ts";
import type { FeatureMatrix } from "../preprocessing/feature-matrix.ts";
import type { DatasetStatistics } from "../preprocessing/feature-scaling.ts";
import type { ClusterSummary } from "./cluster-summary.ts";
import type { PassBudget, PassGenerator } from "./request.ts";

type Awaitable<Value> = Value | Promise<Value>;

/**
 * A source of rows. A pass that takes `features` reads the columns that `features.steps` produce from all rows. In
 * memory, `features.data` is exactly that; a database uses only the steps, the scaling and the column statistics.
 */
export interface MultivariateBackend {
  /** The raw rows to fit. With "sensitivity", distant rows are drawn more often; with "none", no row is needed. */
  readRows(sampling: "uniform" | "sensitivity" | "none"): Awaitable<RowSample>;
  summarizeClusters(request: ClusterRequest): Awaitable<ClusterResponse>;
  /** The first principal axis of the scaled features. */
  findPrincipalAxis(features: FeatureMatrix): Awaitable<PrincipalAxis>;
  /** Runs univariate passes on each row's position along `projection`. */
  executeOnProjection<Result>(
    features: FeatureMatrix,
    projection: Projection,
    createPasses: (budget: PassBudget) => PassGenerator<Result>,
  ): Awaitable<{ result: Result; labels?: Int32Array }>;
}

export interface RowSample {
  data: Dataset;
  /** The statistics of the raw columns over all valid rows. Absent if `data` holds all of them. */
  population?: DatasetStatistics;
}

/** Labels all rows with `model`, whose `preprocessing` applies to raw rows, and summarizes `features` by cluster. */
export interface ClusterRequest {
  model: Model;
  features: FeatureMatrix;
  /** The rows of `readRows` after the model's preprocessing, and their labels if known. For the memory backend. */
  local: { modelInput: Dataset; labels?: Int32Array };
  /** Only for a Gaussian mixture that was fitted to a sample. */
  needsLogLikelihood?: boolean;
}

export interface ClusterResponse {
  /** One for each cluster of the model, empty or not. */
  clusters: ClusterSummary[];
  noiseCount: number;
  missingCount: number;
  /** The number of missing rows that have some of their cells. */
  imputableCount?: number;
  /** Only from the memory backend. */
  labels?: Int32Array;
  /** The weighted sum of the rows' log densities, in the model's scaled coordinates. */
  logLikelihood?: number;
}

export interface PrincipalAxis {
  /** A unit vector in scaled coordinates. */
  vector: ArrayLike<number>;
  /** The fraction of the total variance along it. */
  varianceFraction: number;
}

/** A computation that reads no row itself. It yields each call to the backend, and receives the awaited result. */
export type BackendGenerator<Result> = Generator<(backend: MultivariateBackend) => unknown, Result, unknown>;

/** Requests one pass. */
export function* requestPass<Value>(
  call: (backend: MultivariateBackend) => Awaitable<Value>,
): BackendGenerator<Value> {
  return (yield call) as Value;
}

/** Runs `generator` on a backend whose passes return no promise. */
export function executeSync<Result>(
  generator: BackendGenerator<Result>,
  backend: MultivariateBackend,
): Result {
  let step = generator.next();
  while (!step.done) step = generator.next(step.value(backend));
  return step.value;
}

/** Runs `generator` on any backend. */
export async function executeAsync<Result>(
  generator: BackendGenerator<Result>,
  backend: MultivariateBackend,
): Promise<Result> {
  let step = generator.next();
  while (!step.done) step = generator.next(await step.value(backend));
  return step.value;
}
