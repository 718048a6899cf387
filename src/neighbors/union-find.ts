/** Disjoint sets of the integers below `size`, with union by size and path halving. */
export class UnionFind {
  /** The parent of each element, or minus the size of its set for a root. */
  readonly #parents: Int32Array;

  constructor(size: number) {
    this.#parents = new Int32Array(size).fill(-1);
  }

  findRoot(element: number): number {
    const parents = this.#parents;
    let current = element;
    for (let parent = parents[current]; parent >= 0; parent = parents[current]) {
      if (parents[parent] < 0) return parent;
      parents[current] = parents[parent];
      current = parents[parent];
    }
    return current;
  }

  /** Returns the root of the merged set, or -1 if the elements were in one set already. */
  mergeSets(first: number, second: number): number {
    const parents = this.#parents;
    const firstRoot = this.findRoot(first);
    const secondRoot = this.findRoot(second);
    if (firstRoot === secondRoot) return -1;
    const root = parents[firstRoot] <= parents[secondRoot] ? firstRoot : secondRoot;
    const child = firstRoot + secondRoot - root;
    parents[root] += parents[child];
    parents[child] = root;
    return root;
  }

  /** Numbers the sets from 0, in the order of their first elements, into `labels`. Returns their count. */
  labelSets(labels: Int32Array): number {
    labels.fill(-1);
    let count = 0;
    for (let element = 0; element < labels.length; element++) {
      const root = this.findRoot(element);
      if (labels[root] < 0) labels[root] = count++;
      labels[element] = labels[root];
    }
    return count;
  }
}
