import { Failure } from "../../errors.ts";

const DEFAULT_PATH = "/mcp";

export const isLoopback = (url: URL): boolean => /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(url.hostname);

/** The other spellings under which a connection ends up on this machine. */
const isLocal = (url: URL) =>
  isLoopback(url) || /^(?:(?:.+\.)?localhost\.?|0\.0\.0\.0|\[::(?:ffff:(?:7f..:\w+|0:0))?\])$/.test(url.hostname);

/** Whether what travels to this address is hidden from the network. */
export const isPrivateChannel = (url: URL): boolean =>
  !url.username && !url.password && (url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url)));

/** The one spelling of a service's address. Tokens are issued for it and filed under it. */
export function serviceUrl(typed: string): URL {
  const url = URL.parse(typed.trim());
  // An address pasted after a typed "https://" parses, with the real host as its path.
  if (!url || !isPrivateChannel(url) || url.search || url.hash || /^\/\/\w/.test(url.pathname)) {
    throw new Failure("usage", "A store service's address is an https:// URL with no password, query or fragment.", {
      remedy: "Use the address that your Operator gave you. Plain http:// is accepted for this machine only.",
    });
  }
  return new URL(url.origin + (url.pathname.replace(/\/+$/, "") || DEFAULT_PATH));
}

/** An address that another party gave us. Only a party on this machine may point at this machine. */
export function referredUrl(text: string, referrer: URL | undefined): URL {
  const url = URL.parse(text);
  if (url && isPrivateChannel(url) && (!isLocal(url) || (referrer && isLoopback(referrer)))) return url;
  const party = referrer?.origin ?? "The store service";
  throw new Failure("store-unreachable", `${party} named an address that is not a remote HTTPS one.`, {
    remedy: "Nothing was sent there. Tell the service's Operator.",
  });
}
