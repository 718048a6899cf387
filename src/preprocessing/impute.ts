import * as v from "valibot";
import type { Dataset } from "../data/dataset.ts";
import { createFiniteSchema } from "./schemas.ts";
import type { ImputeStep, StepKind } from "./step.ts";

export const imputeKind: StepKind<ImputeStep> = {
  createSchema: () => ({
    prototypes: v.array(v.array(createFiniteSchema())),
    factors: v.array(createFiniteSchema()),
  }),
  getOutputCount: ({ prototypes, factors }, inputCount) =>
    prototypes.length > 0 && [factors, ...prototypes].every(({ length }) => length === inputCount)
      ? inputCount
      : undefined,
  apply: applyImputeStep,
};

function applyImputeStep({ prototypes, factors }: ImputeStep, data: Dataset): Dataset {
  const columns = data.columns.map((column) => new Float64Array(column));
  const cells = new Float64Array(columns.length);
  for (let row = 0; row < data.rowCount; row++) {
    let missingCount = 0;
    for (let j = 0; j < cells.length; j++) {
      cells[j] = columns[j][row];
      if (!Number.isFinite(cells[j])) missingCount++;
    }
    if (missingCount === 0 || missingCount === cells.length) continue;
    const prototype = prototypes[findNearestPrototype(cells, prototypes, factors)];
    for (let j = 0; j < cells.length; j++) if (!Number.isFinite(cells[j])) columns[j][row] = prototype[j];
  }
  return { ...data, columns };
}

/** The index of the nearest prototype, by the distance over the finite cells. */
export function findNearestPrototype(cells: Float64Array, prototypes: number[][], factors: number[]): number {
  let nearest = 0;
  let minDistance = Number.POSITIVE_INFINITY;
  for (let index = 0; index < prototypes.length; index++) {
    const distance = computePartialDistance(cells, prototypes[index], factors, minDistance);
    if (distance < minDistance) {
      minDistance = distance;
      nearest = index;
    }
  }
  return nearest;
}

/** The squared distance over the finite cells. The sum stops once it reaches `limit`. */
export function computePartialDistance(
  cells: Float64Array,
  prototype: number[],
  factors: number[],
  limit: number,
): number {
  let distance = 0;
  for (let j = 0; j < cells.length && distance < limit; j++) {
    const difference = (cells[j] - prototype[j]) * factors[j];
    if (Number.isFinite(cells[j])) distance += difference * difference;
  }
  return distance;
}
