import { predict } from "../api/predict.ts";
import { type ClusterProfile, profileClusters } from "../evaluation/profiles.ts";
import { getColumnNames } from "../format/columns.ts";
import { sumBy } from "../math/arrays.ts";
import { createRandom } from "../math/random.ts";
import type { FitRows } from "../report/fit.ts";
import type { Fit } from "../report/tables.ts";
import type { TextColumn } from "../table/index.ts";

/** A median of this many rows has a standard error of 0.5 percentiles. */
const MIN_SAMPLE_SIZE = 10_000;

/** Profiles the fitted columns and `categoryColumns`. Without `fit.labels`, `rows` is a sample of a database table. */
export function createProfiles(
  fit: Fit & { labels?: Int32Array },
  { data, weights }: FitRows,
  categoryColumns: readonly TextColumn[] = [],
): ClusterProfile[] {
  const columns = [
    ...getColumnNames(fit).flatMap((name) =>
      data[name] instanceof Float64Array ? { name, values: data[name] } : [],
    ),
    ...categoryColumns.map(({ name, codes, values }) => ({ name, codes, categories: values })),
  ];
  const rowWeights = weights ?? (fit.labels && drawSampleWeights(fit.labels, fit.sizes));
  const profiles = profileClusters(columns, fit.labels ?? predict(fit.model, data), fit.k, rowWeights);
  const amounts = fit.weights ?? fit.sizes;
  const total = sumBy(amounts, Number);
  return profiles.map((profile, label) => ({
    ...profile,
    size: fit.sizes[label],
    fraction: amounts[label] / total,
  }));
}

/** Samples each large cluster: a drawn row weighs the inverse of its probability, and the others 0. */
function drawSampleWeights(labels: Int32Array, sizes: readonly number[]): Float64Array | undefined {
  const rowsPerDraw = sizes.map((size) => Math.max(1, Math.floor(size / MIN_SAMPLE_SIZE)));
  if (rowsPerDraw.every((count) => count === 1)) return undefined;
  const random = createRandom(1);
  const weights = new Float64Array(labels.length);
  for (let row = 0; row < labels.length; row++) {
    const weight = labels[row] < 0 ? 1 : rowsPerDraw[labels[row]];
    if (random() * weight < 1) weights[row] = weight;
  }
  return weights;
}
