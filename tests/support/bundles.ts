// Bundles and drafts made by the real packer, with no session behind them.
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pack } from "../../src/engine/bundle/pack.ts";
import { Staging } from "../../src/engine/bundle/staging.ts";
import { unpack } from "../../src/engine/bundle/unpack.ts";
import { createContext } from "../../src/engine/context.ts";
import { makeHandle } from "../../src/engine/store/handle.ts";

export const EVERYONE = { readers: [], acceptKeys: false };
export const plainContext = (options = {}) => createContext({ env: {}, home: "/nowhere", ...options });

export const description = (title) => ({
  session: { host: "claude", title, events: 1, turns: 1, skipped: {}, digestOnly: false },
  redactions: [],
  allowed: [],
  unscanned: [],
});

export const requiredMembers = (title) => ({
  "digest.md": `# ${title}\n`,
  "transcript.jsonl": `${JSON.stringify({ text: title, turn: 1, type: "user" })}\n`,
});

/** Packs `files` (path to content) beside a Digest and a transcript, in a new folder under `parent`. */
export async function packFiles(parent, { title = "Fix the retry loop", files = {}, context = plainContext() } = {}) {
  const staging = new Staging(mkdtempSync(join(parent, "staging-")));
  for (const [path, content] of Object.entries({ ...requiredMembers(title), ...files })) {
    await staging.add(path, [Buffer.from(content)]);
  }
  const packed = await pack(staging, description(title), context);
  return { ...packed, bytes: readFileSync(packed.file) };
}

/** What `hand-off` gives a store. */
export async function makeDraft(parent, { title = "Fix the retry loop", files = {}, ...fields } = {}) {
  const packed = await packFiles(parent, { title, files });
  const page = async (handle) => `<h1>${title}</h1><p>${handle}</p>`;
  return {
    ...packed,
    handle: makeHandle(title, packed.id),
    title,
    page,
    sender: "alice",
    audience: EVERYONE,
    ...fields,
  };
}

/** An opener for `Store.fetch`, which unpacks into a new folder under `parent`. */
export const openerUnder =
  (parent, context = plainContext()) =>
  async (bundle) => {
    bundle.on("error", () => {});
    const path = mkdtempSync(join(parent, "unpacked-"));
    return { ...(await unpack(bundle, path, context)), path };
  };

export const unpackBytes = (bytes, parent, context = plainContext()) =>
  openerUnder(parent, context)(Readable.from([bytes]));

/** The code of the failure that `work` ends in, or "accepted". Any other error stands. */
export const outcomeOf = (work) =>
  work.then(
    () => "accepted",
    (error) => (error.name === "Failure" ? error.code : Promise.reject(error)),
  );
