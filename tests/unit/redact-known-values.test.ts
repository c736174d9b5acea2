// A value that is known goes where nothing else gives it away: whole, in part, or in another form.
import { describe, expect, test } from "vitest";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { fakeToken } from "../support/credentials.ts";
import { createRandom } from "../support/random.ts";

const GONE = "[redacted:known-value#1]";
/** No rule takes bare hexadecimal, so it goes only because it is known. */
const hex = (seed, length = 32) => createRandom(seed).chars("h", length);
const password = (seed) => createRandom(seed).fill("{w4}7{w4}42").value;
const base64 = (text) => Buffer.from(text).toString("base64");

function knowing(variables) {
  const redactor = new Redactor();
  redactor.learnVariables(variables);
  return redactor;
}

describe("a team's value", () => {
  test.each([1, 7, 8, 9, 10, 16, 17, 300])("of %i characters goes at any position, and twice over", async (length) => {
    const value = createRandom(length).chars("d", length);
    const redactor = new Redactor({ values: [value] });
    for (const before of ["", "(", "((", "((("]) {
      expect(await redactor.redact(before + value)).toBe(before + GONE);
      expect(await redactor.redact(`${before}${value}${value})`)).toBe(`${before}${GONE}${GONE})`);
    }
  });

  test("of plain words goes only whole, or as a form sends it", async () => {
    const redactor = new Redactor({ values: ["the osprey flies at midnight"] });
    const parts = "the osprey flies at noon, an osprey flies at midnight";
    expect(await redactor.redact(parts)).toBe(parts);
    expect(await redactor.redact("?q=the+osprey+flies+at+midnight&n=1")).toBe(`?q=${GONE}&n=1`);
  });

  test.each(["osprey42", "пароль-скопы-на-реке"])("%s goes from base64 that does not read as text", async (value) => {
    const redactor = new Redactor({ values: [value] });
    expect(await redactor.redact(`(${base64(value)})`)).toBe(`(${GONE})`);
    for (const shift of [3, 4, 5]) {
      const block = base64(Buffer.concat([Buffer.alloc(shift), Buffer.from(value), Buffer.alloc(3)]));
      // Only characters that mix the value's bits with its neighbours' may stay.
      const [start, end] = [Math.ceil((shift * 8) / 6), Math.floor(((shift + Buffer.byteLength(value)) * 8) / 6)];
      const [found] = await redactor.find(block);
      expect(found.start).toBe(start);
      expect([end, end + 1]).toContain(found.end);
    }
  });

  test("of plain words goes in part too, once that part is long", async () => {
    const value = Array.from({ length: 40 }, createRandom(1).word).join("-");
    const redactor = new Redactor({ values: [value] });
    expect(await redactor.redact(`(${value.slice(-128)})`)).toBe(`(${GONE})`);
    expect(await redactor.redact(`(${value.slice(-100)})`)).toBe(`(${value.slice(-100)})`);
  });

  test("too short to tell in base64 is not looked for there", async () => {
    expect(await new Redactor({ values: ["abc"] }).redact(`abc ${base64("abc")}`)).toBe(`${GONE} ${base64("abc")}`);
  });

  test("goes among many that differ only here and there", async () => {
    const values = [..."abcdefghijkl"].flatMap((letter) => [`shared opening ${letter}`, `${letter} same ending here`]);
    const result = await new Redactor({ values }).redact(`${values.join(", ")}, shared opening z`);
    expect(result).toBe(
      `${values.map((_, index) => `[redacted:known-value#${index + 1}], `).join("")}shared opening z`,
    );
  });
});

describe("a piece of a random value", () => {
  const value = hex(1, 64);

  test("goes from 12 characters at either end, and not below", async () => {
    for (const redactor of [knowing({ API_TOKEN: value }), new Redactor({ values: [value] })]) {
      expect(await redactor.redact(`(${value.slice(0, 12)}) (${value.slice(-12)})`)).toBe(`(${GONE}) (${GONE})`);
      const shorter = `(${value.slice(0, 11)}) (${value.slice(-11)})`;
      expect(await redactor.redact(shorter)).toBe(shorter);
    }
  });

  test("goes from anywhere in it at 16 characters", async () => {
    const redactor = knowing({ API_TOKEN: value });
    for (let start = 0; start + 16 <= value.length; start++) {
      expect(await redactor.redact(`(${value.slice(start, start + 16)})`)).toBe(`(${GONE})`);
    }
  });

  test("goes from the end of a very long one", async () => {
    const long = hex(2, 600);
    expect(await knowing({ API_TOKEN: long }).redact(`(${long.slice(-20)})`)).toBe(`(${GONE})`);
  });

  test("takes the vendor's mark along, which alone is no piece", async () => {
    const redactor = new Redactor({ values: [`acme_production_${value}`] });
    const harmless = `acme_production_ and acme_production_${value.slice(0, 7)}`;
    expect(await redactor.redact(harmless)).toBe(harmless);
    expect(await redactor.redact(`(acme_production_${value.slice(0, 8)})`)).toBe(`(${GONE})`);
  });
});

describe("what a value stands for goes too", () => {
  const plain = password(1);

  test.each([
    ["percent-encoded", `${plain}%21x`, `${plain}!x`],
    ["base64", base64(plain), plain],
    ["base64 of a line", base64(`${plain}\n`), plain],
    ["base64 of a login", base64(`dana:${plain}`), plain],
  ])("if it is %s", async (_, stored, meant) => {
    const redactor = new Redactor();
    await redactor.learn(`DB_PASSWORD=${stored}`);
    expect(await redactor.redact(`dana tried ${meant} twice`)).toBe("dana tried [redacted:secret#1] twice");
  });

  test("unless that is a common word", async () => {
    const redactor = knowing({ DB_PASSWORD: base64("administrator") });
    expect(await redactor.redact("Ask the administrator.")).toBe("Ask the administrator.");
  });
});

test("the rows of a key go without its armour, but not what all keys open with", async () => {
  const random = createRandom(1);
  const opening = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC";
  const rows = [opening + random.chars("h", 32), hex(2, 64), hex(3, 64)];
  const armour = (edge) => `-----${edge} ${["PRIVATE", "KEY"].join(" ")}-----`;
  const redactor = new Redactor();
  await redactor.learn([armour("BEGIN"), ...rows, armour("END")].join("\n"));
  expect(await redactor.redact(`(${rows[1]}) (${rows[2]})`)).toBe(
    "([redacted:private-key#1]) ([redacted:private-key#1])",
  );
  expect(await redactor.redact(`id ${opening.slice(0, 15)}`)).toBe(`id ${opening.slice(0, 15)}`);
});

describe("variables", () => {
  test("give away a value by its shape under any name, and the rule names it", async () => {
    const url = `postgres://app:${password(1)}@db/orders`;
    expect(await knowing({ UPSTREAM: url }).redact(`try ${password(1)}`)).toBe("try [redacted:url-password#1]");
  });

  test("that hold folders, stand-ins or nothing are not learned", async () => {
    const folder = `/data7/${password(1)}`;
    const variables = { PWD: folder, OLDPWD: folder, API_TOKEN: "docs/tokens2024.md", DB_PASSWORD: undefined };
    const text = `cd ${folder} and read docs/tokens2024.md`;
    expect(await knowing(variables).redact(text)).toBe(text);
  });

  test("that are merely random count only under a secret name", async () => {
    const { value } = createRandom(1).fill("acme_live_{a40}");
    const text = `(${value.slice(-14)})`;
    expect(await knowing({ BUILD: value }).redact(text)).toBe(text);
    expect(await knowing({ API_TOKEN: value }).redact(text)).toBe("([redacted:random-token#1])");
  });

  test("give the same placeholders in whatever order they are listed", async () => {
    const value = password(1);
    const entries = [
      ["A_URL", `postgres://app:${value}@db/orders`],
      ["B_COMMAND", `mysql -u app -p${value}`],
    ];
    for (const listed of [entries, entries.toReversed()]) {
      expect(await knowing(Object.fromEntries(listed)).redact(value)).toBe("[redacted:url-password#1]");
    }
  });

  test("yield the naming of a value to the first rule that finds it", async () => {
    const value = password(1);
    const redactor = knowing({ DB_PASSWORD: value });
    await redactor.learn(`DB_PASSWORD=${value}\npostgres://app:${value}@db/orders`);
    await redactor.learn(`mysql -u app -p${value}`);
    expect(await redactor.redact(value)).toBe("[redacted:url-password#1]");
  });
});

test.each([15, 16, 20, 23, 31, 32])("a value of %i characters goes from amid binary data in base64", async (length) => {
  const random = createRandom(length);
  for (let before = 20; before < 44; before++) {
    const value = random.chars("l", length);
    const block = Buffer.concat([random.bytes(before), Buffer.from(value), random.bytes(40)]).toString("base64");
    expect(await new Redactor({ values: [value] }).redact(`data: ${block}`)).toContain(GONE);
  }
});

test("finding learns nothing", async () => {
  const redactor = new Redactor();
  expect(await redactor.find(`a ${fakeToken(1)}`)).toEqual([{ rule: "github-token", start: 2, end: 42 }]);
  expect(await redactor.find(fakeToken(1).slice(-14))).toEqual([]);
});

test("a team's value goes in either Unicode form, however it was saved", async () => {
  const forms = ["NFC", "NFD"].map((form) => "blue heron café".normalize(form));
  for (const value of forms) {
    expect(await new Redactor({ values: [value] }).redact(forms.join(" and "))).not.toContain("heron");
  }
});
