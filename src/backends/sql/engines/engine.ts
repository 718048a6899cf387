import { createInputError, value } from "../../../diagnostics/diagnostic.ts";
import type { ColumnType, Dialect, DialectName } from "../dialect.ts";
import { CancelFailedError } from "../errors.ts";

/** A column of a query's result. */
export interface Field {
  name: string;
  type: ColumnType;
}

/**
 * Executes SQL. Any object of this shape is an engine.
 *
 * @example
 * const engine = { dialect: { double: "DOUBLE" }, query: (sql) => database.rowsAsArrays(sql) };
 */
export interface Engine {
  dialect: DialectName | Dialect;
  /**
   * Runs one statement, and returns its rows as arrays. A cell is null, text, or any value that `Number` converts
   * without loss. When `signal` aborts, it should cancel the statement.
   */
  query(sql: string, signal?: AbortSignal): Promise<readonly (readonly unknown[])[]>;
  /** Returns the columns of a SELECT statement without reading rows. If absent, every column is cast to a double. */
  describe?(sql: string, signal?: AbortSignal): Promise<Field[]>;
}

/** An engine ignores a cancellation that arrives before the statement has started, so it is repeated. */
const CANCEL_RETRY_INTERVAL_MS = 100;

/** The time that an engine gets to act on a cancellation. */
export const CANCEL_TIMEOUT_MS = 10_000;

/** Throws unless `client` has `method`. `expected` describes a valid client. */
export function validateClient(client: unknown, method: string, engineName: string, expected: string): void {
  if (typeof Object(client)[method] === "function") return;
  const received = client instanceof Promise ? "a promise" : value(client);
  throw createInputError("INVALID_CLIENT")`${engineName}() needs ${expected}; received ${received}.`;
}

/** Returns the first type whose pattern matches an engine's `typeName`. */
export function classifyType(typeName: string, patterns: [ColumnType, RegExp][]): ColumnType {
  return patterns.find(([, pattern]) => pattern.test(typeName))?.[0] ?? "other";
}

/** Awaits a running statement. If `signal` aborts, it calls `cancel` until the statement ends, and throws the signal's reason. */
export async function cancelOnAbort<Result>(
  statement: Promise<Result>,
  signal: AbortSignal | undefined,
  cancel: () => unknown,
): Promise<Result> {
  if (!signal) return statement;
  const settled = Promise.allSettled([statement]).then(() => "settled");
  const aborted = Promise.withResolvers<unknown>();
  signal.addEventListener("abort", aborted.resolve);
  if (!signal.aborted) await Promise.race([settled, aborted.promise]);
  signal.removeEventListener("abort", aborted.resolve);
  if (!signal.aborted) return statement;

  const timeout = Promise.withResolvers<never>();
  const timer = setTimeout(
    () => timeout.reject(new Error(`the query was still running after ${CANCEL_TIMEOUT_MS} ms.`)),
    CANCEL_TIMEOUT_MS,
  );
  try {
    do await Promise.race([cancel(), timeout.promise]);
    while (!(await Promise.race([settled, timeout.promise, sleep(CANCEL_RETRY_INTERVAL_MS)])));
  } catch (error) {
    throw new CancelFailedError(error as Error);
  } finally {
    clearTimeout(timer);
  }
  throw signal.reason;
}

/** Resolves after `milliseconds`, or as soon as `signal` aborts. */
export function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", finish);
      resolve();
    };
    const timer = setTimeout(finish, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener("abort", finish);
  });
}
