import { access, constants, readdir, stat } from "node:fs/promises";
import { sep } from "node:path";
import type { Context } from "../../context.ts";
import { Failure, ifMissing, systemCode } from "../../errors.ts";
import { makePrivateFolder } from "../../scratch.ts";
import type { Settings } from "../../settings.ts";
import { handleOfFolder, withoutSlug } from "../handle.ts";
import type { Readers } from "../readers.ts";
import type { Access, Audience, Draft, Opener, Publication, Store } from "../store.ts";
import { describe, glance, isForeign, type Place, type Survey, survey } from "./survey.ts";

const NOTHING_FILED =
  "Nobody can pick it up yet. Check the store's free space and permissions, then run the same command again.";

/** A folder that a sync client watches. It has no index and no lock. What `list` does not need is loaded on use. */
export class FolderStore implements Store {
  readonly kind = "folder";
  readonly location: string;
  readonly #settings: Settings;
  readonly #context: Context;
  /** The keys that `check` showed are the keys that `publish` uses, whatever the folder holds by then. */
  readonly #checked = new Map<string, Readers>();

  constructor(settings: Settings, context: Context) {
    this.location = settings.store.value;
    this.#settings = settings;
    this.#context = context;
  }

  async check(audience: Audience): Promise<Access> {
    if (await this.#isThere()) await this.#reaching(() => access(this.location, constants.W_OK | constants.X_OK));
    if (audience.readers.length === 0) return { kind: "open-folder", readers: [] };
    const { findReaders } = await import("../readers.ts");
    const readers = await findReaders(audience, this.#settings, this.#context);
    this.#checked.set(JSON.stringify(audience), readers);
    return { kind: "encrypted", readers: readers.shown };
  }

  async publish(draft: Draft) {
    const audience = JSON.stringify(draft.audience);
    if (!this.#checked.has(audience)) await this.check(draft.audience);
    const readers = this.#checked.get(audience);
    this.#checked.delete(audience);
    return this.#reaching(async () => {
      if (!(await this.#isThere())) await makePrivateFolder(this.location);
      if (!readers) return (await import("./publish.ts")).publishIn(this.location, draft, this.#context);
      const { publishEncrypted } = await import("./encrypted.ts");
      return publishEncrypted(this.location, draft, await readers.accept(), this.#context);
    }, NOTHING_FILED);
  }

  async fetch<Opened extends { id: string }>(handle: string, open: Opener<Opened>) {
    const { fetchFrom } = await import("./fetch.ts");
    const faults: Failure[] = [];
    for (const place of await this.#locate(handle)) {
      try {
        return await fetchFrom(place, open, this.#context);
      } catch (fault) {
        if (!(fault instanceof Failure) || fault.code === "withdrawn" || fault.code === "expired") throw fault;
        faults.push(fault);
      }
    }
    throw faults[0] ?? this.#notFound(handle);
  }

  async list(): Promise<Publication[]> {
    const now = this.#context.now();
    const publications: Publication[] = [];
    const unusual: Place[] = [];
    for (const place of await this.#places()) {
      const found = glance(place, this.#context);
      if (found) publications.push(describe(found, now));
      else unusual.push(place);
    }
    for (const found of await this.#surveyAll(unusual)) publications.push(describe(found, now));
    const dated = publications.map((publication) => {
      // One with no marker is most likely on its way right now.
      const undated = publication.state === "arriving" ? now.getTime() : 0;
      return { publication, time: publication.published ? Date.parse(publication.published) : undated };
    });
    return dated.sort((one, other) => other.time - one.time).map(({ publication }) => publication);
  }

  async withdraw(handle: string): Promise<Publication> {
    const { withdraw } = await import("./remove.ts");
    const remedy = "It may not be withdrawn yet. Check the store's permissions, then run the same command again.";
    const withdrawn: Publication[] = [];
    for (const place of await this.#locate(handle)) {
      const found = await survey(place, this.#context);
      if (!found || isForeign(found)) continue;
      withdrawn.push(await this.#reaching(() => withdraw(found, this.#settings.name.value, this.#context), remedy));
    }
    if (!withdrawn[0]) throw this.#notFound(handle);
    return withdrawn[0];
  }

  async prune({ dryRun }: { dryRun: boolean }): Promise<Publication[]> {
    const { prune } = await import("./remove.ts");
    const remedy = "Check the store's permissions, then run the same command again.";
    const all = await this.#surveyAll(await this.#places());
    return this.#reaching(() => prune(this.location, all, dryRun, this.#context), remedy);
  }

  async discard(handle: string): Promise<void> {
    const { remove } = await import("./write.ts");
    const place = (await this.#places()).find((place) => place.handle === handle);
    if (place) await this.#reaching(() => remove(place.path));
  }

  /** Only the default store may be missing. Making one that was set would file hand-offs where nobody looks. */
  async #isThere(): Promise<boolean> {
    const found = await this.#reaching(() => stat(this.location).catch(ifMissing));
    if (found?.isDirectory()) return true;
    if (!found && this.#settings.store.source === "default") return false;
    throw new Failure("store-unreachable", `The store ${this.location} ${found ? "is not a folder" : "is not there"}.`);
  }

  async #reaching<Result>(work: () => Promise<Result>, remedy?: string): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (!systemCode(error)) throw error;
      const message = `The store ${this.location} cannot be used: ${(error as Error).message}`;
      throw new Failure("store-unreachable", message, { remedy });
    }
  }

  async #places(): Promise<Place[]> {
    if (!(await this.#isThere())) return [];
    const entries = await this.#reaching(() => readdir(this.location, { withFileTypes: true }));
    const places: Place[] = [];
    for (const entry of entries) {
      const handle = !entry.isFile() && handleOfFolder(entry.name);
      if (handle) places.push({ handle, path: this.location + sep + entry.name, isFolder: entry.isDirectory() });
    }
    return places;
  }

  /** A marker that stalls holds up no other. */
  async #surveyAll(places: Place[]): Promise<Survey[]> {
    const all = await Promise.all(places.map((place) => survey(place, this.#context)));
    return all.filter((found) => found !== undefined).filter((found) => !isForeign(found));
  }

  /** The handle's own folder first, then any that a sync client renamed. The slug may have been lost in a chat. */
  async #locate(handle: string): Promise<Place[]> {
    const [code, own] = [withoutSlug(handle), this.location + sep + handle];
    return (await this.#places())
      .filter((place) => place.handle.endsWith(code) && withoutSlug(place.handle) === code)
      .sort((one, other) => Number(other.path === own) - Number(one.path === own));
  }

  #notFound(handle: string): Failure {
    const isDefault = this.#settings.store.source === "default";
    return new Failure("handle-not-found", `${handle} is not in the store ${this.location}.`, {
      remedy: isDefault
        ? "No store is set. Run `overtoyou init` to choose the sender's, or add --store."
        : "It may not have synced yet: add --wait SECONDS. Or it expired and was pruned; see `overtoyou list`.",
    });
  }
}
