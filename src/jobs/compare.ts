import { compare } from "../api/compare.ts";
import type { ComparisonReport } from "../report/comparison.ts";
import type { JobContext } from "./fit.ts";
import { resolveFitOptions } from "./fit-options.ts";
import type { JobInput } from "./input.ts";
import { runWithFileLocations } from "./locate-errors.ts";
import type { JobOptions } from "./options.ts";
import { getTrueClasses } from "./truth.ts";

/**
 * Runs every method that applies to the input. To reproduce a row, fit with the same `options`,
 * `method: row.name` and `k: comparison.k`.
 */
export async function runCompareJob(
  input: JobInput,
  options: JobOptions,
  { view, onProgress }: JobContext = {},
): Promise<ComparisonReport> {
  const { title, data, weights, dates } = input;
  const truth = input.truth && getTrueClasses(input.truth);
  const comparison = await runWithFileLocations(input, () =>
    compare(data, {
      ...resolveFitOptions(input, options),
      methods: options.methods,
      truth,
      onProgress,
    }),
  );
  const scene =
    view &&
    (await import("../plot/scene/scene.ts")).buildComparisonScene(data, comparison.methods, {
      ...view,
      weights,
      dates,
    });
  return { title, comparison, scene, diagnostics: [...input.diagnostics, ...comparison.diagnostics] };
}
