import type { PreprocessingStep } from "../../../preprocessing/step.ts";
import { buildCategoryIndex, getStepCategories } from "../inputs.ts";
import { applySteps } from "../preprocessing.ts";
import type { Scope } from "../scope.ts";
import type { Source } from "../source.ts";

/** The source's columns after `steps`, which encode every categorical one. */
export function buildFeatures(
  scope: Scope,
  { builder, columns, categoryColumns }: Source,
  steps: readonly PreprocessingStep[] | undefined,
): string[] {
  const stepCategories = getStepCategories(steps);
  const doubles = categoryColumns.map((column, index) =>
    column ? buildCategoryIndex(builder, column, stepCategories.get(index) ?? []) : columns[index],
  );
  if (!steps?.length) return doubles;
  return scope.define(applySteps(scope, steps, stepCategories.size > 0 ? scope.define(doubles) : doubles));
}
