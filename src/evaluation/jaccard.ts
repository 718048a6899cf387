/**
 * For each of the k clusters of `labels`, its highest Jaccard similarity with a cluster of `otherLabels`, over the rows
 * of positive weight. NaN for a cluster without such a row.
 */
export function computeBestJaccard(
  labels: Int32Array,
  k: number,
  otherLabels: Int32Array,
  otherK: number,
  weights: Float64Array,
): number[] {
  const totals = new Float64Array(k);
  const otherTotals = new Float64Array(otherK);
  const intersections = new Map<number, number>();
  for (let row = 0; row < labels.length; row++) {
    const [label, other, weight] = [labels[row], otherLabels[row], weights[row]];
    if (!(weight > 0)) continue;
    if (label >= 0) totals[label] += weight;
    if (other >= 0) otherTotals[other] += weight;
    if (label < 0 || other < 0) continue;
    const key = label * otherK + other;
    intersections.set(key, (intersections.get(key) ?? 0) + weight);
  }
  const similarities = Array.from(totals, (total) => (total > 0 ? 0 : Number.NaN));
  for (const [key, intersection] of intersections) {
    const label = Math.floor(key / otherK);
    const union = totals[label] + otherTotals[key % otherK] - intersection;
    similarities[label] = Math.max(similarities[label], Math.min(intersection / union, 1));
  }
  return similarities;
}
