import { createDiagnostic, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import { getNextUp } from "../../math/floats.ts";
import { hasDistinctValues } from "../../math/interval-statistics.ts";
import { MAX_K } from "../../options/common.ts";
import { requestMoments, requestSubrange } from "../../passes/class-statistics.ts";
import { createCutMethod } from "../method.ts";
import { createKReducedDiagnostic } from "./boundaries.ts";
import { createLinearTolerance, type UnivariateFit } from "./cut-fit.ts";

/** The recursion ends when the head has more than this fraction of the weight. */
const MAX_HEAD_FRACTION = 0.4;

/**
 * Jiang's head/tail breaks: cuts at the mean, and recurses on the values above it while they are a minority.
 * k is an upper bound.
 */
const fitHeadTailCuts: UnivariateFit = function* (column, { k }) {
  const cuts: number[] = [];
  const diagnostics: Diagnostic[] = [];
  const whole = yield* requestMoments(column);
  let remainder = { ...column, ...whole };
  while (cuts.length < k - 1 && hasDistinctValues(remainder)) {
    cuts.push(remainder.mean);
    // A value within rounding error of the mean is not in the head.
    const headMin = getNextUp(remainder.mean + createLinearTolerance(remainder.sd)(remainder.mean));
    const head = yield* requestSubrange(remainder, Math.min(headMin, remainder.max), remainder.max);
    const headFraction = head.weight / remainder.weight;
    if (cuts.length === 1 && headFraction > 0.5) {
      diagnostics.push(
        createDiagnostic(
          "NO_RIGHT_TAIL",
        )`Most values exceed the mean, so the data has no long right tail, and head/tail breaks make 1 cut.`,
      );
    }
    if (headFraction > MAX_HEAD_FRACTION * (1 + 1e-12)) break;
    remainder = head;
  }
  if (k < MAX_K && cuts.length + 1 < k)
    diagnostics.push(
      createKReducedDiagnostic(
        k,
        cuts.length + 1,
        "the last head is constant or holds over 40% of its values",
      ),
    );
  return { cuts, diagnostics, cutTolerance: createLinearTolerance(Math.min(whole.sd, Math.abs(column.min))) };
};

export const headtailMethod = /* @__PURE__ */ createCutMethod(
  "repeated cuts at the mean, for a long right tail",
  fitHeadTailCuts,
  {},
  { clusterCount: "approximate", startsFromMoments: true, defaultK: MAX_K },
);
