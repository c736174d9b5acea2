import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gunzipSync } from "node:zlib";
import * as fc from "fast-check";
import { extract } from "tar-stream";
import { expect, test } from "vitest";
import { findCollision, nameFault } from "../../src/engine/bundle/names.ts";
import { pack } from "../../src/engine/bundle/pack.ts";
import { Staging } from "../../src/engine/bundle/staging.ts";
import { unpack } from "../../src/engine/bundle/unpack.ts";
import { LIMITS } from "../../src/engine/limits.ts";
import { handleMatches, makeHandle, parseHandle } from "../../src/engine/store/handle.ts";
import { description, openerUnder, packFiles, plainContext, requiredMembers } from "../support/bundles.ts";
import {
  BLOCK,
  entry,
  gnuLongName,
  gzip,
  listedMembers,
  manifestText,
  member,
  pax,
  sha256,
  zeros,
} from "../support/raw-tar.ts";
import { runs } from "../support/runs.ts";
import { filesUnder, sandbox } from "../support/sandbox.ts";

const segment = fc.oneof(
  fc.stringMatching(/^[a-zA-Z0-9_ .-]{1,12}$/),
  fc.string({ unit: "grapheme", minLength: 1, maxLength: 8 }),
  // Around the lengths at which a name needs a PAX header, and a PAX record one more digit.
  fc.integer({ min: 70, max: 100 }).map((length) => "n".repeat(length)),
  fc.integer({ min: 70, max: 100 }).map((length) => "é".padEnd(length, "n")),
);
const pathOf = (segments) =>
  fc
    .tuple(fc.constantFrom("artifacts", "code"), fc.array(segments, { minLength: 1, maxLength: 3 }))
    .map(([top, rest]) => [top, ...rest].join("/"));
const content = fc.oneof(
  fc.uint8Array({ maxLength: 40 }),
  fc.constantFrom(BLOCK - 1, BLOCK, BLOCK + 1, 2 * BLOCK).map((length) => new Uint8Array(length)),
);
const goodFiles = fc
  .array(fc.tuple(pathOf(segment), content), { maxLength: 4 })
  .map((files) => files.filter(([path]) => !nameFault(path, LIMITS)))
  .filter((files) => !findCollision(files.map(([path]) => path)));

/** Runs a property with a new folder for each case. */
function holds(arbitraries, quick, check) {
  const { root } = sandbox();
  const inFolder = async (...values) => {
    const folder = mkdtempSync(join(root, "case-"));
    await check(folder, ...values);
    rmSync(folder, { recursive: true });
  };
  return fc.assert(fc.property(...arbitraries, inFolder), runs(quick));
}

function inPieces(bytes, length) {
  const starts = Array.from({ length: Math.ceil(bytes.length / length) }, (_, index) => index * length);
  return Readable.from(starts.map((start) => bytes.subarray(start, start + length)));
}

test("unpacking a pack gives back what went in, however its bytes arrive", () =>
  holds([goodFiles, fc.integer({ min: 7, max: 900 })], 30, async (folder, files, pieceLength) => {
    const packed = await packFiles(folder, { files: Object.fromEntries(files) });
    const { id, manifest, path } = await openerUnder(folder)(inPieces(packed.bytes, pieceLength));
    expect({ id, manifest }).toEqual({ id: packed.id, manifest: packed.manifest });
    expect(filesUnder(path)).toHaveLength(files.length + 3);
    for (const [name, bytes] of files) expect(readFileSync(join(path, name))).toEqual(Buffer.from(bytes));
  }));

test("the tar is what an independent writer makes and an independent reader reads, in any order of staging", () =>
  holds([goodFiles], 30, async (folder, files) => {
    const { bytes, id } = await packFiles(folder, { title: "Good", files: Object.fromEntries(files.toReversed()) });
    const { members, manifest } = listedMembers(description("Good"), [
      ...files,
      ...Object.entries(requiredMembers("Good")),
    ]);
    expect(id).toBe(sha256(Buffer.concat([...members, zeros(2)])));

    const names = [];
    for await (const file of extract().end(gunzipSync(bytes))) names.push(file.resume().header.name);
    expect(names).toEqual(["manifest.json", ...manifest.files.map(({ path }) => path)]);
  }));

/** Unpacks `bundle`, which must end in a refusal of the bundle or in files that pack to the very same tar. */
async function judge(folder, bundle) {
  const inside = mkdtempSync(join(folder, "inside-"));
  const opened = await unpack(Readable.from([bundle]), inside, plainContext()).catch((error) => {
    expect(error.exitCode === 4 || error.exitCode === 5 || error.code === "newer-format", error.stack).toBe(true);
  });
  expect(filesUnder(folder).filter((file) => !file.startsWith(inside))).toEqual([]);
  if (!opened) return undefined;
  const { files, format: _, ...described } = opened.manifest;
  const staging = new Staging(mkdtempSync(join(folder, "staging-")));
  for (const { path } of files) await staging.add(path, [readFileSync(join(inside, path))]);
  const again = await pack(staging, described, plainContext());
  expect(gunzipSync(readFileSync(again.file)).equals(gunzipSync(bundle))).toBe(true);
  return opened;
}

const membersOf = (files) =>
  listedMembers(description("Good"), [...Object.entries(requiredMembers("Good")), ...files]).members;
const flip = fc.record({ at: fc.nat(), bits: fc.integer({ min: 1, max: 255 }) });
const flipped = (bytes, { at, bits }) => bytes.with(at % bytes.length, bytes[at % bytes.length] ^ bits);

test("any changed byte of the tar is refused: by unpacking, or in the manifest's own words by the handle", () =>
  holds([goodFiles, flip], 150, async (folder, files, change) => {
    const members = membersOf(files);
    const tar = Buffer.concat([...members, zeros(2)]);
    const opened = await judge(folder, gzip(flipped(tar, change)));
    if (!opened) return;
    expect(change.at % tar.length).toBeLessThan(members[0].length);
    expect(handleMatches(makeHandle("Good", sha256(tar)), opened.id)).toBe(false);
  }));

test("a changed, cut or lengthened gzip file never opens as anything else", () =>
  holds([flip, fc.constantFrom("flip", "cut", "insert")], 100, async (folder, change, kind) => {
    const tar = Buffer.concat([...membersOf([]), zeros(2)]);
    const good = gzip(tar);
    const at = change.at % good.length;
    const bad = {
      flip: flipped(good, change),
      cut: good.subarray(0, at),
      insert: Buffer.concat([good.subarray(0, at), Buffer.from([change.bits]), good.subarray(at)]),
    }[kind];
    const opened = await judge(folder, Buffer.from(bad));
    expect(opened?.id).toBeOneOf(kind === "cut" ? [undefined] : [undefined, sha256(tar)]);
  }));

const awkward = fc.oneof(
  segment,
  fc.constantFrom("..", ".", "", "a", "A", ".git", "nul", "a\\b", "a\0", "é", "e\u0301"),
);
const number = fc.oneof(fc.nat(2000), fc.uint8Array({ maxLength: 12 }));
const rawMember = fc.oneof(
  fc
    .tuple(
      fc.record(
        {
          name: pathOf(awkward),
          type: fc.constantFrom(..."01234567xgLKS\0"),
          size: number,
          mode: number,
          linkname: awkward,
        },
        { requiredKeys: ["name"] },
      ),
      content,
    )
    .map(([fields, body]) => member(fields, body)),
  fc.tuple(pathOf(awkward), content).map((file) => entry(...file)),
  fc
    .tuple(fc.dictionary(fc.constantFrom("path", "size"), awkward), fc.constantFrom("x", "g"))
    .map((each) => pax(...each)),
  awkward.map(gnuLongName),
  fc.nat(3).map(zeros),
  content,
);
const splice = fc.record({ at: fc.nat(8), removed: fc.nat(1), added: fc.array(rawMember, { maxLength: 2 }) });

test("no generated archive writes outside its folder, hangs or throws an unclassified error", async () => {
  let accepted = 0;
  const files = fc.array(fc.tuple(pathOf(awkward), content), { maxLength: 3 });
  await holds([files, fc.array(splice, { maxLength: 2 })], 200, async (folder, listed, splices) => {
    const members = [...membersOf(listed), zeros(2)];
    for (const { at, removed, added } of splices) members.splice(at, removed, ...added);
    if (await judge(folder, gzip(members))) accepted++;
  });
  expect(accepted).toBeGreaterThan(10);
});

test("no generated manifest throws an unclassified error", () =>
  holds([fc.nat(), fc.jsonValue({ maxDepth: 2 })], 100, async (folder, choice, value) => {
    const { manifest, members } = listedMembers(description("Good"), Object.entries(requiredMembers("Good")));
    const places = [manifest, manifest.session, manifest.files, manifest.files[0]].flatMap((holder) =>
      Object.keys(holder).map((key) => [holder, key]),
    );
    const [holder, key] = places[choice % places.length];
    holder[key] = value;
    await judge(folder, gzip(members.with(0, entry("manifest.json", manifestText(manifest))), zeros(2)));
  }));

test("a collision is found exactly when comparing every pair finds one", async () => {
  const path = fc.array(fc.constantFrom("a", "A", "a.b", "a-", "a0", "b"), { minLength: 1, maxLength: 3 });
  const prefixes = (parts) => parts.map((_, depth) => parts.slice(0, depth + 1).join("/"));
  const clash = (one, other) =>
    prefixes(other).includes(one.join("/")) ||
    prefixes(one).some((left) =>
      prefixes(other).some((right) => left !== right && left.toLowerCase() === right.toLowerCase()),
    );
  await fc.assert(
    fc.property(fc.array(path, { maxLength: 5 }), (paths) => {
      const expected = paths.some((one, index) => paths.some((other, at) => at !== index && clash(one, other)));
      expect(findCollision(paths.map((parts) => parts.join("/"))) !== undefined).toBe(expected);
    }),
    runs(500),
  );
});

test("any title gives a handle that every system can hold and that survives being pasted", async () => {
  await fc.assert(
    fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.lorem({ maxCount: 12 })), (title) => {
      const handle = makeHandle(title, sha256(title));
      expect(handle).toMatch(/^(?:[a-z0-9]+-)+[a-z2-7]{16}$/);
      expect(handle.length).toBeLessThan(50);
      expect(parseHandle(`Run: overtoyou pick-up "${handle.toUpperCase()}".`)).toBe(handle);
    }),
  );
});
