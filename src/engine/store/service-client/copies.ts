import { createReadStream } from "node:fs";
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";
import { handleMatches, withoutSlug } from "../handle.ts";
import type { Opener } from "../store.ts";
import { referredUrl } from "./address.ts";
import type { Copy } from "./protocol.ts";
import { download } from "./transfer.ts";

export interface Wanted {
  handle: string;
  copies: Copy[];
  /** Who gave us the copies' URLs. */
  service: URL | undefined;
  /** Where the download goes. */
  file: string;
  /** Gets a copy a new URL, since the copy before it may have used up the minutes. */
  refresh?(copy: Copy): Promise<Copy>;
}

/**
 * Several people can publish under one handle, and a service takes their word for what the bytes are. So each copy is
 * tried in turn, and the first whose content is what the handle names is the one.
 */
export async function openFirstTrueCopy<Opened extends { id: string }>(
  { handle, copies, service, file, refresh }: Wanted,
  open: Opener<Opened>,
  context: Context,
): Promise<{ copy: Copy; opened: Opened }> {
  const failures: Failure[] = [];
  for (const listed of copies) {
    try {
      const copy = failures.length > 0 && refresh ? await refresh(listed) : listed;
      await download(referredUrl(copy.url, service), copy, file, context);
      const opened = await open(createReadStream(file));
      if (!handleMatches(handle, opened.id)) {
        throw new Failure("handle-mismatch", `What ${copy.publication.sender} published is not what ${handle} names.`);
      }
      // The service may restore a slug that was lost on the way, and no more.
      const isSame = withoutSlug(copy.publication.handle) === withoutSlug(handle);
      const publication = { ...copy.publication, ...(!isSame && { handle }), id: opened.id };
      return { copy: { ...copy, publication }, opened };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      failures.push(error);
    }
  }
  // A copy that could not be reached may yet be the true one.
  throw failures.find(({ code }) => code === "store-unreachable") ?? failures[0];
}
