// Explains a model search.

import { formatNumber } from "../format/numbers.ts";
import type { Candidate } from "../models/clustering.ts";

/** Kass and Raftery (1995): a BIC difference under 2 is negligible, and one over 10 is very strong evidence. */
const [NEGLIGIBLE_BIC_DIFFERENCE, STRONG_BIC_DIFFERENCE] = [2, 10];

/** Which candidate was selected, and its margin over the runner-up; undefined if there was no alternative. */
export function describeSelection(candidates: readonly Candidate[] = []): string | undefined {
  const selected = candidates.find((candidate) => candidate.chosen);
  const others = candidates.filter((candidate) => candidate !== selected && Number.isFinite(candidate.bic));
  // With one component, the variants of a mixture have the same description.
  const alternatives = others.filter(
    (other) => selected && describeCandidate(other, true) !== describeCandidate(selected, true),
  );
  if (!selected || alternatives.length === 0) return undefined;
  const isKSearched = others.some(({ k }) => k !== selected.k);
  const runnerUp = alternatives.reduce((best, other) => (other.bic < best.bic ? other : best));
  const isSameFamily = runnerUp.name === selected.name && Math.min(runnerUp.k, selected.k) > 1;
  const runnerUpName = isSameFamily
    ? `the same with k = ${runnerUp.k}`
    : describeCandidate(runnerUp, isKSearched);
  const difference = runnerUp.bic - selected.bic;
  const amount = formatNumber(Math.abs(difference), 2);
  const subject = `Of ${others.length + 1} models, ${describeCandidate(selected, isKSearched)}`;
  if (difference < 0)
    return `${subject} best matches the groups in the data. BIC alone prefers ${runnerUpName}, by ${amount}, but its clusters are not those groups.`;
  const margin =
    difference < NEGLIGIBLE_BIC_DIFFERENCE
      ? "only just ahead"
      : difference < STRONG_BIC_DIFFERENCE
        ? "ahead"
        : "well ahead";
  return `${subject} fits best for its complexity. It is ${margin} of ${runnerUpName}, by ${amount} in BIC.`;
}

/** "the uniform cut", "a single normal", "a normal mixture with free variances (k = 3)". */
function describeCandidate({ name, method, k }: Candidate, showsK: boolean): string {
  if (k === 1) return `a single ${name.replace(" mixture", "").replace(/, .*/, "")}`;
  const phrase =
    name === "uniform"
      ? "the uniform cut"
      : name === method
        ? `the ${name} distribution`
        : `a ${name.replace(", ", " with ")}`;
  return showsK ? `${phrase} (k = ${k})` : phrase;
}
