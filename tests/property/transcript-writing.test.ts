import * as fc from "fast-check";
import canonicalJson from "fast-json-stable-stringify";
import { expect, test } from "vitest";
import { roomToEscape, writeEscaped } from "../../src/engine/transcript/escaping.ts";
import { transcriptOf } from "../support/transcript.ts";

const unit = fc.oneof(
  fc.constantFrom(...'"\\\n\0\x1f\x7f !#[]¢Ü→🙂\ufffd', "\ud83e", "\udd16"),
  fc.string({ unit: "binary", maxLength: 1 }),
);
const text = fc.oneof(
  fc.string({ unit, maxLength: 60 }),
  fc.tuple(unit, fc.nat(60)).map(([one, times]) => one.repeat(times)),
);

test("escaping gives what JSON.stringify does, within the room that it asks for", async () => {
  await fc.assert(
    fc.property(text, fc.nat(5), fc.nat(255), (plain, at, stale) => {
      const target = Buffer.alloc(at + roomToEscape(plain), stale);
      const end = writeEscaped(plain, target, at);
      expect(target.toString("utf8", at, end)).toBe(JSON.stringify(plain).slice(1, -1));
      expect(target.subarray(0, at)).toEqual(Buffer.alloc(at, stale));
    }),
  );
});

const result = (output) => ({ call: "c1", output, status: "ok", turn: 1, type: "result" });
const edit = (after, before = '"after":"', input = undefined) => ({
  changes: [{ after, before, path: "a.ts" }],
  id: "c1",
  ...(input && { input }),
  kind: "edit",
  turn: 1,
  type: "call",
});

async function expectCanonical(events) {
  const lines = (await transcriptOf(events)).split("\n");
  expect(lines.pop()).toBe("");
  expect(lines.map((line, index) => line === canonicalJson(events[index]))).toEqual(events.map(() => true));
}

test("a long edit is written whole, however long the rest of its line is", async () => {
  const rests = [0, 70_000, 349_000, 1 << 20].flatMap((length) => ["x".repeat(length), "→".repeat(length)]);
  const edits = ["\0".repeat(100_000), "a".repeat(600)].flatMap((after) =>
    rests.flatMap((rest) => [edit(after, rest), edit(after, "", { z: rest, after: "" })]),
  );
  await expectCanonical([...Array(20).fill(result("x".repeat(99_000))), ...edits]);
});

test("a transcript of any size is the canonical JSON of its events", async () => {
  const outputs = ["", '"output":"', "a→\n", "\0", "half \ud83e"].flatMap((piece) =>
    [1, 600, 100_000, 1 << 19].map((length) => "".padEnd(length, piece)),
  );
  await expectCanonical([...outputs.map(result), ...outputs.map((after) => edit(after)), ...outputs.map(result)]);
});
