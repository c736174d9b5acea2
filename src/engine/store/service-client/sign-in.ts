import * as openid from "openid-client";
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";
import { oneLine } from "../../wording.ts";
import { referredUrl } from "./address.ts";
import { ownFailure } from "./http.ts";
import { describeService } from "./metadata.ts";
import { discoverProvider, signInFailed } from "./provider.ts";
import { audienceOf, forgetSignIn, requireAudience, type SignIn, saveSignIn, signInNeeded } from "./tokens.ts";

/** What the person must do in a browser, on any device. */
export interface Challenge {
  url: string;
  code: string;
}

const PROVIDERS_TOKEN = "The provider's access token";

/** The device flow of RFC 8628. */
export async function signIn(service: URL, show: (challenge: Challenge) => void, context: Context): Promise<void> {
  const { issuer, clientId, scopes } = await describeService(service, context);
  const provider = clientId ? await discoverProvider(issuer, clientId, context) : undefined;
  if (!clientId || !provider?.serverMetadata().device_authorization_endpoint) {
    throw new Failure("not-signed-in", `${service} is not set up for signing in from a terminal.`, {
      remedy: "Ask its Operator for a client with the device flow (OVERTOYOU_CLIENT_ID), or set OVERTOYOU_TOKEN.",
    });
  }
  const audience = audienceOf(service, context);
  const resource = service.href;
  // Providers that predate RFC 8707 call the resource `audience`.
  const wanted = { scope: [...new Set([...scopes, "offline_access"])].join(" "), resource, audience };
  const device = await openid.initiateDeviceAuthorization(provider, wanted).catch(signInFailed);
  const page = referredUrl(device.verification_uri_complete ?? device.verification_uri, issuer);
  show({ url: page.href, code: oneLine(device.user_code, 40) });
  const tokens = await openid
    .pollDeviceAuthorizationGrant(provider, device, { resource }, { signal: context.signal })
    .catch(signInFailed);
  const accessToken = requireAudience(tokens.access_token, audience, PROVIDERS_TOKEN);
  const grant = { issuer: issuer.href, clientId, accessToken, refreshToken: tokens.refresh_token };
  await saveSignIn({ service: resource, audience, ...grant }, context);
}

export async function renew(old: SignIn, context: Context): Promise<SignIn> {
  const ended = signInNeeded(old.service, `Your sign-in to ${old.service} has ended.`);
  if (!old.refreshToken) throw ended;
  const provider = await discoverProvider(new URL(old.issuer), old.clientId, context);
  const tokens = await openid
    .refreshTokenGrant(provider, old.refreshToken, { resource: old.service })
    .catch((error) => {
      throw ownFailure(error) ?? ended;
    });
  const renewed = {
    ...old,
    accessToken: requireAudience(tokens.access_token, old.audience, PROVIDERS_TOKEN),
    refreshToken: tokens.refresh_token ?? old.refreshToken,
  };
  await saveSignIn(renewed, context);
  return renewed;
}

/** Deletes the tokens here, and has the provider revoke the refresh token if it can. */
export async function signOut(service: URL, context: Context): Promise<{ wasSignedIn: boolean; revoked: boolean }> {
  const old = await forgetSignIn(service, context);
  if (!old?.refreshToken) return { wasSignedIn: old !== undefined, revoked: false };
  try {
    await openid.tokenRevocation(await discoverProvider(new URL(old.issuer), old.clientId, context), old.refreshToken);
    return { wasSignedIn: true, revoked: true };
  } catch {
    return { wasSignedIn: true, revoked: false };
  }
}
