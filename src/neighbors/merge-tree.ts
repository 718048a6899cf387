import { UnionFind } from "./union-find.ts";

/** The edges of a tree over the rows. */
export interface EdgeList {
  from: Int32Array;
  to: Int32Array;
  lengths: Float64Array;
}

/**
 * A dendrogram in SciPy's numbering. With m leaves, node i < m is a leaf, and node m + j is merge j, of the nodes
 * `left[j]` and `right[j]`.
 */
export interface MergeTree {
  left: Int32Array;
  right: Int32Array;
  /** Ascending. */
  heights: Float64Array;
  /** The total weight under each merge. */
  sizes: Float64Array;
}

const RADIX_BITS = 11;

/** Merges along the edges, which must be in ascending order of length. Merge j is edge j. */
export function buildMergeTree({ from, to, lengths }: EdgeList, weights?: Float64Array): MergeTree {
  const leafCount = lengths.length + 1;
  const left = new Int32Array(lengths.length);
  const right = new Int32Array(lengths.length);
  const sizes = new Float64Array(lengths.length);
  const sets = new UnionFind(leafCount);
  const rootNodes = new Int32Array(leafCount);
  for (let leaf = 0; leaf < leafCount; leaf++) rootNodes[leaf] = leaf;
  const tree = { left, right, heights: lengths, sizes };
  for (let merge = 0; merge < lengths.length; merge++) {
    const first = rootNodes[sets.findRoot(from[merge])];
    const second = rootNodes[sets.findRoot(to[merge])];
    left[merge] = Math.min(first, second);
    right[merge] = Math.max(first, second);
    sizes[merge] = getNodeSize(tree, first, weights) + getNodeSize(tree, second, weights);
    rootNodes[sets.mergeSets(from[merge], to[merge])] = leafCount + merge;
  }
  return tree;
}

/** The total weight under a node. `weights` are those of the leaves. */
export function getNodeSize({ sizes }: MergeTree, node: number, weights?: Float64Array): number {
  return node > sizes.length ? sizes[node - sizes.length - 1] : weights ? weights[node] : 1;
}

/** Each leaf's cluster, from 0 to k - 1, after undoing the last k - 1 merges. */
export function cutMergeTree({ left, right }: Pick<MergeTree, "left" | "right">, k: number): Int32Array {
  const leafCount = left.length + 1;
  const labels = new Int32Array(2 * leafCount - 1);
  for (let merge = left.length - 1, count = 1; merge >= 0; merge--) {
    labels[left[merge]] = labels[leafCount + merge];
    labels[right[merge]] = count < k ? count++ : labels[leafCount + merge];
  }
  return labels.slice(0, leafCount);
}

/** A stable radix sort by length. Non-negative doubles have the order of their bit patterns. */
export function sortEdges({ from, to, lengths }: EdgeList): EdgeList {
  const count = lengths.length;
  const words = new Uint32Array(lengths.buffer, lengths.byteOffset, 2 * count);
  const mask = (1 << RADIX_BITS) - 1;
  const offsets = new Int32Array(mask + 2);
  let order = new Int32Array(count);
  let next = new Int32Array(count);
  for (let edge = 0; edge < count; edge++) order[edge] = edge;
  for (let word = 0; word < 2; word++) {
    for (let shift = 0; shift < 32; shift += RADIX_BITS) {
      offsets.fill(0);
      for (let edge = 0; edge < count; edge++) offsets[((words[2 * edge + word] >>> shift) & mask) + 1]++;
      for (let digit = 0; digit <= mask; digit++) offsets[digit + 1] += offsets[digit];
      for (let rank = 0; rank < count; rank++)
        next[offsets[(words[2 * order[rank] + word] >>> shift) & mask]++] = order[rank];
      [order, next] = [next, order];
    }
  }
  const sorted = { from: next, to: new Int32Array(count), lengths: new Float64Array(count) };
  for (let rank = 0; rank < count; rank++) {
    sorted.from[rank] = from[order[rank]];
    sorted.to[rank] = to[order[rank]];
    sorted.lengths[rank] = lengths[order[rank]];
  }
  return sorted;
}
