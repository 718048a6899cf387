import {
  type CategoricalColumn,
  type ColumnProfile,
  type NumericColumn,
  profileCategoricalColumn,
  profileNumericColumn,
  type RowGroups,
} from "./profiles/columns.ts";
import { nameClusters } from "./profiles/names.ts";

export type { CategoricalProfile, ColumnProfile, NumericProfile } from "./profiles/columns.ts";
export type ProfileColumn = NumericColumn | CategoricalColumn;

/** What distinguishes one cluster from the other rows. */
export interface ClusterProfile<Label = number> {
  label: Label;
  /** The number of rows. */
  size: number;
  /** The cluster's fraction of the weight of all clusters. */
  fraction: number;
  /** A short name, such as "high spend, low visits, plan = business". */
  name: string;
  /** Most distinctive first. */
  columns: ColumnProfile[];
}

/** A profile for each of the k clusters. Rows with a negative label count only among the other rows. */
export function profileClusters(
  columns: ProfileColumn[],
  labels: Int32Array,
  k: number,
  weights?: Float64Array,
): ClusterProfile[] {
  if (k === 0) return [];
  const sizes = new Array<number>(k).fill(0);
  const clusterWeights = new Float64Array(k);
  let totalWeight = 0;
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] < 0) continue;
    const weight = weights ? weights[row] || 0 : 1;
    sizes[labels[row]]++;
    clusterWeights[labels[row]] += weight;
    totalWeight += weight;
  }
  const groups = groupRows(labels, k, weights);
  const byColumn = columns.map((column) =>
    "values" in column ? profileNumericColumn(column, groups) : profileCategoricalColumn(column, groups),
  );
  const profiles = sizes.map((_, label) =>
    byColumn.map((column) => column[label]).sort(compareDistinctiveness),
  );
  const names = nameClusters(profiles);
  return sizes.map((size, label) => ({
    label,
    size,
    fraction: clusterWeights[label] / totalWeight,
    name: names[label],
    columns: profiles[label],
  }));
}

/** A counting sort of the rows by label. */
function groupRows(labels: Int32Array, k: number, weights: Float64Array | undefined): RowGroups {
  const offsets = new Array<number>(k + 2).fill(0);
  for (let row = 0; row < labels.length; row++) {
    if (!weights || weights[row] > 0) offsets[(labels[row] < 0 ? k : labels[row]) + 1]++;
  }
  for (let group = 0; group <= k; group++) offsets[group + 1] += offsets[group];
  const rows = new Int32Array(offsets[k + 1]);
  const cursors = Int32Array.from(offsets);
  for (let row = 0; row < labels.length; row++) {
    if (!weights || weights[row] > 0) rows[cursors[labels[row] < 0 ? k : labels[row]]++] = row;
  }
  return {
    rows,
    offsets,
    weights: weights && new Float64Array(rows.length).map((_, index) => weights[rows[index]]),
  };
}

/** By effect size. That saturates at 1, so a tie goes to the median that is farthest out in units of its own spread. */
function compareDistinctiveness(first: ColumnProfile, second: ColumnProfile): number {
  const difference = Math.abs(second.effectSize) - Math.abs(first.effectSize);
  return Math.abs(difference) > 1e-9
    ? difference
    : computeMedianShift(second) - computeMedianShift(first) || 0;
}

function computeMedianShift(column: ColumnProfile): number {
  if (column.type === "categorical") return 0;
  return Math.abs(column.median - column.overall.median) / (column.quartiles[1] - column.quartiles[0]) || 0;
}
