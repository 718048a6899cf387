// A randomized local search for the wrong labels that remain when the cells around them are too small to split.
import { computeSquaredDistance } from "../../../math/dense-matrix.ts";
import { createRandom, type Random } from "../../../math/random.ts";
import { buildKdTree } from "../../../neighbors/kd-tree.ts";
import { findNearestNeighbors } from "../../../neighbors/nearest-neighbors.ts";
import { type Cell, createCell, MIN_CELL_ROWS } from "./cells.ts";
import { createEvaluator, type Evaluation, type LabeledPoints, selectLabeledRows } from "./evaluate-cells.ts";

/** The cells of this many nearest rows of a wrong row are regrouped. */
const REGROUPED_ROWS = 5;
/** A trial is scored on this many nearest rows. */
const SCORED_ROWS = 40;
const TRIALS_PER_ROW = 12;

/**
 * Cells with fewer wrong labels near each wrong row, until about `targetErrorRate` is reached. The scores are local, so
 * the caller must verify the result.
 */
export function regroupCells(
  points: LabeledPoints,
  initialCells: Cell[],
  { nearest, wrongRows, errorRate }: Evaluation,
  margins: ArrayLike<number> | undefined,
  targetErrorRate: number,
): Cell[] {
  const random = createRandom(0);
  const cells = new Set(initialCells);
  const nearestCells = Array.from(nearest, (index) => initialCells[index]);
  const owners = new Array<Cell | undefined>(points.rowCount);
  for (const cell of cells) for (const row of cell.rows) owners[row] = cell;
  const { count, indices } = findNearestNeighbors(buildKdTree(points), SCORED_ROWS, wrongRows);
  let excessCount = wrongRows.length * (1 - targetErrorRate / errorRate);
  for (const [position, wrongRow] of wrongRows.entries()) {
    if (excessCount <= 0) break;
    const rows = [wrongRow, ...indices.subarray(position * count, (position + 1) * count)];
    const localCells = [
      ...new Set(rows.flatMap((row) => [owners[row] ?? [], nearestCells[row]]).flat()),
    ].filter((cell) => cells.has(cell));
    if (localCells.length === 0) continue;
    const evaluateCells = createEvaluator(selectLabeledRows(points, rows), margins);
    let best = { cells: localCells, evaluation: evaluateCells(localCells) };
    if (!best.evaluation.wrongRows.includes(0)) continue;
    excessCount -= best.evaluation.wrongRows.length;

    const seeds = rows.filter((row) => points.labels[row] >= 0).slice(0, REGROUPED_ROWS);
    const freeRows = seeds.filter((row) => !owners[row]);
    const smallCells = [...new Set(seeds.flatMap((row) => owners[row] ?? []))].filter(
      ({ rows: { length } }) => length >= MIN_CELL_ROWS && length < 4 * MIN_CELL_ROWS,
    );
    for (let trial = 0; trial < TRIALS_PER_ROW && best.evaluation.wrongRows.includes(0); trial++) {
      const dissolved = smallCells.filter(() => random() < 0.75);
      const pool = [...freeRows, ...dissolved.flatMap((cell) => [...cell.rows])];
      const candidate = [
        ...localCells.filter((cell) => !dissolved.includes(cell)),
        ...groupRows(points, pool, random),
      ];
      const evaluation = evaluateCells(candidate);
      if (evaluation.errorRate < best.evaluation.errorRate) best = { cells: candidate, evaluation };
    }
    excessCount += best.evaluation.wrongRows.length;
    for (const cell of localCells) {
      if (best.cells.includes(cell)) continue;
      cells.delete(cell);
      for (const row of cell.rows) owners[row] = undefined;
    }
    for (const cell of best.cells) {
      cells.add(cell);
      for (const row of cell.rows) owners[row] = cell;
    }
    for (const [index, row] of rows.entries()) nearestCells[row] = best.cells[best.evaluation.nearest[index]];
  }
  return [...cells];
}

/** Minimal cells, each of a random row and its nearest ones in the same cluster. Up to 2 rows per cluster stay free. */
function groupRows(points: LabeledPoints, rows: number[], random: Random): Cell[] {
  const { values, columnCount, labels } = points;
  return [...Map.groupBy(rows, (row) => labels[row])].flatMap(([cluster, pool]) => {
    const cells: Cell[] = [];
    while (pool.length >= MIN_CELL_ROWS) {
      const seed = pool[Math.floor(random() * pool.length)];
      const measure = (row: number): number => computeSquaredDistance(values, seed, values, row, columnCount);
      pool.sort((a, b) => measure(a) - measure(b));
      cells.push(createCell(points, cluster, Int32Array.from(pool.splice(0, MIN_CELL_ROWS))));
    }
    return cells;
  });
}
