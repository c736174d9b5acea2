import {
  type AuthInfo,
  OAuthError,
  OAuthErrorCode,
  type OAuthMetadata,
  type OAuthTokenVerifier,
} from "@modelcontextprotocol/server";
import { createRemoteJWKSet, customFetch, errors, jwtVerify } from "jose";
import type { Context } from "../engine/context.ts";
import { referredUrl } from "../engine/store/service-client/address.ts";
import { exchange } from "../engine/store/service-client/http.ts";
import { foldEmail } from "../engine/store/service-client/protocol.ts";
import { discoverProvider } from "../engine/store/service-client/provider.ts";
import type { Log } from "./log.ts";
import { type Person, person } from "./people.ts";
import type { ServiceSettings } from "./settings.ts";

export interface Provider extends OAuthTokenVerifier {
  metadata: OAuthMetadata;
}

export const callerOf = (verified: AuthInfo | undefined): Person => verified?.extra?.caller as Person;

/** Trouble with the provider's keys, as opposed to trouble with the token. */
class KeysUnavailable extends Error {}

export async function openProvider(
  settings: ServiceSettings["identity"],
  log: Log,
  context: Context,
): Promise<Provider> {
  const { audience, emailClaim } = settings;
  const metadata = (await discoverProvider(settings.issuer, settings.clientId ?? audience, context)).serverMetadata();
  const { issuer } = metadata;
  // A key set holds public keys only, so neither an unsigned token nor one signed with a shared secret can pass.
  const keys = createRemoteJWKSet(referredUrl(metadata.jwks_uri ?? "", settings.issuer), {
    async [customFetch](url) {
      const response = await exchange(new URL(url), {}, context).catch(() => undefined);
      if (response?.status !== 200) throw new KeysUnavailable("The provider's keys could not be fetched.");
      return response;
    },
  });

  function refuse(error: unknown): never {
    if (error instanceof KeysUnavailable) {
      log("provider-unavailable", { reason: error.message });
      throw new OAuthError(OAuthErrorCode.ServerError, error.message);
    }
    const aboutClaim = error instanceof errors.JWTClaimValidationFailed || error instanceof errors.JWTExpired;
    const reason = aboutClaim ? `its "${error.claim}" claim is not acceptable` : "it is not signed by the provider";
    log("token-refused", { reason });
    throw new OAuthError(OAuthErrorCode.InvalidToken, `The token was refused: ${reason}.`);
  }

  return {
    metadata: metadata as OAuthMetadata,
    async verifyAccessToken(token) {
      const demands = { issuer, audience, requiredClaims: ["exp"], currentDate: context.now() };
      const { payload } = await jwtVerify(token, keys, demands).catch(refuse);
      if (typeof payload.sub !== "string" || !payload.sub) refuse(new errors.JWTClaimValidationFailed("", {}, "sub"));
      const email = payload[emailClaim];
      const flag = payload[`${emailClaim}_verified`];
      // Some providers write the flag as a string.
      const verified = typeof email === "string" && (flag === true || flag === "true");
      const caller = person(issuer, payload.sub, verified ? foldEmail(email) : undefined);
      return { token, clientId: "", scopes: [], expiresAt: payload.exp, extra: { caller } };
    },
  };
}
