import { z } from "zod";
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";
import { oneLine } from "../../wording.ts";
import { referredUrl } from "./address.ts";
import { exchange, retrying, unreachable } from "./http.ts";
import { CLIENT_ID_FIELD } from "./protocol.ts";

const metadataSchema = z.object({
  resource: z.string(),
  resource_name: z.string(),
  authorization_servers: z.tuple([z.string()], z.string()),
  scopes_supported: z.array(z.string()),
  [CLIENT_ID_FIELD]: z.string().optional(),
});

export type Metadata = z.infer<typeof metadataSchema>;

export interface ServiceDescription {
  name: string;
  issuer: URL;
  scopes: string[];
  clientId: string | undefined;
}

/** Where RFC 9728 puts it. */
export const metadataUrl = (service: URL): URL =>
  new URL(`/.well-known/oauth-protected-resource${service.pathname}`, service);

/** What a service says of itself to someone with no token. `via` reaches one copy of it directly. */
export async function describeService(service: URL, context: Context, via = service): Promise<ServiceDescription> {
  const response = await retrying(() => exchange(metadataUrl(via), {}, context), context);
  const metadata = metadataSchema.safeParse(await response.json().catch(() => undefined)).data;
  if (!metadata) throw unreachable(service, `has no store service at ${service.pathname}`);
  if (metadata.resource !== service.href) {
    throw new Failure("store-unreachable", `${service} calls itself ${oneLine(metadata.resource, 200)}.`, {
      remedy: "Ask its Operator which address is right.",
    });
  }
  return {
    name: oneLine(metadata.resource_name, 100),
    issuer: referredUrl(metadata.authorization_servers[0], service),
    scopes: metadata.scopes_supported,
    clientId: metadata[CLIENT_ID_FIELD],
  };
}
