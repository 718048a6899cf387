/** A group's rows, and its candidate support vectors. */
export interface WorkingSet {
  columns: Float64Array[];
  /** The rows that the solver tests first, by row index. Full scans add to it. */
  candidates: Map<number, Float64Array>;
}

/** A scan adds the farthest row of each of this many blocks. */
const BLOCK_COUNT = 32;

/**
 * The farthest row along `direction` among `start` and the candidates. Differences from the best row retain
 * precision.
 */
export function findFarthestCandidate(
  { candidates }: WorkingSet,
  direction: Float64Array,
  start: Float64Array,
): Float64Array {
  let best = start;
  for (const row of candidates.values()) {
    let projection = 0;
    for (let column = 0; column < row.length; column++)
      projection += direction[column] * (row[column] - best[column]);
    if (projection > 0) best = row;
  }
  return best;
}

/** Adds the farthest row beyond `origin` in each block to the candidates. Returns whether any row is new. */
export function addCandidatesBeyond(
  { columns, candidates }: WorkingSet,
  direction: Float64Array,
  origin: Float64Array,
): boolean {
  const { length } = columns[0];
  const before = candidates.size;
  const block = new Float64Array(Math.ceil(length / BLOCK_COUNT));
  for (let start = 0; start < length; start += block.length) {
    const projections = block.subarray(0, length - start).fill(0);
    for (let column = 0; column < columns.length; column++)
      addProjections(projections, columns[column], start, direction[column], origin[column]);
    let best = 0;
    for (let row = 1; row < projections.length; row++) if (projections[row] > projections[best]) best = row;
    if (projections[best] > 0) candidates.set(start + best, readRow(columns, start + best));
  }
  return candidates.size > before;
}

export function readRow(columns: Float64Array[], row: number): Float64Array {
  const values = new Float64Array(columns.length);
  for (let column = 0; column < columns.length; column++) values[column] = columns[column][row];
  return values;
}

function addProjections(
  projections: Float64Array,
  values: Float64Array,
  start: number,
  component: number,
  origin: number,
): void {
  for (let row = 0; row < projections.length; row++)
    projections[row] += component * (values[start + row] - origin);
}
