// The bucket's layout. A record is the marker and the only authority; entries just help a person to find records.
// In a key, a handle has no slug.
//
//   bundles/<owner>/<handle>.<sha256>              written once, by the owner's client
//   recent/<person>/<countdown>.<owner>.<handle>   an empty entry: a person's hand-offs, newest first
//   named/<person>/<handle>.<owner>                an empty entry: who has named a person under a handle
//   records/<owner>/<handle>.json                  written last, and only ever conditionally
import { z } from "zod";
import { Failure } from "../engine/errors.ts";
import { FORMAT, parseStored } from "../engine/formats.ts";
import { withoutSlug } from "../engine/store/handle.ts";
import type { Bucket } from "./bucket.ts";

const END_OF_TIME = 10 ** 13 - 1;

const recordSchema = z.object({
  format: z.literal(FORMAT),
  owner: z.string(),
  handle: z.string(),
  sender: z.string(),
  published: z.string(),
  expires: z.string().optional(),
  readers: z.array(z.object({ name: z.string(), key: z.string() })),
  /** Dropped when the publication is withdrawn or pruned. */
  content: z.object({ id: z.string(), title: z.string(), size: z.number(), sha256: z.string() }).optional(),
  withdrawn: z.string().optional(),
});

export type PublicationRecord = z.infer<typeof recordSchema>;
export type Reader = PublicationRecord["readers"][number];

/** Each owner has a namespace, so one person's publication can neither block nor betray another's. */
export interface Place {
  owner: string;
  handle: string;
}

export const bundleKey = ({ owner, handle }: Place, sha256: string): string =>
  `bundles/${owner}/${withoutSlug(handle)}.${sha256}`;

export function placeOfBundle(key: string): Place {
  const [, owner = "", handle = ""] = key.split(/[/.]/);
  return { owner, handle };
}

/** Sorts newest first. */
const positionOf = ({ owner, handle, published }: PublicationRecord): string =>
  `${String(END_OF_TIME - Date.parse(published)).padStart(13, "0")}.${owner}.${withoutSlug(handle)}`;

const recordKey = ({ owner, handle }: Place) => `records/${owner}/${withoutSlug(handle)}.json`;
const recentKey = (person: string, record: PublicationRecord) => `recent/${person}/${positionOf(record)}`;
const readerKeys = ({ key }: Reader, record: PublicationRecord) => [
  recentKey(key, record),
  `named/${key}/${withoutSlug(record.handle)}.${record.owner}`,
];
const entryKeys = (record: PublicationRecord) => [
  recentKey(record.owner, record),
  ...record.readers.flatMap((reader) => readerKeys(reader, record)),
];

export class Records {
  readonly #bucket: Bucket;

  constructor(bucket: Bucket) {
    this.#bucket = bucket;
  }

  async read(place: Place): Promise<PublicationRecord | undefined> {
    const stored = await this.#bucket.get(recordKey(place));
    return stored && parse(stored.bytes, place);
  }

  /** Resolves to false if another request got there first. A copy that dies halfway leaves entries that lead nowhere. */
  async create(record: PublicationRecord): Promise<boolean> {
    await this.#enter(entryKeys(record));
    return this.#bucket.put(recordKey(record), JSON.stringify(record), { "if-none-match": "*" });
  }

  /** Applies `change` to the latest version, again if another copy of the service wrote in between. */
  async update(
    place: Place,
    change: (record: PublicationRecord) => PublicationRecord,
  ): Promise<PublicationRecord | undefined> {
    for (;;) {
      const stored = await this.#bucket.get(recordKey(place));
      if (!stored) return undefined;
      const before = parse(stored.bytes, place);
      const after = change(before);
      const text = JSON.stringify(after);
      if (text === JSON.stringify(before)) return after;
      // A removed reader's entries stay: deleting them could race with naming that reader again.
      const added = after.readers.filter(({ key }) => !before.readers.some((reader) => reader.key === key));
      await this.#enter(added.flatMap((reader) => readerKeys(reader, after)));
      if (await this.#bucket.put(recordKey(place), text, { "if-match": stored.version })) return after;
    }
  }

  async erase(record: PublicationRecord): Promise<void> {
    await Promise.all([recordKey(record), ...entryKeys(record)].map((key) => this.#bucket.delete(key)));
  }

  /** The owners who have at some time named this person under this handle. */
  async ownersNaming(person: string, handle: string): Promise<string[]> {
    const prefix = `named/${person}/${withoutSlug(handle)}.`;
    const owners = [];
    for await (const { key } of this.#bucket.list(prefix)) owners.push(key.slice(prefix.length));
    return owners;
  }

  /** Up to `limit` of a person's entries, from just after a position. */
  async recent(person: string, limit: number, after?: string): Promise<string[]> {
    const prefix = `recent/${person}/`;
    const positions = [];
    for await (const { key } of this.#bucket.list(prefix, { after, pageSize: limit })) {
      if (positions.push(key.slice(prefix.length)) === limit) break;
    }
    return positions;
  }

  async readAt(position: string): Promise<PublicationRecord | undefined> {
    const [, owner = "", handle = ""] = position.split(".");
    const record = await this.read({ owner, handle });
    return record && positionOf(record) === position ? record : undefined;
  }

  async #enter(keys: string[]): Promise<void> {
    await Promise.all(keys.map((key) => this.#bucket.put(key, "")));
  }
}

function parse(bytes: Uint8Array, place: Place): PublicationRecord {
  const record = parseStored(bytes, recordSchema, recordKey(place));
  if (!record) throw new Failure("damaged-marker", `${recordKey(place)} is damaged.`);
  return record;
}
