/** Schwarz's Bayesian information criterion. Lower is better. */
export function computeBic(logLikelihood: number, parameterCount: number, sampleSize: number): number {
  return -2 * logLikelihood + parameterCount * Math.log(sampleSize);
}
