/** The rows differed between two passes, so the fit has no valid result. */
export class TableChangedError extends Error {
  override name = "TableChangedError";
  readonly code = "TABLE_CHANGED";

  constructor() {
    super(
      "The table changed between two passes. Fit it inside one snapshot (a REPEATABLE READ transaction), or fit a copy. " +
        "A view or query must be deterministic, which random(), now(), LIMIT without ORDER BY and floating-point sums are not: store its result in a table first.",
    );
  }
}

/** The signal aborted, but the engine did not cancel the statement, which may still be running. */
export class CancelFailedError extends Error {
  override name = "CancelFailedError";
  readonly code = "CANCEL_FAILED";

  constructor(cause: Error) {
    super(`The request to cancel the query failed: ${cause.message}`, { cause });
  }
}
