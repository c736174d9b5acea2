// Moves bundles to and from signed URLs. Nothing here knows of tokens.
import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { fileChunks, lentChunks } from "../../bundle/hashing.ts";
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";
import { OWNER_ONLY } from "../../scratch.ts";
import { size as inUnits } from "../../wording.ts";
import type { Draft } from "../store.ts";
import { PassingFault, request, retrying } from "./http.ts";
import { type Copy, guardOf, type Offer, readerNames, refusal, TOOLS, uploadHeaders } from "./protocol.ts";

/** What a service is told of a bundle before it lets the bundle in. */
export async function offerOf(draft: Draft, context: Context): Promise<Offer> {
  const { handle, id, title, size, sha256 } = draft;
  if (size > context.limits.bundleBytes) {
    throw new Failure("past-limit", `A store service takes bundles of up to ${inUnits(context.limits.bundleBytes)}.`);
  }
  const md5 = createHash("md5");
  for await (const chunk of lentChunks(draft.file, size)) md5.update(chunk);
  const terms = { readers: readerNames(draft.audience.readers), expires: draft.expires?.toISOString() };
  return TOOLS.overtoyou_publish.input.parse({ handle, id, title, size, sha256, md5: md5.digest("hex"), ...terms });
}

const refusedByStorage = (url: URL, status: number) =>
  new Failure("store-unreachable", `The storage at ${url.origin} refused the signed URL (HTTP ${status}).`, {
    remedy: "Such a URL lasts a few minutes and must be copied exactly. Start again; if it recurs, tell the Operator.",
  });

export function upload(url: URL, file: string, offer: Offer, context: Context): Promise<void> {
  async function* chunks() {
    let done = 0;
    for await (const chunk of fileChunks(file, offer.size)) {
      done += chunk.length;
      context.progress({ step: "Uploading", done, total: offer.size });
      yield chunk;
    }
  }

  async function judge({ ok, status }: Response) {
    if (status === 409) throw new PassingFault(url, "is busy with the same upload");
    // 412: an earlier try got there. The service checks what is there in either case.
    if (!ok && status !== 412) throw refusedByStorage(url, status);
  }

  const headers = uploadHeaders(offer, guardOf(url));
  return retrying(() => request(url, { method: "PUT", headers, stream: chunks() }, judge, context), context);
}

/** Saves one copy as `file`, reading no more than was announced, and checks its hash. */
export function download(url: URL, copy: Copy, file: string, context: Context): Promise<void> {
  const { handle } = copy.publication;
  const damaged = new Failure("damaged-bundle", `The stored bundle of ${handle} is not what the service recorded.`);

  async function* checked(body: AsyncIterable<Uint8Array>) {
    const hash = createHash("sha256");
    let done = 0;
    for await (const chunk of body) {
      done += chunk.length;
      if (done > copy.size) throw damaged;
      context.progress({ step: "Downloading", done, total: copy.size });
      hash.update(chunk);
      yield chunk;
    }
    if (done === 0) throw refusal("emptied", handle);
    if (hash.digest("hex") !== copy.sha256) throw damaged;
  }

  async function save({ ok, status }: Response, body: AsyncIterable<Uint8Array>) {
    if (!ok) throw status === 404 ? refusal("emptied", handle) : refusedByStorage(url, status);
    await pipeline(checked(body), createWriteStream(file, { mode: OWNER_ONLY.file }));
  }

  return retrying(() => request(url, { headers: { "accept-encoding": "identity" } }, save, context), context);
}
