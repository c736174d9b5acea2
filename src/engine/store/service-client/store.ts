import { join } from "node:path";
import type { Context } from "../../context.ts";
import { withScratch } from "../../scratch.ts";
import { handleMatches } from "../handle.ts";
import type { Access, Audience, Draft, Opener, Publication, Store } from "../store.ts";
import { referredUrl, serviceUrl } from "./address.ts";
import { Connection } from "./connection.ts";
import { openFirstTrueCopy } from "./copies.ts";
import { unreachable } from "./http.ts";
import { type Answer, type Copy, PAGE_SIZE, readerNames, refusal, type ServedPublication } from "./protocol.ts";
import { offerOf, upload } from "./transfer.ts";

/** A service could otherwise keep `list` turning pages for ever. */
const MOST_PAGES = 1000;

export const openServiceStore = (url: string, context: Context): ServiceStore =>
  new ServiceStore(serviceUrl(url), context);

export class ServiceStore implements Store {
  readonly kind = "service";
  readonly location: string;
  readonly #service: URL;
  readonly #tools: Connection;
  readonly #context: Context;

  constructor(service: URL, context: Context) {
    this.location = service.href;
    this.#service = service;
    this.#tools = new Connection(service, context);
    this.#context = context;
  }

  whoAmI(): Promise<Answer<"overtoyou_whoami">> {
    return this.#tools.call("overtoyou_whoami", {});
  }

  async check(audience: Audience): Promise<Access> {
    const readers = readerNames(audience.readers).map((name) => ({ name }));
    await this.whoAmI();
    return { kind: "reader-list", readers };
  }

  async publish(draft: Draft): Promise<{ publication: Publication; alreadyPublished: boolean }> {
    const offer = await offerOf(draft, this.#context);
    const first = await this.#tools.call("overtoyou_publish", offer);
    let answer = first;
    if (first.status === "upload") {
      await upload(referredUrl(first.url, this.#service), draft.file, offer, this.#context);
      answer = await this.#tools.call("overtoyou_publish", offer);
    }
    if (answer.status !== "published" || !handleMatches(answer.publication.handle, draft.id)) {
      throw unreachable(this.#service, "did not confirm the upload, so nothing was published");
    }
    // After our own upload, "already" can only mean that a first answer was lost on its way.
    const alreadyPublished = first.status === "published" && first.alreadyPublished;
    return { publication: this.#publication(answer.publication), alreadyPublished };
  }

  fetch<Opened extends { id: string }>(
    handle: string,
    open: Opener<Opened>,
  ): Promise<{ publication: Publication; opened: Opened }> {
    const copies = async () => (await this.#tools.call("overtoyou_fetch", { handle })).copies;

    async function refresh({ publication: { sender, published } }: Copy): Promise<Copy> {
      const same = ({ publication }: Copy) => publication.sender === sender && publication.published === published;
      const fresh = (await copies()).find(same);
      if (!fresh) throw refusal("withdrawn", handle);
      return fresh;
    }

    return withScratch(this.#context, async (folder) => {
      const wanted = { handle, copies: await copies(), service: this.#service, file: join(folder, "bundle"), refresh };
      const { copy, opened } = await openFirstTrueCopy(wanted, open, this.#context);
      return { publication: this.#publication(copy.publication), opened };
    });
  }

  async list(): Promise<Publication[]> {
    const found: Publication[] = [];
    let cursor: string | undefined;
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      const page = await this.#tools.call("overtoyou_list", { limit: PAGE_SIZE.most, cursor });
      found.push(...page.publications.map((served) => this.#publication(served)));
      if (page.cursor === undefined) return found;
      if (page.cursor === cursor) break;
      cursor = page.cursor;
    }
    throw unreachable(this.#service, "gave a list that does not end");
  }

  async share(handle: string, change: { add: string[]; remove: string[] }): Promise<Publication> {
    const names = { add: readerNames(change.add), remove: readerNames(change.remove) };
    return this.#publication((await this.#tools.call("overtoyou_share", { handle, ...names })).publication);
  }

  async withdraw(handle: string): Promise<Publication> {
    return this.#publication((await this.#tools.call("overtoyou_withdraw", { handle })).publication);
  }

  async prune({ dryRun }: { dryRun: boolean }): Promise<Publication[]> {
    const { publications } = await this.#tools.call("overtoyou_prune", { dryRun });
    return publications.map((served) => this.#publication(served));
  }

  async discard(handle: string): Promise<void> {
    await this.#tools.call("overtoyou_withdraw", { handle, discard: true });
  }

  #publication(served: ServedPublication): Publication {
    return { ...served, path: this.location, encrypted: false, senderVerified: true };
  }
}
