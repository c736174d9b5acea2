import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { toNodeHandler } from "@modelcontextprotocol/node";
import type { Context } from "../engine/context.ts";
import { Failure, systemCode } from "../engine/errors.ts";
import { Bucket } from "./bucket.ts";
import { checkBucket } from "./bucket-check.ts";
import { endpoints } from "./endpoints.ts";
import { openProvider } from "./identity.ts";
import { logTo } from "./log.ts";
import { listeningUrl, serviceSettings } from "./settings.ts";

const REQUEST_BYTES = 128 * 1024;
/** Under the ten seconds that container runtimes allow by default. */
const DRAIN_MS = 8000;
/** Longer than a load balancer's usual minute, so that it is never we who close a connection as it is reused. */
const KEEP_ALIVE_MS = 75_000;

export interface RunningService {
  name: string;
  /** The address that Teammates use. */
  url: string;
  /** The address of this copy. */
  listening: string;
  /** Takes no more requests, and finishes those in hand. */
  stop(): Promise<void>;
}

/** Starts one copy, set up by `context.env`, once its provider and its bucket have proved fit. */
export async function startService(writeLog: (line: string) => void, outer: Context): Promise<RunningService> {
  const settings = serviceSettings(outer.env);
  const abandon = new AbortController();
  const context = { ...outer, signal: abandon.signal };
  const log = logTo(writeLog, context);
  const provider = await openProvider(settings.identity, log, context);
  const bucket = new Bucket(settings.bucket, context);
  const guard = await checkBucket(bucket, context);

  const routes = endpoints({ settings, provider, bucket, guard, log }, context);
  const answer = toNodeHandler(routes, {
    maxRequestBodySize: REQUEST_BYTES,
    onerror: (error) => log("fault", { reason: error.name }),
  });
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    response.on("finish", () => server.listening || request.socket.end());
    void answer(request, response);
  });
  await once(server.listen(settings.listen), "listening").catch((error) => {
    const { host, port } = settings.listen;
    throw new Failure("bad-service-settings", `The service cannot listen on ${host}:${port} (${systemCode(error)}).`, {
      remedy: "Choose another --port or --host.",
    });
  });
  const listening = listeningUrl({ ...settings.listen, port: (server.address() as AddressInfo).port }).origin;
  const running = { name: settings.name, url: settings.url.href, listening };
  log("started", running);

  async function stop(): Promise<void> {
    log("stopping");
    const overdue = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
    await once(server.close(), "close");
    clearTimeout(overdue);
    abandon.abort();
    await routes.close();
    log("stopped");
  }

  return { ...running, stop };
}
