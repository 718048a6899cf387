// The partition into k clusters. The groups are the answer if there are k of them. Otherwise the default is a mixture
// or k-means, and another candidate replaces it only if its normalized cut is much lower.
import {
  createDiagnostic,
  createParts,
  type Diagnostic,
  formatQuantity,
  type MessageArgument,
} from "../../diagnostics/diagnostic.ts";
import { sumBy } from "../../math/arrays.ts";
import type { DenseMatrix } from "../../math/dense-matrix.ts";
import { computeTrace } from "../../math/packed-matrix.ts";
import type { Random } from "../../math/random.ts";
import { buildAffinityGraph, computeNormalizedCut } from "../../neighbors/affinity-graph.ts";
import { cutSpanningTree } from "../../neighbors/cut-spanning-tree.ts";
import { buildKdTree } from "../../neighbors/kd-tree.ts";
import { buildNeighborIndex, type NeighborIndex } from "../../neighbors/neighbor-index.ts";
import { buildSpanningTree } from "../../neighbors/spanning-tree.ts";
import { UnionFind } from "../../neighbors/union-find.ts";
import { type Groups, labelByComponents } from "../multivariate/groups/index.ts";
import { BACKGROUND, renumberGroups } from "../multivariate/groups/merge.ts";
import { type GroupSample, rescaleColumns } from "../multivariate/groups/sample.ts";
import { MAX_SHAPE_DIMENSION } from "../multivariate/groups/tree.ts";
import { searchKMeans } from "../multivariate/kmeans/search.ts";
import { FULL } from "../multivariate/mixture/covariance-models.ts";
import type { MixtureFit } from "../multivariate/mixture/em.ts";
import { searchSample } from "../multivariate/mixture/fit.ts";
import { computeClusterMoments, groupRowsByLabel } from "../multivariate/mixture/moments.ts";
import { runEmToConvergence } from "../multivariate/mixture/refit.ts";
import { cutGraph } from "../multivariate/spectral/graph-cut.ts";
import type { MixturePartition, Partition } from "./partition.ts";

/** A candidate replaces the default if the ratio of their normalized cuts is below this, or below its cube if the default is the groups. */
const MAX_CUT_RATIO = 2 / 3;
const GRAPH_NEIGHBORS = 20;
/** The tree cut's density neighbors, and its smallest cluster as a fraction of the mean size (Gagolewski's Lumbermark). */
const TREE_MIN_SAMPLES = 6;
const MIN_RELATIVE_SIZE = 0.25;
/** Spectral clustering takes too long on a larger sample. */
const MAX_SPECTRAL_ROWS = 2500;
/** With too many groups, one below this fraction of the mean cluster size is treated as outliers. */
const MAX_OUTLIER_GROUP_SIZE = 0.05;
/** A mixture describes the data if its BIC per row is within this of the density estimate's. */
const MAX_BIC_EXCESS_PER_ROW = 0.06;
/** A mixture is compact above the first fraction of the variance that k-means explains, and concentric below the second. */
const MIN_COMPACT_FRACTION = 0.85;
const MAX_CONCENTRIC_FRACTION = 0.25;

export function selectPartition(
  sample: GroupSample,
  groups: Groups,
  k: number,
  isKGiven: boolean,
  random: Random,
): { partition: Partition; diagnostic: Diagnostic } {
  const { count, rows, fits, shapeMultipliers } = groups;
  const found = count === 1 ? "no separate groups" : formatQuantity(count, "separate group");
  const explain = (partition: Partition, reason: MessageArgument) => ({
    partition,
    diagnostic: createDiagnostic(
      "AUTO_SELECTED",
    )`The density has ${found}. The result is ${partition.description}${reason}.`,
  });
  const joined = joinGroups(groups, k);
  const componentCount = fits[0].components.length;
  if (joined && (k === 1 || (count === k && componentCount === k && groups.isMixture)))
    return explain(joined, "");

  const isLowDimensional = rows.points.columnCount <= MAX_SHAPE_DIMENSION;
  const weakLabels = count > 1 && count < k && isLowDimensional ? groups.findWeakGroups?.(k) : undefined;
  const treeLabels = count === k && !groups.isMixture ? groups.labels : weakLabels;
  const treeGroups: Partition | undefined = treeLabels && {
    type: "graph",
    method: "hdbscan",
    k,
    labels: treeLabels,
    description: "a cut of the density tree, which follows groups of any shape",
  };
  const separated = treeGroups ?? (joined?.isSeparated && groups.isMixture ? joined : undefined);
  if (separated && !isKGiven) return explain(separated, "");
  // On more columns, a mixture of k components gives more accurate boundaries than joined components do.
  const needsDefaults = !separated || componentCount === k || !!weakLabels || !isLowDimensional;
  const defaults = needsDefaults ? listDefaults(sample, groups, k, random) : [];
  if (defaults[0]?.type === "mixture" && defaults[0].describesData)
    return explain(defaults[0], ", which fits the data about as well as any by BIC");
  const isGroupsDefault = !!separated && (!!weakLabels || defaults[0]?.type !== "mixture");
  const alternative = separated ?? joined;
  const [first, ...candidates] = isGroupsDefault
    ? [separated]
    : [...defaults, ...(alternative ? [alternative] : [])];
  if (first.k < k || rows.points.rowCount <= GRAPH_NEIGHBORS) return explain(first, "");

  if (candidates.length === 0 && !shapeMultipliers) return explain(first, "");
  const index = buildNeighborIndex(
    shapeMultipliers ? rescaleColumns(rows.points, shapeMultipliers) : rows.points,
  );
  if (shapeMultipliers)
    candidates.push(...listGraphCuts(index, rows.sampleSize, k, !isGroupsDefault, random));
  const graph = buildAffinityGraph(index, { neighbors: GRAPH_NEIGHBORS });
  const defaultCut = computeNormalizedCut(graph, first.labels, k);
  const ratios = candidates.map(({ labels }) => computeNormalizedCut(graph, labels, k) / defaultCut);
  const minRatio = Math.min(...ratios);
  if (!(minRatio < MAX_CUT_RATIO ** (isGroupsDefault ? 3 : 1))) return explain(first, "");
  return explain(
    candidates[ratios.indexOf(minRatio)],
    createParts`. It cuts ${Math.round(100 * (1 - minRatio))}% fewer links between neighboring rows than ${first.description}`,
  );
}

/** The mixture's groups reduced to `k`: first by dropping tiny ones, then by single linkage. Undefined if there are fewer. */
function joinGroups(
  { rows, fits, graph, componentGroups }: Groups,
  k: number,
): (Partition & MixturePartition) | undefined {
  const weights = Array.from({ length: Math.max(...componentGroups) + 1 }, (_, group) =>
    sumBy(graph.weights, (weight, j) => (componentGroups[j] === group ? weight : 0)),
  );
  if (weights.length < k) return undefined;
  const minWeight = Math.min(
    (MAX_OUTLIER_GROUP_SIZE * rows.sampleSize) / k,
    weights.toSorted((a, b) => b - a)[k - 1],
  );
  const kept = componentGroups.map((group) => (weights[group] >= minWeight ? group : BACKGROUND));
  const keptCount = weights.filter((weight) => weight >= minWeight).length;
  const sets = new UnionFind(weights.length);
  let remainingCount = keptCount;
  for (const { first, second } of graph.pairs.toSorted((a, b) => a.distance - b.distance)) {
    if (remainingCount === k) break;
    if (
      kept[first] !== BACKGROUND &&
      kept[second] !== BACKGROUND &&
      sets.mergeSets(kept[first], kept[second]) >= 0
    )
      remainingCount--;
  }
  const componentClusters = renumberGroups(
    kept.map((group) => (group === BACKGROUND ? group : sets.findRoot(group))),
  );
  const mixture = describeMixture(fits[0]);
  const isSeparated = keptCount === k;
  return {
    type: "mixture",
    k,
    fits,
    componentClusters,
    labels: labelByComponents(rows, fits[0], componentClusters),
    isSeparated,
    description:
      componentClusters.length === k
        ? `${mixture}, which has the lowest BIC`
        : `${mixture}, joined ${isSeparated ? "wherever no significant gap separates them" : "by distance"}`,
  };
}

/** The best mixture of `k` components and k-means, the default first. */
function listDefaults(
  { points }: GroupSample,
  { count, rows, axes, fits }: Groups,
  k: number,
  random: Random,
): Partition[] {
  const kMeans: Partition = {
    type: "kmeans",
    ...searchKMeans(points, k, random),
    description: "k-means, for compact segments",
  };
  const searched = fits[0].components.length === k ? fits : searchSample(rows, { minK: k, k }, random, {});
  const sameSizeFits = searched.filter(
    ({ bic, components }) => Number.isFinite(bic) && components.length === k,
  );
  if (sameSizeFits.length === 0) return [kMeans];
  const best = runEmToConvergence(rows, sameSizeFits[0], false);
  const componentClusters = [...best.components.keys()];
  const labels = labelByComponents(rows, best, componentClusters);
  const totalSS = computeWithinSS(points, new Int32Array(points.rowCount), 1);
  const compactness =
    (totalSS - computeWithinSS(points, labels, k)) / (totalSS - computeWithinSS(points, kMeans.labels, k));
  // Components that cross differ in orientation. Without that, concentric ones are the core and tails of one population.
  const isConcentric =
    compactness < MAX_CONCENTRIC_FRACTION && !best.covarianceModel.isRotated && best.covarianceModel !== FULL;
  // Without separate groups, only BIC's own choice of k is evidence for the components.
  const isPlausible =
    count > 1 ||
    (fits === searched && best.components.every(({ weight }) => weight * k >= MIN_RELATIVE_SIZE));
  const describesData =
    fits[0].components.length > 1 &&
    best.bic - fits[0].bic <= MAX_BIC_EXCESS_PER_ROW * rows.sampleSize &&
    !isConcentric &&
    !axes &&
    isPlausible;
  const mixture: Partition = {
    type: "mixture",
    k,
    fits: sameSizeFits.with(0, best),
    componentClusters,
    labels,
    describesData,
    description: describeMixture(best),
  };
  const isCompact = compactness >= MIN_COMPACT_FRACTION && count > 1;
  return describesData || isCompact ? [mixture, kMeans] : [kMeans, mixture];
}

function listGraphCuts(
  index: NeighborIndex,
  sampleSize: number,
  k: number,
  includesSpectral: boolean,
  random: Random,
): Partition[] {
  const { points } = index;
  const tree = cutSpanningTree(
    buildSpanningTree(buildKdTree(points), TREE_MIN_SAMPLES),
    k,
    (MIN_RELATIVE_SIZE * sampleSize) / k,
  );
  const cuts: Partition[] = [
    { type: "graph", method: "hdbscan", ...tree, description: "a cut of the spanning tree" },
  ];
  if (includesSpectral && points.rowCount <= MAX_SPECTRAL_ROWS && k < points.rowCount) {
    const weights = points.weights.map((weight) => weight / sampleSize);
    const { labels } = cutGraph({ ...index, points: { ...points, weights } }, k, random);
    const hasUsefulSizes = groupRowsByLabel(labels, k).every(
      (members) => sumBy(members, (row) => weights[row]) * k >= MAX_OUTLIER_GROUP_SIZE,
    );
    if (hasUsefulSizes)
      cuts.push({
        type: "graph",
        method: "spectral",
        k,
        labels,
        description: "a spectral cut of the neighbor graph",
      });
  }
  return cuts.filter((cut) => cut.k === k);
}

function describeMixture({ components, covarianceModel }: MixtureFit): string {
  return `a normal mixture of ${formatQuantity(components.length, "component")} with ${covarianceModel.name} covariances`;
}

function computeWithinSS(points: Required<DenseMatrix>, labels: Int32Array, k: number): number {
  const members = groupRowsByLabel(labels, k).filter(({ length }) => length > 0);
  return sumBy(
    computeClusterMoments(points, members, false),
    ({ weight, covariance }) => weight * computeTrace(covariance, points.columnCount),
  );
}
