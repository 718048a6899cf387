// Finds the groups of multivariate data. A Gaussian mixture estimates the density, and its components are merged unless
// an antimode separates them. On few dimensions, a density tree overrules the mixture about curved shapes.
import { runLabelPass } from "../../../kernels/gaussians/passes.ts";
import { findIndices, sumBy } from "../../../math/arrays.ts";
import { type DenseMatrix, sumValues } from "../../../math/dense-matrix.ts";
import { computeCovarianceFromWhitening, getDiagonal } from "../../../math/packed-matrix.ts";
import type { Random } from "../../../math/random.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import { computePrincipalComponents, projectOntoAxes } from "../../../statistics/pca.ts";
import type { Mixture, MixtureFit } from "../mixture/em.ts";
import { searchSample } from "../mixture/fit.ts";
import { type DenseSample, wrapSample } from "../mixture/rows.ts";
import { fitDensity } from "./density.ts";
import {
  BACKGROUND,
  mergeComponents,
  removeTailComponents,
  renumberGroups,
  splitOverlappingGaussians,
} from "./merge.ts";
import { computeNoiseEigenvalue, findRelevantColumns } from "./relevance.ts";
import { drawGroupSample, type GroupSample, rescaleColumns } from "./sample.ts";
import { buildComponentGraph, type ComponentGraph } from "./separation.ts";
import { createDensityClusterer, type DensityClusters, MAX_SHAPE_DIMENSION } from "./tree.ts";

export interface Groups {
  count: number;
  /** The group of each of `rows`. */
  labels: Int32Array;
  /** Whether the groups are those of the mixture, rather than those of the density tree. */
  isMixture: boolean;
  /** The sample, or its projection onto `axes`. */
  rows: DenseSample;
  /** The leading principal axes, if the sample has too many columns. */
  axes?: Float64Array[];
  /** If the rows lie near a subspace of few dimensions, the multiplier of each column for neighbor searches. */
  shapeMultipliers?: number[];
  /** The mixtures that were compared. The first is the density estimate. */
  fits: MixtureFit[];
  graph: ComponentGraph;
  /** The mixture's group of each component of the density estimate, or `BACKGROUND`. */
  componentGroups: number[];
  /** The labels from the density tree at a lower significance, if that gives exactly `k` groups. */
  findWeakGroups?(k: number): Int32Array | undefined;
}

/** With more columns, groups are found along the leading principal axes. */
export const MAX_GROUP_FEATURES = 32;
const MIN_AXES = 2;
const MAX_AXES = 24;
/** This many axes are computed. If more than the second number are above the noise, the irrelevant ones are dropped. */
const MAX_CANDIDATE_AXES = 32;
const MAX_UNSCREENED_AXES = 12;
const PCA_ITERATIONS = 4;
/** Neighbor searches are used if `MAX_SHAPE_DIMENSION` principal axes explain this fraction of the variance. */
const MIN_SHAPE_VARIANCE = 0.9;
/** Mixture groups subdivide a tree cluster if each lies mostly in it, and together they cover most of it. */
const MIN_CONTAINED_FRACTION = 0.7;
const MIN_COVERED_FRACTION = 0.8;
/**
 * Groups of several components may be sections of one curved shape. They need this much evidence for each antimode, per
 * mean number of components. Many components suggest a curve without noise, where any gap is significant.
 */
const SUBGROUP_EVIDENCE_PER_COMPONENT = 6;
const MAX_SUBGROUP_COMPONENTS = 3;
/** The mixture is the simpler model, and is kept if it labels this fraction of the rows as the tree does. */
const MIN_AGREEMENT = 0.985;

/** In a small sample, the tree needs this score to find more groups than the mixture does. */
const MAX_SMALL_SAMPLE = 1000;
const MIN_OVERRULING_SCORE = 1.5;

/** A given k is evidence too, so splits with these scores are accepted if they reach it. */
const WEAK_SCORES = [1, 0.85, 0.7, 0.55, 0.4];

/** The number of groups in `features`, up to `maxK`. */
export function countGroups(features: FeatureMatrix, maxK: number, random: Random): number {
  return Math.min(sampleGroups(features, false, random).groups.count, maxK);
}

/**
 * The groups in a sample of the rows. If only the density tree finds any, and there are rows for a mostly new sample,
 * that must show groups too, which squares the rate of false splits.
 */
export function sampleGroups(
  features: FeatureMatrix,
  standardize: boolean,
  random: Random,
): { sample: GroupSample; groups: Groups } {
  const runTrial = (): { sample: GroupSample; groups: Groups } => {
    const sample = drawGroupSample(features, standardize, random);
    return { sample, groups: findGroups(sample, random) };
  };
  const first = runTrial();
  const { count, componentGroups, rows } = first.groups;
  if (count === 1 || Math.max(...componentGroups) > 0 || features.count < 2 * rows.sampleSize) return first;
  const second = runTrial();
  return second.groups.count === 1 ? second : first;
}

function findGroups(sample: GroupSample, random: Random): Groups {
  const { points, minGroupWeight, hasRelevantColumns } = sample;
  const axes = points.columnCount > MAX_GROUP_FEATURES ? selectAxes(points, random) : undefined;
  const rows = wrapSample(axes ? projectOntoAxes(points, axes) : points);
  const fits = hasRelevantColumns
    ? fitDensity(rows, random)
    : searchSample(rows, { minK: 1, k: 1 }, random, {});
  const graph = buildComponentGraph(rows, fits[0]);
  // A hyperplane can separate any set of fewer rows than columns.
  const merged = mergeComponents(
    graph,
    Math.max(minGroupWeight, Math.min(rows.points.columnCount, rows.sampleSize / 10)),
  );
  const isTied = fits[0].covarianceModel.getMinRows(1) === 0;
  const hasSeveralGroups = Math.max(...merged) > 0;
  let componentGroups = merged;
  if (hasSeveralGroups)
    componentGroups = isTied
      ? splitOverlappingGaussians(merged, graph.weights)
      : removeTailComponents(merged, graph);
  const groups: Groups = {
    count: Math.max(...componentGroups) + 1,
    labels: labelByComponents(rows, fits[0], componentGroups),
    isMixture: true,
    rows,
    axes,
    shapeMultipliers:
      hasRelevantColumns && !axes ? selectShapeMultipliers(sample, fits[0], random) : undefined,
    fits,
    graph,
    componentGroups,
  };
  // If every group is one Gaussian, there is no other shape to find.
  if (!groups.shapeMultipliers || groups.count === componentGroups.length) return groups;
  const findClusters = createDensityClusterer(rescaleColumns(points, groups.shapeMultipliers));
  groups.findWeakGroups = (k) =>
    WEAK_SCORES.values()
      .map((minScore) => combineWithTree(groups, findClusters(minScore)))
      .find(({ count }) => count === k)?.labels;
  const combined = combineWithTree(groups, findClusters(1));
  if (groups.count === 1 || combined.count <= groups.count || rows.sampleSize > MAX_SMALL_SAMPLE)
    return combined;
  const conservative = combineWithTree(groups, findClusters(MIN_OVERRULING_SCORE));
  return conservative.count === groups.count ? conservative : combined;
}

/** The cluster of each row's best component, among those that are not background. */
export function labelByComponents(
  rows: DenseSample,
  { components }: Mixture,
  componentClusters: number[],
): Int32Array {
  const kept = findIndices(componentClusters, (cluster) => cluster !== BACKGROUND);
  const { labels } = runLabelPass(
    rows.source,
    kept.map((j) => components[j]),
  );
  return labels.map((index) => componentClusters[kept[index]]);
}

/** The tree's clusters, subdivided where the mixture finds compact groups inside one. */
function combineWithTree(groups: Groups, tree: DensityClusters): Groups {
  if (tree.k < 2) return groups;
  const { count, rows, graph, componentGroups } = groups;
  const { weights } = rows.points;
  // The last column of each row is the background.
  const table = Array.from({ length: tree.k }, () => new Array<number>(count + 1).fill(0));
  graph.members.forEach((members, j) => {
    for (const row of members)
      table[tree.labels[row]][componentGroups[j] === BACKGROUND ? count : componentGroups[j]] += weights[row];
  });
  const groupWeights = Array.from({ length: count }, (_, group) => sumBy(table, (cells) => cells[group]));
  const subgroups = table.map((cells) => {
    const contained = findIndices(
      groupWeights,
      (weight, group) => cells[group] > MIN_CONTAINED_FRACTION * weight,
    );
    const componentCount = componentGroups.filter((group) => contained.includes(group)).length;
    const isCovered = sumBy(contained, (group) => cells[group]) > MIN_COVERED_FRACTION * sumBy(cells, Number);
    if (!isCovered || contained.length === 1) return isCovered ? contained : [];
    const componentsPerGroup = componentCount / contained.length;
    const minEvidence = componentsPerGroup > 1 ? SUBGROUP_EVIDENCE_PER_COMPONENT * componentsPerGroup : 0;
    const isClear = graph.pairs.every(({ first, second, evidence }) => {
      const pair = [componentGroups[first], componentGroups[second]];
      return (
        evidence >= minEvidence || pair[0] === pair[1] || !pair.every((group) => contained.includes(group))
      );
    });
    return isClear && componentsPerGroup <= MAX_SUBGROUP_COMPONENTS ? contained : [];
  });
  const isSubgroup = groupWeights.map((_, group) => subgroups.some((contained) => contained.includes(group)));
  // A subgroup keeps the mixture's number, and an undivided cluster is numbered after those.
  const labels = tree.labels.map((cluster, row) => {
    const contained = subgroups[cluster];
    if (contained.length === 0) return count + cluster;
    return contained.length > 1 && isSubgroup[groups.labels[row]] ? groups.labels[row] : contained[0];
  });
  const agreement =
    sumValues(weights.filter((_, row) => labels[row] === groups.labels[row])) / rows.sampleSize;
  const combinedCount = new Set(labels).size;
  if (combinedCount === count && agreement >= MIN_AGREEMENT) return groups;
  return {
    ...groups,
    count: combinedCount,
    labels: Int32Array.from(renumberGroups(labels)),
    isMixture: false,
  };
}

/**
 * Standardizing distorts columns that share a unit, such as coordinates. So neighbors are searched in the data's units
 * if the components are closer to spherical in those. Undefined if the rows span too many dimensions.
 */
function selectShapeMultipliers(
  { points, features }: GroupSample,
  { components }: Mixture,
  random: Random,
): number[] | undefined {
  const { columnCount } = points;
  if (columnCount > MAX_SHAPE_DIMENSION) {
    const { variances, totalVariance } = computePrincipalComponents(points, MAX_SHAPE_DIMENSION, random, {
      iterations: PCA_ITERATIONS,
    });
    if (!(sumBy(variances, Number) >= MIN_SHAPE_VARIANCE * totalVariance)) return undefined;
  }
  const diagonals = components.map(({ whitening }) =>
    getDiagonal(computeCovarianceFromWhitening(whitening, columnCount), columnCount),
  );
  const measureAnisotropy = (multipliers: number[]): number => {
    const logVariances = multipliers.map(
      (multiplier, column) =>
        2 * Math.log(multiplier) +
        sumBy(components, ({ weight }, j) => weight * Math.log(diagonals[j][column])),
    );
    return Math.max(...logVariances) - Math.min(...logVariances);
  };
  const factors = features.scaling.factors.filter(Boolean);
  const [scaled, unscaled] = [factors.map(() => 1), factors.map((factor) => factors[0] / factor)];
  return measureAnisotropy(unscaled) < measureAnisotropy(scaled) ? unscaled : scaled;
}

/** The leading axes whose variance exceeds what noise with the remaining variance would give. */
function selectAxes(points: Required<DenseMatrix>, random: Random): Float64Array[] {
  const { axes, variances, totalVariance } = computePrincipalComponents(points, MAX_CANDIDATE_AXES, random, {
    iterations: PCA_ITERATIONS,
  });
  let remainingVariance = totalVariance;
  const signalCount = variances.findIndex((variance, index) => {
    const remainingCount = points.columnCount - index;
    const threshold =
      (remainingVariance / remainingCount) *
      computeNoiseEigenvalue(sumValues(points.weights), remainingCount);
    remainingVariance -= variance;
    return !(variance > threshold);
  });
  const signalAxes = signalCount < 0 ? axes : axes.slice(0, Math.max(signalCount, MIN_AXES));
  if (signalAxes.length <= MAX_UNSCREENED_AXES) return signalAxes;
  const relevant = findRelevantColumns(projectOntoAxes(points, signalAxes), random);
  return (relevant.length >= MIN_AXES ? relevant.map((index) => signalAxes[index]) : signalAxes).slice(
    0,
    MAX_AXES,
  );
}
