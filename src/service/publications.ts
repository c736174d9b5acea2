import pLimit from "p-limit";
import type { Context } from "../engine/context.ts";
import { Failure } from "../engine/errors.ts";
import { FORMAT } from "../engine/formats.ts";
import { codeOf, nthCopy, withoutSlug } from "../engine/store/handle.ts";
import {
  type Answer,
  type Copy,
  type Guard,
  type Offer,
  readerNames,
  refusal,
  type ServedPublication,
  uploadHeaders,
} from "../engine/store/service-client/protocol.ts";
import { mayRead, shownTo, stateOf, withReaders } from "./access.ts";
import type { Bucket } from "./bucket.ts";
import { keyOf, type Person } from "./people.ts";
import { prune } from "./prune.ts";
import { bundleKey, type Place, type PublicationRecord, type Reader, Records } from "./records.ts";

const READS_AT_ONCE = 16;
/** Others can leave any number of dead entries in a person's index, so a page comes short before it comes late. */
const ROUNDS_PER_PAGE = 3;

/** What one caller can do. Every step can be repeated, by any copy of the service, after any other has died. */
export class Publications {
  readonly #caller: Person;
  readonly #issuer: string;
  readonly #bucket: Bucket;
  readonly #guard: Guard;
  readonly #records: Records;
  readonly #context: Context;

  constructor(caller: Person, issuer: string, { bucket, guard }: { bucket: Bucket; guard: Guard }, context: Context) {
    this.#caller = caller;
    this.#issuer = issuer;
    this.#bucket = bucket;
    this.#guard = guard;
    this.#records = new Records(bucket);
    this.#context = context;
  }

  /** Asks for the bytes if the bucket lacks them, and writes the marker once it has them. */
  async publish(offer: Offer): Promise<Answer<"overtoyou_publish">> {
    // Only we number a copy: `<handle>-2-2` is no handle, and would spoil the list of everyone who is named.
    if (withoutSlug(offer.handle) !== codeOf(offer.id))
      throw new Failure("bad-handle", "That handle is not made from that id.");
    const readers = this.#readers(offer.readers);
    for (let filed = 1; filed <= this.#context.limits.filings;) {
      const place = this.#own(nthCopy(offer.handle, filed));
      const earlier = await this.#records.read(place);
      if (!earlier) {
        const answer = await this.#file(place, offer, readers);
        if (answer) return answer;
      } else if (earlier.content?.id === offer.id && (await this.#isWhole(earlier))) {
        const record = await this.#records.update(place, (old) => (old.withdrawn ? old : withReaders(old, readers)));
        if (record?.content) return { status: "published", alreadyPublished: true, publication: this.#shown(record) };
      } else {
        filed++;
      }
    }
    throw refusal("past-limit", offer.handle);
  }

  /** Gives `undefined` if the place has been taken, as by another request. */
  async #file(place: Place, offer: Offer, readers: Reader[]): Promise<Answer<"overtoyou_publish"> | undefined> {
    const { id, title, size, sha256, expires } = offer;
    const key = bundleKey(place, sha256);
    const uploaded = await this.#bucket.head(key);
    const now = this.#context.now();
    const blank = {
      format: FORMAT,
      ...place,
      sender: this.#caller.name,
      published: now.toISOString(),
      readers: [],
    } satisfies PublicationRecord;
    // A prune may be about to delete an old upload, so none is confirmed in the second half of its life. The place stays
    // taken, or the same hand-off could later be filed there as well.
    if (uploaded && now.getTime() - uploaded.modified.getTime() > this.#context.limits.abandonedMs / 2) {
      await this.#records.create(blank);
      return undefined;
    }
    if (uploaded?.size !== size) {
      const life = this.#context.limits.signedUrlMs;
      const headers = uploadHeaders(offer, this.#guard);
      const url = await this.#bucket.presign("PUT", this.#bucket.publicAddress(key), life, headers);
      return { status: "upload", sha256, url: url.href };
    }
    const record = { ...blank, expires, readers, content: { id, title, size, sha256 } };
    if (!(await this.#records.create(record))) return undefined;
    return { status: "published", alreadyPublished: false, publication: this.#shown(record) };
  }

  /** Looks only in the caller's own part of the bucket, so not even the time taken tells a stranger what exists. */
  async fetch(handle: string): Promise<Copy[]> {
    const { owner, keys } = this.#caller;
    const naming = await Promise.all(keys.map((key) => this.#records.ownersNaming(key, handle)));
    const records = await this.#readable([...new Set([owner, ...naming.flat()])], (owner) =>
      this.#records.read({ owner, handle }),
    );
    const isOwn = (record: PublicationRecord) => Number(record.owner === owner);
    records.sort((a, b) => isOwn(b) - isOwn(a) || a.published.localeCompare(b.published));

    const copies = (await pLimit(READS_AT_ONCE).map(records, (record) => this.#copyOf(record))).flat();
    if (copies.length > 0) return copies;
    const state = records[0] ? stateOf(records[0], this.#context.now()) : "handle-not-found";
    throw refusal(state === "ready" ? "emptied" : state, handle);
  }

  async #copyOf(record: PublicationRecord): Promise<Copy[]> {
    if (!record.content || !(await this.#isWhole(record))) return [];
    const { size, sha256 } = record.content;
    const untilExpiry = record.expires ? Date.parse(record.expires) - this.#context.now().getTime() : Infinity;
    const life = Math.min(this.#context.limits.signedUrlMs, untilExpiry);
    const url = await this.#bucket.presign("GET", this.#bucket.publicAddress(bundleKey(record, sha256)), life);
    return [{ publication: this.#shown(record), size, sha256, url: url.href }];
  }

  async list(limit: number, cursor?: string): Promise<Answer<"overtoyou_list">> {
    const publications: ServedPublication[] = [];
    let after = cursor;
    for (let round = 0; round < ROUNDS_PER_PAGE && publications.length < limit; round++) {
      const wanted = limit - publications.length;
      const entries = await Promise.all(this.#caller.keys.map((key) => this.#records.recent(key, wanted, after)));
      const positions = [...new Set(entries.flat())].sort().slice(0, wanted);
      const records = await this.#readable(positions, (position) => this.#records.readAt(position));
      const unpruned = records.filter(({ content, withdrawn }) => content || withdrawn);
      publications.push(...unpruned.map((record) => this.#shown(record)));
      if (positions.length < wanted) return { publications };
      after = positions.at(-1);
    }
    return { publications, cursor: after };
  }

  async share(handle: string, add: string[], remove: string[]): Promise<ServedPublication> {
    const [added, removed] = [this.#readers(add), this.#readers(remove)];
    const record = await this.#records.update(this.#own(handle), (old) => {
      const state = stateOf(old, this.#context.now());
      if (state !== "ready") throw refusal(state, handle);
      return withReaders(old, added, removed);
    });
    if (!record) throw refusal("handle-not-found", handle);
    return this.#shown(record);
  }

  /** The bytes go before the tombstone is written, so that nothing which reads as withdrawn can still be read. */
  async withdraw(handle: string, discard: boolean): Promise<ServedPublication> {
    const place = this.#own(handle);
    const record = await this.#records.read(place);
    // Nothing was ever published in an abandoned upload's place.
    if (!record || !(record.content ?? record.expires ?? record.withdrawn)) throw refusal("handle-not-found", handle);
    for await (const { key } of this.#bucket.list(bundleKey(place, ""))) {
      // Emptied and not deleted, or an upload URL that is still good could put the bytes back.
      await (discard ? this.#bucket.delete(key) : this.#bucket.put(key, ""));
    }
    const withdrawn = record.withdrawn ?? this.#context.now().toISOString();
    if (discard) await this.#records.erase(record);
    else await this.#records.update(place, (old) => ({ ...old, content: undefined, withdrawn }));
    return this.#shown({ ...record, withdrawn });
  }

  async prune(dryRun: boolean): Promise<ServedPublication[]> {
    const { expired } = await prune(this.#bucket, { owner: this.#caller.owner, dryRun }, this.#context);
    return expired.map((record) => this.#shown(record));
  }

  async #readable(
    leads: string[],
    read: (lead: string) => Promise<PublicationRecord | undefined>,
  ): Promise<PublicationRecord[]> {
    const records = await pLimit(READS_AT_ONCE).map(leads, read);
    return records.filter((record) => record !== undefined).filter((record) => mayRead(this.#caller, record));
  }

  async #isWhole(record: PublicationRecord): Promise<boolean> {
    if (!record.content || stateOf(record, this.#context.now()) !== "ready") return false;
    return (await this.#bucket.head(bundleKey(record, record.content.sha256)))?.size === record.content.size;
  }

  #own(handle: string): Place {
    return { owner: this.#caller.owner, handle };
  }

  #readers(typed: string[]): Reader[] {
    return readerNames(typed).map((name) => ({ name, key: keyOf(name, this.#issuer) }));
  }

  #shown(record: PublicationRecord): ServedPublication {
    return shownTo(this.#caller, record, this.#context.now());
  }
}
