import type { Dataset } from "../../data/dataset.ts";
import { MISSING_LABEL, NOISE_LABEL } from "../../data/labels.ts";
import { sumBy } from "../../math/arrays.ts";
import { projectDataset } from "../../models/axis.ts";
import { getModelKind } from "../../models/registry.ts";
import type { MultivariateBackend } from "../../passes/multivariate.ts";
import { findFirstAxisOfTable } from "../../statistics/pca.ts";
import { MEMORY_BUDGET } from "./column.ts";
import { executeWithLabels } from "./labeling.ts";
import { summarizeClusters } from "./summarize-clusters.ts";

/** The backend of `cluster`. Its sample is all of `data`, without a copy. */
export function createMemoryBackend(data: Dataset): MultivariateBackend {
  return {
    readRows: () => ({ data }),
    summarizeClusters({ model, features, local }) {
      const labels = local.labels ?? getModelKind(model).predictLabels(model, local.modelInput);
      const clusters = summarizeClusters(features, labels, model.k);
      const unclusteredCount = labels.length - sumBy(clusters, ({ count }) => count);
      const noiseCount = unclusteredCount > 0 ? countNoise(labels) : 0;
      const missingCount = unclusteredCount - noiseCount;
      const imputableCount = missingCount > 0 ? countImputableRows(data, labels) : 0;
      return { clusters, labels, noiseCount, missingCount, imputableCount };
    },
    findPrincipalAxis: ({ scaling, data, weight }) => findFirstAxisOfTable(scaling, data, weight),
    executeOnProjection(features, projection, createPasses) {
      const positions = { ...features.data, values: projectDataset(projection, features.data) };
      return executeWithLabels(createPasses(MEMORY_BUDGET), positions);
    },
  };
}

function countNoise(labels: Int32Array): number {
  let count = 0;
  for (let row = 0; row < labels.length; row++) if (labels[row] === NOISE_LABEL) count++;
  return count;
}

function countImputableRows({ columns }: Dataset, labels: Int32Array): number {
  let count = 0;
  for (let row = labels.indexOf(MISSING_LABEL); row >= 0; row = labels.indexOf(MISSING_LABEL, row + 1)) {
    const isPresent = (column: ArrayLike<number>): boolean => Number.isFinite(column[row]);
    if (columns.some(isPresent) && !columns.every(isPresent)) count++;
  }
  return count;
}
