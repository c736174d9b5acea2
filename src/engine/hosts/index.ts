import type { SessionReader } from "./host.ts";
import { HOST_NAMES, type HostName } from "./names.ts";

export async function readerOf(host: HostName): Promise<SessionReader> {
  return (await import(`./${host}/reader.ts`)).default;
}

export const readers = (only?: HostName): Promise<{ host: HostName; reader: SessionReader }[]> =>
  Promise.all((only ? [only] : HOST_NAMES).map(async (host) => ({ host, reader: await readerOf(host) })));
