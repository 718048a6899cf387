import { inspect } from "node:util";
import { BasicAuth, Trino } from "trino-client";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { trino } from "../../../src/backends/sql/index.ts";
import { startMockTrino } from "./mock-trino.ts";

const CONNECTORS = {
  settings: (server) => trino({ server, user: "ann", catalog: "hive" }),
  "a trino-client": (server) =>
    trino(Trino.create({ server, catalog: "hive", auth: new BasicAuth("ann", "s3cret") })),
};

describe.each(Object.keys(CONNECTORS))("trino(), given %s,", (name) => {
  const connect = CONNECTORS[name];

  test("sends the statement and its headers, and concatenates the pages", async () => {
    const { url, requests } = await startMockTrino();
    expect(await connect(url).query("SELECT x")).toEqual([[1], [2]]);
    expect(requests[0]).toMatchObject({
      body: "SELECT x",
      headers: { "x-trino-user": "ann", "x-trino-catalog": "hive" },
    });
    expect(await connect(url).describe("SELECT x")).toEqual([{ name: "x", type: "number" }]);
  });

  test.each([429, 502, 503, 504])("retries every request that returns %i", async (status) => {
    const { url, requests } = await startMockTrino((_, count) => (count === 0 ? { status } : undefined));
    expect(await connect(url).query("SELECT x")).toEqual([[1], [2]]);
    expect(requests).toHaveLength(6);
  });

  test("retries a GET after a connection reset", async () => {
    const { url } = await startMockTrino(({ path }, count) =>
      path === "/q/2" && count === 0 ? "reset" : undefined,
    );
    expect(await connect(url).query("SELECT x")).toEqual([[1], [2]]);
  });

  test("waits for Retry-After", async () => {
    const { url, requests } = await startMockTrino(({ method }, count) =>
      method === "POST" && count === 0 ? { status: 429, headers: { "Retry-After": "1" } } : undefined,
    );
    await connect(url).query("SELECT x");
    expect(requests[1].time - requests[0].time).toBeGreaterThan(990);
  });

  test("stops after 10 attempts, and cancels the query", async () => {
    const { url, listRequests } = await startMockTrino(({ method }) =>
      method === "GET" ? { status: 503 } : undefined,
    );
    const { setTimeout } = globalThis;
    const spy = vi
      .spyOn(globalThis, "setTimeout")
      .mockImplementation((callback, delay, ...rest) =>
        setTimeout(callback, Number.isInteger(Math.log2(delay / 50)) ? 0 : delay, ...rest),
      );
    onTestFinished(() => spy.mockRestore());
    await expect(connect(url).query("SELECT x")).rejects.toMatchObject({ status: 503 });
    expect(listRequests()).toEqual(["POST /v1/statement", ...Array(10).fill("GET /q/1"), "DELETE /q/1"]);
  });

  test.each([401, 500])("fails at once on %i, cancels the query, and omits the password", async (status) => {
    const { url, listRequests } = await startMockTrino(({ path }) =>
      path === "/q/2" ? { status } : undefined,
    );
    const error = await connect(url)
      .query("SELECT x")
      .catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "TRINO_REQUEST_FAILED", status });
    expect(inspect(error, { depth: null, showHidden: true })).not.toContain("s3cret");
    expect(listRequests().slice(2)).toEqual(["GET /q/2", "DELETE /q/2"]);
  });

  test("throws a query's error", async () => {
    const body = { error: { message: "line 1:8: no such column", errorName: "COLUMN_NOT_FOUND" } };
    const { url } = await startMockTrino(({ path }) => (path === "/q/2" ? { body } : undefined));
    await expect(connect(url).query("SELECT x")).rejects.toMatchObject({ code: "COLUMN_NOT_FOUND" });
  });

  test.each([
    [204, { message: "user abort" }],
    [403, { code: "CANCEL_FAILED" }],
  ])("on abort sends DELETE to nextUri, which returns %i", async (status, expected) => {
    const controller = new AbortController();
    const { url, listRequests } = await startMockTrino(({ method, path }) => {
      if (method === "DELETE") return { status };
      if (path !== "/q/2") return undefined;
      controller.abort(new Error("user abort"));
      return "hang";
    });
    await expect(connect(url).query("SELECT x", controller.signal)).rejects.toMatchObject(expected);
    expect(listRequests().slice(2)).toEqual(["GET /q/2", "DELETE /q/2"]);
  });
});

test.each([
  [{ server: "http://127.0.0.1:1", user: "ann", password: "s3cret" }, "INSECURE_PASSWORD"],
  [{ server: "127.0.0.1:1", user: "ann" }, "INVALID_CLIENT"],
  [undefined, "INVALID_CLIENT"],
])("trino() rejects %j", (settings, code) => {
  expect(() => trino(settings)).toThrow(expect.objectContaining({ code }));
});
