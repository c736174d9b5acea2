import { readFile } from "node:fs/promises";
import { parseEnv } from "node:util";
import { z } from "zod";
import type { Environment } from "../engine/context.ts";
import { Failure } from "../engine/errors.ts";
import { isLoopback, isPrivateChannel, serviceUrl } from "../engine/store/service-client/address.ts";
import { decodeText } from "../engine/text.ts";

export const DEFAULT_PORT = 8787;
export const SERVICE_NAME = /^[A-Za-z0-9][A-Za-z0-9 _-]{0,63}$/;

const required = (what: string) => z.string(`is not set. It is ${what}`);
const address = (text: z.ZodString) =>
  text
    .transform((typed) => URL.parse(typed))
    .refine(
      (url) => url !== null && isPrivateChannel(url) && !url.search && !url.hash,
      "must be an https:// URL with no password or query (http:// is for this machine only)",
    )
    .pipe(z.instanceof(URL));
const whole = (least: number, most: number) => {
  const error = `must be a whole number from ${least} to ${most}`;
  return z.coerce.number(error).int(error).min(least, error).max(most, error);
};

const variables = z.object({
  OVERTOYOU_SERVICE_URL: address(z.string()).optional(),
  OVERTOYOU_SERVICE_NAME: z.string().regex(SERVICE_NAME, "takes letters, digits, spaces, - and _").default("overtoyou"),
  OVERTOYOU_HOST: z.string().default("127.0.0.1"),
  OVERTOYOU_PORT: whole(0, 65_535).default(DEFAULT_PORT),
  OVERTOYOU_RATE_LIMIT: whole(1, 1_000_000).default(600),

  OVERTOYOU_ISSUER: address(required("your OpenID provider's issuer; the service never runs without one")),
  OVERTOYOU_CLIENT_ID: z.string().optional(),
  OVERTOYOU_AUDIENCE: z.string().optional(),
  OVERTOYOU_SCOPES: z.string().default("openid email"),
  OVERTOYOU_EMAIL_CLAIM: z.string().default("email"),

  OVERTOYOU_BUCKET_URL: address(required("the bucket's address, such as https://storage.example.com/hand-offs")),
  OVERTOYOU_BUCKET_PUBLIC_URL: address(z.string()).optional(),
  OVERTOYOU_BUCKET_REGION: z.string().default("us-east-1"),
  OVERTOYOU_BUCKET_KEY_ID: required("the id of the service's key to the bucket"),
  OVERTOYOU_BUCKET_SECRET: required("the secret of the service's key to the bucket"),
});

export type ServiceSettings = ReturnType<typeof serviceSettings>;

export function serviceSettings(env: Environment) {
  const given = Object.entries(env).map(([name, value]) => [name, value?.trim() || undefined]);
  const parsed = variables.safeParse(Object.fromEntries(given));
  if (!parsed.success) throw wrongSettings(parsed.error.issues.map(({ path, message }) => `${path.join()} ${message}`));
  const set = parsed.data;

  const listen = { host: set.OVERTOYOU_HOST, port: set.OVERTOYOU_PORT };
  const named = set.OVERTOYOU_SERVICE_URL ?? listeningUrl(listen);
  if (!set.OVERTOYOU_SERVICE_URL && (!isLoopback(named) || listen.port === 0)) {
    throw wrongSettings(["OVERTOYOU_SERVICE_URL is not set. It is the https:// address that Teammates use"]);
  }
  const url = serviceUrl(named.href);
  const publicUrl = set.OVERTOYOU_BUCKET_PUBLIC_URL ?? set.OVERTOYOU_BUCKET_URL;
  if (isLoopback(publicUrl) && !isLoopback(url)) {
    throw wrongSettings([
      "OVERTOYOU_BUCKET_PUBLIC_URL must be the https:// address at which Teammates reach the bucket",
    ]);
  }

  return {
    name: set.OVERTOYOU_SERVICE_NAME,
    url,
    listen,
    requestsPerMinute: set.OVERTOYOU_RATE_LIMIT,
    identity: {
      issuer: set.OVERTOYOU_ISSUER,
      clientId: set.OVERTOYOU_CLIENT_ID,
      audience: set.OVERTOYOU_AUDIENCE ?? url.href,
      scopes: set.OVERTOYOU_SCOPES.split(/[\s,]+/),
      emailClaim: set.OVERTOYOU_EMAIL_CLAIM,
    },
    bucket: {
      url: set.OVERTOYOU_BUCKET_URL,
      publicUrl,
      region: set.OVERTOYOU_BUCKET_REGION,
      accessKeyId: set.OVERTOYOU_BUCKET_KEY_ID,
      secretAccessKey: set.OVERTOYOU_BUCKET_SECRET,
    },
  };
}

export function listeningUrl({ host, port }: { host: string; port: number }): URL {
  const url = URL.parse(`http://${host.includes(":") ? `[${host}]` : host}:${port}`);
  if (!url) throw wrongSettings(["OVERTOYOU_HOST must be a host name or an IP address, with no port"]);
  return url;
}

const wrongSettings = (faults: string[]) =>
  new Failure("bad-service-settings", `The service did not start:\n${faults.map((fault) => `  ${fault}.`).join("\n")}`);

export const readEnvFile = async (file: string): Promise<Environment> =>
  parseEnv(decodeText(await readFile(file))) as Environment;
