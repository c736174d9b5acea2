// The access rules, as plain functions of a record.
import { LIMITS } from "../engine/limits.ts";
import { hasExpired } from "../engine/store/expiry.ts";
import { refusal, type ServedPublication } from "../engine/store/service-client/protocol.ts";
import type { Person } from "./people.ts";
import type { PublicationRecord, Reader } from "./records.ts";

export const mayRead = (caller: Person, record: PublicationRecord): boolean =>
  record.owner === caller.owner || record.readers.some(({ key }) => caller.keys.includes(key));

export function stateOf({ withdrawn, expires, content }: PublicationRecord, now: Date): ServedPublication["state"] {
  if (withdrawn) return "withdrawn";
  return !content || hasExpired(expires, now) ? "expired" : "ready";
}

/** Only the owner learns who else can read. */
export function shownTo(caller: Person, record: PublicationRecord, now: Date): ServedPublication {
  const { handle, sender, published, expires, content } = record;
  const readers = record.owner === caller.owner ? record.readers.map(({ name }) => name) : undefined;
  const described = { id: content?.id, title: content?.title, size: content?.size };
  return { handle, state: stateOf(record, now), sender, published, expires, ...described, readers };
}

export function withReaders(record: PublicationRecord, add: Reader[], remove: Reader[] = []): PublicationRecord {
  const readers = new Map([...record.readers, ...add].map((reader) => [reader.key, reader]));
  for (const { key } of remove) readers.delete(key);
  if (readers.size > LIMITS.readers) throw refusal("past-limit", record.handle);
  return { ...record, readers: [...readers.values()] };
}
