// From components to groups: the level sets of the density, on the graph of the components that are not separated.
import { sumBy } from "../../../math/arrays.ts";
import { UnionFind } from "../../../neighbors/union-find.ts";
import type { ComponentGraph, ComponentPair } from "./separation.ts";

/** The group of a component that belongs to none. */
export const BACKGROUND = -1;

/**
 * The critical value of an antimode's log-likelihood ratio. It grows with the parameters of the direction, and with the
 * log of the number of tests within one group (Bonferroni). scripts/calibrate-groups.ts measures the error rates.
 */
const BASE_EVIDENCE = 3.5;
const EVIDENCE_PER_FEATURE = 0.1;
/** A component connects two groups only if its log density is within this of the lower group's peak. */
export const MAX_LOG_DENSITY_DROP = 1;

/**
 * On several columns, few rows rarely show an antimode. If all components are large, those that overlap by about 5% or
 * less are therefore separated without the test. Components fitted to one Gaussian or flat population are at most 3.2
 * apart.
 */
const MIN_DISTINCT_DISTANCE = 3.25;
const MIN_DISTINCT_FEATURES = 4;
const MIN_DISTINCT_FRACTION = 0.1;
const MIN_DISTINCT_WEIGHT = 20;

const MAX_CONCENTRIC_DISTANCE = 1;
/** The limits of `splitOverlappingGaussians`: on a group's components, and on their weight relative to the single ones'. */
const MAX_OVERLAPPING_COMPONENTS = 3;
const MIN_OVERLAPPING_SIZE = 0.4;

/** The group of each component, numbered from 0. A group with less than `minWeight` is background. */
export function mergeComponents(graph: ComponentGraph, minWeight: number): number[] {
  const { pairs, weights, featureCount } = graph;
  const minDistinctWeight = Math.max(MIN_DISTINCT_FRACTION * sumBy(weights, Number), MIN_DISTINCT_WEIGHT);
  const usesDistance = featureCount >= MIN_DISTINCT_FEATURES && Math.min(...weights) >= minDistinctWeight;
  const candidates = pairs.filter(({ distance }) => !usesDistance || distance < MIN_DISTINCT_DISTANCE);
  let links: ComponentPair[] = [];
  // Larger groups raise the critical value, so merging is repeated until it adds no link.
  for (;;) {
    const { roots, isBackground } = mergeLinked(graph, links, minWeight);
    const members = Map.groupBy(weights.keys(), (component) => roots[component]);
    const countMembers = (component: number): number => Number(members.get(roots[component])?.length);
    const linked = new Set(links);
    const added = candidates.filter((pair) => {
      const { first, second, evidence } = pair;
      const testCount = countMembers(first) + (roots[first] === roots[second] ? 0 : countMembers(second) - 1);
      return (
        evidence < BASE_EVIDENCE + EVIDENCE_PER_FEATURE * (featureCount - 1) + Math.log(testCount) &&
        !linked.has(pair)
      );
    });
    if (added.length > 0) {
      links = [...links, ...added];
      continue;
    }
    const groupWeights = roots.map((root) =>
      sumBy(members.get(root) ?? [], (component) => weights[component]),
    );
    const threshold = Math.min(minWeight, Math.max(...groupWeights));
    return renumberGroups(
      roots.map((root, j) => (isBackground[j] || groupWeights[j] < threshold ? BACKGROUND : root)),
    );
  }
}

/**
 * Merges linked components in descending order of density, as ToMATo does with points (Chazal et al., 2013). A sparse
 * component that links two dense groups is background.
 */
function mergeLinked(
  { weights, logDensities }: ComponentGraph,
  links: ComponentPair[],
  minWeight: number,
): { roots: number[]; isBackground: boolean[] } {
  const getSparser = ({ first, second }: ComponentPair): number =>
    logDensities[first] < logDensities[second] ? first : second;
  const sets = new UnionFind(weights.length);
  // Indexed by the root of each set. A peak is lowered by two standard errors.
  const peaks = logDensities.map((logDensity, j) => logDensity - 2 / Math.sqrt(weights[j]));
  const totalWeights = [...weights];
  const isBackground = weights.map(() => false);
  const sorted = links.toSorted(
    (a, b) => logDensities[getSparser(b)] - logDensities[getSparser(a)] || a.distance - b.distance,
  );
  for (const link of sorted) {
    const [first, second] = [sets.findRoot(link.first), sets.findRoot(link.second)];
    if (first === second) continue;
    const drop = Math.min(peaks[first], peaks[second]) - logDensities[getSparser(link)];
    if (drop > MAX_LOG_DENSITY_DROP && Math.min(totalWeights[first], totalWeights[second]) >= minWeight) {
      isBackground[getSparser(link)] = true;
      continue;
    }
    const root = sets.mergeSets(first, second);
    peaks[root] = Math.max(peaks[first], peaks[second]);
    totalWeights[root] = totalWeights[first] + totalWeights[second];
  }
  return { roots: weights.map((_, j) => sets.findRoot(j)), isBackground };
}

/**
 * Marks as background each sparse component that is concentric with a dense one of its group. It models heavy tails, and
 * would otherwise claim the tails of the other groups too.
 */
export function removeTailComponents(groups: number[], { pairs, logDensities }: ComponentGraph): number[] {
  const result = [...groups];
  for (const { first, second, distance } of pairs) {
    const difference = logDensities[first] - logDensities[second];
    if (
      groups[first] === groups[second] &&
      distance < MAX_CONCENTRIC_DISTANCE &&
      Math.abs(difference) > MAX_LOG_DENSITY_DROP
    )
      result[difference > 0 ? second : first] = BACKGROUND;
  }
  return result;
}

/** Numbers the groups from 0, in order of appearance. */
export function renumberGroups(groups: ArrayLike<number>): number[] {
  const numbers = new Map<number, number>();
  return Array.from(groups, (group) =>
    group === BACKGROUND ? group : numbers.getOrInsert(group, numbers.size),
  );
}

/**
 * If all components share one covariance, and at least half of the groups are single components, the clusters are
 * Gaussians of that shape. A group of a few components, each about as large as those, is then overlapping clusters.
 */
export function splitOverlappingGaussians(groups: number[], weights: number[]): number[] {
  const members = [...Map.groupBy(groups.keys(), (j) => groups[j])].flatMap(([group, indices]) =>
    group === BACKGROUND ? [] : [indices],
  );
  const singleWeights = members.flatMap((indices) => (indices.length === 1 ? weights[indices[0]] : []));
  if (2 * singleWeights.length < members.length) return groups;
  const minWeight = Math.max(
    (MIN_OVERLAPPING_SIZE * sumBy(singleWeights, Number)) / singleWeights.length,
    MIN_DISTINCT_WEIGHT,
  );
  const overlapping = new Set(
    members
      .filter(
        (indices) =>
          indices.length <= MAX_OVERLAPPING_COMPONENTS && indices.every((j) => weights[j] >= minWeight),
      )
      .flat(),
  );
  return renumberGroups(groups.map((group, j) => (overlapping.has(j) ? groups.length + j : group)));
}
