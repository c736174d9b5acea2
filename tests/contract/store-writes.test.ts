import fs from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { openStore } from "../../src/engine/store/open.ts";
import { EVERYONE, outcomeOf } from "../support/bundles.ts";
import { intercept, systemError } from "../support/faults.ts";
import { machine } from "../support/folder-store.ts";
import { linkAway, scene } from "../support/publication.ts";
import { filesUnder } from "../support/sandbox.ts";

const posix = test.runIf(process.platform !== "win32");

describe("publishing", () => {
  test("syncs each file before its rename, and renames the marker last", async () => {
    const { alice, draft } = await scene({ published: false });
    const [synced, renamed] = [new Set(), []];
    intercept("open", async (open, path, ...rest) =>
      Object.assign(await open(path, ...rest), { sync: async () => synced.add(path) }),
    );
    intercept("rename", (rename, from, to) => {
      renamed.push(synced.delete(from) && basename(to));
      return rename(from, to);
    });
    await alice.store.publish(draft);
    expect(renamed).toEqual(["bundle.tar.gz", "start-here.html", "publication.json"]);
  });

  test.each(["EBUSY", "EPERM"])("waits out a rename that fails twice with %s", async (code) => {
    const { alice, draft, pickUp } = await scene({ published: false });
    const faults = [code, code];
    intercept("rename", (rename, ...paths) => (faults.pop() ? Promise.reject(systemError(code)) : rename(...paths)));
    await alice.store.publish(draft);
    expect([faults, await pickUp()]).toEqual([[], "accepted"]);
  });

  const failings = ["open", "writeFile", "rename"].flatMap((call) => [0, 1, 2].map((file) => [call, file]));
  test.each(failings)("on a disk that fills at %s of file %i finishes nothing, then succeeds", async (call, file) => {
    const { space, alice, draft, pickUp } = await scene({ published: false });
    let seen = 0;
    const isInStore = (target) =>
      typeof target !== "string" || (target.startsWith(space.store) && target.endsWith(".tmp"));
    const mend = intercept(call, (original, target, ...rest) =>
      isInStore(target) && seen++ === file ? Promise.reject(systemError("ENOSPC")) : original(target, ...rest),
    );
    expect(await outcomeOf(alice.store.publish(draft))).toBe("store-unreachable");
    expect(await pickUp()).toBe(file === 0 ? "handle-not-found" : "still-arriving");
    expect(filesUnder(space.store)).toHaveLength(file);
    mend();
    expect((await alice.store.publish(draft)).publication.handle).toBe(draft.handle);
    expect(await pickUp()).toBe("accepted");
    expect(filesUnder(alice.context.stateFolder)).toEqual([]);
  });

  test("makes the default store, and never one that was set", async () => {
    const { space, alice, draft } = await scene({ published: false });
    const value = join(space.root, "missing");
    const from = (source) => openStore({ ...alice.settings, store: { value, source } }, alice.context);
    const [set, unset] = [await from("config"), await from("default")];
    for (const work of [() => set.check(EVERYONE), () => set.publish(draft), () => set.list()]) {
      expect(await outcomeOf(work())).toBe("store-unreachable");
    }
    expect([(await unset.check(EVERYONE)).kind, await unset.list(), fs.existsSync(value)]).toEqual([
      "open-folder",
      [],
      false,
    ]);
    expect((await unset.publish(draft)).publication.path).toBe(join(value, draft.handle));
  });
});

describe("removing", () => {
  const pruned = async (store) => (await store.prune({ dryRun: false })).map(({ handle }) => handle);

  test("an unfinished publication is pruned only by the machine that began it, and not while it works", async () => {
    const { space, alice, draft, folder } = await scene({ published: false });
    const prunedMeanwhile = [];
    intercept("rename", async (rename, from, to) => {
      prunedMeanwhile.push(...(await pruned(alice.store)));
      return to.endsWith("publication.json") ? Promise.reject(systemError("EIO")) : rename(from, to);
    });
    await outcomeOf(alice.store.publish(draft));
    expect(prunedMeanwhile).toEqual([]);
    expect(await pruned((await machine(space, "bob")).store)).toEqual([]);
    expect(await pruned(alice.store)).toEqual([draft.handle]);
    expect(fs.existsSync(folder)).toBe(false);
  });

  test("withdraw leaves the tombstone alone, and prune clears what arrives after it", async () => {
    const { alice, draft, folder, bundle } = await scene();
    await alice.store.withdraw(draft.handle);
    expect(fs.readdirSync(folder)).toEqual(["withdrawn.json"]);
    fs.writeFileSync(bundle, draft.bytes);
    expect(await pruned(alice.store)).toEqual([draft.handle]);
    expect(fs.readdirSync(folder)).toEqual(["withdrawn.json"]);
  });

  posix("nothing is removed through a link, or from a folder that only looks like a handle", async () => {
    const { space, alice, draft, folder, editMarker, states } = await scene();
    editMarker({ expires: "2020-01-01T00:00:00Z" });
    linkAway(folder, { space });
    space.write("store/team-responsibilities/rota.txt", "mine");
    space.write("store/responsibilities", "mine too");
    const before = filesUnder(space.root);
    expect(await pruned(alice.store)).toEqual([]);
    expect(await outcomeOf(alice.store.withdraw(draft.handle))).toBe("unsafe-store-entry");
    expect(await outcomeOf(alice.store.withdraw("team-responsibilities"))).toBe("handle-not-found");
    expect(await states()).toEqual({ [draft.handle]: "damaged" });
    expect(filesUnder(space.root)).toEqual(before);
  });
});
