// A uniform sample misses a small distant cluster, or gives one outlier the weight of thousands of rows. Sensitivity
// sampling (Bachem, Lucic and Krause 2017) draws distant rows and small clusters more often, at a lower weight.
import { runAssignmentPass } from "../kernels/centers/passes.ts";
import { withRowBlockReader } from "../kernels/row-blocks.ts";
import { computeSquaredDistance, extractColumn } from "../math/dense-matrix.ts";
import type { Random } from "../math/random.ts";
import { type SampleSource, sampleByImportance, sampleRows, type WeightedSample } from "./sampling.ts";

/** Returns a sample from `drawCount` draws, or all rows if there are no more than that. */
export type Sampler = (drawCount: number) => WeightedSample;

/** A rough clustering, relative to which a row is distant. Each cluster gets an equal number of draws. */
export interface SensitivityReference {
  centers: Float64Array;
  /** The squared distance from its center above which a row gets extra draws. */
  outlierThreshold: number;
  /** The ratio of those extra draws, which are proportional to the squared distance, to all others. */
  outlierDrawRatio: number;
}

const PILOT_ROWS = 2000;
/** Without a reference, an outlier is twice as far from the median as this quantile of a pilot sample. */
const INLIER_QUANTILE = 0.998;
const DEFAULT_OUTLIER_DRAW_RATIO = 0.1;

/**
 * A sampler that includes distant rows. Without `reference`, only gross outliers are oversampled, so all other rows
 * keep equal weights.
 */
export function createSensitivitySampler(
  source: SampleSource,
  random: Random,
  reference?: SensitivityReference,
): Sampler {
  let cache: { sensitivities: Float32Array | undefined } | undefined;
  return (drawCount) => {
    if (drawCount >= source.count) return sampleRows(source, drawCount, random);
    cache ??= { sensitivities: computeSensitivities(source, reference ?? estimateReference(source, random)) };
    return cache.sensitivities
      ? sampleByImportance(source, cache.sensitivities, drawCount, random)
      : sampleRows(source, drawCount, random);
  };
}

function estimateReference(source: SampleSource, random: Random): SensitivityReference {
  const pilot = sampleRows(source, PILOT_ROWS, random);
  const { values, rowCount, columnCount } = pilot;
  const centers = new Float64Array(columnCount).map(
    (_, column) => extractColumn(pilot, column).sort()[rowCount >> 1],
  );
  const squares = new Float64Array(rowCount).map((_, row) =>
    computeSquaredDistance(values, row, centers, 0, columnCount),
  );
  const inlierSquare = squares.sort()[Math.ceil(INLIER_QUANTILE * (rowCount - 1))];
  return { centers, outlierThreshold: 4 * inlierSquare, outlierDrawRatio: DEFAULT_OUTLIER_DRAW_RATIO };
}

/** Each row's sampling weight, or undefined if it would be proportional to the row weight. */
function computeSensitivities(
  { scaling, data }: SampleSource,
  { centers, outlierThreshold, outlierDrawRatio }: SensitivityReference,
): Float32Array | undefined {
  const { weights: clusterWeights, outlierSS } = runAssignmentPass(scaling, data, {
    centers,
    outlierThreshold,
  });
  const k = clusterWeights.length;
  if (k === 1 && !(outlierSS > 0)) return undefined;
  const clusterTerms = clusterWeights.map((weight) => (weight > 0 ? 1 / weight / k : 0));
  const sensitivities = new Float32Array(data.rowCount);
  withRowBlockReader(scaling, data, k, (reader) => {
    reader.buffers.setCenters(centers);
    reader.forEachBlock((buffers, start) => {
      buffers.assignLabels();
      buffers.accumulateSums();
      const { labels, distances, weights } = buffers;
      for (let i = 0; i < labels.length; i++) {
        if (labels[i] < 0 || !(weights[i] > 0)) continue;
        const distanceTerm =
          distances[i] > outlierThreshold ? (outlierDrawRatio * distances[i]) / outlierSS : 0;
        sensitivities[start + i] = weights[i] * (distanceTerm + clusterTerms[labels[i]]);
      }
    });
  });
  return sensitivities;
}
