// Sends one HTTP request to Trino, with `fetch` or through a `trino-client`.
import { createInputError, option } from "../../../diagnostics/diagnostic.ts";
import { validateClient } from "./engine.ts";

/** The connection settings of a Trino cluster. */
export interface TrinoOptions {
  /** The coordinator's URL, such as "https://lake:8443". */
  server: string;
  user: string;
  /** For basic authentication. It is sent only over HTTPS. */
  password?: string;
  catalog?: string;
  schema?: string;
  /** Further request headers, such as `Authorization` with a bearer token, or `X-Trino-Session`. */
  headers?: Record<string, string>;
}

/** A `Trino` from `trino-client`. */
export interface TrinoClient {
  cancel(queryId: string): Promise<unknown>;
}

/** The JSON body of a response. */
export interface TrinoPage {
  nextUri?: string;
  columns?: { name: string; type: string }[];
  data?: unknown[][];
  error?: { message: string; errorName?: string };
}

export interface TrinoRequest {
  method: "POST" | "GET" | "DELETE";
  /** Absolute, or a path on the server. */
  url: string;
  body?: string;
  signal?: AbortSignal;
}

/** Has either `page` or `failure`. A network error has no `status`. */
interface TrinoResponse {
  page?: TrinoPage;
  failure?: string;
  status?: number;
  retryAfter?: string | null;
}

export type Transport = (request: TrinoRequest) => Promise<TrinoResponse>;

/** The public methods of `trino-client` neither retry nor expose `nextUri`, so its HTTP client is called directly. */
interface HttpClient {
  request(config: Omit<TrinoRequest, "body"> & { data?: string }): Promise<TrinoPage | "">;
}

type HttpClientError = Error & {
  code?: string;
  response?: { status: number; headers: Record<string, string> };
};

const MAX_QUOTED_BODY_LENGTH = 200;

export function createTransport(connection: TrinoOptions | TrinoClient): Transport {
  const { server, user, client } = Object(connection);
  if (typeof user === "string" && /^https?:\/\//i.test(server) && URL.canParse(server))
    return createFetchTransport(connection as TrinoOptions);
  validateClient(
    client ?? connection,
    "request",
    "trino",
    'settings such as { server: "http://lake:8080", user: "ann" }',
  );
  return createClientTransport(client);
}

function createFetchTransport({ server, user, password, catalog, schema, headers }: TrinoOptions): Transport {
  const { protocol, username } = new URL(server);
  if (username || (password && protocol !== "https:"))
    throw createInputError(
      "INSECURE_PASSWORD",
    )`${option("password")} needs an https:// ${option("server")} without credentials in its URL.`;
  const allHeaders = {
    "X-Trino-User": user,
    "X-Trino-Source": "distcut",
    ...(catalog && { "X-Trino-Catalog": catalog }),
    ...(schema && { "X-Trino-Schema": schema }),
    ...(password && { Authorization: `Basic ${new TextEncoder().encode(`${user}:${password}`).toBase64()}` }),
    ...headers,
  };
  return async ({ method, url, body, signal }) => {
    const target = method === "POST" ? server.replace(/\/+$/, "") + url : url;
    if (protocol === "https:" && !/^https:/i.test(target))
      throw new Error(
        "Trino redirected an HTTPS query to plain HTTP. Set http-server.process-forwarded=true on the server.",
      );
    try {
      const response = await fetch(target, { method, body, signal, headers: allHeaders });
      const { status } = response;
      const text = await response.text();
      if (response.ok && method === "DELETE") return { page: {} };
      if (status === 200 && /^\s*\{/.test(text)) return { page: JSON.parse(text) };
      const detail = text.startsWith("<") ? "" : text.slice(0, MAX_QUOTED_BODY_LENGTH);
      const failure = `HTTP ${status} ${detail || response.statusText}`;
      return { status, failure, retryAfter: response.headers.get("Retry-After") };
    } catch (error) {
      const { message, cause } = error as Error & { cause?: Error };
      return { failure: cause?.message || message };
    }
  };
}

function createClientTransport(client: HttpClient): Transport {
  return async ({ body, ...request }) => {
    try {
      return { page: (await client.request({ ...request, data: body })) || {} };
    } catch (error) {
      // The error holds the whole request, password included, so only these fields are kept.
      const { message, code, response } = error as HttpClientError;
      return {
        failure: message || code,
        status: response?.status,
        retryAfter: response?.headers["retry-after"],
      };
    }
  };
}
