// JSON values, and text that arrives in pieces.
import { describe, expect, test } from "vitest";
import { filterLive, filterWhole } from "../../src/engine/redact/filter.ts";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { linesAsTheyCome, WINDOW_SIZES, windowsOf } from "../../src/engine/redact/windows.ts";
import { fakeToken, seededText } from "../support/credentials.ts";
import { sandbox } from "../support/sandbox.ts";

const GONE = "[redacted:known-value#1]";
const TOKEN = "[redacted:github-token#1]";
const password = `${seededText(1, 10)}42`;
const knowing = (...values) => new Redactor({ values });

async function collected(pieces) {
  const all = [];
  for await (const piece of pieces) all.push(piece);
  return all;
}
const filtered = async (chunks, redactor, sizes) =>
  (await collected(filterWhole(chunks, redactor, sandbox().root, sizes))).join("");

describe("a JSON value", () => {
  test("loses credentials from strings, keys and numbers, and nothing else", async () => {
    const value = { a: [1, "b", fakeToken(1), null], [fakeToken(1)]: true, password: 12345678, port: 5432 };
    expect(await new Redactor().redactJson(value)).toEqual({
      a: [1, "b", TOKEN, null],
      [TOKEN]: true,
      password: "[redacted:secret#2]",
      port: 5432,
    });
  });

  test("is numbered the same in whatever order its keys were set", async () => {
    expect(await new Redactor().redactJson({ b: fakeToken(2), a: fakeToken(1) })).toEqual({
      a: TOKEN,
      b: "[redacted:github-token#2]",
    });
  });

  test("may be absent", async () => {
    expect(await new Redactor().redactJson(undefined)).toBe(undefined);
  });
});

describe("a line of JSON stays JSON", () => {
  test.each([
    ["part of a number", "4711", '{"a":1,"b":-947110.5,"c":2}', `{"a":1,"b":"${GONE}","c":2}`],
    ["a member of an indented document", "4711", '  "b": 4711,', `  "b": "${GONE}",`],
    ["in a member that more follow", "nosprey", '  "b": "\\nosprey",', `  "b": "${GONE}",`],
    ["in the key of a member that opens", "nosprey", '  "\\nosprey": {', `  "${GONE}": {`],
    ["in the key of a member that opens with no space", "nosprey", '"\\nosprey":[', `"${GONE}":[`],
    ["after a bracket in a string", "4711", '{"a: [":4711}', `{"a: [":"${GONE}"}`],
    ["a number in a nested list", "4711", '{"a":[1,4711]}', `{"a":[1,"${GONE}"]}`],
    ["only beside a number", '"b":', '{"b":4711}', `{"${GONE}":4711}`],
    ["two strings", 'b","c', '["ab","cd","e"]', `["a${GONE}","${GONE}d","e"]`],
    ["the end of an escape", "nosprey", '["a\\t\\nosprey b"]', `["a\\t${GONE} b"]`],
    ["the start of an escape", "osprey\\u00", '["a osprey\\u00e9 b"]', `["a ${GONE} b"]`],
    ["half a surrogate pair", "osprey\\ud83e", '["osprey\\ud83e\\udd85 b"]', `["${GONE} b"]`],
    ["what stands between two escapes", "osprey", '["\\nosprey\\n"]', `["\\n${GONE}\\n"]`],
    ["the end of a line", 'b"]\n', '["ab"]\nplain', `["a${GONE}"]\nplain`],
    ["the start of the next line", '\n["c', '["ab"]\n["cd"]', `["ab"]\n["${GONE}d"]`],
    ["two members", 'b",\n"c', '"a": "b",\n"cd": 1', `"a": "${GONE}",\n"${GONE}d": 1`],
    ["two lines", 'b"]\n["c', '["ab"]\n["cd"]', `["a${GONE}"]\n["${GONE}d"]`],
  ])("when the value is %s", async (_, value, line, expected) => {
    expect(await filtered([line], knowing(value))).toBe(expected);
    expect(await filtered([`first\n${line}\nlast`], knowing(value))).toBe(`first\n${expected}\nlast`);
  });

  test("among lines that only look like it", async () => {
    const lines = (bare, quoted) => `[1, ${quoted}]\n${bare}\n[info] ${bare}\n{"a": ${quoted}}\n{"a": ${bare}\n`;
    expect(await filtered([lines(4711, 4711)], knowing("4711"))).toBe(lines(GONE, `"${GONE}"`));
  });
});

describe("windows", () => {
  test("may end anywhere in a line, a label or a value", async () => {
    const text = (token, secret) => `${`got ${token} and password="${secret}" `.repeat(4)}\nlast ${token}\n`;
    const input = text(fakeToken(1), password);
    for (const own of [7, 31, 64]) {
      for (const chunks of [[input], input.match(/[\s\S]{1,5}/g)]) {
        expect(await filtered(chunks, new Redactor(), { own, margin: 60, line: 10 })).toBe(
          text(TOKEN, "[redacted:secret#2]"),
        );
      }
    }
  });

  test("hold a long line of JSON whole", async () => {
    const line = (middle) => `{"a":"${"so on ".repeat(40)}","b":${middle},"c":"${"so on ".repeat(40)}"}\n`;
    const input = line(4711).repeat(3);
    for (const chunks of [[input], input.match(/[\s\S]{1,9}/g)]) {
      expect(await filtered(chunks, knowing("4711"), { own: 20, margin: 10, line: 1000 })).toBe(
        line(`"${GONE}"`).repeat(3),
      );
    }
  });

  const SIZES = { own: 6, margin: 2, line: 4 };
  const drawn = ({ text, start, end }) => `${text.slice(0, start)}«${text.slice(start, end)}»${text.slice(end)}`;

  test.each([
    ["end with a line", "abcde\nfghijk\nlm\nnop", ["«abcde\n»fg", "e\n«fghijk\n»lm", "k\n«lm\nnop»"]],
    ["cut a line that is too long", "abcdefghijklmnop\nqrs", ["«abcdefghij»kl", "ij«klmnop\n»qr", "p\n«qrs»"]],
  ])("%s, and have a margin on each side", async (_, text, expected) => {
    for (const chunks of [[text], [...text]]) {
      expect((await collected(windowsOf(chunks, SIZES))).map(drawn)).toEqual(expected);
    }
  });

  test.each([
    ["short lines", "abcdef\n", 16],
    ["one endless line", "a", 12],
  ])("of %s come before the input ends, so that memory stays flat", async (_, repeated, needed) => {
    let read = 0;
    function* input() {
      while (read < 100) yield repeated[read++ % repeated.length];
    }
    await windowsOf(input(), SIZES).next();
    expect(read).toBeLessThanOrEqual(needed);
  });

  test("of a live stream keep only a margin of what went before, and cut a line that is too long", async () => {
    const windows = await collected(linesAsTheyCome(["abc\n", "def", "ghi", "jk", "l\n"], SIZES));
    expect(windows.map(drawn)).toEqual(["«abc\n»", "c\n«defghijk»", "jk«l\n»"]);
  });

  test("report each finding once, at its own line and position", async () => {
    const token = `${fakeToken(1)}\n`;
    const filler = `${" ".repeat(1023)}\n`.repeat(WINDOW_SIZES.own / 1024 - 1);
    const lastOfWindow = `${token.padStart(1024 - token.length)}`;
    const text = `\n${token}${filler}${lastOfWindow.slice(1)}${token}\n ${token}${filler}${filler}${token}`;
    const expected = [...text.matchAll(/ghp_/g)].map(({ index }) => ({
      rule: "github-token",
      start: index,
      end: index + 40,
      line: text.slice(0, index).split("\n").length,
    }));
    expect(await collected(new Redactor().findInStream([text]))).toEqual(expected);
  });
});

describe("a live stream", () => {
  const live = (...chunks) => collected(filterLive(chunks, new Redactor()));

  test("holds back a line until it is whole", async () => {
    const token = fakeToken(1);
    expect(await live("one\ngot ", token.slice(0, 9), token.slice(9), "\ntwo\nthr", "ee")).toEqual([
      "one\n",
      `got ${TOKEN}\ntwo\n`,
      "three",
    ]);
  });

  test("remembers labels and values from earlier lines", async () => {
    expect(await live('{"password":\n', `  "${password}"}\n`, `tried ${password}\n`)).toEqual([
      '{"password":\n',
      '  "[redacted:secret#1]"}\n',
      "tried [redacted:secret#1]\n",
    ]);
  });
});
