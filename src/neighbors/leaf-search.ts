import { PairScreen } from "../kernels/screening/kernels.ts";
import { PAIR_SHIFT } from "../kernels/screening/layout.ts";
import { computeSquaredDistance } from "../math/dense-matrix.ts";
import { type KdTree, measureBoxToBox, measureRowToBox } from "./kd-tree.ts";

const MAX_BLOCK_COUNT = 16;
const MIN_BLOCK_ROWS = 1024;
const MAX_TREE_DEPTH = 32;
/** On more columns, or at a leaf, testing each query against a box costs more than the screening that it saves. */
const MAX_BOX_TEST_COLUMNS = 32;

/** The number of blocks of consecutive leaves in a pass. It depends on the tree alone, not on the thread count. */
export function countLeafBlocks({ rowCount }: KdTree): number {
  return Math.min(Math.ceil(rowCount / MIN_BLOCK_ROWS), MAX_BLOCK_COUNT);
}

/** The leaf whose rows are the current queries. Rows are indices in tree order. */
export interface QueryLeaf {
  firstRow: number;
  node: number;
  /** For each of its rows, the squared distance below which other rows are visited. It may only shrink. */
  readonly radii: Float64Array;
  /** That of the pair being visited. As an argument it would be boxed. */
  squaredDistance: number;
}

/** What a search does. It is not a subclass, since five of those would make every field access megamorphic. */
export interface LeafVisitor {
  /** Sets the radius of `row`; 0 skips its search. */
  startQuery(row: number): void;
  /** Called for each row `other` within the radius of `row`, itself included. */
  visitPair(row: number, other: number): void;
  /** Called for each started query after its search. */
  finishQuery?(row: number): void;
  /** Whether any query should search a node. */
  enterNode?(node: number, firstLeaf: number, leafCount: number): boolean;
  /** Whether a node within the radius of `row` cannot matter to it. */
  skipsNode?(row: number, node: number): boolean;
  /** Pairs of rows with equal labels need not be visited. */
  labels?: Int32Array;
}

/**
 * A range search with shrinking radii from the rows of some blocks. All rows of a leaf descend the tree together,
 * nearer child first, and each drops out at the nodes beyond its radius.
 */
export function searchBlocks(
  tree: KdTree,
  blocks: Iterable<number>,
  createVisitor: (leaf: QueryLeaf) => LeafVisitor,
): void {
  const leaf = { firstRow: 0, node: 0, radii: new Float64Array(tree.leafSize), squaredDistance: Number.NaN };
  const search = new LeafSearch(tree, leaf, createVisitor(leaf));
  for (const block of blocks) search.searchBlock(block);
}

class LeafSearch {
  readonly #tree: KdTree;
  readonly #leaf: QueryLeaf;
  readonly #visitor: LeafVisitor;
  /** The bounding box of the started queries, in the layout of `KdTree.boxes`. */
  readonly #queryBox: Float64Array;
  /** A stack with the list of remaining queries for each node on the current path. */
  readonly #queries: Int32Array;
  readonly #candidates: Int32Array;
  readonly #candidateDistances: Float64Array;
  readonly #screen: PairScreen | undefined;

  constructor(tree: KdTree, leaf: QueryLeaf, visitor: LeafVisitor) {
    const { tiles, leafSize, columnCount } = tree;
    const { startQuery, visitPair, finishQuery, enterNode, skipsNode, labels } = visitor;
    this.#tree = tree;
    this.#leaf = leaf;
    // A copy, so that every visitor has one object shape.
    this.#visitor = { startQuery, visitPair, finishQuery, enterNode, skipsNode };
    this.#queryBox = new Float64Array(2 * columnCount);
    this.#queries = new Int32Array(leafSize * MAX_TREE_DEPTH);
    this.#candidates = new Int32Array(leafSize);
    this.#candidateDistances = new Float64Array(leafSize);
    this.#screen = tiles && new PairScreen(tiles, leafSize, columnCount, labels);
  }

  searchBlock(block: number): void {
    const tree = this.#tree;
    const { radii } = this.#leaf;
    const { leafSize, leafCount, rowCount } = tree;
    const queries = this.#queries;
    const leavesPerBlock = Math.ceil(leafCount / countLeafBlocks(tree));
    const endLeaf = Math.min((block + 1) * leavesPerBlock, leafCount);
    for (let leaf = block * leavesPerBlock; leaf < endLeaf; leaf++) {
      const firstRow = leaf * leafSize;
      const endRow = Math.min(firstRow + leafSize, rowCount);
      this.#leaf.firstRow = firstRow;
      let count = 0;
      for (let row = firstRow; row < endRow; row++) {
        this.#visitor.startQuery(row);
        if (radii[row - firstRow] > 0) queries[count++] = row;
      }
      if (count === 0) continue;
      this.#boundQueries(count);
      this.#screen?.loadQueryTile(leaf);
      this.#searchAncestor(0, 0, leafCount, count);
      for (let index = 0; index < count; index++) this.#visitor.finishQuery?.(queries[index]);
    }
  }

  #boundQueries(count: number): void {
    const { values, columnCount } = this.#tree;
    for (let column = 0; column < columnCount; column++) {
      let min = values[this.#queries[0] * columnCount + column];
      let max = min;
      for (let index = 1; index < count; index++) {
        const value = values[this.#queries[index] * columnCount + column];
        if (value < min) min = value;
        if (value > max) max = value;
      }
      this.#queryBox[2 * column] = min;
      this.#queryBox[2 * column + 1] = max;
    }
  }

  /** Searches the query leaf, then the sibling of each of its ancestors from the bottom up. */
  #searchAncestor(node: number, firstLeaf: number, leafCount: number, queryCount: number): void {
    const half = leafCount >> 1;
    if (leafCount === 1) {
      this.#leaf.node = node;
      this.#searchNode(node, firstLeaf, 1, 0, queryCount);
    } else if (this.#leaf.firstRow < (firstLeaf + half) * this.#tree.leafSize) {
      this.#searchAncestor(node + 1, firstLeaf, half, queryCount);
      this.#searchNode(node + 2 * half, firstLeaf + half, leafCount - half, 0, queryCount);
    } else {
      this.#searchAncestor(node + 2 * half, firstLeaf + half, leafCount - half, queryCount);
      this.#searchNode(node + 1, firstLeaf, half, 0, queryCount);
    }
  }

  /** Searches a subtree for the queries on the stack from `start` up to `end`. */
  #searchNode(node: number, firstLeaf: number, leafCount: number, start: number, end: number): void {
    if (this.#visitor.enterNode?.(node, firstLeaf, leafCount) === false) return;
    const top = this.#filterQueries(node, leafCount, start, end);
    if (top === end) return;
    if (leafCount === 1) {
      if (this.#screen) this.#screenLeaf(this.#screen, firstLeaf, end, top);
      else this.#scanLeaf(node, firstLeaf, end, top);
      return;
    }
    const half = leafCount >> 1;
    const right = node + 2 * half;
    const row = this.#queries[end];
    const tree = this.#tree;
    const isLeftNearer =
      measureRowToBox(tree, node + 1, tree.values, row) <= measureRowToBox(tree, right, tree.values, row);
    if (isLeftNearer) this.#searchNode(node + 1, firstLeaf, half, end, top);
    this.#searchNode(right, firstLeaf + half, leafCount - half, end, top);
    if (!isLeftNearer) this.#searchNode(node + 1, firstLeaf, half, end, top);
  }

  /** Pushes the queries whose radius reaches the node, and returns the new top of the stack. */
  #filterQueries(node: number, leafCount: number, start: number, end: number): number {
    const tree = this.#tree;
    const { radii, firstRow } = this.#leaf;
    const { skipsNode } = this.#visitor;
    const queries = this.#queries;
    const boxDistance = measureBoxToBox(tree, node, this.#queryBox);
    const testsRows = !this.#screen || (tree.columnCount <= MAX_BOX_TEST_COLUMNS && leafCount > 1);
    let top = end;
    for (let index = start; index < end; index++) {
      const row = queries[index];
      const radius = radii[row - firstRow];
      if (boxDistance >= radius || skipsNode?.(row, node)) continue;
      queries[top] = row;
      top += +(!testsRows || measureRowToBox(tree, node, tree.values, row) < radius);
    }
    return top;
  }

  #scanLeaf(node: number, leaf: number, start: number, end: number): void {
    const tree = this.#tree;
    const { radii, firstRow } = this.#leaf;
    const { skipsNode } = this.#visitor;
    const candidates = this.#candidates;
    const distances = this.#candidateDistances;
    for (let index = start; index < end; index++) {
      const row = this.#queries[index];
      if (index > start && skipsNode?.(row, node)) continue;
      const query = row - firstRow;
      const count = listRowsInRange(tree, leaf, row, radii, query, candidates, distances);
      for (let candidate = 0; candidate < count; candidate++) {
        if (distances[candidate] >= radii[query]) continue;
        this.#leaf.squaredDistance = distances[candidate];
        this.#visitor.visitPair(row, candidates[candidate]);
      }
    }
  }

  #screenLeaf(screen: PairScreen, leaf: number, start: number, end: number): void {
    const { radii, firstRow } = this.#leaf;
    const { values, columnCount, leafSize, rowCount } = this.#tree;
    for (let index = start; index < end; index++) {
      const query = this.#queries[index] - firstRow;
      screen.addQuery(query, radii[query]);
    }
    const pairs = screen.screenTile(leaf);
    for (let index = 0; index < pairs.length; index++) {
      const query = pairs[index] >> PAIR_SHIFT;
      const other = leaf * leafSize + (pairs[index] & ((1 << PAIR_SHIFT) - 1));
      if (radii[query] === 0 || other >= rowCount) continue;
      this.#leaf.squaredDistance = computeSquaredDistance(
        values,
        firstRow + query,
        values,
        other,
        columnCount,
      );
      if (this.#leaf.squaredDistance < radii[query]) this.#visitor.visitPair(firstRow + query, other);
    }
  }
}

/** Lists the rows of a leaf within `radii[query]` of `row`, without a branch that depends on the data. */
function listRowsInRange(
  { values, columnCount, leafSize, rowCount }: KdTree,
  leaf: number,
  row: number,
  radii: Float64Array,
  query: number,
  rows: Int32Array,
  distances: Float64Array,
): number {
  const radius = radii[query];
  const endRow = Math.min((leaf + 1) * leafSize, rowCount);
  let count = 0;
  // Planar and spherical coordinates, unrolled.
  if (columnCount === 2 || columnCount === 3) {
    const hasZ = columnCount === 3;
    const x = values[row * columnCount];
    const y = values[row * columnCount + 1];
    const z = hasZ ? values[row * columnCount + 2] : 0;
    for (
      let other = leaf * leafSize, offset = other * columnCount;
      other < endRow;
      other++, offset += columnCount
    ) {
      const dx = x - values[offset];
      const dy = y - values[offset + 1];
      const dz = hasZ ? z - values[offset + 2] : 0;
      const distance = dx * dx + dy * dy + dz * dz;
      rows[count] = other;
      distances[count] = distance;
      count += +(distance < radius);
    }
    return count;
  }
  for (let other = leaf * leafSize; other < endRow; other++) {
    const distance = computeSquaredDistance(values, row, values, other, columnCount);
    rows[count] = other;
    distances[count] = distance;
    count += +(distance < radius);
  }
  return count;
}
