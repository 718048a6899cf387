import { createDiagnostic, type Diagnostic, option } from "../../../diagnostics/diagnostic.ts";
import type { Candidate } from "../../../models/clustering.ts";
import type { CutFit } from "../cut-fit.ts";
import type { CandidateFit } from "./candidate-fits.ts";
import { type CandidateSet, sortByBic } from "./candidate-set.ts";

/** The `chosen` candidate as a `CutFit` that lists every fitted candidate. */
export function buildCutFit(
  candidateSet: CandidateSet,
  chosen: CandidateFit,
  diagnostics: Diagnostic[],
): CutFit {
  const candidates = sortByBic([...new Set([...candidateSet.getFittedCandidates(), chosen])]).map(
    (candidate): Candidate => {
      const { id, name, method, k, logLikelihood, bic } = candidate;
      return { id, name, method, k, logLikelihood, bic, chosen: candidate === chosen };
    },
  );
  const { fit, method, logLikelihood, bic, isDistinct } = chosen;
  return {
    ...fit,
    method,
    logLikelihood,
    bic,
    candidates,
    diagnostics: isDistinct
      ? diagnostics
      : [
          ...diagnostics,
          createDiagnostic(
            "NESTED_COMPONENTS",
          )`Some components lie within others, so their classes are not separate groups. A lower ${option("k")} may fit the data.`,
        ],
  };
}
