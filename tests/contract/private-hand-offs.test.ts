import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { handOff } from "../../src/engine/operations/hand-off.ts";
import { receive } from "../../src/engine/operations/receive.ts";
import { handleMatches } from "../../src/engine/store/handle.ts";
import { identityFile, readIdentity } from "../../src/engine/store/identity.ts";
import { enrol } from "../../src/engine/store/keys.ts";
import { makeDraft, outcomeOf } from "../support/bundles.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { machine } from "../support/folder-store.ts";
import { sha256 } from "../support/raw-tar.ts";
import { filesUnder, sandbox, textUnder } from "../support/sandbox.ts";

const TITLE = "Confidential merger";

async function scene() {
  const space = sandbox();
  const join = (home, name) => machine(space, home, { name, enrolled: true });
  const [alice, bob] = [await machine(space, "alice"), await join("bob")];
  const draft = await makeDraft(space.root, { title: TITLE });
  const send = async (readers, acceptKeys = false) =>
    (await alice.store.publish({ ...draft, audience: { readers, acceptKeys } })).publication;
  const opens = (who, { handle }) => outcomeOf(receive({ target: handle }, who.context));
  return { space, join, alice, bob, draft, send, opens };
}

const bundleOf = ({ path }) => join(path, "bundle.tar.gz.age");

test("the folder shows no title, id or text, and the handle pins the encrypted file", async () => {
  const { space, draft, send } = await scene();
  const publication = await send(["bob"]);
  expect(fs.readdirSync(publication.path)).toEqual(["bundle.tar.gz.age", "publication.json"]);
  expect(publication.handle).toMatch(/^[a-z2-7]{16}$/);
  expect(handleMatches(publication.handle, sha256(fs.readFileSync(bundleOf(publication))))).toBe(true);
  const visible = `${textUnder(space.store)} ${filesUnder(space.store)}`.toLowerCase();
  for (const secret of ["confidential", "merger", draft.id, draft.sha256, draft.handle.slice(-16)]) {
    expect(visible).not.toContain(secret);
  }
});

test("it opens on each machine of those named and for the sender, and for nobody else", async () => {
  const { space, join, alice, bob, send, opens } = await scene();
  const [laptop, carol, dave] = [await join("laptop", "Bob"), await join("carol"), await join("dave")];
  const publication = await send([" BOB ", dave.key.toUpperCase()]);
  for (const reader of [alice, bob, laptop, dave]) expect(await opens(reader, publication)).toBe("accepted");
  for (const other of [carol, await machine(space, "keyless")])
    expect(await opens(other, publication)).toBe("not-for-you");
  expect((await receive({ target: bundleOf(publication) }, bob.context)).encrypted).toBe(true);
});

test("the same content for other readers, or after a withdrawal, is a new publication", async () => {
  const { join, alice, send } = await scene();
  await join("carol");
  const first = await send(["bob"]);
  expect((await send(["bob", "carol"])).handle).not.toBe(first.handle);
  await alice.store.withdraw(first.handle);
  expect((await send(["bob"])).handle).not.toContain(first.handle);
});

test("someone who can write to the folder cannot put another encrypted bundle behind the handle", async () => {
  const { space, join, bob, send, opens } = await scene();
  const publication = await send(["bob"]);
  const mallory = await join("mallory");
  for (const readers of [["bob"], ["mallory"]]) {
    const forged = await mallory.store.publish(
      await makeDraft(space.root, { audience: { readers, acceptKeys: false } }),
    );
    fs.cpSync(forged.publication.path, publication.path, { recursive: true });
    expect(await opens(bob, publication)).toBe("handle-mismatch");
  }
});

test.each([
  ["cut short", (bytes) => bytes.subarray(0, -1)],
  ["changed", (bytes) => bytes.with(-20, ~bytes.at(-20))],
  [
    "all header",
    (bytes) => Buffer.from(bytes.toString("latin1").replace(/-> .*\n.*\n/, (stanza) => stanza.repeat(9999))),
  ],
])("a bare encrypted bundle that is %s is damaged", async (_, spoil) => {
  const { space, bob, send } = await scene();
  const target = space.write("bare.age", spoil(fs.readFileSync(bundleOf(await send(["bob"])))));
  expect(await outcomeOf(receive({ target }, bob.context))).toBe("damaged-bundle");
});

test.runIf(spawnSync("age", ["--version"]).status === 0)(
  "the stock age command and we open each other's files",
  async () => {
    const { space, bob, draft, send } = await scene();
    const file = bundleOf(await send(["bob"]));
    expect(execFileSync("age", ["--decrypt", "--identity", identityFile(bob.context), file])).toEqual(draft.bytes);
    const target = space.write("theirs.age", execFileSync("age", ["--recipient", bob.key, draft.file]));
    expect((await receive({ target }, bob.context)).id).toBe(draft.id);
  },
);

test("--digest-only leaves the tool traffic at home", async () => {
  const { space, alice, bob } = await scene();
  const session = new ClaudeSession(alice.project)
    .user("Count the customers.")
    .shell("cat customers.csv", "Wile E. Coyote")
    .say("There is one.")
    .save(join(space.root, "session.jsonl"));
  const received = async (digestOnly) => {
    const { handle } = await handOff({ session, digestOnly }, alice.context);
    return textUnder((await receive({ target: handle }, bob.context)).path);
  };
  expect(await received(false)).toContain("Coyote");
  const brief = await received(true);
  expect(brief).toContain("There is one.");
  expect(brief).not.toMatch(/Coyote|customers\.csv/);
});

describe("keys", () => {
  const to = (...readers) => ({ readers, acceptKeys: false });

  test("an identity is made once, also by commands that race, and is for its owner only", async () => {
    const { space, alice } = await scene();
    const enrolled = await Promise.all([1, 2, 3].map(() => enrol(alice.settings, alice.context)));
    expect(new Set(enrolled.map(({ key }) => key)).size).toBe(1);
    expect(filesUnder(alice.context.configFolder)).toEqual([identityFile(alice.context)]);
    expect(filesUnder(space.store)).toHaveLength(2);
    expect(textUnder(space.store)).not.toContain((await readIdentity(alice.context)).secret);
    if (process.platform !== "win32") expect(fs.statSync(identityFile(alice.context)).mode & 0o777).toBe(0o600);
  });

  test("a check shows fingerprints, and makes and pins nothing", async () => {
    const { space, alice, bob } = await scene();
    const before = filesUnder(space.root);
    expect((await alice.store.check(to("bob"))).readers[0]).toEqual({ name: "bob", fingerprints: [bob.fingerprint] });
    expect(filesUnder(space.root)).toEqual(before);
  });

  test.each(["added", "changed"])(
    "a key that is %s after first use stops the hand-off until it is accepted",
    async (how) => {
      const { space, join, bob, send, opens } = await scene();
      await send(["bob"]);
      if (how === "changed") fs.rmSync(filesUnder(space.store).find((file) => basename(file).startsWith("bob-")));
      const newcomer = await join("newcomer", "bob");
      const before = filesUnder(space.root);
      await expect(send(["Bob"])).rejects.toMatchObject({
        code: "key-changed",
        message: expect.stringContaining(newcomer.fingerprint),
      });
      expect(filesUnder(space.root)).toEqual(before);
      await send(["bob"], true);
      const publication = await send(["bob"]);
      expect(await opens(newcomer, publication)).toBe("accepted");
      expect(await opens(bob, publication)).toBe(how === "added" ? "accepted" : "not-for-you");
    },
  );

  test("a key under the sender's own name is never taken on trust", async () => {
    const { join, send, opens } = await scene();
    const secondMachine = await join("second", "alice");
    expect(await outcomeOf(send(["bob"]))).toBe("key-changed");
    expect(await opens(secondMachine, await send(["bob"], true))).toBe("accepted");
  });

  test("a key that appears between the check and the publishing is not used", async () => {
    const { join, alice, send, opens } = await scene();
    await alice.store.check(to("bob"));
    const latecomer = await join("latecomer", "bob");
    expect(await opens(latecomer, await send(["bob"]))).toBe("not-for-you");
  });

  test("a pasted key is that key, whatever has been filed under its text as a name", async () => {
    const { space, join, alice, bob } = await scene();
    const { key } = await join("mallory");
    const pasted = [`${bob.key}\u200b`, `"${bob.key}".`, bob.key.replace(/^.{9}/, "$&\n"), `bob: ${bob.key}`];
    for (const [index, name] of pasted.entries()) {
      space.write(`store/keys/${index}.json`, JSON.stringify({ format: 1, name, key }));
    }
    await expect(alice.store.check(to(pasted.pop()))).rejects.toThrow("not a valid age key");
    for (const text of pasted) {
      expect((await alice.store.check(to(text))).readers[0]).toEqual({
        name: bob.key,
        fingerprints: [bob.fingerprint],
      });
    }
  });

  test("a pin that cannot be read does not pass for a first use", async () => {
    const { alice, send } = await scene();
    await send(["bob"]);
    for (const file of filesUnder(join(alice.context.configFolder, "pins"))) fs.truncateSync(file, 5);
    expect(await outcomeOf(send(["bob"]))).toBe("bad-settings");
  });

  test("files among the keys that are not keys stop nobody", async () => {
    const { space, bob, send, opens } = await scene();
    space.write("store/keys/junk.json", "{");
    space.folder("store/keys/folder.json");
    space.write("store/keys/bad.json", JSON.stringify({ format: 1, name: "bob", key: `age1${"q".repeat(58)}` }));
    expect(await opens(bob, await send(["bob"]))).toBe("accepted");
  });

  test("an unknown name, a mistyped key and a secret key are refused, the last without being shown", async () => {
    const { alice, bob } = await scene();
    await expect(alice.store.check(to("bobby"))).rejects.toThrow('no key for "bobby". It has keys for: bob.');
    await expect(alice.store.check(to("bob,carol"))).rejects.toHaveProperty(
      "remedy",
      "Give --to once for each person.",
    );
    await expect(alice.store.check(to(bob.key.slice(0, -1)))).rejects.toThrow("not a valid age key");
    await expect(alice.store.check(to((await readIdentity(bob.context)).secret))).rejects.toThrow(
      /^--to was given a secret key\./,
    );
  });
});

test("a bundle of many chunks, each read into the same memory, arrives whole", async () => {
  const { space, alice, bob } = await scene();
  const noise = createHash("shake256", { outputLength: 5e6 }).digest();
  const draft = await makeDraft(space.root, { files: { "artifacts/noise.bin": noise } });
  const { publication } = await alice.store.publish({ ...draft, audience: { readers: ["bob"], acceptKeys: false } });
  const { path } = await receive({ target: publication.handle }, bob.context);
  expect(sha256(fs.readFileSync(join(path, "artifacts/noise.bin")))).toBe(sha256(noise));
});
