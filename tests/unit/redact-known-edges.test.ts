// Which parts and readings of a known value count, and which do not.
import { describe, expect, test } from "vitest";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { createRandom } from "../support/random.ts";

const GONE = "[redacted:known-value#1]";
const hex = (seed, length = 32) => createRandom(seed).chars("h", length);
const base64 = (text) => Buffer.from(text, "latin1").toString("base64");
const word = createRandom(1).fill("{w4}7{w4}42").value;

function knowing(value) {
  const redactor = new Redactor();
  redactor.learnVariables({ DB_PASSWORD: value });
  return redactor;
}

describe("what a value has in common with others of its kind is no piece of it", () => {
  test.each([
    ["a JWT's header", `${base64('{"alg":"HS256","typ":"JWT","kid":"a1"}').replace(/=/g, "")}.`],
    ["a key's format", `Xq7${["MII", hex(5, 60)].join("")}`],
    ["an SSH key's type", `${["AAAA", "C"].join("")}${hex(5, 60)}`],
    ["a mark with a number", "zqx03_kvw12_jjq7-"],
  ])("%s", async (_, opening) => {
    const redactor = new Redactor({ values: [opening + hex(1, 40)] });
    expect((await redactor.find(`(${opening})`)).filter(({ rule }) => rule === "known-value")).toEqual([]);
    expect(await redactor.redact(`(${hex(1, 40).slice(0, 12)})`)).toBe(`(${GONE})`);
  });

  test("unless it only stands further in", async () => {
    const value = `${hex(2, 14)}!${["ey", "J"].join("")}${hex(3)}.${hex(1)}`;
    expect(await new Redactor({ values: [value] }).redact(hex(2, 12))).toBe(GONE);
  });

  test("and words before a random part do not hide it", async () => {
    const random = createRandom(3).fill("x7{L10}9Q").value;
    const value = `production_database_replication_${random}`;
    expect(await new Redactor({ values: [value] }).redact(`(${random})`)).toBe(`(${GONE})`);
  });
});

test("no piece of a random value goes at 11 characters, wherever it is cut", async () => {
  for (const value of [hex(1, 25), hex(2, 41)]) {
    const pieces = Array.from({ length: value.length - 10 }, (_, start) => value.slice(start, start + 11)).join(" ");
    expect(await new Redactor({ values: [value] }).redact(pieces)).toBe(pieces);
  }
});

test("a whole value names a place where a piece of another stands too", async () => {
  const redactor = new Redactor();
  await redactor.learn(`DB_PASSWORD=${hex(1, 20)}zz${hex(2)}\npostgres://app:${hex(1, 20)}@db/orders`);
  expect(await redactor.redact(`(${hex(1, 20)})`)).toBe("([redacted:url-password#1])");
});

describe("a password without its punctuation", () => {
  test.each([`(${word})`, `**${word}`, `${word}.`, `${word}!Then`])("goes, once %s is known", async (value) => {
    expect(await knowing(value).redact(`tried ${word} twice`)).toBe(`tried ${GONE} twice`);
  });

  test.each([`Zq9!${word}`, `${word}!${hex(1, 12)}`, "rabbitmq7@123"])("stays, as only a part of %s", async (value) => {
    const part = /[a-z\d]{9,11}/.exec(value)[0];
    expect(await knowing(value).redact(`tried ${part} twice`)).toBe(`tried ${part} twice`);
  });

  test("goes where it is random in both cases, whatever joins it to more", async () => {
    const core = "xQ".concat(createRandom(4).fill("{L3}7zK{L3}").value);
    expect(await knowing(`${core}@123`).redact(`tried ${core} twice`)).toBe(`tried ${GONE} twice`);
  });
});

describe("what a value decodes to stays", () => {
  test.each([
    ["if it is binary at its start", base64(`\x01${word}`), `\x01${word}`],
    ["if it is binary at its end", base64(`${word}\x01`), `${word}\x01`],
    ["if only the value's end is base64", `!!!!${base64(`${word}x`)}`, `${word}x`],
    ["if only the value's start is base64", `${base64(`${word}x`)}!!!!`, `${word}x`],
  ])("%s", async (_, value, decoded) => {
    expect(await knowing(value).redact(`tried ${decoded} twice`)).toBe(`tried ${decoded} twice`);
  });
});

test("a decoded password keeps a colon of its own", async () => {
  const plain = `${word}!ab:cd9`;
  expect(await knowing(base64(plain)).redact(`tried ${plain} twice`)).toBe(`tried ${GONE} twice`);
});

test.each(["DB_PWD", "PWD_PROD"])("%s is no shell's folder", async (name) => {
  const redactor = new Redactor();
  redactor.learnVariables({ [name]: word });
  expect(await redactor.redact(`tried ${word}`)).toBe(`tried ${GONE}`);
});
