/** A row-major matrix: coordinate j of row i is `values[i * columnCount + j]`. */
export interface DenseMatrix {
  values: Float64Array;
  rowCount: number;
  columnCount: number;
  /** One per row. Without them, each row has weight 1. */
  weights?: Float64Array;
}

/** The squared distance between row `i` of one matrix and row `j` of another, summed in column order. */
export function computeSquaredDistance(
  first: Float64Array,
  i: number,
  second: Float64Array,
  j: number,
  columnCount: number,
): number {
  let sum = 0;
  for (let column = 0; column < columnCount; column++) {
    const difference = first[i * columnCount + column] - second[j * columnCount + column];
    sum += difference * difference;
  }
  return sum;
}

/** A row-major matrix as nested arrays. */
export function toRows(values: Float64Array, rowCount: number): number[][] {
  const columnCount = values.length / rowCount;
  return Array.from({ length: rowCount }, (_, row) =>
    Array.from(values.subarray(row * columnCount, (row + 1) * columnCount)),
  );
}

export function sumValues(values: Float64Array | Float32Array): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

/** A copy of one column. */
export function extractColumn({ values, rowCount, columnCount }: DenseMatrix, column: number): Float64Array {
  const result = new Float64Array(rowCount);
  for (let row = 0; row < rowCount; row++) result[row] = values[row * columnCount + column];
  return result;
}

/** A copy of the listed rows, with their weights. */
export function selectRows<Matrix extends DenseMatrix>(
  matrix: Matrix,
  rows: ArrayLike<number>,
): Pick<Matrix, keyof DenseMatrix> {
  const { values, columnCount, weights } = matrix;
  const selected = new Float64Array(rows.length * columnCount);
  for (let index = 0; index < rows.length; index++) {
    for (let column = 0; column < columnCount; column++)
      selected[index * columnCount + column] = values[rows[index] * columnCount + column];
  }
  return {
    values: selected,
    rowCount: rows.length,
    columnCount,
    weights: weights && new Float64Array(rows.length).map((_, index) => weights[rows[index]]),
  };
}
