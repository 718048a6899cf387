import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { createInputError } from "../diagnostics/diagnostic.ts";
import { CONTENT_SECURITY_POLICY } from "../report/page-policy.ts";

const LOOPBACK = "127.0.0.1";

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/**
 * Serves a built page on loopback; port 0 is any free port. The files are read once, at start-up, so no
 * request reaches the file system.
 */
export async function servePage(
  directory: URL,
  port: number,
  policy = CONTENT_SECURITY_POLICY,
): Promise<{ url: string; server: Server }> {
  const files = readPageFiles(fileURLToPath(directory));
  const server = createServer(({ method, url = "" }, response) => {
    const path = url.split("?")[0].replace(/^\/$/, "/index.html");
    const content = files.get(path);
    if (method !== "GET" && method !== "HEAD") return response.writeHead(405, { Allow: "GET, HEAD" }).end();
    if (!content) return response.writeHead(404, { "Content-Type": "text/plain" }).end("Not found\n");
    const headers = {
      "Content-Type": `${CONTENT_TYPES[extname(path)] ?? "text/plain"}; charset=utf-8`,
      "Content-Security-Policy": policy,
      "X-Content-Type-Options": "nosniff",
      // Cross-origin isolation enables SharedArrayBuffer, which threads need.
      "Cross-Origin-Opener-Policy": "same-origin",
      "Cross-Origin-Embedder-Policy": "require-corp",
      "Cache-Control": "no-cache",
    };
    response.writeHead(200, headers).end(content);
  });
  await once(server.listen(port, LOOPBACK), "listening").catch((error: NodeJS.ErrnoException) => {
    const problem = error.code === "EADDRINUSE" ? "is in use" : `cannot be opened (${error.code})`;
    throw createInputError(
      "PORT_UNAVAILABLE",
    )`Port ${port} ${problem}. Choose another with --port, or omit it to get a free one.`;
  });
  return { url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`, server };
}

/** Each file's content by its URL path. */
function readPageFiles(directory: string): Map<string, Buffer> {
  if (!existsSync(join(directory, "index.html")))
    throw new Error(`The page is not built in ${directory}. Run npm run build.`);
  const paths = readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return new Map(
    paths.map((path) => [`/${relative(directory, path).replaceAll(sep, "/")}`, readFileSync(path)]),
  );
}
