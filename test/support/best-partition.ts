// Slow reference implementations of exact k-means.

/** The sum of squares of some [value, weight] pairs, shifted by the first value to retain precision. */
function sumSquaredDeviations(pairs) {
  const weight = pairs.reduce((sum, [, each]) => sum + each, 0);
  const mean = pairs.reduce((sum, [value, each]) => sum + each * (value - pairs[0][0]), 0) / weight;
  return pairs.reduce((sum, [value, each]) => sum + each * (value - pairs[0][0] - mean) ** 2, 0);
}

function aggregateWeights(values, weights) {
  const totals = new Map();
  for (const [row, value] of values.entries())
    totals.set(value + 0, (totals.get(value + 0) ?? 0) + (weights?.[row] ?? 1));
  return [...totals].sort(([a], [b]) => a - b);
}

/** The within-cluster sum of squares of a labeling. */
export function computeWithinSS(values, labels, weights) {
  const groups = [];
  for (const [row, value] of values.entries()) {
    groups[labels[row]] ??= [];
    groups[labels[row]].push([value, weights?.[row] ?? 1]);
  }
  return groups.reduce((sum, pairs) => sum + sumSquaredDeviations(pairs), 0);
}

/** The minimum sum of squares, by trying every partition of the distinct values into k runs. */
export function solveByBruteForce(values, k, { weights, minSize = 0 } = {}) {
  const findMinimum = (pairs, parts) => {
    const computeCost = (run) =>
      run.reduce((sum, [, weight]) => sum + weight, 0) >= minSize
        ? sumSquaredDeviations(run)
        : Number.POSITIVE_INFINITY;
    if (parts === 1) return computeCost(pairs);
    const options = pairs
      .slice(1)
      .map(
        (_, index) => computeCost(pairs.slice(0, index + 1)) + findMinimum(pairs.slice(index + 1), parts - 1),
      );
    return Math.min(...options);
  };
  return findMinimum(aggregateWeights(values, weights), k);
}

/** The minimum sum of squares, by the textbook dynamic program over the sorted values, with Welford's updates. */
export function solveByDynamicProgram(values, k, { weights, minSize = 0 } = {}) {
  const pairs = aggregateWeights(values, weights);
  const best = Array.from({ length: k + 1 }, () =>
    new Float64Array(pairs.length + 1).fill(Number.POSITIVE_INFINITY),
  );
  best[0][0] = 0;
  for (let end = 1; end <= pairs.length; end++) {
    let total = 0;
    let mean = 0;
    let cost = 0;
    for (let start = end - 1; start >= 0; start--) {
      const weight = pairs[start][1];
      const distance = pairs[start][0] - pairs[end - 1][0] - mean;
      cost += (distance * distance * weight * total) / (total + weight);
      total += weight;
      mean += (distance * weight) / total;
      if (total < minSize) continue;
      for (let parts = 1; parts <= k; parts++)
        best[parts][end] = Math.min(best[parts][end], best[parts - 1][start] + cost);
    }
  }
  return best[k][pairs.length];
}
