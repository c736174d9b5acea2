import { createServer, request as forward } from "node:http";
import { listen } from "./processes.ts";

/**
 * Passes each request to the origin that `target()` names, as a load balancer does. Setting `intercept` lets a test
 * watch a request, hold it up, or answer it by returning true.
 */
export async function startProxy(target) {
  const proxy = { intercept: undefined };
  const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    if (await proxy.intercept?.(request, response)) return;
    const { method, headers } = request;
    const onward = forward(target() + request.url, { method, headers }, (answer) => {
      answer.on("error", () => response.destroy()).pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    request.pipe(onward.on("error", () => (response.headersSent ? response.destroy() : response.writeHead(502).end())));
  });
  return Object.assign(proxy, await listen(server));
}
