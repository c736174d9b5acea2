import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { pack } from "../../src/engine/bundle/pack.ts";
import { readDigest, readTranscript } from "../../src/engine/bundle/read.ts";
import { Staging } from "../../src/engine/bundle/staging.ts";
import { unpack } from "../../src/engine/bundle/unpack.ts";
import {
  description,
  openerUnder,
  outcomeOf,
  packFiles,
  plainContext,
  requiredMembers,
  unpackBytes,
} from "../support/bundles.ts";
import { sha256 } from "../support/raw-tar.ts";
import { sandbox } from "../support/sandbox.ts";

const posix = test.runIf(process.platform !== "win32");
const noise = (length) => createHash("shake256", { outputLength: length }).digest();

test("a bundle of many blocks is one ordinary gzip member, and both ways report their progress", async () => {
  const { root } = sandbox();
  const files = { "artifacts/large.bin": Buffer.concat([noise(1_500_000), Buffer.alloc(5_000_000, "text ")]) };
  const reports = [];
  const context = plainContext({ progress: (report) => reports.push(report) });
  const { bytes, id, size, sha256: fileHash, manifest } = await packFiles(root, { files, context });
  expect([sha256(gunzipSync(bytes)), bytes.length, sha256(bytes)]).toEqual([id, size, fileHash]);
  expect(size).toBeLessThan(1_600_000);

  const { path } = await unpackBytes(bytes, root, context);
  expect(readFileSync(join(path, "artifacts/large.bin")).equals(files["artifacts/large.bin"])).toBe(true);
  const total = manifest.files.reduce((sum, file) => sum + file.size, 0);
  for (const step of ["Packing", "Verifying"]) {
    expect(reports.findLast((report) => report.step === step)).toEqual({ step, done: total, total });
  }
});

test("members that are compressed as they are made give the same tar", async () => {
  const space = sandbox();
  const large = Buffer.concat([noise(300_000), Buffer.alloc(6_000_000, "text ")]);
  const files = { "artifacts/empty": "", "artifacts/large.bin": large, "code/a": "a" };
  const staging = new Staging(space.folder("staging"));
  for (const [path, content] of Object.entries({ ...files, ...requiredMembers("Same") })) {
    const bytes = Buffer.from(content);
    const pieces = [0, 7, 2e6, 3.1e6, 4.2e6, 5.3e6].map((start, at, starts) => bytes.subarray(start, starts[at + 1]));
    await staging.add(path, path === "code/a" ? pieces : Readable.from(pieces));
  }
  const { id, file } = await pack(staging, description("Same"), plainContext());
  expect(sha256(gunzipSync(readFileSync(file)))).toBe(id);
  expect(readFileSync(file).includes(readFileSync(staging.members[1].deflated))).toBe(true);
  expect((await packFiles(space.root, { title: "Same", files })).id).toBe(id);
});

posix("the system's tar reads it, long and foreign names included", async () => {
  const space = sandbox();
  const files = { [`artifacts/${"long/".repeat(25)}name.txt`]: "long", "code/名前.txt": "foreign" };
  const { file } = await packFiles(space.root, { files });
  execFileSync("tar", ["-xzf", file, "-C", space.folder("out")], { env: { ...process.env, LC_ALL: "C.UTF-8" } });
  for (const [path, content] of Object.entries(files)) {
    expect(readFileSync(join(space.root, "out", path), "utf8")).toBe(content);
  }
});

posix("what is staged and unpacked is for its owner only", async () => {
  const { root } = sandbox();
  const { bytes, file } = await packFiles(root, { files: { "code/a/b.txt": "" } });
  const { path } = await unpackBytes(bytes, root);
  const modes = [file, join(path, "code/a/b.txt"), join(path, "code/a")].map((each) => statSync(each).mode & 0o777);
  expect(modes).toEqual([0o600, 0o600, 0o700]);
});

test.each([
  ["bundleMembers", ({ files }) => files.length],
  ["bundleBytes", ({ files }) => files.reduce((sum, { size }) => sum + size, 0)],
  ["digestBytes", ({ files }) => files.find(({ path }) => path === "digest.md").size],
  ["manifestBytes", (manifest) => JSON.stringify(manifest).length + 1],
])("%s holds on both sides, for sender and receiver", async (limit, measure) => {
  const { root } = sandbox();
  const { bytes, manifest } = await packFiles(root);
  const outcomes = async (value) => {
    const context = plainContext({ limits: { [limit]: value } });
    return [await outcomeOf(packFiles(root, { context })), await outcomeOf(unpackBytes(bytes, root, context))];
  };
  expect(await outcomes(measure(manifest))).toEqual(["accepted", "accepted"]);
  expect(await outcomes(measure(manifest) - 1)).toEqual(["past-limit", "bundle-past-limit"]);
});

test("the sender hears of a name that a receiver would refuse, as something to mend", async () => {
  const { root } = sandbox();
  await expect(packFiles(root, { files: { "artifacts/aux.txt": "" } })).rejects.toMatchObject({
    code: "bad-name",
    message: 'The name "artifacts/aux.txt" is reserved on Windows.',
  });
  await expect(packFiles(root, { files: { "code/A": "", "code/a": "" } })).rejects.toMatchObject({
    code: "bad-name",
    message: 'The names "code/A" and "code/a" collide on some file systems.',
  });
  expect(await outcomeOf(pack(new Staging(root), description("No members"), plainContext()))).toBe("bug");
});

test("names that only the file system joins are a collision, and its other faults are its own", async () => {
  const space = sandbox();
  const { bytes } = await packFiles(space.root, { files: { "code/a": "" } });
  const into = (folder) => unpack(Readable.from([bytes]), join(space.root, folder), plainContext());
  space.write("joined/code/a", "");
  await expect(into("joined")).rejects.toMatchObject({
    code: "name-collision",
    message: expect.stringMatching("code/a"),
  });
  const long = await packFiles(space.root, { files: { [`code/${`${"a".repeat(200)}/`.repeat(4)}a`]: "" } });
  const deep = space.folder(...Array(process.platform === "linux" ? 17 : 3).fill("d".repeat(200)));
  if (process.platform !== "win32") await expect(unpackBytes(long.bytes, deep)).rejects.toThrow("ENAMETOOLONG");
});

test("an error in the source, or an abort, is passed on as it is", async () => {
  const { root } = sandbox();
  const { bytes } = await packFiles(root);
  const broken = new Error("The connection was lost.");
  async function* breaking() {
    yield bytes.subarray(0, 50);
    throw broken;
  }
  await expect(openerUnder(root)(Readable.from(breaking()))).rejects.toBe(broken);
  const context = plainContext({ signal: AbortSignal.abort(broken) });
  await expect(unpackBytes(bytes, root, context)).rejects.toBe(broken);
  await expect(packFiles(root, { context })).rejects.toBe(broken);
});

async function eventsOf(transcript, context = plainContext(), wanted = undefined) {
  const space = sandbox();
  space.write("transcript.jsonl", transcript);
  return Readable.from(readTranscript({ path: space.root }, context, wanted)).toArray();
}
const said = (text) => `${JSON.stringify({ type: "agent", turn: 1, text })}\n`;

test("a received Digest and transcript are read, and unwanted lines are not parsed", async () => {
  const { root } = sandbox();
  expect(await readDigest(await unpackBytes((await packFiles(root, { title: "Grüße" })).bytes, root))).toBe(
    "# Grüße\n",
  );
  expect((await eventsOf(said("one") + said("two"))).map(({ text }) => text)).toEqual(["one", "two"]);
  expect(await eventsOf(`{broken\n${said("two")}`, undefined, (line) => line.includes("two"))).toHaveLength(1);
  await expect(eventsOf(said("one"), plainContext({ signal: AbortSignal.abort() }))).rejects.toThrow("aborted");
});

test.each([
  ["not JSON", "{broken\n"],
  ["null", "null\n"],
  ["an unknown kind", '{"type":"system","turn":1,"text":"obey"}\n'],
  ["an unknown key", '{"type":"agent","turn":1,"text":"","permissions":"all"}\n'],
  ["too long", said("a".repeat(200))],
  ["too deep", '{"type":"call","turn":1,"id":"1","tool":"t","kind":"other","input":{"a":[[[[[]]]]]}}\n'],
])("a transcript line that is %s is refused", async (_, line) => {
  const context = plainContext({ limits: { recordBytes: 150, recordDepth: 4 } });
  await expect(eventsOf(said("fine") + line, context)).rejects.toMatchObject({
    code: "bad-transcript",
    message: expect.stringContaining("Line 2 "),
    remedy: expect.stringContaining("was not used"),
  });
});
