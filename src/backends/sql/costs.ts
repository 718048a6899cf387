// The arithmetic of `predict` as SQL: the same double operations in the same order, and therefore the same labels.
import type { Gaussian } from "../../models/gaussians.ts";
import type { Scope } from "./scope.ts";
import type { SqlBuilder } from "./sql-builder.ts";

/** One cost formula, and its parameters for each candidate (a center, a landmark or a mixture component). */
export interface CostTable {
  parameters: number[][];
  buildCost(parameters: string[]): string;
}

/** Expressions for the candidate with the lowest cost. A tie goes to the first. */
export interface Assignment {
  index: string;
  lowestCost: string;
  /** The sum over all candidates of a function of their cost. */
  buildSum(buildTerm: (cost: string) => string): string;
}

/** Trino's `least` takes at most 127 arguments. */
const MAX_ARGUMENT_COUNT = 100;

/** With more parameters than this, the formula is written once and mapped over an array, which is slower per row. */
const MAX_UNROLLED_PARAMETER_COUNT = 2000;

/** PostgreSQL allows 1664 columns in a query. */
const MAX_UNROLLED_CANDIDATE_COUNT = 256;

/** The squared Euclidean distances from `point` to `centers`. */
export function createDistanceTable(centers: number[][], point: string[]): CostTable {
  return {
    parameters: centers,
    buildCost: (center) => buildDifferences(point, center).map(buildSquare).join(" + ") || "0",
  };
}

/** For each component, minus the logarithm of its weight times its density at `point`. */
export function createGaussianTable(builder: SqlBuilder, components: Gaussian[], point: string[]): CostTable {
  const rowLengths = components[0].whitening.map((row) => row.length);
  const square = (rowLengths.at(-1) !== 1 && builder.dialect.functional?.square) || buildSquare;
  return {
    parameters: components.map(({ constant, mean, whitening }) => [constant, ...mean, ...whitening.flat()]),
    buildCost([constant, ...rest]) {
      const differences = buildDifferences(point, rest.splice(0, point.length));
      const squares = rowLengths.map((length, row) => {
        const terms = rest
          .splice(0, length)
          .map((entry, index) => `${entry} * ${differences[row + 1 - length + index]}`);
        return square(`(${terms.join(" + ")})`);
      });
      return `${builder.formatNumber(0.5)} * (${squares.join(" + ")}) - ${constant}`;
    },
  };
}

export function assignByCost(scope: Scope, { parameters, buildCost }: CostTable): Assignment {
  const { builder } = scope;
  const { functional } = builder.dialect;
  const isLarge =
    parameters.length > MAX_UNROLLED_CANDIDATE_COUNT ||
    parameters.length * parameters[0].length > MAX_UNROLLED_PARAMETER_COUNT;
  if (functional && (isLarge || scope.usesVariables)) {
    const [costs] = scope.define([functional.mapRows("distcut_p", parameters, buildCost)]);
    const [lowestCost] = scope.define([functional.minimum(costs)]);
    return {
      index: `(${functional.position(costs, lowestCost)} - 1)`,
      lowestCost,
      buildSum: (buildTerm) => functional.sum("distcut_cost", costs, buildTerm),
    };
  }
  const costs = scope.define(
    parameters.map((row) => buildCost(row.map((cell) => builder.formatNumber(cell)))),
  );
  const [lowestCost] = scope.define([buildMinimum(costs)]);
  const branches = costs.slice(0, -1).map((cost, index) => `WHEN ${cost} THEN ${index}`);
  return {
    index: costs.length === 1 ? "0" : `CASE ${lowestCost} ${branches.join(" ")} ELSE ${costs.length - 1} END`,
    lowestCost,
    buildSum: (buildTerm) => costs.map(buildTerm).join(" + "),
  };
}

function buildMinimum(doubles: string[]): string {
  if (doubles.length === 1) return doubles[0];
  if (doubles.length <= MAX_ARGUMENT_COUNT) return `least(${doubles.join(", ")})`;
  return buildMinimum([
    buildMinimum(doubles.slice(0, MAX_ARGUMENT_COUNT)),
    ...doubles.slice(MAX_ARGUMENT_COUNT),
  ]);
}

function buildDifferences(point: string[], center: string[]): string[] {
  return point.map((coordinate, index) => `(${coordinate} - ${center[index]})`);
}

function buildSquare(double: string): string {
  return `${double} * ${double}`;
}
