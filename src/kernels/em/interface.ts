/** The inner loop of EM for a univariate normal mixture; layout.ts defines the addresses. */
export interface EmKernels {
  /**
   * The E step for `k` components at address 0 and the cell pairs at addresses [start, end). Adds each cell
   * to the components' sums by its responsibilities, and returns the log-likelihood without its 2π term.
   */
  runEStep(k: number, start: number, end: number): number;
}
