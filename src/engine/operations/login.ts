import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { isUrl, loadSettings, type SettingsOptions } from "../settings.ts";
import { serviceUrl } from "../store/service-client/address.ts";
import type { Answer } from "../store/service-client/protocol.ts";
import { type Challenge, signIn, signOut } from "../store/service-client/sign-in.ts";
import { ServiceStore } from "../store/service-client/store.ts";
import { tokenFromEnvironment } from "../store/service-client/tokens.ts";

export type SignedIn = Answer<"overtoyou_whoami"> & { store: string; tokenFrom: "login" | "OVERTOYOU_TOKEN" };

async function chosenService(options: SettingsOptions, context: Context): Promise<URL> {
  const store = (await loadSettings(options, context)).store.value;
  if (isUrl(store)) return serviceUrl(store);
  throw new Failure("usage", `The store ${store} is a folder, which needs no signing in.`, {
    remedy: "Name a store service with --store https://...",
  });
}

/** Signs in by the device flow, then proves that the service accepts the result. */
export async function login(
  options: SettingsOptions & { show(challenge: Challenge): void },
  context: Context,
): Promise<SignedIn> {
  const service = await chosenService(options, context);
  await signIn(service, options.show, context);
  return loginStatus({ store: service.href }, { ...context, env: { ...context.env, OVERTOYOU_TOKEN: undefined } });
}

export async function loginStatus(options: SettingsOptions, context: Context): Promise<SignedIn> {
  const store = new ServiceStore(await chosenService(options, context), context);
  const tokenFrom = tokenFromEnvironment(context) ? "OVERTOYOU_TOKEN" : "login";
  return { store: store.location, ...(await store.whoAmI()), tokenFrom };
}

export async function logout(options: SettingsOptions, context: Context) {
  const service = await chosenService(options, context);
  return { store: service.href, ...(await signOut(service, context)) };
}
