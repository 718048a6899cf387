import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, it } from "vitest";
import { servePage } from "../../src/cli/page-server.ts";
import { createUiCommand } from "../../src/cli/ui.ts";

const root = mkdtempSync(join(tmpdir(), "distcut-"));
mkdirSync(join(root, "web/assets"), { recursive: true });
writeFileSync(join(root, "web/index.html"), "the page");
writeFileSync(join(root, "web/assets/main.js"), "its script");
writeFileSync(join(root, "private.csv"), "not the page's");
const directory = pathToFileURL(join(root, "web/"));
const { server } = await servePage(directory, 0);
const { address, port } = server.address();

afterAll(() => {
  server.close();
  rmSync(root, { recursive: true });
});

/** Unlike fetch, this sends the path as it is written. */
function sendRequest(path, method = "GET") {
  return new Promise((resolve, reject) => {
    const onResponse = async (response) =>
      resolve({
        ...response.headers,
        status: response.statusCode,
        body: (await response.toArray()).join(""),
      });
    request({ host: address, port, path, method, agent: false }, onResponse).on("error", reject).end();
  });
}

it("serves the page on loopback, under a policy that allows no connection", async () => {
  expect(address).toBe("127.0.0.1");
  expect(await sendRequest("/?a=1")).toMatchObject({ status: 200, body: "the page" });
  const script = await sendRequest("/assets/main.js");
  expect(script["content-type"]).toBe("text/javascript; charset=utf-8");
  expect(script["cross-origin-embedder-policy"]).toBe("require-corp");
  expect(script["content-security-policy"]).toMatch(/^default-src 'none'(?!.*connect-src)/);
});

it.each(["/../private.csv", "/assets/../../private.csv", "/%2e%2e/private.csv", "/assets", "/%"])(
  "returns 404 for %s",
  async (path) => {
    expect((await sendRequest(path)).status).toBe(404);
  },
);

it("rejects POST", async () => {
  expect((await sendRequest("/", "POST")).status).toBe(405);
});

it("rejects an unavailable or invalid port, and a missing build", async () => {
  await expect(servePage(directory, port)).rejects.toMatchObject({ code: "PORT_UNAVAILABLE" });
  await expect(createUiCommand().parseAsync(["--port", "eighty"], { from: "user" })).rejects.toMatchObject({
    code: "INVALID_OPTION",
  });
  await expect(servePage(pathToFileURL(root), 0)).rejects.toThrow("npm run build");
});
