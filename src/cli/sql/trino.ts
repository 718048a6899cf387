import { userInfo } from "node:os";
import { trino } from "../../backends/sql/index.ts";
import type { Database } from "./database.ts";

/** For trino://user@host:port/catalog/schema. A password, from the URL or TRINO_PASSWORD, selects HTTPS. */
export async function openTrino(url: URL): Promise<Database> {
  const user = decodeURIComponent(url.username) || userInfo().username;
  const password = decodeURIComponent(url.password) || process.env.TRINO_PASSWORD;
  const isSecure = Boolean(password) || url.protocol === "trino+https:" || url.port === "443";
  const server = isSecure ? `https://${url.host}` : `http://${url.hostname}:${url.port || 8080}`;
  const [catalog, schema] = url.pathname.split("/").slice(1).map(decodeURIComponent);
  return { engine: trino({ server, user, password, catalog, schema }), close() {} };
}
