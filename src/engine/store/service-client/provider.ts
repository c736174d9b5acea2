import * as openid from "openid-client";
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";
import { oneLine } from "../../wording.ts";
import { referredUrl } from "./address.ts";
import { exchange, ownFailure, retrying, unreachable } from "./http.ts";

/** Reads an OpenID provider's metadata. Requests made with the result keep to our rules, not the library's. */
export async function discoverProvider(issuer: URL, clientId: string, context: Context): Promise<openid.Configuration> {
  try {
    return await openid.discovery(issuer, clientId, undefined, openid.None(), {
      execute: [openid.allowInsecureRequests],
      [openid.customFetch]: (url, { method, headers, body }) =>
        retrying(() => exchange(referredUrl(url, issuer), { method, headers, body }, context), context),
    });
  } catch (error) {
    throw ownFailure(error) ?? unreachable(issuer, `is not the OpenID provider with the issuer ${issuer}`);
  }
}

/** For `.catch()`. Only the provider's error code is shown, since its other words can quote a token. */
export function signInFailed(error: unknown): never {
  if (error instanceof Error && error.name === "AbortError") throw error;
  const ranOut = error instanceof openid.ClientError && error.code === "OAUTH_TIMEOUT";
  const reason = error instanceof openid.ResponseBodyError ? oneLine(error.error, 40) : "no usable answer";
  throw (
    ownFailure(error) ??
    new Failure("not-signed-in", `The provider did not sign you in (${ranOut ? "the code ran out" : reason}).`)
  );
}
