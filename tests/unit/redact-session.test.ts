// Whole sessions, and what the sender's project gives away.
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { senderRedactor } from "../../src/engine/redact/sender.ts";
import { scanSession } from "../../src/engine/redact/session.ts";
import { fakeToken, seededText } from "../support/credentials.ts";
import { intercept } from "../support/faults.ts";
import { createRandom } from "../support/random.ts";
import { sandbox } from "../support/sandbox.ts";
import { transcriptOf } from "../support/transcript.ts";

const TOKEN = "[redacted:github-token#1]";
const password = (seed) => `${seededText(seed, 10)}42`;
const said = (type, text) => ({ type, turn: 1, text });
const call = (id, fields) => ({ type: "call", turn: 1, id, tool: "Bash", kind: "shell", ...fields });
const result = (id, output) => ({ type: "result", turn: 1, call: id, status: "ok", output });

/** A string stands for text that does not travel. */
async function sentEvents(events, redactor = new Redactor()) {
  const box = sandbox();
  const items = events.map((event) => (typeof event === "string" ? { unsent: event } : { event }));
  const scanned = await scanSession([items], redactor, box.root, box.person("dana").context());
  return [...scanned.events()];
}

describe("a session", () => {
  test("loses a credential from every field, and keeps the rest", async () => {
    const events = (token) => [
      call("c1", { command: `use ${token}`, changes: [{ path: "a", after: token, deleted: true }] }),
      call("c2", { input: { id: token, nested: [{ status: token }], [token]: null } }),
      { ...result("c1", token), exitCode: 0 },
      { ...said("question", "Which?"), options: ["none", token] },
      { type: "todos", turn: 1, items: [{ text: token, status: "done" }] },
    ];
    expect(await sentEvents(["thinking", ...events(fakeToken(1))])).toEqual(events(TOKEN));
  });

  test("keeps its own ids, even if a known value matches them", async () => {
    expect(await sentEvents([call("c1", { command: "c1" })], new Redactor({ values: ["c1"] }))).toEqual([
      call("c1", { command: "[redacted:known-value#1]" }),
    ]);
  });

  test("keeps the words of its own format, even if known values match them", async () => {
    const events = [
      { ...said("user", "Go"), at: "2027-01-04", via: "answer" },
      call("c1", { subagent: "s1" }),
      result("c1", ""),
      { type: "todos", turn: 1, items: [{ text: "Go", status: "done" }] },
    ];
    const values = ["2027-01-04", "answer", "shell", "c1", "s1", "ok", "done"];
    expect(await sentEvents(events, new Redactor({ values }))).toEqual(events);
  });

  test("is written with sorted keys, and with valid arguments", async () => {
    const input = { password: 12345678, 10: "a", 9: "b" };
    const events = await sentEvents([said("user", "Go"), call("c1", { path: undefined, input })]);
    expect((await transcriptOf(events)).trimEnd().split("\n")).toEqual([
      '{"text":"Go","turn":1,"type":"user"}',
      '{"id":"c1","input":{"10":"a","9":"b","password":"[redacted:secret#1]"},"kind":"shell","tool":"Bash","turn":1,"type":"call"}',
    ]);
  });

  test("judges texts of the same length each by itself", async () => {
    const harmless = "so on ".repeat(7).slice(0, 40);
    const texts = [harmless, fakeToken(1), fakeToken(1), harmless, fakeToken(2)];
    const events = await sentEvents(texts.map((text) => said("agent", text)));
    expect(events.map(({ text }) => text)).toEqual([harmless, TOKEN, TOKEN, harmless, "[redacted:github-token#2]"]);
  });

  test("judges a long text that comes again as it did the first time, and one like it by itself", async () => {
    const long = (end) => said("agent", `${"so on ".repeat(200)}${end}`);
    const events = (encoded, token) => [encoded, encoded, "so on ".repeat(7).slice(0, 40), token, token].map(long);
    const redactor = new Redactor({ values: ["osprey"] });
    expect(await sentEvents(events("os%70rey", fakeToken(1)), redactor)).toEqual(
      events("[redacted:known-value#1]", "[redacted:github-token#2]"),
    );
  });

  test("loses an encoded value that is found pages later, numbered after inherited ones", async () => {
    const redactor = new Redactor();
    const filler = said("agent", " ".repeat(1 << 20));
    const events = (encoded, labelled) => [
      said("user", `try ${encoded}`),
      filler,
      said("agent", "It was [redacted:jwt#4]."),
      said("agent", `DB_PASSWORD=${labelled}`),
    ];
    const gone = "[redacted:secret#5]";
    expect(await sentEvents(events(password(1).replace(/2$/, "%32"), password(1)), redactor)).toEqual(
      events(gone, gone),
    );
    expect(redactor.redactions()).toEqual([{ placeholder: gone, rule: "secret", count: 2, place: "turn 1, prompt" }]);
  });
});

describe("a one-word answer", () => {
  test("belongs to its own call, when several run at once", async () => {
    const events = (secret) => [
      call("c1", { command: "cd app\nprintenv DB_PASSWORD\n" }),
      call("c2", { command: "printenv BUILD_TAG" }),
      result("c2", password(2)),
      result("c1", secret),
      result("unknown", password(3)),
    ];
    expect(await sentEvents(events(password(1)))).toEqual(events("[redacted:secret#1]"));
  });

  test.each([
    "     1→«{a10}42»\n     2→",
    "1\t«{a10}42»\n2\t\n",
    "«1X{a10}42»",
    "unset, see <a10>42",
    "<a10>42 is the build that unset it",
  ])("is told from other output: %j", async (template) => {
    const marked = createRandom(1).fill(template).value;
    const asking = call("c1", { kind: "read", path: "secrets/db_password" });
    const [, { output }] = await sentEvents([asking, result("c1", marked.replace(/[«»]/g, ""))]);
    expect(output).toBe(marked.replace(/«.*»/, "[redacted:secret#1]"));
  });

  test("belongs to its own call, after any number that were never answered", async () => {
    const unanswered = (from, length) =>
      Array.from({ length }, (_, index) => call(`u${from + index}`, { command: "ls" }));
    for (const earlier of [40, 63, 100]) {
      const asking = call("c1", { command: "printenv DB_PASSWORD" });
      const events = await sentEvents([
        ...unanswered(0, earlier),
        asking,
        ...unanswered(earlier, 30),
        result("c1", password(1)),
      ]);
      expect(events.at(-1).output).toBe("[redacted:secret#1]");
    }
  });

  test.each([
    ["a file's name", call("c1", { kind: "read", path: "secrets/db_password" }), (text) => result("c1", text)],
    ["a question", said("question", `${"So on. ".repeat(40)}\nWhat is the password?\n`), (text) => said("user", text)],
  ])("is named by %s", async (_, asking, answer) => {
    const [, answered] = await sentEvents([asking, answer(password(1))]);
    expect(answered).toEqual(answer("[redacted:secret#1]"));
  });
});

const ASKED = "What is the password?";

test.each([
  ["after blank lines", ASKED, "\n\n«{a10}42»\nThanks"],
  ["that is long", ASKED, "unfortunately I-really-only-remember-that it's «{a10}42»"],
  ["in a long sentence", ASKED, "no idea, but the build that failed was <a10>42 I think"],
  ["that is labelled as a hash", ASKED, "sha1=<h40>"],
  ["with stray spaces", ASKED, "it  is   «{a10}42» \r\nThanks"],
  ["in quotes", ASKED, 'Use "«{a10}42»".'],
  ["in quotes that end it", ASKED, "Use '«{a10}42»'"],
  ["that a full stop ends", ASKED, "Use «{a10}42»."],
  ["with a quote in it", ASKED, "Use «Xq7{a5}'k{a5}42»"],
  ["with a full stop in it", ASKED, "Use «Xq{a5}.{a5}42»"],
  ["that is labelled as a hash, in brackets", ASKED, "it is (sha256:<h40>)"],
  ["that only opens like such a label", ASKED, "«id{a10}42»"],
  ["with such a label inside it", ASKED, "«Xq7id={a16}42»"],
  ["to a question that names a setting", "What is spring.datasource.password.v2?", "«{a10}42»"],
  ["to a question that a long remark follows", `${ASKED} ${"I ask since ".repeat(12)}it is unset`, "«{a10}42»"],
  ["to what was said last", `${ASKED} Never mind. ${"So on. ".repeat(40)}Which build?`, "<a10>42"],
])("a reply %s", async (_, question, template) => {
  const marked = createRandom(1).fill(template).value;
  const [, { text }] = await sentEvents([said("agent", question), said("user", marked.replace(/[«»]/g, ""))]);
  expect(text).toBe(marked.replace(/«.*»/, "[redacted:secret#1]"));
});

describe("the sender's .env files", () => {
  async function redactorFor(files, prepare = () => {}) {
    const box = sandbox();
    const dana = box.person("dana");
    for (const [file, content] of Object.entries(files)) box.write(join("dana/project", file), content);
    prepare(dana.project);
    return senderRedactor({}, dana.project, dana.context());
  }

  test("are read outside a repository, comments included, and other files are not", async () => {
    const redactor = await redactorFor({
      ".env": `# DB_PASSWORD=${password(1)}\n`,
      "notes.txt": `DB_PASSWORD=${password(2)}\n`,
    });
    expect(await redactor.redact(`${password(1)} ${password(2)}`)).toBe(`[redacted:secret#1] ${password(2)}`);
  });

  test.each([
    ...[".envrc", ".env-prod", "app.env", ".dev.vars", ".env.district", ".devcontainer/.env"].map((it) => [it, true]),
    ...["app.v2/.env", "rebuild/.env", "builder/.env"].map((it) => [it, true]),
    ...["app.env.md", ".environment", "app.dev.vars", ".env.dist", ".devcontainers/.env"].map((it) => [it, false]),
  ])("include %s: %s", async (file, isRead) => {
    const redactor = await redactorFor({ [file]: `DB_PASSWORD=${password(1)}\n` });
    expect(await redactor.redact(password(1))).toBe(isRead ? "[redacted:secret#1]" : password(1));
  });

  test("are not passed over in silence for a fault that is not the file system's", async () => {
    const fault = new RangeError("Out of memory.");
    intercept("readFile", () => Promise.reject(fault));
    await expect(redactorFor({ ".env": "PORT=80\n" })).rejects.toBe(fault);
  });

  test("are not read on after an abort", async () => {
    const box = sandbox();
    const dana = box.person("dana");
    box.write("dana/project/.env", "PORT=80\n");
    await expect(senderRedactor({}, dana.project, dana.context({ signal: AbortSignal.abort() }))).rejects.toThrow(
      "abort",
    );
  });

  test("are looked for in folders in the order of their names, up to the limits", async () => {
    const box = sandbox();
    const dana = box.person("dana");
    const line = (seed) => `DB_PASSWORD=${password(seed)}\n`;
    for (const [seed, folder] of ["api-v2", "api", "web"].entries())
      box.write(`dana/project/${folder}/x/.env`, line(seed));
    const limits = { envFolders: 5, envFileBytes: line(0).length };
    const redactor = await senderRedactor({}, dana.project, dana.context({ limits }));
    expect(await redactor.redact([0, 1, 2].map(password).join(" "))).toBe(
      `[redacted:secret#1] ${password(1)} ${password(2)}`,
    );
  });

  test("are none, if the project's folder is gone", async () => {
    const redactor = await redactorFor({}, (project) => rmSync(project, { recursive: true }));
    expect(await redactor.redact(password(1))).toBe(password(1));
  });

  test("are read past one that is a broken link, or a link to a folder", async () => {
    const redactor = await redactorFor({ "z.env": `DB_PASSWORD=${password(1)}\n` }, (project) => {
      symlinkSync(join(project, "absent"), join(project, ".env"), "junction");
      symlinkSync(project, join(project, ".env.local"), "junction");
    });
    expect(await redactor.redact(password(1))).toBe("[redacted:secret#1]");
  });
});

test.each([
  ["remote.origin.url", `https://dana:${password(1)}%21@git.example.test/app.git`],
  ["remote.mirror.pushurl", `https://dana:${password(1)}!@git.example.test/app.git`],
  [`url.https://dana:${password(1)}!@git.example.test/.insteadOf`, "https://git.example.test/"],
  ["http.https://git.example.test/.extraHeader", `Authorization: Bearer ${password(1)}!`],
])("the credential for a git remote goes from prose (%#)", async (key, value) => {
  const dana = sandbox().person("dana");
  dana.git("init");
  dana.git("config", key, value);
  const redactor = await senderRedactor({}, dana.project, dana.context());
  expect(await redactor.redact(`dana tried ${password(1)}! on git.example.test`)).toMatch(
    /^dana tried \[redacted:[a-z-]+#1\] on git.example.test$/,
  );
});

test("a long text is not taken for an earlier one of the same length and ending", async () => {
  const output = (opening) => `${opening.padEnd(60)}\n${"An ordinary line of output.\n".repeat(100)}`;
  const events = ["nothing", fakeToken(1), "nothing"].map((opening) => result("c1", output(opening)));
  const outputs = (await sentEvents(events)).map((event) => event.output.split(/\s/)[0]);
  expect(outputs).toEqual(["nothing", TOKEN, "nothing"]);
});
