import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * A loopback server that speaks Trino's client protocol for one test. A query returns [[1], [2]] in two pages.
 * `intercept(request, count)` may return a replacement `{ status, headers, body }`, "hang" or "reset"; `count` is the
 * number of earlier requests with the same method and path.
 */
export async function startMockTrino(intercept = (_request, _count) => undefined) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { method, url: path, headers } = incoming;
    const request = { method, path, headers, body: await text(incoming), time: performance.now() };
    const count = requests.filter((earlier) => earlier.method === method && earlier.path === path).length;
    requests.push(request);
    const pages = {
      "/v1/statement": { id: "q", nextUri: `${url}/q/1` },
      "/q/1": { id: "q", nextUri: `${url}/q/2`, columns: [{ name: "x", type: "double" }], data: [[1]] },
      "/q/2": { id: "q", data: [[2]] },
    };
    const reply =
      intercept(request, count) ?? (method === "DELETE" ? { status: 204 } : { body: pages[path] });
    if (reply === "reset") incoming.socket.destroy();
    else if (reply !== "hang")
      response
        .writeHead(reply.status ?? 200, { "Content-Type": "application/json", ...reply.headers })
        .end(JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url, requests, listRequests: () => requests.map(({ method, path }) => `${method} ${path}`) };
}
