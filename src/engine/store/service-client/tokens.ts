import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeFile } from "atomically";
import { decodeJwt } from "jose/jwt/decode";
import { z } from "zod";
import { sha256 } from "../../bundle/hashing.ts";
import type { Context } from "../../context.ts";
import { Failure, ifMissing } from "../../errors.ts";
import { encodeStored, FORMAT, parseStored } from "../../formats.ts";
import { makePrivateFolder, OWNER_ONLY } from "../../scratch.ts";
import { isUrl } from "../../settings.ts";
import { serviceUrl } from "./address.ts";

const RENEW_AHEAD_MS = 30_000;

const signInSchema = z.object({
  format: z.literal(FORMAT),
  service: z.string(),
  audience: z.string(),
  /** Kept from `login`, so that a service cannot later send the refresh token elsewhere. */
  issuer: z.url(),
  clientId: z.string(),
  accessToken: z.string(),
  refreshToken: z.string().optional(),
});

export type SignIn = Omit<z.infer<typeof signInSchema>, "format">;

export const signInFile = (service: URL, context: Context): string =>
  join(context.configFolder, "sign-ins", `${sha256(service.href).slice(0, 32)}.json`);

/** A file that is damaged counts as none: `login` replaces it, and nothing else is in it. */
export async function readSignIn(service: URL, context: Context): Promise<SignIn | undefined> {
  const file = signInFile(service, context);
  const bytes = await readFile(file).catch(ifMissing);
  return bytes && parseStored(bytes, signInSchema, file);
}

export async function saveSignIn(signIn: SignIn, context: Context): Promise<void> {
  const file = signInFile(new URL(signIn.service), context);
  await makePrivateFolder(dirname(file));
  await writeFile(file, encodeStored(signIn), { mode: OWNER_ONLY.file });
}

/** One command at a time renews or forgets a sign-in. */
async function alone<Result>(service: URL, context: Context, work: () => Promise<Result>): Promise<Result> {
  const { lock } = await import("proper-lockfile");
  const retries = { retries: 600, factor: 1, minTimeout: 100 };
  const release = await lock(signInFile(service, context), { retries, realpath: false, onCompromised: () => {} });
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}

/** Gives what was forgotten. It waits for a renewal that is under way, which would write the file again. */
export async function forgetSignIn(service: URL, context: Context): Promise<SignIn | undefined> {
  const file = signInFile(service, context);
  if (!existsSync(file)) return undefined;
  return alone(service, context, async () => {
    const old = await readSignIn(service, context);
    await rm(file, { force: true });
    return old;
  });
}

/**
 * The audience that tokens for this service carry. Only the user can change it, as a service could name another's, and
 * for one service only, or a pasted `--store` would be sent the team's token.
 */
export function audienceOf(service: URL, context: Context): string {
  const [audience, store = ""] = [context.env.OVERTOYOU_AUDIENCE?.trim(), context.env.OVERTOYOU_STORE?.trim()];
  if (!audience) return service.href;
  if (isUrl(store)) return serviceUrl(store).href === service.href ? audience : service.href;
  throw new Failure("not-signed-in", "OVERTOYOU_AUDIENCE is set, but nothing says which service it belongs to.", {
    remedy: "Set OVERTOYOU_STORE beside it, to the address that your Operator gave you.",
  });
}

function claimsOf(token: string): { aud?: string | string[]; exp?: number } {
  try {
    return /^[\w.-]+$/.test(token) ? decodeJwt(token) : {};
  } catch {
    return {};
  }
}

/** Whoever is sent a token can use it wherever it is good, so it goes only where it says that it belongs. */
export function requireAudience(token: string, audience: string, source: string): string {
  if ([claimsOf(token).aud].flat().includes(audience)) return token;
  throw new Failure("not-signed-in", `${source} is not a JWT issued for ${audience}, so it was not sent there.`, {
    remedy: "Check the store's address. For another audience, set both OVERTOYOU_AUDIENCE and OVERTOYOU_STORE.",
  });
}

export const tokenFromEnvironment = (context: Context): string | undefined =>
  context.env.OVERTOYOU_TOKEN?.trim().replace(/^Bearer\s+/i, "") || undefined;

/** The bearer token for this service, renewed if it is about to expire or is the one that was just `rejected`. */
export async function accessToken(service: URL, context: Context, rejected?: string): Promise<string> {
  const given = tokenFromEnvironment(context);
  if (given === undefined) return storedToken(service, context, rejected);
  if (given !== rejected) return requireAudience(given, audienceOf(service, context), "OVERTOYOU_TOKEN");
  throw new Failure("not-signed-in", `${service} does not accept OVERTOYOU_TOKEN. It may have expired.`, {
    remedy: "Set it to a fresh access token, or unset it and run `overtoyou login`.",
  });
}

async function storedToken(service: URL, context: Context, rejected?: string): Promise<string> {
  async function current(): Promise<SignIn> {
    const signIn = await readSignIn(service, context);
    if (!signIn) throw signInNeeded(service, `You are not signed in to ${service}.`);
    return signIn;
  }

  const usable = ({ accessToken }: SignIn) =>
    accessToken !== rejected && (claimsOf(accessToken).exp ?? 0) * 1000 > context.now().getTime() + RENEW_AHEAD_MS;

  const seen = await current();
  if (usable(seen)) return seen.accessToken;

  // A provider that rotates refresh tokens ends the sign-in when two commands spend the same one.
  return alone(service, context, async () => {
    const signIn = await current();
    if (signIn.accessToken !== seen.accessToken) return signIn.accessToken;
    const { renew } = await import("./sign-in.ts");
    return (await renew(signIn, context)).accessToken;
  });
}

export const signInNeeded = (service: URL | string, message: string): Failure =>
  new Failure("not-signed-in", message, {
    remedy: `Run \`overtoyou login --store ${service}\`, or set OVERTOYOU_TOKEN.`,
  });
