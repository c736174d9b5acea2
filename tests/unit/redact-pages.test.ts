// A session is kept and scanned in pages, and a hinting label looks ahead to the next long run.
import { expect, test } from "vitest";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { scanSession } from "../../src/engine/redact/session.ts";
import { fakeToken, seededText } from "../support/credentials.ts";
import { expectMarked } from "../support/marked.ts";
import { sandbox } from "../support/sandbox.ts";

const FILLER = "An ordinary line of output.\n";
const result = (output) => ({ event: { type: "result", turn: 1, call: "c1", status: "ok", output } });

async function outputsOf(items) {
  const box = sandbox();
  const context = box.person("dana").context({ limits: { oneThreadBytes: Number.POSITIVE_INFINITY } });
  const scanned = await scanSession(items, new Redactor(), box.root, context);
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

const FAR = FILLER.repeat(30);
const HINTED = 'const key: Bytes = "«<h32>»";';

test.each([
  ["alone", HINTED],
  ["after other runs", `commit <h40>\n${FAR}commit <h40>\n${HINTED}`],
  ["before another run", `${HINTED}\n${FAR}commit <h40>`],
  ["between runs", `commit <h40>\n${FAR}${HINTED}\n${FAR}commit <h40>`],
])("a label that only hints takes a generated value a few words on, %s", (_, template) => expectMarked(template));

test("a team's pattern names a value that one of our rules also finds", async () => {
  const redactor = new Redactor({ patterns: [{ id: "ours", pattern: "gh._\\w+" }] });
  expect(await redactor.redact(fakeToken(1))).toBe("[redacted:ours#1]");
});

test("a team's pattern that is not valid is named, and not shown", () => {
  expect(() => new Redactor({ patterns: [{ id: "door", pattern: "(4711" }] })).toThrow(/^[^(]*"door"[^(]*$/);
});

test("a piece of a key file's row goes nowhere else, since keys share such pieces", async () => {
  const rows = [1, 2, 3].map((seed) => seededText(seed, 64));
  const armour = (edge) => `-----${edge} PRIVATE KEY-----`;
  const piece = `checksum ${rows[1].slice(10, 28)}`;
  const key = [armour("BEGIN"), ...rows, armour("END")].join("\n");
  expect((await outputsOf([key, piece, `checksum ${rows[1]}`].map(result))).slice(1)).toEqual([
    piece,
    "checksum [redacted:private-key#1]",
  ]);
});
