// What every kind of store must do. A store joins by calling `storeContract` in a test file of its own.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeHandle } from "../../src/engine/store/handle.ts";
import { makeDraft, openerUnder, outcomeOf } from "./bundles.ts";
import { sandbox } from "./sandbox.ts";

const HOUR = 3_600_000;

/**
 * `setUp(space)` runs in each test, with a sandbox, and gives:
 * - `as(name)`: the store as "alice", "bob" or "carol" sees it;
 * - `address(name)`: what `--to` takes for that person (by default the name);
 * - `pass(ms)`: lets that much time go by, by moving a clock or by waiting.
 * The store need not be empty: each test's content is new.
 */
export function storeContract(kind, setUp) {
  async function scene() {
    const space = sandbox();
    const { as, address = (name) => name, pass } = await setUp(space);
    const [alice, bob, carol] = [await as("alice"), await as("bob"), await as("carol")];
    const to = (...names) => ({ readers: names.map(address), acceptKeys: false });
    const draft = (fields) => makeDraft(space.root, { files: { "artifacts/note.txt": randomUUID() }, ...fields });
    const fetch = (store, handle) => store.fetch(handle, openerUnder(space.root));
    const listed = async (store, handle) => (await store.list()).find((each) => each.handle === handle);
    const publish = async (given) => (await alice.publish(given)).publication;
    return { alice, bob, carol, to, draft, fetch, listed, publish, pass };
  }

  describe(`the store contract, over a ${kind}`, () => {
    test("what is published is fetched, byte for byte", async () => {
      const { alice, draft, fetch } = await scene();
      const content = Buffer.concat([Buffer.from(randomUUID()), Buffer.from([0, 255, 13, 10])]);
      const sent = await draft({ files: { "artifacts/naïve 名前.bin": content } });
      const { publication, alreadyPublished } = await alice.publish(sent);
      expect(alreadyPublished).toBe(false);
      expect(publication).toMatchObject({ handle: sent.handle, id: sent.id, title: sent.title, state: "ready" });

      const { opened, publication: fetched } = await fetch(alice, sent.handle);
      expect(opened.id).toBe(sent.id);
      expect(fetched).toMatchObject({ handle: sent.handle, sender: expect.stringContaining("alice") });
      expect(readFileSync(join(opened.path, "artifacts", "naïve 名前.bin"))).toEqual(content);
    });

    test("a check files nothing", async () => {
      const { alice, to } = await scene();
      const before = await alice.list();
      expect((await alice.check(to("bob"))).readers.some(({ name }) => name.includes("bob"))).toBe(true);
      expect(await alice.list()).toEqual(before);
    });

    test("the same content again is recognised, and the first expiry stands", async () => {
      const { alice, draft, publish } = await scene();
      const sent = await draft({ expires: new Date(Date.now() + HOUR) });
      const first = await publish(sent);
      const again = await alice.publish({ ...sent, expires: new Date(Date.now() + 9 * HOUR) });
      expect(again.alreadyPublished).toBe(true);
      expect(again.publication).toMatchObject({ handle: first.handle, expires: sent.expires.toISOString() });
    });

    test("the list is newest first", async () => {
      const { alice, draft, publish, pass } = await scene();
      const handles = [];
      for (const title of ["Middle of the alphabet", "Zebra", "Aardvark"]) {
        handles.unshift((await publish(await draft({ title }))).handle);
        await pass(20);
      }
      expect((await alice.list()).map(({ handle }) => handle).filter((each) => handles.includes(each))).toEqual(
        handles,
      );
    });

    test("a handle that was never published is not found", async () => {
      const { alice, fetch } = await scene();
      const handle = makeHandle("Nothing", "ab".repeat(32));
      expect(await outcomeOf(fetch(alice, handle))).toBe("handle-not-found");
      expect(await outcomeOf(alice.withdraw(handle))).toBe("handle-not-found");
    });

    test("a bundle that is not the one its handle names is refused", async () => {
      const { alice, draft, publish } = await scene();
      const { handle } = await publish(await draft());
      const openAsAnother = async (bundle) => ({ id: "ab".repeat(32), chunks: await bundle.toArray() });
      expect(await outcomeOf(alice.fetch(handle, openAsAnother))).toBe("handle-mismatch");
    });

    test("only those named, and the sender, can read", async () => {
      const { alice, bob, carol, to, draft, fetch, publish } = await scene();
      const sent = await draft({ audience: to("bob") });
      const { handle } = await publish(sent);
      expect((await fetch(bob, handle)).opened.id).toBe(sent.id);
      expect((await fetch(alice, handle)).opened.id).toBe(sent.id);
      await expect(fetch(carol, handle)).rejects.toMatchObject({ exitCode: 8 });
      expect(JSON.stringify(await carol.list())).not.toContain(sent.id);
      expect(await alice.publish(sent)).toMatchObject({ alreadyPublished: true, publication: { handle } });
    });

    test("a withdrawn publication is refused, and the same content is then filed beside it", async () => {
      const { alice, draft, fetch, listed, publish } = await scene();
      const sent = await draft();
      await publish(sent);
      expect((await alice.withdraw(sent.handle)).state).toBe("withdrawn");
      expect((await alice.withdraw(sent.handle)).state).toBe("withdrawn");
      expect((await listed(alice, sent.handle)).state).toBe("withdrawn");

      expect((await publish(sent)).handle).toBe(`${sent.handle}-2`);
      expect((await fetch(alice, `${sent.handle}-2`)).opened.id).toBe(sent.id);
      expect(await outcomeOf(fetch(alice, sent.handle))).toBe("withdrawn");
    });

    test("an expired publication is refused, filed beside, and alone in being pruned", async () => {
      const { alice, draft, fetch, listed, publish, pass } = await scene();
      const [lasting, brief] = [await draft(), await draft()];
      await publish(lasting);
      await publish({ ...brief, expires: new Date(Date.now() + 3000) });
      await pass(3100);
      expect(await outcomeOf(fetch(alice, brief.handle))).toBe("expired");
      expect((await publish(brief)).handle).toBe(`${brief.handle}-2`);

      const handlesOf = async (dryRun) => (await alice.prune({ dryRun })).map(({ handle }) => handle);
      expect(await handlesOf(true)).toContain(brief.handle);
      expect((await listed(alice, brief.handle)).state).toBe("expired");
      expect(await handlesOf(false)).toContain(brief.handle);
      expect(await handlesOf(true)).toEqual([]);
      await expect(fetch(alice, brief.handle)).rejects.toMatchObject({ exitCode: 8 });
      expect((await fetch(alice, lasting.handle)).opened.id).toBe(lasting.id);
      expect((await fetch(alice, `${brief.handle}-2`)).opened.id).toBe(brief.id);
    });

    test("a discarded publication leaves no trace", async () => {
      const { alice, draft, fetch, listed, publish } = await scene();
      const { handle } = await publish(await draft());
      await alice.discard(handle);
      expect(await listed(alice, handle)).toBeUndefined();
      expect(await outcomeOf(fetch(alice, handle))).toBe("handle-not-found");
    });

    test("twenty publishers at once, of the same and of different content, lose nothing", async () => {
      const { alice, draft, fetch, publish } = await scene();
      const same = await draft();
      const drafts = await Promise.all(Array.from({ length: 20 }, (_, index) => (index % 2 ? same : draft())));
      const publications = await Promise.all(drafts.map(publish));
      expect(publications.map(({ handle }) => handle)).toEqual(drafts.map(({ handle }) => handle));
      for (const { handle, id } of new Set(drafts)) expect((await fetch(alice, handle)).opened.id).toBe(id);
    });
  });
}
