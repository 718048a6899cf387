// Vector quantization: a few weighted points that represent the rows, so that no matrix grows with the data.
import { quickselect } from "d3-array";
import { withAssignmentBuffers } from "../../../kernels/centers/assignment-buffers.ts";
import { findIndices } from "../../../math/arrays.ts";
import { type DenseMatrix, selectRows } from "../../../math/dense-matrix.ts";
import type { Random } from "../../../math/random.ts";
import { moveToMeans } from "../kmeans/update-step.ts";

type WeightedPoints = Required<DenseMatrix>;

/** Centers are added in batches up to these fractions of their count, each followed by one Lloyd iteration. */
const BATCH_FRACTIONS = [0.1, 0.2, 0.4, 0.7, 1];

/**
 * The means and weights of up to `maxCount` cells of the distinct `rows`. As in k-means++, later batches prefer rows
 * that are far from every center, so that sparse regions are covered too.
 */
export function quantizeRows(rows: WeightedPoints, maxCount: number, random: Random): WeightedPoints {
  if (rows.rowCount <= maxCount) return rows;
  const { columnCount, weights } = rows;
  return withAssignmentBuffers(rows, maxCount, (buffers) => {
    const samplingWeights = weights.slice();
    let cells = selectRows(rows, []);
    for (const fraction of BATCH_FRACTIONS) {
      const drawn = drawWithoutReplacement(
        samplingWeights,
        Math.round(fraction * maxCount) - cells.rowCount,
        random,
      );
      const rowCount = cells.rowCount + drawn.length;
      const centers = new Float64Array(rowCount * columnCount);
      centers.set(cells.values);
      centers.set(selectRows(rows, drawn).values, cells.values.length);
      buffers.assignAndAccumulate(centers);
      const { distances } = buffers;
      for (let row = 0; row < weights.length; row++) samplingWeights[row] = weights[row] * distances[row];
      const sums = buffers.takeSums();
      moveToMeans(centers, sums, centers);
      const nonEmpty = findIndices(sums.weights, (weight) => weight > 0);
      cells = selectRows({ values: centers, rowCount, columnCount, weights: sums.weights }, nonEmpty);
    }
    return cells;
  });
}

/** The rows with the smallest exponential keys, whose rates are the weights (Efraimidis and Spirakis 2006). */
function drawWithoutReplacement(weights: Float64Array, count: number, random: Random): number[] {
  const keys = weights.map((rate) => -Math.log(1 - random()) / rate);
  const maxKey = quickselect(keys.slice(), count - 1)[count - 1];
  return findIndices(keys, (key) => key <= maxKey && Number.isFinite(key)).slice(0, count);
}
