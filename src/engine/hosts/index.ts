import { HOST_NAMES, type HostName } from "../transcript/items.ts";
import type { SessionReader } from "./host.ts";

export async function readerOf(host: HostName): Promise<SessionReader> {
  return (await import(`./${host}/reader.ts`)).default;
}

export async function readers(only?: HostName): Promise<{ host: HostName; reader: SessionReader }[]> {
  const loaded = await Promise.allSettled(
    (only ? [only] : HOST_NAMES).map(async (host) => ({ host, reader: await readerOf(host) })),
  );
  return loaded.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
}
