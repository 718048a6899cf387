// Noise is what a uniform background explains better than the dense components do.
import { runLabelPass } from "../../../kernels/gaussians/passes.ts";
import { findIndices, sumBy } from "../../../math/arrays.ts";
import { appendBackground } from "../../../models/gaussians.ts";
import { computeLogVolume, computeSquaredRadii } from "../mixture/background.ts";
import { groupRowsByLabel } from "../mixture/moments.ts";
import type { Groups } from "./index.ts";
import { BACKGROUND, MAX_LOG_DENSITY_DROP } from "./merge.ts";
import { rescaleColumns } from "./sample.ts";
import { MAX_SHAPE_DIMENSION } from "./tree.ts";

export interface Noise {
  /** The log of the background's weight times its density. */
  noiseScore: number;
  /** Whether each component of the density estimate describes noise. */
  isSparse: boolean[];
  /** The indices of the sample's noise rows. */
  noiseRows: number[];
  /** False if they were found by neighbor density, because the tails of the components cover the gaps between shapes. */
  isGaussian: boolean;
}

/** A component is sparse if it is in no group, or if its log density is this far below its group's peak. */
const MIN_SPARSE_DROP = 2 * MAX_LOG_DENSITY_DROP;
/** A row is sparse if the median density of its group is this many times its own. At the edge of a flat shape the ratio is 2. */
const MIN_SPARSE_DENSITY_RATIO = 3;
/** A smaller fraction of sparse rows is just the margins of the shapes. */
const MIN_SPARSE_FRACTION = 0.02;

/** The background has the weight of the sparse components and the outliers, and covers the sample's bounding box. */
export function estimateNoise(groups: Groups, outlierCount: number): Noise {
  const { rows, fits, graph, componentGroups, shapeMultipliers, count } = groups;
  const { logDensities, weights } = graph;
  const isSparse = componentGroups.map(
    (group, j) =>
      group === BACKGROUND ||
      logDensities.some(
        (other, index) => componentGroups[index] === group && other - logDensities[j] > MIN_SPARSE_DROP,
      ),
  );
  // One extra row keeps the score finite, so that a distant new row is noise.
  const noiseWeight = sumBy(weights, (weight, j) => (isSparse[j] ? weight : 0)) + outlierCount + 1;
  const noiseScore = Math.log(noiseWeight / (rows.sampleSize + outlierCount)) - computeLogVolume(rows.points);
  const components = fits[0].components.filter((_, j) => !isSparse[j]);
  const { labels } = runLabelPass(rows.source, appendBackground(components, noiseScore));
  const noiseRows = findIndices(labels, (label) => label === components.length);
  const sparseRows =
    shapeMultipliers && components.length > 2 * count ? findSparseRows(groups, shapeMultipliers) : [];
  return sparseRows.length > 2 * noiseRows.length + MIN_SPARSE_FRACTION * labels.length
    ? { noiseScore, isSparse, noiseRows: sparseRows, isGaussian: false }
    : { noiseScore, isSparse, noiseRows, isGaussian: true };
}

/** The rows whose nearest-neighbor density is far below the median of their group. */
function findSparseRows({ rows, labels, count }: Groups, shapeMultipliers: number[]): number[] {
  const points = rescaleColumns(rows.points, shapeMultipliers);
  const squaredRadii = computeSquaredRadii(points);
  const medians = groupRowsByLabel(labels, count).map(
    (members) => Float64Array.from(members, (row) => squaredRadii[row]).sort()[members.length >> 1],
  );
  const maxRatio = MIN_SPARSE_DENSITY_RATIO ** (2 / Math.min(points.columnCount, MAX_SHAPE_DIMENSION));
  return findIndices(squaredRadii, (square, row) => square > maxRatio * medians[labels[row]]);
}
