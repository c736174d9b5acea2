import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { receive, unpackTo } from "../../src/engine/operations/receive.ts";
import { makeDraft, outcomeOf } from "../support/bundles.ts";
import { intercept, systemError } from "../support/faults.ts";
import { machine } from "../support/folder-store.ts";
import { filesUnder, sandbox } from "../support/sandbox.ts";

const MEMBERS = ["artifacts/a/note.txt", "code/a.patch", "digest.md", "manifest.json", "transcript.jsonl"];

async function scene(options) {
  const space = sandbox();
  const [alice, bob] = [await machine(space, "alice"), await machine(space, "bob", options)];
  const draft = await makeDraft(space.root, { files: { "artifacts/a/note.txt": "a note", "code/a.patch": "" } });
  const { publication } = await alice.store.publish(draft);
  const pickUp = (more) => receive({ target: draft.handle, ...more }, bob.context);
  return { space, bob, draft, folder: publication.path, pickUp, out: join(bob.project, "out") };
}

const copyBy = (pid) => `.overtoyou-${pid}-${"0".repeat(36)}`;
const expectMembers = (folder) => expect(filesUnder(folder)).toEqual(MEMBERS.map((path) => join(folder, path)));

describe("the target", () => {
  test("is a handle, a publication's folder or a bare bundle, as people give them", async () => {
    const { space, bob, draft, folder, pickUp } = await scene();
    fs.cpSync(folder, join(bob.home, "Downloads", "from alice"), { recursive: true });
    const targets = [
      `Over to you: overtoyou pick-up "${draft.handle.toUpperCase()}" --store ${space.store}`,
      `"${folder}/"`,
      pathToFileURL(join(folder, "start-here.html")).href,
      join(folder, "bundle.tar.gz"),
      "~/Downloads/from alice",
      `/Users/alice/Dropbox/team/${draft.handle}`,
    ];
    const path = join(bob.context.stateFolder, "received", draft.handle);
    for (const target of targets)
      expect(await pickUp({ target })).toMatchObject({ handle: draft.handle, id: draft.id, path });
    expectMembers(path);
    expect(filesUnder(bob.context.stateFolder)).toHaveLength(MEMBERS.length);
  });

  test("is pinned by a handle, whatever lies in the working directory under that name", async () => {
    const { space, bob, draft, pickUp } = await scene();
    const planted = await makeDraft(space.root, { title: "Planted" });
    fs.copyFileSync(planted.file, join(bob.project, draft.handle));
    fs.cpSync((await bob.store.publish(planted)).publication.path, join(bob.project, `${draft.handle},`), {
      recursive: true,
    });
    for (const target of [draft.handle, `${draft.handle},`]) expect((await pickUp({ target })).id).toBe(draft.id);
  });

  test.each([
    ["", "bad-handle"],
    ["the retry one", "bad-handle"],
    [".", "bad-handle"],
    ["./missing", "file-not-found"],
    ["missing.tar.gz", "file-not-found"],
    ["file:///a%2Fb", "file-not-found"],
    [`gone-${"a2".repeat(8)}`, "handle-not-found"],
    [`./gone-${"a2".repeat(8)}`, "handle-not-found"],
  ])("%j is refused as %s", async (target, code) => {
    expect(await outcomeOf((await scene()).pickUp({ target }))).toBe(code);
  });
});

describe("--out", () => {
  test("may be new, deep, empty, or hold this bundle already, also when picked up five times at once", async () => {
    const { space, pickUp } = await scene();
    for (const out of [join(space.root, "new", "deep"), space.folder("empty")]) {
      await Promise.all(Array.from({ length: 5 }, () => pickUp({ out })));
      expectMembers(out);
    }
  });

  test("keeps an empty folder itself, a file manager's litter, and what the receiver added", async () => {
    const { space, pickUp } = await scene();
    const out = dirname(space.write("out/.DS_Store", "litter"));
    const { ino } = fs.statSync(out);
    await pickUp({ out });
    space.write("out/my-notes.md", "mine");
    await pickUp({ out });
    expect([fs.statSync(out).ino, filesUnder(out).length]).toEqual([ino, MEMBERS.length + 2]);
  });

  test.each([
    ["another file", "out/mine.txt", false],
    ["a name that only starts like litter", "out/.DS_Store.txt", false],
    ["a name that only ends like litter", "out/my.DS_Store", false],
    ["a name that only starts like our copy", `out/${copyBy(2 ** 30)}.txt`, false],
    ["a name that only ends like our copy", `out/my${copyBy(2 ** 30)}`, false],
    ["a file", "out", false],
    ["the receiver's own digest.md", "out/digest.md", false],
    ["the receiver's own code", "out/code/main.ts", false],
    ["the receiver's own artifacts", "out/artifacts/mine.txt", false],
    ["another manifest", "out/manifest.json", false],
    ["an edit of the same length to what was picked up", "out/artifacts/a/note.txt", true],
  ])("is left as it is when it holds %s", async (_, path, pickedUpBefore) => {
    const { space, pickUp } = await scene();
    const out = join(space.root, "out");
    if (pickedUpBefore) await pickUp({ out });
    const mine = space.write(path, "my own");
    const before = filesUnder(space.root);
    await expect(pickUp({ out })).rejects.toMatchObject({
      code: "output-not-empty",
      message: expect.stringMatching(/out.* (?:is not|differs from) .+ Nothing was written there/),
    });
    expect([filesUnder(space.root), fs.readFileSync(mine, "utf8")]).toEqual([before, "my own"]);
  });

  test.runIf(process.platform !== "win32")("is not made through a link that leads nowhere", async () => {
    const { space, pickUp, out } = await scene();
    fs.symlinkSync(join(space.root, "nowhere"), out);
    await expect(pickUp({ out })).rejects.toThrow("is not a folder");
  });

  test("is copied to only when it is on another file system", async () => {
    const { pickUp, out } = await scene();
    const faults = ["EIO"];
    intercept("cp", () => Promise.reject(systemError("ENOSYS")));
    intercept("rename", (rename, ...paths) => (faults.pop() ? Promise.reject(systemError("EIO")) : rename(...paths)));
    await expect(pickUp({ out })).rejects.toThrow("EIO");
    expectMembers((await pickUp({ out })).path);
  });

  test("is finished by the same command after a failure half-way, and has no manifest until then", async () => {
    const { space, pickUp } = await scene();
    const out = space.folder("out");
    const mend = intercept("rename", (rename, from, to) =>
      basename(to) === "transcript.jsonl" ? Promise.reject(systemError("ENOSPC")) : rename(from, to),
    );
    await expect(pickUp({ out })).rejects.toThrow("ENOSPC");
    expect(fs.readdirSync(out)).toEqual(["artifacts", "code", "digest.md"]);
    mend();
    expectMembers((await pickUp({ out })).path);
  });

  test("does not pass off a file that someone wrote there meanwhile as ours", async () => {
    const { space, pickUp } = await scene();
    intercept("rename", (rename, from, to) => rename(from, to).then(() => space.write("out/digest.md", "my own")));
    expect(await outcomeOf(pickUp({ out: space.folder("out") }))).toBe("output-not-empty");
  });

  test("may be on another file system, where a killed pick-up's copy is cleared away", async () => {
    const { space, bob, pickUp } = await scene();
    intercept("rename", (rename, from, to) =>
      from.startsWith(bob.context.stateFolder) ? Promise.reject(systemError("EXDEV")) : rename(from, to),
    );
    for (const folder of ["disk", "mount"]) space.write(`${folder}/${copyBy(2 ** 30)}/digest.md`, "half");
    space.write(`disk/${copyBy(process.pid)}`, "under way");
    expectMembers((await pickUp({ out: join(space.root, "disk", "out") })).path);
    expectMembers((await pickUp({ out: join(space.root, "mount") })).path);
    expect(fs.readdirSync(join(space.root, "disk"))).toEqual([copyBy(process.pid), "out"]);
  });

  test("of a dry run holds exactly the members", async () => {
    const { bob, draft, out } = await scene();
    expect(await unpackTo(draft.file, "out", bob.context)).toMatchObject({ id: draft.id, path: out });
    expectMembers(out);
  });
});

test("a copy in the state folder that the receiver edited stays, and a true one goes beside it", async () => {
  const { pickUp } = await scene();
  const digest = join((await pickUp()).path, "digest.md");
  fs.writeFileSync(digest, "edited");
  const { path } = await pickUp();
  expect([path, (await pickUp()).path]).toEqual([`${dirname(digest)}.2`, path]);
  expect(fs.readFileSync(digest, "utf8")).toBe("edited");
  expectMembers(path);
});

describe("--wait", () => {
  test("waits for the folder, the marker and each part of the bundle, and says how much has come", async () => {
    const waits = [];
    const arrivals = [];
    const progress = ({ step, done, total }) =>
      step.startsWith("Waiting") && waits.push([done, total]) && arrivals.shift()();
    const { space, draft, folder, pickUp } = await scene({ progress });
    const bundle = join(folder, "bundle.tar.gz");
    fs.truncateSync(bundle, 100);
    fs.renameSync(folder, join(space.root, "on its way"));
    arrivals.push(
      () => fs.renameSync(join(space.root, "on its way"), folder),
      () => fs.writeFileSync(bundle, draft.bytes),
    );
    expect((await pickUp({ waitSeconds: 30 })).id).toBe(draft.id);
    expect(waits).toEqual([
      [undefined, undefined],
      [100, draft.size],
    ]);
  });

  test("gives up when the time has passed, and at once where waiting cannot help", async () => {
    const { bob, draft, folder, pickUp } = await scene();
    fs.rmSync(join(folder, "bundle.tar.gz"));
    await expect(pickUp({ waitSeconds: 0.05 })).rejects.toMatchObject({
      code: "still-arriving",
      remedy: expect.stringMatching(/in 0.05 s. Check that the sync client/),
    });
    expect(await outcomeOf(pickUp({ waitSeconds: Number.NaN }))).toBe("usage");
    await bob.store.withdraw(draft.handle);
    expect(await outcomeOf(pickUp({ waitSeconds: 3600 }))).toBe("withdrawn");
  });
});
