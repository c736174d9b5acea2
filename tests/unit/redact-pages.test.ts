// A session is kept and scanned in pages.
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { scanSession } from "../../src/engine/redact/session.ts";
import { fakeToken, seededText } from "../support/credentials.ts";
import { expectMarked } from "../support/marked.ts";
import { sandbox } from "../support/sandbox.ts";

const FILLER = "An ordinary line of output.\n";
const armour = (edge) => `-----${edge} PRIVATE KEY-----`;
const result = (output) => ({ event: { type: "result", turn: 1, call: "c1", status: "ok", output } });

const outputsOf = (items) => outputsOfBatches([items]);

async function outputsOfBatches(batches) {
  const box = sandbox();
  const context = box.person("dana").context({ limits: { oneThreadBytes: Number.POSITIVE_INFINITY } });
  const scanned = await scanSession(batches, new Redactor(), box.root, context);
  return [...scanned.events()].map(({ output }) => output.replaceAll(FILLER, ""));
}

test("over many pages, each text loses its own credentials and those of the last page", async () => {
  const password = `${seededText(0, 10)}42`;
  const steps = Array.from({ length: 12 }, (_, step) => step + 1);
  const items = steps.flatMap((step) => [
    { unsent: FILLER.repeat(step) },
    result(`${FILLER.repeat(1000 * step)}${"→".repeat(step % 2)} pin: ${password} password=pw${step}!x`),
  ]);
  const last = result(`DB_PASSWORD=${password}`);
  expect(await outputsOf([...items, last])).toEqual([
    ...steps.map((step) => `${"→".repeat(step % 2)} pin: [redacted:secret#1] password=[redacted:secret#${step + 1}]`),
    "DB_PASSWORD=[redacted:secret#1]",
  ]);
});

test("a long text that comes again loses its credential again, in any encoding", async () => {
  const password = `${seededText(1, 10)}42`;
  const encoded = Buffer.from(password).toString("hex").replace(/../g, "%$&");
  const texts = [fakeToken(1), encoded].map((text) => result(`${FILLER.repeat(100)}${text}`));
  const [token, secret] = ["[redacted:github-token#1]", "[redacted:secret#2]"];
  const outputs = await outputsOf([...texts, ...texts, result(`DB_PASSWORD=${password}`)]);
  expect(outputs).toEqual([token, secret, token, secret, `DB_PASSWORD=${secret}`]);
});

test("a repeated text loses a value that is learned last, also where its first copy stayed at home", async () => {
  const password = `${seededText(2, 10)}42`;
  const [plain, sent, unsent] = ["nothing", `one ${password}`, `two ${password}`].map(
    (end) => FILLER.repeat(100) + end,
  );
  // The copies lie in different pages and files of the spool, at every distance from their starts.
  const apart = Array.from({ length: 20 }, (_, step) => [FILLER.repeat(9000 + step), plain, sent, unsent]).flat();
  const outputs = await outputsOf([{ unsent }, ...[...apart, `DB_PASSWORD=${password}`].map(result)]);
  expect(new Set(outputs.slice(0, -1))).toEqual(
    new Set(["", "nothing", "one [redacted:secret#1]", "two [redacted:secret#1]"]),
  );
});

test("a long text is not taken for an earlier one whose wide characters have the same bytes", async () => {
  const narrow = `${FILLER.repeat(100)}${fakeToken(1)}`;
  const wide = Buffer.from(narrow, "latin1").toString("utf16le");
  expect(await outputsOf([wide, narrow].map(result))).toEqual([wide, "[redacted:github-token#1]"]);
});

test("a failure to read the session is passed on", async () => {
  function* items() {
    yield [result("Fine so far.")];
    throw new Error("The disk is gone.");
  }
  await expect(outputsOfBatches(items())).rejects.toThrow("The disk is gone.");
});

test("each kind of event is named as the place where a credential first stood", async () => {
  const places = {
    prompt: (text) => ({ type: "user", text }),
    "agent's reply": (text) => ({ type: "agent", text }),
    "tool call": (command) => ({ type: "call", id: "c1", tool: "Bash", kind: "shell", command }),
    "tool result": (output) => result(output).event,
    plan: (text) => ({ type: "plan", text }),
    question: (text) => ({ type: "question", text }),
    "todo list": (text) => ({ type: "todos", items: [{ text, status: "done" }] }),
    compaction: (summary) => ({ type: "compaction", summary }),
    notice: (text) => ({ type: "notice", text }),
    "inherited Digest": (digest) => ({ type: "pick-up", digest }),
  };
  const items = Object.values(places).map((event, seed) => ({ event: { ...event(fakeToken(seed)), turn: 1 } }));
  const [box, redactor] = [sandbox(), new Redactor()];
  Array.from((await scanSession([items], redactor, box.root, box.person("dana").context())).events());
  await redactor.redact(fakeToken(20));
  await redactor.redactJson([fakeToken(21)]);
  expect(redactor.redactions().map(({ place }) => place)).toEqual([
    ...Object.keys(places).map((place) => `turn 1, ${place}`),
    "text",
    "text",
  ]);
});

const ESCAPED = [String.raw`\u0020`, "%20", "%0A", "\x1b[m", "\x1b[K", "\x1b[32m", "\x1b[1;32m", "\x1b[38;5;208m"];

test.each(ESCAPED)("the end of the escape %j is no part of the token after it", async (escaped) => {
  await expectMarked(`Try ${escaped}«acme_{a40}»`);
  await expectMarked(`Your API key has been created, copy it now: ${escaped}«K{a39}»`);
});

test.each(["u0020", "20", "32m"])("%s with no escape before it is part of its token", (start) =>
  expectMarked(`Try «${start}_acme_{a40}»`),
);

test.each([
  ["at the end", 'A few words before it, and then "Key Content : «K{a29}42»"'],
  ["in a list before another field", '{"log":["Key Content : «K{a9}42»"],"n":1}'],
  ["not at a quote of its own", 'say "Key Content : «K{a4}"x{a4}42»'],
  ["not at a quote that letters and a comma follow", 'say "Key Content : «K{a4}"x,"{a4}42»'],
])("a value ends where the string around it closes: %s", (_, template) => expectMarked(template));

test.each([
  'const apiKeyForOurTestApp: string = "«fewpjwwqaksb{d3}yywbq»";',
  "the tokenForMyDevBox is «ZPDNWNRVLCB{d2}RUL»",
  "Your API key has been created, copy it now: «isOnDefaultBranch.X{a40}»",
  "Your API key has been created, copy it now: «K{a39}»\nisOnDefaultBranch isOnDefaultBranch",
])("a program's long name hides nothing beside it: %j", (template) => expectMarked(template));

test("a long name and a tilde do not hide the token after them", async () => {
  for (let seed = 0; seed < 200; seed++) {
    const body = seededText(seed, 40);
    expect(await new Redactor().redact(`APPLICATIONPRODUCTION~acme_${body}`)).not.toContain(body);
  }
});

test.each([
  "password id=1 type=text class=a name=b enabled=1 secure=1 sensitive=1 value=«sunflower42»",
  "DB_PASSWORD:\n  Type: String\n  NoEcho: true\n  Description: Hostname: a. Name: b. Username: c. Type: d.\n  Default: «{a14}»",
  `DB_PASSWORD:\n${"  id: 1            \n".repeat(8)}  value: «{a14}»`,
  `password\n${"id:          \n".repeat(12)}`,
])("a value is looked for past unquoted fields: %j", (template) => expectMarked(template));

test.each(["token: ", "v4.local.", "eyJhbGciOiJIUzI1NiJ9.eyJhIjoxfQ.", "https://a.test/?sig="])(
  "a value of several megabytes goes whole after %j",
  async (lead) => {
    const long = createHash("shake256", { outputLength: 7e6 }).digest("base64url").replace(/[_-]/g, "q");
    expect(await new Redactor().redact(`${lead}${long} end`)).toMatch(/^.{0,30}\[redacted:[a-z-]+#1\] end$/);
  },
);

test("a long value that repeats itself goes from elsewhere too, though its opening is another value", async () => {
  const long = "a1B".repeat(3000);
  const outputs = await outputsOf([`vault login ${long}`, `see ${long} there`].map(result));
  expect(outputs[1]).toMatch(/^see (?:\[redacted:[a-z-]+#\d\])+ there$/);
});

test("long values that differ only in the middle each go whole, and no other text like them does", async () => {
  const [unit, ending] = [seededText(1, 40), seededText(2, 24)];
  const [other, ...values] = Array.from(
    { length: 40 },
    (_, seed) => unit.repeat(9) + seededText(seed + 3, 32) + ending,
  );
  const redactor = new Redactor({ values });
  for (const value of values) expect(await redactor.redact(`(${unit}${value})`)).not.toContain(value.slice(360, 392));
  expect(await redactor.redact(`see/a/${other}.js`)).toContain(other.slice(360, 392));
});

test.each([1, 3])("of %i long values that repeat themselves, the part that differs goes too", async (amount) => {
  const values = Array.from({ length: amount }, (_, seed) => "ab".repeat(150) + seededText(seed, 9) + "ab".repeat(70));
  for (const lead of ["", "ab", "x abab"]) {
    expect(await new Redactor({ values }).redact(lead + values[0])).not.toContain(seededText(0, 9));
  }
});

test("each of a table's secret columns is read to its own end", () =>
  expectMarked(
    "user,password,api_key,wifi key,note\ndana,«K{a9}42»,«{a32}»,«K{a9}42»,\nlee,,«{a32}»,,\nkim,«K{a9}42»,none,«K{a9}42»,",
  ));

test("a password's column is found in a wide table", () =>
  expectMarked(
    `${"remark,".repeat(90)}password,${"remark,".repeat(90)}\n${"x,".repeat(90)}«K{a9}42»,${"x,".repeat(90)}`,
  ));

test("a team's pattern names a value that one of our rules also finds", async () => {
  const redactor = new Redactor({ patterns: [{ id: "ours", pattern: "gh._\\w+" }] });
  expect(await redactor.redact(fakeToken(1))).toBe("[redacted:ours#1]");
  const key = [armour("BEGIN"), seededText(1, 64), seededText(2, 64), armour("END")].join("\n");
  expect(await new Redactor({ patterns: [{ id: "ours", pattern: "[^]+" }] }).redact(key)).toBe("[redacted:ours#1]");
});

test("a team's pattern that is not valid is named, and not shown", () => {
  expect(() => new Redactor({ patterns: [{ id: "door", pattern: "(4711" }] })).toThrow(
    expect.objectContaining({
      code: "bad-settings",
      message: expect.stringMatching(/^[^(]*"door"[^(]*$/),
      remedy: expect.stringContaining("redaction.patterns"),
    }),
  );
});

test("a piece of a key file's row goes nowhere else, since keys share such pieces", async () => {
  const rows = [1, 2, 3].map((seed) => seededText(seed, 64));
  const piece = `checksum ${rows[1].slice(10, 28)}`;
  const key = [armour("BEGIN"), ...rows, armour("END")].join("\n");
  expect((await outputsOf([key, piece, `checksum ${rows[1]}`].map(result))).slice(1)).toEqual([
    piece,
    "checksum [redacted:private-key#1]",
  ]);
});
