// A sync client between two folders, doing its worst. The model knows only what has reached the receiver.
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openStore } from "../../src/engine/store/open.ts";
import { makeDraft, openerUnder } from "../support/bundles.ts";
import { machine } from "../support/folder-store.ts";
import { runs } from "../support/runs.ts";
import { sandbox } from "../support/sandbox.ts";

const file = fc.constantFrom("marker", "bundle", "bundle");
const step = fc.oneof(
  { arbitrary: fc.record({ does: fc.constant("arrive"), file }), weight: 6 },
  { arbitrary: fc.record({ does: fc.constantFrom("truncate", "corrupt"), file, at: fc.nat() }), weight: 3 },
  { arbitrary: fc.record({ does: fc.constantFrom("evict", "swap"), file }), weight: 3 },
  { arbitrary: fc.record({ does: fc.constant("conflict"), file, client: fc.nat(2) }), weight: 2 },
  fc.record({ does: fc.constant("arrive"), file: fc.constant("tombstone") }),
);

const CONFLICT_WORDS = [".sync-conflict-20270102-101500-ABCDEFG", " (bob's conflicted copy 2027-01-02)", "-LAPTOP"];

/** The files of one publication as the sender's folder held them, by role. */
async function publish(alice, draft) {
  const { handle, path, encrypted } = (await alice.store.publish(draft)).publication;
  const read = (name) => ({ name, bytes: readFileSync(join(path, name)) });
  const sent = { marker: read("publication.json"), bundle: read(`bundle.tar.gz${encrypted ? ".age" : ""}`) };
  await alice.store.withdraw(handle);
  return { handle, id: draft.id, ...sent, tombstone: read("withdrawn.json") };
}

/** Acts on the receiver's folder, and keeps in `model` the role and condition of each file there. */
function apply({ does, file, at, client }, { folder, model, sent, other }) {
  const { name, bytes } = sent[file];
  const put = (content, condition) => {
    writeFileSync(join(folder, name), content);
    model.set(name, `${condition} ${file}`);
  };
  if (does === "arrive") put(bytes, "whole");
  if (does === "truncate") put(bytes.subarray(0, at % (bytes.length - 1)), "short");
  if (does === "corrupt") put(Buffer.from(bytes).fill("#", 10 + (at % (bytes.length - 30)), bytes.length - 4), "bad");
  if (does === "swap") put(other[file].bytes, "foreign");
  if (!model.has(name) || (does !== "evict" && does !== "conflict")) return;
  const renamed = does === "evict" ? `.${name}.icloud` : name.replace(/\.\w+$/, `${CONFLICT_WORDS[client]}$&`);
  renameSync(join(folder, name), join(folder, renamed));
  model.set(renamed, does === "evict" ? "stub" : model.get(name));
  model.delete(name);
}

function allowedExits(model) {
  const conditions = [...model.values()];
  const has = (...wanted) => wanted.some((each) => conditions.includes(each));
  if (has("whole tombstone")) return [8];
  if (!has("whole marker", "foreign marker")) return has("bad marker") ? [5, 6] : [6];
  if (has("whole bundle")) return [0];
  return has("bad bundle", "foreign bundle", "foreign marker") ? [4, 5, 6] : [6];
}

test.each([
  ["an open", [], 40],
  ["an encrypted", ["bob"], 12],
])(
  "no order of arrival, truncation, eviction or renaming yields a wrong pick-up of %s publication",
  async (_, readers, quick) => {
    const space = sandbox();
    const [alice, bob] = [await machine(space, "alice"), await machine(space, "bob", { enrolled: true })];
    const audience = { readers, acceptKeys: false };
    const sent = await publish(alice, await makeDraft(space.root, { title: "The right one", audience }));
    const other = await publish(alice, await makeDraft(space.root, { title: "The wrong one", audience }));
    const seen = new Set();

    const property = fc.property(fc.array(step, { minLength: 4, maxLength: 10 }), async (steps) => {
      const root = mkdtempSync(join(space.root, "receiver-"));
      const store = await openStore({ ...bob.settings, store: { value: root, source: "flag" } }, bob.context);
      const scene = { folder: join(root, sent.handle), model: new Map(), sent, other };
      mkdirSync(scene.folder);
      for (const each of steps) {
        apply(each, scene);
        const exit = await store.fetch(sent.handle, openerUnder(root)).then(
          ({ opened }) => (opened.id === sent.id ? 0 : "a wrong pick-up"),
          (error) => error.exitCode ?? error,
        );
        expect(allowedExits(scene.model)).toContain(exit);
        expect((await store.list()).map(({ handle }) => handle)).toEqual([sent.handle]);
        seen.add(exit);
      }
      rmSync(root, { recursive: true });
    });
    await fc.assert(property, runs(quick));
    expect([...seen]).toEqual(expect.arrayContaining([0, 5, 6]));
  },
);
