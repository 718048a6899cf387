import type { Dataset } from "../data/dataset.ts";
import { imputeKind } from "./impute.ts";
import { normalizeKind, sphericalKind } from "./metric.ts";
import { logKind, rankKind } from "./monotone.ts";
import { oneHotKind } from "./one-hot.ts";
import type { PreprocessingStep, StepKind } from "./step.ts";

/** Every type of preprocessing step. */
export const STEP_KINDS: {
  [Type in PreprocessingStep["type"]]: StepKind<Extract<PreprocessingStep, { type: Type }>>;
} = {
  log: logKind,
  rank: rankKind,
  oneHot: oneHotKind,
  impute: imputeKind,
  normalize: normalizeKind,
  spherical: sphericalKind,
};

export function getStepKind(step: PreprocessingStep): StepKind<PreprocessingStep> {
  return STEP_KINDS[step.type] as StepKind<PreprocessingStep>;
}

/** The columns that `steps` produce from `data`. */
export function applySteps(steps: readonly PreprocessingStep[] | undefined, data: Dataset): Dataset {
  return (steps ?? []).reduce((input, step) => getStepKind(step).apply(step, input), data);
}

/** The number of raw columns from which `steps` produce `outputCount` columns. */
export function getInputCount(steps: readonly PreprocessingStep[] | undefined, outputCount: number): number {
  return (steps ?? []).reduce(
    (count, step) =>
      count - (step.type === "oneHot" ? step.categories.length - 1 : Number(step.type === "spherical")),
    outputCount,
  );
}

/** The indices of the raw columns that `steps` read as categories. Their steps are in descending order of `column`. */
export function getCategoricalColumns(steps: readonly PreprocessingStep[] | undefined): number[] {
  return (steps ?? []).flatMap((step) => (step.type === "oneHot" ? step.column : [])).reverse();
}
