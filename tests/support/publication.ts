// One publication in a folder store, with the means to spoil it and to see what a reader then makes of it.
import fs from "node:fs";
import { join } from "node:path";
import { makeDraft, openerUnder, outcomeOf } from "./bundles.ts";
import { machine } from "./folder-store.ts";
import { sha256 } from "./raw-tar.ts";
import { sandbox } from "./sandbox.ts";

export async function scene({ published = true, ...options } = {}) {
  const space = sandbox();
  const alice = await machine(space, "alice", options);
  const draft = await makeDraft(space.root);
  const folder = join(space.store, draft.handle);
  if (published) await alice.store.publish(draft);
  const [bundle, marker] = ["bundle.tar.gz", "publication.json"].map((name) => join(folder, name));
  const editMarker = (fields) =>
    fs.writeFileSync(marker, JSON.stringify({ ...JSON.parse(fs.readFileSync(marker)), ...fields }));
  const vouchFor = (bytes) => {
    fs.writeFileSync(bundle, bytes);
    editMarker({ size: bytes.length, sha256: sha256(bytes) });
  };
  const pickUp = (handle = draft.handle) => outcomeOf(alice.store.fetch(handle, openerUnder(space.root)));
  const states = async () => Object.fromEntries((await alice.store.list()).map(({ handle, state }) => [handle, state]));
  return { space, alice, draft, folder, bundle, marker, editMarker, vouchFor, pickUp, states };
}

export const linkAway = (path, { space }) => {
  fs.renameSync(path, join(space.root, "elsewhere"));
  fs.symlinkSync(join(space.root, "elsewhere"), path);
};
