// Which stretches of a text are decoded. One too few hides a credential, and each one too many is scanned again.
import { describe, expect, test } from "vitest";
import { detect } from "../../src/engine/redact/detector.ts";
import { Literals } from "../../src/engine/redact/escapes.ts";
import { decodeLayer } from "../../src/engine/redact/layers.ts";
import { createRandom } from "../support/random.ts";

const decoded = (text) => detect(text, []).layers.map((layer) => decodeLayer(text, layer).text);
const base64 = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part))).toString("base64");
const inRows = (block) => block.replace(/.{40}(?=.)/g, "$&\n");
const prose = (length) => "The deploy log says so. ".repeat(99).slice(0, length);

describe("a packed block", () => {
  test.each(["", "z", "zz", "zzz"])("of text is decoded once, with %j glued to it", (glued) => {
    expect(decoded(`id: ${glued}${base64(prose(900))}`)).toEqual([prose(900)]);
  });

  test.each([
    ["random bytes", base64(createRandom(1).bytes(300))],
    ["control characters", base64("\x01\x02".repeat(30))],
    ["a hash", createRandom(1).chars("h", 64)],
  ])("of %s is not decoded", (_, block) => expect(decoded(`id: ${block}`)).toEqual([]));

  test("is decoded from its start, though its text begins later", () => {
    expect(decoded(base64("\0\0\0\0\0\0", prose(30)))).toEqual([`\0\0\0\0\0\0${prose(30)}`]);
  });

  test.each(["is?", "is>"])("of %s is decoded from the alphabet for URLs", (text) => {
    expect(decoded(Buffer.from(`${text}and7 o`.repeat(8)).toString("base64url"))).toEqual([`${text}and7 o`.repeat(8)]);
  });

  test("is decoded if it is just one probe long", () => {
    expect(decoded(`id: ${Buffer.from("the logs").toString("hex")}`)).toEqual(["the logs"]);
  });

  test.each(["z", "zz", "zzz"])("is decoded again where its alignment changes, with %j in between", (between) => {
    const layers = decoded(base64(prose(48)) + between + base64(prose(96)));
    expect(layers.map((text) => text.endsWith(prose(96)))).toEqual([false, true]);
  });

  test.each([
    ["a short last row", inRows(base64(prose(63))), [63]],
    ["a long last row that a sentence goes on from", `${inRows(base64(prose(78)))} is what it said`, [78]],
    ["a sentence below it", `${inRows(base64(prose(60)))}\nThanks for that`, [60]],
    ["a word below a short block", `so it said: ${" ".repeat(40)}${base64(prose(24))}\nThanks`, [24]],
    ["another block below its padding", `${base64(prose(31))}\n${base64(prose(32))}`, [31, 32]],
  ])("ends in the right place, with %s", (_, text, lengths) => expect(decoded(text)).toEqual(lengths.map(prose)));
});

describe("escapes", () => {
  test.each([
    ["only their own line", "first\nsee a%20b there\nlast", ["see a b there"]],
    ["a character of four bytes", "see a%F0%9F%A6%85b there", ["see a🦅b there"]],
    ["the whole word in which their reach ends", `%20${"a".repeat(5000)} b`, [` ${"a".repeat(5000)}`]],
    ["a zero byte at the very end", "we saw it\0", ["we saw it"]],
    ["nothing for a sign that starts none", "50%3 of C:\\Windows & more", []],
    ["one stretch for two kinds, entities before percent signs", "see a%20b &lt; c", ["see a%20b < c"]],
    ["the same in the other order", "see a &lt; b%20c", ["see a < b%20c"]],
    ["a string's neighbours with it", 'say "a\\tb c d e" &lt; f', ['say "a\tb c d e" &lt; f']],
    ["the lines around a colour code", "first\n\x1b[1mbold\nlast", ["first\nbold\nlast"]],
  ])("take %s", (_, text, expected) => expect(decoded(text)).toEqual(expected));
});

test.each([
  ['say "a§b" now', "a§b"],
  ['"§"', "§"],
  ['say \\" and "a§b"', "a§b"],
  ['a 3" pipe\nsay "a§b"', "a§b"],
  ['a 3" pipe \\\nsay "a§b"', "a§b"],
  ['say "a" or § then', undefined],
  ['say § or "a"', undefined],
  ['say "a§b', undefined],
  ['say "a§b\n" now', undefined],
  ['a 3" pipe § and "more"', undefined],
])("in %j, the string around § is %j", (text, expected) => {
  const span = new Literals(text).around(text.indexOf("§"));
  expect(span && text.slice(span.start, span.end)).toBe(expected);
});
