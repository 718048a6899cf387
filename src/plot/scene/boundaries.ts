// Traces decision boundaries by labeling a grid, which works for every model kind.
import { range } from "d3-array";
import type { Point } from "./densities.ts";

/** Returns the label at each position. */
export type PointLabeler = (points: Point[]) => Int32Array;

/** A side of a grid square whose ends lie in different clusters. */
interface Crossing {
  inside: Point;
  outside: Point;
  label: number;
  squares: number[];
}

const BISECTION_COUNT = 5;

/** The boundary segments in the unit square, by marching squares on a `steps` x `steps` grid. */
export function traceBoundaries(labelPoints: PointLabeler, steps: number): Point[][] {
  const crossings = findCrossings(labelPoints, steps);
  if (crossings.length === 0) return [];
  for (let iteration = 0; iteration < BISECTION_COUNT; iteration++) {
    const midpoints = crossings.map(({ inside, outside }) => computeCentroid([inside, outside]));
    labelPoints(midpoints).forEach((label, index) => {
      crossings[index][label === crossings[index].label ? "inside" : "outside"] = midpoints[index];
    });
  }
  const bySquare: Point[][] = [];
  for (const { inside, outside, squares } of crossings) {
    for (const square of squares)
      bySquare[square] = [...(bySquare[square] ?? []), computeCentroid([inside, outside])];
  }
  // Three or four crossings mean that boundaries meet in the square.
  return bySquare.flatMap((points) =>
    points.length === 2 ? [points] : points.map((point) => [point, computeCentroid(points)]),
  );
}

function findCrossings(labelPoints: PointLabeler, steps: number): Crossing[] {
  const side = steps + 1;
  const corners = range(side * side).map(
    (index): Point => [(index % side) / steps, Math.floor(index / side) / steps],
  );
  const labels = labelPoints(corners);
  // A square has the index of its lower left corner.
  const isSquare = (index: number): boolean => index >= 0 && corners[index][0] < 1 && corners[index][1] < 1;
  return corners.flatMap((inside, index) => {
    const sides = [
      ...(inside[0] < 1 ? [{ end: index + 1, neighbor: index - side }] : []),
      ...(inside[1] < 1 ? [{ end: index + side, neighbor: index - 1 }] : []),
    ];
    return sides
      .filter(({ end }) => labels[end] !== labels[index])
      .map(({ end, neighbor }) => ({
        inside,
        outside: corners[end],
        label: labels[index],
        squares: [index, neighbor].filter(isSquare),
      }));
  });
}

function computeCentroid(points: Point[]): Point {
  const computeMean = (axis: number): number =>
    points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return [computeMean(0), computeMean(1)];
}
