import {
  buildOAuthProtectedResourceMetadata,
  createMcpHandler,
  oauthMetadataResponse,
  originValidationResponse,
  requireBearerAuth,
} from "@modelcontextprotocol/server";
import type { Context } from "../engine/context.ts";
import { metadataUrl } from "../engine/store/service-client/metadata.ts";
import { CLIENT_ID_FIELD, type Guard } from "../engine/store/service-client/protocol.ts";
import type { Bucket } from "./bucket.ts";
import { callerOf, type Provider } from "./identity.ts";
import type { Log } from "./log.ts";
import { Publications } from "./publications.ts";
import { rateLimit } from "./rate-limit.ts";
import type { ServiceSettings } from "./settings.ts";
import { toolServer } from "./tools.ts";

export const HEALTH_PATH = "/health";

interface Parts {
  settings: ServiceSettings;
  provider: Provider;
  bucket: Bucket;
  guard: Guard;
  log: Log;
}

const problem = (status: number, error: string, headers = {}) => Response.json({ error }, { status, headers });

/** All that the service answers over HTTP. */
export function endpoints(
  { settings, provider, bucket, guard, log }: Parts,
  context: Context,
): { fetch(request: Request): Promise<Response>; close(): Promise<void> } {
  const { name, url, identity } = settings;
  const described = {
    oauthMetadata: provider.metadata,
    resourceServerUrl: url,
    resourceName: name,
    scopesSupported: identity.scopes,
  };
  const metadata = { ...buildOAuthProtectedResourceMetadata(described), [CLIENT_ID_FIELD]: identity.clientId };
  const metadataAt = metadataUrl(url);
  const authenticate = requireBearerAuth({ verifier: provider, resourceMetadataUrl: metadataAt.href });
  const secondsToWait = rateLimit(settings.requestsPerMinute, context.now);
  const mcp = createMcpHandler(({ authInfo }) => {
    const caller = callerOf(authInfo);
    const publications = new Publications(caller, provider.metadata.issuer, { bucket, guard }, context);
    return toolServer({ service: name, caller, publications }, log, context);
  });

  async function tools(request: Request): Promise<Response> {
    const authInfo = originValidationResponse(request, [url.hostname]) ?? (await authenticate(request));
    if (authInfo instanceof Response) return authInfo;
    const { owner, name: person } = callerOf(authInfo);
    const wait = secondsToWait(owner);
    if (wait > 0) {
      log("rate-limited", { person });
      return problem(429, "Too many requests.", { "retry-after": String(wait) });
    }
    if (request.method !== "POST") return problem(405, "Only POST is served here.", { allow: "POST" });
    const parsedBody: unknown = await request.json().catch(() => undefined);
    // A batch would make many calls at the price of one.
    if (!parsedBody || Array.isArray(parsedBody)) return problem(400, "Send one JSON-RPC message.");
    return mcp.fetch(request, { authInfo, parsedBody });
  }

  return {
    close: () => mcp.close(),
    async fetch(request) {
      const path = new URL(request.url).pathname.replace(/\/$/, "");
      if (path === url.pathname) return tools(request);
      if (path === HEALTH_PATH) return Response.json({ status: "ok", name });
      if (path === metadataAt.pathname && request.method === "GET") {
        return Response.json(metadata, { headers: { "access-control-allow-origin": "*" } });
      }
      return oauthMetadataResponse(request, described) ?? problem(404, `The store service is at ${url}.`);
    },
  };
}
