import { expect, test } from "vitest";
import { decodeManifest, encodeManifest } from "../../src/engine/bundle/manifest.ts";
import { BLOCK, headerOf } from "../../src/engine/bundle/tar.ts";
import { LIMITS } from "../../src/engine/limits.ts";
import { description } from "../support/bundles.ts";

const listed = (path) => ({ path, size: 5, sha256: "a".repeat(64) });
const manifest = { ...description("Title"), format: 1, files: ["digest.md", "transcript.jsonl"].map(listed) };
const decoded = (fields, limits) =>
  decodeManifest(encodeManifest({ ...manifest, ...fields }), { ...LIMITS, ...limits });

test("a manifest keeps its redactions", () => {
  const redactions = [{ placeholder: "[redacted:jwt#1]", rule: "jwt", count: 2, place: "turn 1, prompt" }];
  expect(decoded({ redactions })).toEqual({ ...manifest, redactions });
});

test.each([
  [{}, { bundleMembers: 1 }, "The bundle has 2 files; the limit is 1 file."],
  [{}, { bundleBytes: 9 }, "The bundle unpacks to 10 B; the limit is 9 B."],
  [{}, { digestBytes: 4 }, "The Digest is too long; the limit is 4 bytes."],
  [{ files: [listed("AGENTS.md")] }, {}, 'The name "AGENTS.md" is outside artifacts/ and code/.'],
])("a refusal says what was found and what is allowed: %#", (fields, limits, message) => {
  expect(() => decoded(fields, limits)).toThrow(message);
});

test.each([..."[{,"])("a million values, each begun by %s, are parsed, and one more is not", (mark) => {
  expect(() => decodeManifest(Buffer.from(`${mark}!`.repeat(1e6)), LIMITS)).toThrow("not valid");
  expect(() => decodeManifest(Buffer.alloc(1e6 + 1, mark), LIMITS)).toThrow("the limit is 1,000,000 values");
});

test("a PAX record gives its own length, also where that gains a digit", () => {
  for (let length = 1; length < 1020; length++) {
    const header = headerOf({ path: "é".padEnd(length, "n"), size: 0 });
    const record = header.subarray(BLOCK, header.indexOf("\n", BLOCK) + 1);
    expect(Number.parseInt(record.toString(), 10)).toBe(record.length);
    expect(header.toString("latin1", header.length - BLOCK)).toMatch(/^PaxHeader\0/);
  }
});
