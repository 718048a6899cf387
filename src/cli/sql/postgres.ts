import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Client } from "pg";
import { postgres } from "../../backends/sql/index.ts";
import { createInputError, value } from "../../diagnostics/diagnostic.ts";
import { type Database, importClient } from "./database.ts";

/** For each `sslmode` of libpq, the modes that it tries in order. "no-verify" is pg's own. */
const SSL_ATTEMPTS: Record<string, string[]> = {
  disable: ["disable"],
  allow: ["disable", "prefer"],
  prefer: ["prefer", "disable"],
  require: ["require"],
  "no-verify": ["prefer"],
  "verify-ca": ["verify-ca"],
  "verify-full": ["verify-full"],
};

/** The SQLSTATE of a connection that pg_hba.conf rejects, which it may do because of its encryption. */
const INVALID_AUTHORIZATION = "28000";

/** Connects as psql does. Settings that the URL omits come from PGPASSWORD and the other PG variables. */
export async function openPostgres(url: string, isWritable: boolean): Promise<Database> {
  const client = await connect(listConnectionStrings(url));
  // The server then ends a running query once the connection closes. PostgreSQL 13 and Windows reject the setting.
  await client.query("SET client_connection_check_interval = 500").catch(() => {});
  return {
    engine: postgres(client),
    snapshot: [`BEGIN ISOLATION LEVEL REPEATABLE READ ${isWritable ? "READ WRITE" : "READ ONLY"}`, "COMMIT"],
    close: () => client.end(),
  };
}

/** The URLs to try in order, since pg neither falls back between modes nor reads libpq's root certificate. */
function listConnectionStrings(url: string): string[] {
  const [address, query] = url.split(/\?(.*)/s);
  const parameters = new URLSearchParams(query);
  if (parameters.has("ssl")) return [url];
  const defaultRoot = join(homedir(), ".postgresql", "root.crt");
  const root =
    parameters.get("sslrootcert") ??
    process.env.PGSSLROOTCERT ??
    (existsSync(defaultRoot) ? defaultRoot : "");
  const mode =
    parameters.get("sslmode") ?? (process.env.PGSSLMODE || (root === "system" ? "verify-full" : "prefer"));
  if (!Object.hasOwn(SSL_ATTEMPTS, mode) || (root === "system" && mode !== "verify-full")) {
    const expected =
      root === "system"
        ? "verify-full with sslrootcert=system"
        : `one of ${Object.keys(SSL_ATTEMPTS).join(", ")}`;
    throw createInputError("INVALID_URL")`sslmode must be ${expected}; received ${value(mode)}.`;
  }
  parameters.delete("sslrootcert");
  if (root && root !== "system") parameters.set("sslrootcert", root);
  parameters.set("uselibpqcompat", "true");
  return SSL_ATTEMPTS[mode].map((attempt) => {
    parameters.set("sslmode", attempt);
    return `${address}?${parameters}`;
  });
}

async function connect([connectionString, ...fallbacks]: string[]): Promise<Client> {
  const { default: pg } = await importClient("pg", () => import("pg"));
  const client = new pg.Client({ connectionString, fallback_application_name: "distcut" });
  // A lost connection also fails the running query, which reports it.
  client.on("error", () => {});
  try {
    await client.connect();
    return client;
  } catch (error) {
    await client.end();
    // pg gives its own errors no code.
    const { message, code } = error as NodeJS.ErrnoException;
    if (fallbacks.length > 0 && (code === INVALID_AUTHORIZATION || /SSL/.test(message)))
      return connect(fallbacks);
    const reason = /password must be a/.test(message)
      ? "it needs a password. Set PGPASSWORD."
      : message || code;
    throw new Error(`Cannot connect to PostgreSQL: ${reason}`);
  }
}
