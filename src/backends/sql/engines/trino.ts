// Trino's client protocol: https://trino.io/docs/current/develop/client-protocol.html
import type { ColumnType } from "../dialect.ts";
import { CancelFailedError } from "../errors.ts";
import { CANCEL_TIMEOUT_MS, classifyType, type Engine, sleep } from "./engine.ts";
import {
  createTransport,
  type Transport,
  type TrinoClient,
  type TrinoOptions,
  type TrinoPage,
  type TrinoRequest,
} from "./trino-transport.ts";

const RETRIED_STATUSES = [429, 502, 503, 504];

/** The delay doubles from the protocol's 50 ms, so the attempts span about 25 s. */
const INITIAL_RETRY_DELAY_MS = 50;
const MAX_ATTEMPT_COUNT = 10;

/** Trino abandons a query that is not polled for 5 minutes (`query.client.timeout`). */
const MAX_RETRY_AFTER_MS = 300_000;

const TYPE_PATTERNS: [ColumnType, RegExp][] = [
  ["decimal", /^decimal\(\d+, ?([7-9]|\d\d)\)$/],
  ["number", /^(tinyint|smallint|integer|bigint|real|double|decimal\(.*\))$/],
  ["timestamptz", /^timestamp(\(\d+\))? with time zone$/],
  ["date", /^(date|timestamp(\(\d+\))?)$/],
  ["boolean", /^boolean$/],
  ["text", /^(var)?char(\(\d+\))?$/],
];

/**
 * The engine for a Trino cluster. For a client certificate, pass a `Trino` from `trino-client`, which then sends the requests.
 *
 * @example
 * const engine = trino({ server: "https://lake:8443", user: "ann", password, catalog: "hive", schema: "sales" });
 */
export function trino(connection: TrinoOptions | TrinoClient): Required<Engine> {
  const transport = createTransport(connection);
  return {
    dialect: "trino",
    query: async (sql, signal) =>
      (await fetchPages(transport, sql, signal)).flatMap(({ data }) => data ?? []),
    async describe(sql, signal) {
      const pages = await fetchPages(transport, `${sql} LIMIT 0`, signal);
      const columns = pages.find((page) => page.columns)?.columns ?? [];
      return columns.map(({ name, type }) => ({ name, type: classifyType(type, TYPE_PATTERNS) }));
    },
  };
}

async function fetchPages(transport: Transport, sql: string, signal?: AbortSignal): Promise<TrinoPage[]> {
  let page = await sendWithRetries(transport, { method: "POST", url: "/v1/statement", body: sql, signal });
  const pages = [page];
  while (page.nextUri && !page.error) {
    const url = page.nextUri;
    try {
      page = await sendWithRetries(transport, { method: "GET", url, signal });
    } catch (error) {
      // Without this request the query would keep running on the cluster.
      const timeout = AbortSignal.timeout(CANCEL_TIMEOUT_MS);
      await sendWithRetries(transport, { method: "DELETE", url, signal: timeout }).catch((cancelError) => {
        if (signal?.aborted) throw new CancelFailedError(cancelError);
      });
      throw error;
    }
    pages.push(page);
  }
  if (page.error) throw Object.assign(new Error(page.error.message), { code: page.error.errorName });
  return pages;
}

async function sendWithRetries(transport: Transport, request: TrinoRequest): Promise<TrinoPage> {
  const { method, signal } = request;
  for (let attempt = 1; ; attempt++) {
    signal?.throwIfAborted();
    const { status, retryAfter, page, failure } = await transport(request);
    if (page) return page;
    signal?.throwIfAborted();
    // 404 and 410 mean that the query has already ended.
    if (method === "DELETE" && (status === 404 || status === 410)) return {};
    // A GET of `nextUri` is idempotent, so it is also repeated after a network error.
    const isTransient = status === undefined ? method === "GET" : RETRIED_STATUSES.includes(status);
    const delay = Math.max(parseRetryAfter(retryAfter), INITIAL_RETRY_DELAY_MS * 2 ** (attempt - 1));
    if (!isTransient || attempt === MAX_ATTEMPT_COUNT || delay > MAX_RETRY_AFTER_MS)
      throw Object.assign(new Error(`The request to Trino failed: ${failure}`), {
        code: "TRINO_REQUEST_FAILED",
        status,
      });
    await sleep(delay, signal);
  }
}

/** Converts a Retry-After header, which is a number of seconds or a date, to milliseconds from now. */
function parseRetryAfter(header: string | null | undefined): number {
  if (!header) return 0;
  return (/^\d+$/.test(header) ? 1000 * Number(header) : Date.parse(header) - Date.now()) || 0;
}
