// Labels and summarizes all rows, and numbers the clusters by ascending center.
import { NOISE_LABEL } from "../data/labels.ts";
import { sumBy } from "../math/arrays.ts";
import { getModelKind, type Model } from "../models/registry.ts";
import { type ClusterSummary, orderByCenter } from "../passes/cluster-summary.ts";
import type { BackendGenerator, ClusterResponse } from "../passes/multivariate.ts";

/** All rows under one model. `clusters` describes the encoded columns, in the data's units. */
export interface LabeledRows extends ClusterResponse {
  /** The clusters in the space where the sums of squares are measured, if that is another one. */
  featureClusters?: ClusterSummary[];
}

export type RowLabeler = (model: Model, labels?: Int32Array) => BackendGenerator<LabeledRows>;

/** Rows that tie between clusters can change the order again, but hardly twice. */
const MAX_RELABELINGS = 3;

/**
 * The model with its clusters in order and without the empty ones, and the rows under it. With `keepsLabels`, no row
 * changes cluster when they are renumbered, so the rows are not labeled again.
 */
export function* orderClusters(
  fitted: Model,
  knownLabels: Int32Array | undefined,
  keepsLabels: (rows: LabeledRows) => boolean,
  labelRows: RowLabeler,
): BackendGenerator<{ model: Model; rows: LabeledRows }> {
  let model = fitted;
  for (let attempt = 0; ; attempt++) {
    const rows = yield* labelRows(model, attempt === 0 ? knownLabels : undefined);
    const order = orderByCenter(rows.clusters);
    const isOrdered = order.length === model.k && order.every((label, index) => label === index);
    const permuted = isOrdered ? model : (getModelKind(model).permuteClusters?.(model, order) ?? model);
    if (permuted === model || attempt === MAX_RELABELINGS) return { model, rows };
    if (keepsLabels(rows)) return { model: permuted, rows: permuteRows(rows, order) };
    model = permuted;
  }
}

/** Renumbers `rows.labels` in place. The rows of a dropped cluster, which all have weight 0, become noise. */
function permuteRows(rows: LabeledRows, order: number[]): LabeledRows {
  const { labels, clusters, featureClusters } = rows;
  const newLabels = new Int32Array(clusters.length).fill(NOISE_LABEL);
  for (const [index, label] of order.entries()) newLabels[label] = index;
  if (labels)
    for (let row = 0; row < labels.length; row++) if (labels[row] >= 0) labels[row] = newLabels[labels[row]];
  return {
    ...rows,
    clusters: order.map((label) => clusters[label]),
    featureClusters: featureClusters && order.map((label) => featureClusters[label]),
    noiseCount: rows.noiseCount + sumBy(clusters, ({ count }, label) => (newLabels[label] < 0 ? count : 0)),
  };
}
