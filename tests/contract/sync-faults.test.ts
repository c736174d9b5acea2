import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { makeHandle } from "../../src/engine/store/handle.ts";
import { makeDraft } from "../support/bundles.ts";
import { intercept, systemError } from "../support/faults.ts";
import { hostileCases } from "../support/hostile-bundles.ts";
import { linkAway, scene } from "../support/publication.ts";
import { idOf, sha256 } from "../support/raw-tar.ts";
import { filesUnder } from "../support/sandbox.ts";

const posix = test.runIf(process.platform !== "win32");

const recompressed = (bytes) => gzipSync(gunzipSync(bytes), { level: 0 });
const another = async ({ space }) => (await makeDraft(space.root, { files: { "code/other": sha256("more") } })).bytes;
const conflictCopy = (path) => fs.renameSync(path, path.replace(/\.\w+$/, ".sync-conflict-20270102-101500-ABCDEFG$&"));
function replace(path, make) {
  fs.rmSync(path, { recursive: true });
  make(path);
}

/** What is done to a publication; then what pick-up says, what list shows, and what handing off again does. */
const ANYWHERE = [
  ["nothing", () => {}, "accepted", "ready", "recognised"],
  [
    "a tombstone that cannot be read",
    (s) => fs.writeFileSync(join(s.folder, "withdrawn.json"), ""),
    "withdrawn",
    "withdrawn",
    "beside",
  ],
  [
    "a tombstone's iCloud stub",
    (s) => fs.writeFileSync(join(s.folder, ".withdrawn.json.icloud"), ""),
    "withdrawn",
    "withdrawn",
    "beside",
  ],
  ["a passed expiry", (s) => s.editMarker({ expires: "2020-01-01T00:00:00Z" }), "expired", "expired", "beside"],
  ["no folder", (s) => fs.rmSync(s.folder, { recursive: true }), "handle-not-found", undefined, "finished"],
  ["an empty folder", (s) => replace(s.folder, fs.mkdirSync), "still-arriving", "arriving", "finished"],
  ["no marker", (s) => fs.rmSync(s.marker), "still-arriving", "arriving", "finished"],
  [
    "no marker, and half a bundle",
    (s) => replace(s.marker, () => fs.truncateSync(s.bundle, 99)),
    "still-arriving",
    "arriving",
    "finished",
  ],
  ["half a marker", (s) => fs.truncateSync(s.marker, 60), "still-arriving", "arriving", "beside"],
  ["a marker that is not JSON", (s) => fs.writeFileSync(s.marker, "{oops"), "damaged-marker", "damaged", "beside"],
  ["a marker with a bad time", (s) => s.editMarker({ expires: "never" }), "damaged-marker", "damaged", "beside"],
  ["a huge marker", (s) => fs.truncateSync(s.marker, 2 ** 27), "damaged-marker", "damaged", "beside"],
  ["a marker from a newer format", (s) => s.editMarker({ format: 2 }), "newer-format", "damaged", "beside"],
  [
    "a marker saved again on Windows",
    (s) => fs.writeFileSync(s.marker, `\ufeff${fs.readFileSync(s.marker)}`.replaceAll("\n", "\r\n")),
    "accepted",
    "ready",
    "recognised",
  ],
  ["a marker that is a folder", (s) => replace(s.marker, fs.mkdirSync), "unsafe-store-entry", "damaged", "beside"],
  ["conflict copies of both", (s) => [s.marker, s.bundle].map(conflictCopy), "accepted", "ready", "recognised"],
  [
    "a conflict copy beside a wrong bundle",
    (s) => [conflictCopy(s.bundle), fs.writeFileSync(s.bundle, "x")],
    "accepted",
    "ready",
    "recognised",
  ],
  [
    "one sender's marker beside another's gzip",
    (s) => fs.writeFileSync(s.bundle, recompressed(s.draft.bytes)),
    "accepted",
    "damaged",
    "recognised",
  ],
  ["no bundle", (s) => fs.rmSync(s.bundle), "still-arriving", "arriving", "beside"],
  [
    "the bundle's iCloud stub",
    (s) => fs.renameSync(s.bundle, join(s.folder, ".bundle.tar.gz.icloud")),
    "still-arriving",
    "arriving",
    "beside",
  ],
  [
    "a bundle one byte short",
    (s) => fs.truncateSync(s.bundle, s.draft.size - 1),
    "still-arriving",
    "arriving",
    "beside",
  ],
  [
    "a bundle of full size with a wrong byte",
    (s) => fs.writeFileSync(s.bundle, s.draft.bytes.with(99, ~s.draft.bytes[99])),
    "damaged-bundle",
    "ready",
    "beside",
  ],
  ["a huge bundle", (s) => fs.truncateSync(s.bundle, 2 ** 27), "damaged-bundle", "damaged", "beside"],
  ["another bundle", async (s) => fs.writeFileSync(s.bundle, await another(s)), "damaged-bundle", "damaged", "beside"],
  [
    "another bundle with a marker to match",
    async (s) => s.vouchFor(await another(s)),
    "handle-mismatch",
    "ready",
    "beside",
  ],
  [
    "no bundle at all, with a marker to match",
    (s) => s.vouchFor(Buffer.from("not even gzip")),
    "not-canonical",
    "ready",
    "beside",
  ],
];
const fifo = (path) => replace(path, () => execFileSync("mkfifo", [path]));
const POSIX_ONLY = [
  ...["folder", "marker", "bundle"].flatMap((part) => [
    [`a ${part} that is a link`, (s) => linkAway(s[part], s), "unsafe-store-entry", "damaged", "beside"],
    [`a ${part} that is a FIFO`, (s) => fifo(s[part]), "unsafe-store-entry", "damaged", "beside"],
  ]),
  [
    "room reserved for the bundle",
    (s) => [0, s.draft.size].map((size) => fs.truncateSync(s.bundle, size)),
    "still-arriving",
    "ready",
    "beside",
  ],
];

test.each([...ANYWHERE, ...(process.platform === "win32" ? [] : POSIX_ONLY)])(
  "a publication with %s",
  async (_, spoil, outcome, state, again) => {
    const given = await scene();
    const { alice, draft, pickUp, states } = given;
    const neighbour = (await alice.store.publish(await makeDraft(given.space.root, { title: "Other" }))).publication;
    await spoil(given);
    expect(await pickUp()).toBe(outcome);
    expect(await states()).toEqual({ [draft.handle]: state, [neighbour.handle]: "ready" });

    const { publication, alreadyPublished } = await alice.store.publish(draft);
    expect([publication.handle, alreadyPublished]).toEqual([
      again === "beside" ? `${draft.handle}-2` : draft.handle,
      again === "recognised",
    ]);
    expect(await pickUp(publication.handle)).toBe("accepted");
  },
);

test.each([
  ["a parent folder", "unsafe-name"],
  ["other content", "not-canonical"],
  ["a later format, with keys that we do not know", "newer-format"],
])("a bundle with %s that its handle names is %s, whatever the marker says", async (name, code) => {
  const { space, folder, bundle, pickUp } = await scene();
  const bytes = hostileCases.find((each) => each.name === name).make(space.root);
  const handle = makeHandle("Bad", idOf(bytes));
  fs.writeFileSync(bundle, bytes);
  fs.renameSync(folder, join(space.store, handle));
  expect(await pickUp(handle)).toBe(code);
});

test("a publication is found when its slug was lost or its folder was renamed", async () => {
  const { draft, folder, pickUp, states } = await scene();
  expect(await pickUp(draft.handle.slice(-21))).toBe("accepted");
  fs.renameSync(folder, `${folder} (conflicted copy)`);
  expect(await pickUp()).toBe("accepted");
  expect(await states()).toEqual({ [draft.handle]: "ready" });
});

test("a publication that the sync client made two folders of opens from the whole one, and leaves both", async () => {
  const { space, alice, draft, folder, bundle, pickUp } = await scene();
  fs.cpSync(folder, `${folder} (1)`, { recursive: true });
  fs.rmSync(bundle);
  expect(await pickUp()).toBe("accepted");
  await alice.store.withdraw(draft.handle);
  expect(filesUnder(space.store).map((file) => basename(file))).toEqual(["withdrawn.json", "withdrawn.json"]);
  fs.rmSync(`${folder} (1)`, { recursive: true });
  await alice.store.publish(draft);
  fs.renameSync(`${folder}-2`, `${folder} (1)`);
  expect(await pickUp()).toBe("withdrawn");
});

test("finishing keeps a right bundle that another machine compressed, and describes that", async () => {
  const { alice, draft, bundle, marker } = await scene();
  fs.rmSync(marker);
  fs.writeFileSync(bundle, recompressed(draft.bytes));
  await alice.store.publish(draft);
  expect(fs.readFileSync(bundle)).toEqual(recompressed(draft.bytes));
  expect(JSON.parse(fs.readFileSync(marker)).sha256).toBe(sha256(recompressed(draft.bytes)));
});

describe("a file that is not downloaded", () => {
  test.each(["UNKNOWN", "Unknown system error -11", "EIO"])("and fails with %s is still arriving", async (code) => {
    const { bundle, pickUp } = await scene();
    intercept("open", (open, path, ...rest) =>
      path === bundle ? Promise.reject(systemError(code)) : open(path, ...rest),
    );
    expect(await pickUp()).toBe("still-arriving");
  });

  test("and stalls is still arriving, is asked for once, and opens when it has come", async () => {
    const { bundle, pickUp, states, draft } = await scene({ limits: { storeStallMs: 300 } });
    const downloads = [];
    const mend = intercept("open", (open, path, ...rest) =>
      path === bundle ? new Promise((_, fail) => downloads.push(fail)) : open(path, ...rest),
    );
    expect(await states()).toEqual({ [draft.handle]: "ready" });
    expect([await pickUp(), await pickUp()]).toEqual(["still-arriving", "still-arriving"]);
    expect(downloads).toHaveLength(1);
    mend();
    downloads[0](systemError("EIO"));
    await new Promise(setImmediate);
    expect(await pickUp()).toBe("accepted");
  });

  posix("and is a marker that stalls does not keep the others from the list", async () => {
    const { space, alice, draft, marker, states } = await scene({ limits: { storeStallMs: 50 } });
    const other = (await alice.store.publish(await makeDraft(space.root, { title: "Other" }))).publication;
    // A placeholder has a size and no blocks.
    for (const size of [0, 300]) fs.truncateSync(marker, size);
    intercept("open", (open, path, ...rest) => (path === marker ? new Promise(() => {}) : open(path, ...rest)));
    expect(await states()).toEqual({ [draft.handle]: "arriving", [other.handle]: "ready" });
  });
});
