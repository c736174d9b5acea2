// Exactly the characters that encode a credential go, and the rest of the block stays.
import { describe, expect, test } from "vitest";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { fakeToken } from "../support/credentials.ts";
import { createRandom } from "../support/random.ts";

const GONE = "[redacted:known-value#1]";
const redact = (text, ...values) => new Redactor({ values }).redact(text);
const password = createRandom(1).fill("Xq{a8}42").value;
const value = createRandom(2).chars("l", 21);
const OPENING = "The deploy log says that ";

describe("escapes", () => {
  test.each([
    ["o\\x73prey", "osprey"],
    ["\\u006fspre\\u0079", "osprey"],
    ["os\\tprey", "os\tprey"],
    ["os\\$prey", "os$prey"],
    ["os\\033[1mprey", "osprey"],
    ["os\\e[0mprey", "osprey"],
    ["os\x1b(Bp\u200br\u00adey", "osprey"],
    ["os\x1b[1;31mprey", "osprey"],
    ...["\x1b(B", "\u200b", "\u2060", "\ufeff", "\u00ad"].map((unseen) => [`os${unseen}prey`, "osprey"]),
    ["&lt;os&amp;prey&gt;", "<os&prey>"],
    ["os&quot;pr&apos;e&nbsp;y", "os\"pr'e y"],
    ["os-prey%f0%9F%a6%85", "os-prey🦅"],
    ["&#111;spre&#x79;", "osprey"],
    ["osprey&#x1f985;", "osprey🦅"],
    ["%C3%A9t%C3%A9%20%E2%82%AC", "été €"],
    ["osprey%F0%9F%A6%85", "osprey🦅"],
    ["os%2570rey", "osprey"],
    ["os&amp;#112;r%65\\x79", "osprey"],
  ])("%j goes as %j", async (written, meant) => {
    expect(await redact(`first\nwe saw (${written}) there\nlast`, meant)).toBe(`first\nwe saw (${GONE}) there\nlast`);
    expect(await redact(`we saw ${written}`, meant)).toBe(`we saw ${GONE}`);
  });

  test("of two kinds are undone together, in either order", async () => {
    expect(await redact("we saw o%73p&#114;ey, then\nsaw o&#115;p%72ey", "osprey")).toBe(
      `we saw ${GONE}, then\nsaw ${GONE}`,
    );
  });

  test("that stand for no character are left alone", async () => {
    expect(await redact("&#9999999; and &#111;sprey", "osprey")).toBe(`&#9999999; and ${GONE}`);
  });

  test("are undone six deep", async () => {
    expect(await redact(`we saw os%${"25".repeat(5)}70rey`, "osprey")).toBe(`we saw ${GONE}`);
  });

  test("are undone no deeper, however many there are", async () => {
    for (const depth of [6, 5000]) {
      const text = `we saw os%${"25".repeat(depth)}70rey`;
      expect(await redact(text, "osprey")).toBe(text);
    }
  });

  test("are undone on each line, and all along a long one", async () => {
    for (const gap of ["\n", `\n${"and so on\n".repeat(90)}`, " and so on".repeat(500)]) {
      for (const written of ["os%70rey", "os\\x70rey", "os\x1b[0mprey"]) {
        const text = (middle) => Array(3).fill(` saw ${middle} `).join(gap);
        expect(await redact(text(written), "osprey")).toBe(text(GONE));
      }
    }
  });

  test("are undone in a value that stands across the end of their reach", async () => {
    const text = (middle) => `%20${" ".repeat(4090)}${middle} there`;
    expect(await redact(text("osprey-nest-sit%65"), "osprey-nest-site")).toBe(text(GONE));
  });

  test("do not part a coloured label from the value on its next line", async () => {
    const text = (middle) => `${"and so on\n".repeat(60)}\x1b[1m"password"\x1b[0m:\n  "${middle}"\n`;
    expect(await redact(text(password))).toBe(text("[redacted:secret#1]"));
  });

  test("include the zero bytes of UTF-16 that was read as UTF-8", async () => {
    const wide = (text) => Buffer.from(text, "utf16le").toString();
    expect(await redact(wide(`got ${fakeToken(1)} today`))).toBe(
      `${wide("got ")}[redacted:github-token#1]\0${wide(" today")}`,
    );
  });

  test.each([
    ["at the start of a text", "o\0s\0p\0r\0e\0y\0 \0", `${GONE}\0 \0`],
    ["at the end of a text", "we saw ospre\0y\0", `we saw ${GONE}\0`],
    ["before the last character", "\0o\0s\0p\0r\0e\0y", `\0${GONE}`],
  ])("include such a zero byte %s", async (_, text, expected) => {
    expect(await redact(text, "osprey")).toBe(expected);
  });

  test.each(["\0", "\0\0\0"])("do not include %j between records", async (gap) => {
    const text = (middle) => ["PORT=80", `DB_PASSWORD=${middle}`, "HOST=db"].join(gap);
    expect(await redact(text(password))).toBe(text("[redacted:secret#1]"));
    expect(await redact(`we saw os${gap}prey there`, "osprey")).not.toContain(GONE);
  });
});

describe("a string with escapes", () => {
  // Read with its escapes in place, the value would run on into the closing quote.
  const cookie = (last) => `example.test\\tFALSE\\t/\\tTRUE\\t0\\tapp\\t${last}`;

  test.each([
    ["alone", (inside) => `"${inside}"`],
    ["after other strings", (inside) => `{"a": "b", "c": "d\\"e", "f": "${inside}", "g": "h"}`],
    ["after a line with an open quote", (inside) => `a 3" pipe\nrun("${inside}")\n`],
    ["twice on a line", (inside) => `["${inside}", "${inside}"]`],
  ])("loses only the value, %s", async (_, place) => {
    expect(await redact(place(cookie(createRandom(4).chars("h", 32))))).toBe(place(cookie("[redacted:cookie#1]")));
  });

  test("is read from its own first line", async () => {
    const text = (key) => `{"a": "b\\nc", "output": "$ openssl rand -hex 32\\n${key}"}`;
    expect(await redact(text(createRandom(3).chars("h", 64)))).toBe(text("[redacted:secret#1]"));
  });

  test("hides nothing that stands before or after it", async () => {
    const text = (first, second) => `${first} "one\\ntwo\\nthree" ${second} "four\\nfive\\nsix" ${first}`;
    expect(await redact(text(fakeToken(1), fakeToken(2)))).toBe(
      text("[redacted:github-token#1]", "[redacted:github-token#2]"),
    );
  });

  test("is still labelled by its key", async () => {
    expect(await redact(`{"password": "${password}\\"x", "next": "a\\nb"}`)).toBe(
      '{"password": "[redacted:secret#1]", "next": "a\\nb"}',
    );
  });
});

describe.each([
  ["base64", 6],
  ["base64url", 6],
  ["hex", 4],
])("%s", (encoding, bits) => {
  const pack = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part))).toString(encoding);
  /** The block without the characters that hold any bit of the value. */
  const without = (block, before) => {
    const start = Buffer.byteLength(before);
    return block.slice(0, Math.floor((start * 8) / bits)) + GONE + block.slice(Math.ceil(((start + 21) * 8) / bits));
  };

  test.each([
    ["plain text", OPENING],
    ["one byte more", `${OPENING} `],
    ["two bytes more", `${OPENING}  `],
    ["tabs and line ends", "a\tb\r\nc\td\r\ne\tf\r\ng\th\r\n"],
    ["signs", "is ??? >>> ~~~ ??? >>> ~~~ "],
    ["other scripts", `${OPENING}\x7f\x80 é ж \u0800 € 日本 🦅 `],
    ["Latin-1", Buffer.from(`${OPENING}été `, "latin1")],
    ["a binary header", Buffer.concat([Buffer.alloc(13, 0xff), Buffer.from(OPENING)])],
  ])("after %s", async (_, before) => {
    const block = pack(before, value, " was used by the job");
    expect(await redact(`data: ${block} end`, value)).toBe(`data: ${without(block, before)} end`);
  });

  test("at the very start and end of a block, and in each of two", async () => {
    expect(await redact(`(${pack(value)}) (${pack(value)})`, value)).toBe(`(${GONE}) (${GONE})`);
    const block = pack(OPENING, value);
    expect(await redact(`(${block})`, value)).toBe(`(${block.slice(0, Math.floor((25 * 8) / bits))}${GONE})`);
  });

  test("one character before the end of a block in another script", async () => {
    const block = pack(OPENING, value, "。");
    expect(await redact(`(${block})`, value)).toBe(`(${without(block, OPENING)})`);
  });

  test.each(["z", "zz", "zzz", "logs/"])("glued to %j", async (prefix) => {
    const block = pack(value, " was used by the deploy job");
    expect(await redact(`id: ${prefix}${block}`, value)).toBe(`id: ${prefix}${without(block, "")}`);
  });

  test.each(["\t", "\n", "\r"])("of text with %j every few characters", async (gap) => {
    const before = `name${gap}port${gap}host${gap}user${gap}role${gap}zone${gap}`;
    const block = pack(before, value.slice(0, 7), gap, value.slice(8, 14), gap, value.slice(15), before);
    const spaced = [value.slice(0, 7), value.slice(8, 14), value.slice(15)].join(gap);
    expect(await redact(`data: ${block} end`, spaced)).toBe(`data: ${without(block, before)} end`);
  });

  test("under a label in another script", async () => {
    expect(await redact(pack(`${OPENING}\nПароль: sunflower42\n`))).toContain("[redacted:secret#1]");
  });

  test("of UTF-16", async () => {
    const block = pack(Buffer.from(`${OPENING}${value} was used`, "utf16le"));
    const [start, end] = [Math.floor((50 * 8) / bits), Math.ceil((91 * 8) / bits)];
    expect(await redact(`id: ${block}`, value)).toBe(`id: ${block.slice(0, start)}${GONE}${block.slice(end)}`);
  });

  test.each(["\n", "\r", "\r\n    ", "\n    12→", "\n12\t"])("in rows parted by %j", async (gap) => {
    const wrap = (block) => block.replace(/.{40}(?=.)/g, `$&${gap}`);
    for (const before of [OPENING, OPENING.repeat(2), OPENING.repeat(4)]) {
      const block = pack(before, value, " was used by the job");
      const text = wrap(block);
      const placeOf = (index) => index + Math.floor(index / 40) * gap.length;
      const start = placeOf(Math.floor((before.length * 8) / bits));
      const end = placeOf(Math.ceil(((before.length + 21) * 8) / bits) - 1) + 1;
      expect(await redact(`${text}\ndone.`, value)).toBe(`${text.slice(0, start)}${GONE}${text.slice(end)}\ndone.`);
    }
  });

  test("ends with its short last row", async () => {
    const rows = pack("The logs say: ", fakeToken(1)).replace(/.{48}/g, "$&\n");
    expect(await redact(`${rows}\nThanks`)).toMatch(/\[redacted:github-token#1\]\nThanks$/);
  });

  test("ends before the next line of prose", async () => {
    const block = pack(OPENING, `  ${fakeToken(1)}`, "  ");
    const bare = pack("The log says: ", fakeToken(1));
    expect(await redact(`${bare}\nThanks, Dana`)).toMatch(/\[redacted:github-token#1\]\nThanks, Dana$/);
    expect(await redact(`${block}\n\n${block}`)).toMatch(/^(\w+\[redacted:github-token#1\]\w+)\n\n\1$/);
  });
});

test.each([
  ["on one line", (block) => block],
  ["in rows", (block) => block.replace(/.{64}/g, "$&\n")],
])("base64 %s is read past a header that reads as text at another alignment", async (_, laidOut) => {
  for (const length of [13, 14, 15, 61, 400, 401, 402, 5000]) {
    const blockOf = (text) =>
      `blob: ${laidOut(Buffer.concat([Buffer.alloc(length, 0xf1), Buffer.from(text)]).toString("base64"))}`;
    expect(await redact(blockOf(`${OPENING}${value} was refused.`), value)).toContain(GONE);
    expect(await redact(blockOf(OPENING.repeat(2)), value)).toBe(blockOf(OPENING.repeat(2)));
  }
});
