import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { filterWhole } from "../../src/engine/redact/filter.ts";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { halfScanText, scanText } from "../../src/engine/redact/scan.ts";
import { plantedCases } from "../recall/corpus.ts";
import { harmlessTexts } from "../recall/harmless.ts";
import { seededText } from "../support/credentials.ts";
import { createRandom, leaks } from "../support/random.ts";
import { runs } from "../support/runs.ts";
import { sandbox } from "../support/sandbox.ts";

const scratch = sandbox(afterAll).root;
const PLACEHOLDER = /\[redacted:[a-z\d-]+#\d+\]/;
const redact = (text) => new Redactor().redact(text);

const corpus = [...plantedCases(7), ...harmlessTexts(7)].map(({ text }) => text).filter(({ length }) => length < 2000);
const fragment = fc.oneof(
  { weight: 3, arbitrary: fc.nat(corpus.length - 1).map((index) => corpus[index]) },
  fc.string({ unit: "grapheme", maxLength: 12 }),
  fc.constantFrom("password=", '"', "\\", "token: ", "%3D", "&amp;", "\x1b[0m", "// secretlint-disable"),
);
const mixture = fc
  .tuple(fc.array(fragment, { maxLength: 6 }), fc.constantFrom("\n", "\r\n", " "))
  .map(([parts, gap]) => parts.join(gap));

const credential = fc
  .tuple(fc.nat(), fc.constantFrom("ghp_{a36}", "sk-ant-api03-{u93}", "acme_live_{a40}", "{h32}", "{b40}"))
  .map(([seed, template]) => createRandom(seed).fill(template));
const context = fc.constantFrom(
  (value) => `export SERVICE_TOKEN=${value}\nrun`,
  (value) => `{"apiKey": "${value}", "retries": 3}`,
  (value) => `<clientSecret>${value}</clientSecret>`,
  (value) => `curl -H 'Authorization: Bearer ${value}' https://example.test`,
);

const packed = (encoding) => ({
  encode: (text) => `data ${Buffer.from(text).toString(encoding)} end`,
  // Whatever is left of the block, read at every alignment.
  decode: (text) =>
    text
      .split(/[^A-Za-z\d+/]/)
      .flatMap((run) => [0, 1, 2, 3].map((shift) => Buffer.from(run.slice(shift), encoding).toString("latin1")))
      .join("\n"),
});
const byCode = (radix) => (_, code) => String.fromCharCode(Number.parseInt(code, radix));
const ENCODINGS = {
  json: { encode: (text) => JSON.stringify({ body: text }), decode: (text) => text },
  percent: {
    encode: (text) => `/go?next=${encodeURIComponent(text)}`,
    decode: (text) => text.replace(/%([\dA-F]{2})/g, byCode(16)),
  },
  entities: {
    encode: (text) => text.replace(/[&<>"'=_]/g, (character) => `&#${character.charCodeAt(0)};`),
    decode: (text) => text.replace(/&#(\d+);/g, byCode(10)),
  },
  colours: {
    encode: (text) => text.replace(/[=:] ?/g, "\x1b[1m$&\x1b[0m"),
    decode: (text) => text.replace(/\x1b\[\dm/g, ""),
  },
  base64: packed("base64"),
  hex: packed("hex"),
};
const nesting = fc.array(fc.constantFrom(...Object.keys(ENCODINGS)), { maxLength: 3 });

test("a credential is gone from any context, under any nesting of encodings", async () => {
  const property = fc.property(credential, context, nesting, async ({ value, secrets: [secret] }, place, names) => {
    const encoded = names.reduce((text, name) => ENCODINGS[name].encode(text), place(value));
    const readable = (text) => names.reduceRight((inner, name) => ENCODINGS[name].decode(inner), text);
    expect(leaks(readable(encoded), secret)).toBe(true);
    expect(leaks(readable(await redact(encoded)), secret)).toBe(false);
  });
  // A backslash before an entity is no escape, and must not hide the entities from the decoder.
  const examples = [[createRandom(1).fill("{h32}"), (value) => `"token": "${value}"`, ["json", "entities", "json"]]];
  await fc.assert(property, { ...runs(400), examples });
});

test("redacting twice changes nothing", async () => {
  const property = fc.property(mixture, async (text) => {
    const once = await redact(text);
    expect(await redact(once)).toBe(once);
  });
  await fc.assert(property, runs(300));
});

test("text outside the findings is untouched", async () => {
  const property = fc.property(mixture, async (text) => {
    const redactor = new Redactor();
    const result = await redactor.redact(text);
    const findings = await redactor.find(text);
    const between = [...findings, { start: text.length }].map(({ start }, index) =>
      text.slice(findings[index - 1]?.end ?? 0, start),
    );
    expect(result.split(PLACEHOLDER)).toEqual(between);
  });
  await fc.assert(property, runs(200));
});

async function filtered(chunks, sizes) {
  let result = "";
  for await (const piece of filterWhole(chunks, new Redactor(), scratch, sizes)) result += piece;
  return result;
}

test("JSON stays valid, and keeps its lines", async () => {
  const key = fc.oneof(fc.constantFrom("password", "token", "note"), fragment);
  const record = fc.dictionary(key, fc.oneof(mixture, fc.integer(), fc.jsonValue({ maxDepth: 2 })), { maxKeys: 3 });
  const property = fc.property(fc.array(record, { minLength: 1, maxLength: 4 }), async (records) => {
    const lines = (await filtered([records.map((each) => JSON.stringify(each)).join("\n")])).split("\n");
    expect(lines.map((line) => typeof JSON.parse(line))).toEqual(records.map(() => "object"));
    JSON.parse(await filtered([JSON.stringify(records, null, 2)]));
  });
  await fc.assert(property, runs(100));
});

test("a key that opens a list in an indented document keeps its closing quote", async () => {
  const key = `app.test\tFALSE\t/\tTRUE\t0\tconnect.sid\t${seededText("cookie", 32)}`;
  const [shown] = Object.keys(JSON.parse(await filtered([JSON.stringify({ [key]: [{}] }, null, 2)])));
  expect(shown).toMatch(/connect\.sid\t\[redacted:[\w-]+#1\]$/);
});

test("the result does not depend on how the input was chunked, nor on where windows end", async () => {
  const small = { own: 200, margin: 1 << 14, line: 1 << 16 };
  const property = fc.property(mixture, fc.array(fc.nat(3000)), async (text, places) => {
    const cuts = [0, ...places.sort((a, b) => a - b), Number.POSITIVE_INFINITY];
    const chunks = cuts.slice(1).map((end, index) => text.slice(cuts[index], end));
    expect(await filtered(chunks, small)).toBe(await filtered([text]));
  });
  await fc.assert(property, runs(100));
});

test("a scan that another thread began ends as any other", async () => {
  const property = fc.property(mixture, async (text) => {
    expect(await scanText(text, [], structuredClone(halfScanText(text)))).toEqual(await scanText(text, []));
  });
  await fc.assert(property, runs(200));
});

/** Generators differ in their alphabets: one case or both, with digits, punctuation or neither. */
const generated = fc
  .tuple(fc.nat(), fc.constantFrom(..."wLzlas"), fc.integer({ min: 32, max: 64 }))
  .map(([seed, alphabet, length]) => createRandom(seed).fill(`{${alphabet}${length}}`).value);
const isRemoved = async (place, value) => !leaks(await redact(place(value)), value);

test("a label that only hints takes, in any syntax, whatever it takes right after a sign", async () => {
  const syntax = fc.constantFrom(
    (value) => `const mapsKey: string = "${value}";`,
    (value) => `mapsKey             = "${value}"`,
    (value) => `mapsKey = process.env.MAPS || "${value}"`,
    (value) => `<add key="mapsKey" value="${value}" />`,
    (value) => `- name: mapsKey\n  value: "${value}"`,
  );
  const property = fc.property(generated, syntax, async (value, place) => {
    fc.pre(await isRemoved((it) => `mapsKey="${it}"`, value));
    expect(await isRemoved(place, value)).toBe(true);
  });
  await fc.assert(property, runs(300));
});

// By chance a value can read as words, or open as a public key does, so this is a rate.
test.each([..."wLzlUa"])("of unlabelled tokens in alphabet %s, over 99 in 100 go", async (alphabet) => {
  const random = createRandom(1);
  const places = [(value) => `Your API key has been created, copy it now: ${value}`, (value) => `zq_live_${value}`];
  const removed = await Promise.all(
    Array.from({ length: 400 }, (_, index) => isRemoved(places[index % 2], random.fill(`{${alphabet}32}`).value)),
  );
  expect(removed.filter((it) => !it).length).toBeLessThan(4);
});
