// A real OpenID provider, with the device flow, resource indicators and rotating refresh tokens.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { createServer } from "node:http";
import Provider from "oidc-provider";
import { listen } from "./processes.ts";

const CLIENT_ID = "overtoyou-terminal";
const HOUR = 3600;

export const addressOf = (name) => `${name}@example.test`;

export async function startProvider() {
  const server = createServer();
  const { origin: issuer, stop } = await listen(server);
  const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  /** What tests can change, and see. */
  const state = { accessTokenSeconds: HOUR, refreshes: 0 };
  const chosenClaims = new WeakMap();
  const resourceServer = (audience) => ({ audience, scope: "openid email", accessTokenFormat: "jwt" });

  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT_ID,
        token_endpoint_auth_method: "none",
        grant_types: ["urn:ietf:params:oauth:grant-type:device_code", "refresh_token"],
        response_types: [],
      },
    ],
    jwks: { keys: [{ ...privateKey.export({ format: "jwk" }), kid: "first" }] },
    cookies: { keys: [randomUUID()] },
    claims: { email: ["email", "email_verified"] },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    extraTokenClaims: (_, token) =>
      chosenClaims.get(token) ?? { email: addressOf(token.accountId), email_verified: true },
    ttl: {
      AccessToken: () => state.accessTokenSeconds,
      ...Object.fromEntries(
        ["DeviceCode", "Grant", "IdToken", "Interaction", "RefreshToken", "Session"].map((kind) => [kind, HOUR]),
      ),
    },
    features: {
      deviceFlow: { enabled: true },
      revocation: { enabled: true },
      resourceIndicators: { enabled: true, getResourceServerInfo: (_, resource) => resourceServer(resource) },
    },
  });
  provider.on("grant.success", ({ oidc }) => {
    if (oidc.params.grant_type === "refresh_token") state.refreshes++;
  });
  server.on("request", provider.callback());

  /** An access token from the provider's own minting, without the browser. `claims` replace the verified address. */
  async function token(accountId, { audience, claims, seconds }) {
    const client = await provider.Client.find(CLIENT_ID);
    const fields = { accountId, client, scope: "openid email", ...(seconds && { expiresIn: seconds }) };
    const minted = new provider.AccessToken({ ...fields, resourceServer: resourceServer(audience) });
    if (claims) chosenClaims.set(minted, claims);
    return minted.save();
  }

  const variables = { OVERTOYOU_ISSUER: issuer, OVERTOYOU_CLIENT_ID: CLIENT_ID };
  return { issuer, variables, state, privateKey, publicKey, token, stop };
}

/** Plays the person at the browser: submits each of the provider's forms, signing in as `name`. */
export async function approveInBrowser(page, name, answers = {}) {
  const cookies = new Map();
  let [url, init] = [page, {}];
  for (let steps = 0; steps < 20; steps++) {
    const cookie = [...cookies.values()].join("; ");
    const response = await fetch(url, { ...init, headers: { cookie }, redirect: "manual" });
    for (const set of response.headers.getSetCookie()) cookies.set(set.split("=")[0], set.split(";")[0]);
    const html = await response.text();
    const target = response.headers.get("location") ?? /<form[^>]* action="([^"]+)"/.exec(html)?.[1];
    if (!target || (answers.abort && /interrupted/.test(html))) return html;
    const hidden = [...html.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)].map((match) => match.slice(1));
    const fields = {
      ...Object.fromEntries(hidden),
      login: name,
      password: "any",
      ...(/name="abort"/.test(html) && answers),
    };
    url = new URL(target, url);
    init = response.headers.has("location") ? {} : { method: "POST", body: new URLSearchParams(fields) };
  }
  throw new Error("The provider's pages did not end.");
}
