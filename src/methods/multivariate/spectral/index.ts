import { buildNeighborIndex } from "../../../neighbors/neighbor-index.ts";
import { createIntegerSpec } from "../../../options/spec.ts";
import type { MultivariateMethod } from "../../method.ts";
import { fitOnPoints, GRAPH_METHOD_TAGS } from "../landmarks/fit.ts";
import { cutGraph } from "./graph-cut.ts";

export interface SpectralOptions {
  /** The number of nearest neighbors that the graph links. Default: selected from the data. */
  neighbors?: number;
}

export const spectralMethod: MultivariateMethod<SpectralOptions> = {
  description: "connected parts of a nearest-neighbor graph",
  multivariate: {
    options: { neighbors: createIntegerSpec(1, "the number of nearest neighbors to link") },
    tags: GRAPH_METHOD_TAGS,
    fit: (features, options, context) =>
      fitOnPoints(features, options.k, context, (points, k) => {
        const index = buildNeighborIndex(points, options.neighbors);
        const { labels, neighbors } = cutGraph(index, k, context.random, options.neighbors);
        return { labels, parameters: { neighbors } };
      }),
  },
};
