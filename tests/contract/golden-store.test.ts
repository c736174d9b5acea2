// A store as the first release wrote it. Every later release must open it, so the samples never change.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { pack } from "../../src/engine/bundle/pack.ts";
import { readTranscript } from "../../src/engine/bundle/read.ts";
import { Staging } from "../../src/engine/bundle/staging.ts";
import { pickUp } from "../../src/engine/operations/pick-up.ts";
import { enrol, fingerprintOf } from "../../src/engine/store/keys.ts";
import { pinnedKeys } from "../../src/engine/store/pins.ts";
import { machine } from "../support/folder-store.ts";
import { installIdentity } from "../support/identity.ts";
import { filesUnder, fixture, sandbox } from "../support/sandbox.ts";

const ID = "1a6187d84b61251dbfb21be24017b5798ed315f17d6e3066351704b433714c07";
const OPEN = "fix-the-retry-loop-djqypwclmesr3p5s";
const ENCRYPTED = "zjg2ernqizd4fxuf";
const WITHDRAWN = "sent-by-mistake-bqq5nygpewnhggmr";
const FINGERPRINT = { Ada: "fax7-fuhv-u7h2-vx2v", Bea: "zmym-wsrv-vnhq-r6si" };

async function scene(day = "2027-01-05") {
  const space = sandbox();
  cpSync(fixture("golden", "store"), space.store, { recursive: true });
  const bea = await machine(space, "bea", { name: "Bea", now: () => new Date(day) });
  await installIdentity("golden bea", bea.context);
  return { space, bea };
}

test("the golden markers and tombstone are listed", async () => {
  const { bea } = await scene();
  expect(await bea.store.list()).toMatchObject([
    { handle: WITHDRAWN, state: "withdrawn", sender: "Ada", published: "2027-01-04T09:02:00.000Z" },
    { handle: ENCRYPTED, state: "ready", sender: "Ada", encrypted: true, title: undefined },
    { handle: OPEN, state: "ready", id: ID, title: "Fix the retry loop.", expires: "2027-01-18T09:00:00.000Z" },
  ]);
});

test("the golden tombstone and expiry are obeyed", async () => {
  const { context } = (await scene("2027-01-20T09:00Z")).bea;
  await expect(pickUp({ target: WITHDRAWN }, context)).rejects.toThrow("withdrawn by Ada 16 days ago");
  await expect(pickUp({ target: OPEN }, context)).rejects.toThrow("expired 2 days ago");
});

test.each([OPEN, ENCRYPTED])(
  "the golden publication %s opens, with its Digest, events and artifact",
  async (target) => {
    const { context } = (await scene()).bea;
    const received = await pickUp({ target }, context);
    expect(received).toMatchObject({ id: ID, digest: expect.stringContaining("Only the backoff is left.") });
    expect(await Readable.from(readTranscript(received, context)).toArray()).toHaveLength(18);
    expect(readFileSync(join(received.path, "artifacts", "größe.txt"), "utf8")).toBe("Three tries are enough.\n");
  },
);

test("the golden bundle's code applies", async () => {
  const { bea } = await scene();
  bea.git("init");
  await pickUp({ target: OPEN, apply: true }, bea.context);
  expect(readFileSync(join(bea.project, "retry.js"), "utf8")).toBe("export const tries = 3;\n");
});

test("the golden bundle's members still pack to its id", async () => {
  const { space, bea } = await scene();
  const { path, manifest } = await pickUp({ target: OPEN }, bea.context);
  const staging = new Staging(space.folder("staging"));
  for (const file of manifest.files) await staging.add(file.path, [readFileSync(join(path, file.path))]);
  expect((await pack(staging, manifest, bea.context)).id).toBe(ID);
});

test("the golden keys and pin are found, under the same names and fingerprints", async () => {
  const { space, bea } = await scene();
  const before = filesUnder(space.store);
  const { key } = await enrol(bea.settings, bea.context);
  expect([fingerprintOf(key), filesUnder(space.store)]).toEqual([FINGERPRINT.Bea, before]);
  const { readers } = await bea.store.check({ readers: ["Ada"], acceptKeys: false });
  expect(readers).toEqual(Object.entries(FINGERPRINT).map(([name, print]) => ({ name, fingerprints: [print] })));

  cpSync(fixture("golden", "pins"), join(bea.context.configFolder, "pins"), { recursive: true });
  expect(await pinnedKeys("/golden/store", "bea", bea.context)).toEqual([key]);
});
