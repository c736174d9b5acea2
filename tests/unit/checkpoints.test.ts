// Saving, listing and resuming.
import { cpSync, readFileSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import * as yaml from "yaml";
import { Journal, sessionKey } from "../../src/engine/checkpoint/journal.ts";
import { saveFromJournal } from "../../src/engine/checkpoint/save-journal.ts";
import { Shelf } from "../../src/engine/checkpoint/shelf.ts";
import { resumeCheckpoint } from "../../src/engine/operations/resume-checkpoint.ts";
import { saveCheckpoint } from "../../src/engine/operations/save-checkpoint.ts";
import { fakeToken } from "../support/credentials.ts";
import { hookedUser } from "../support/hooked.ts";
import { filesUnder, fixture, textUnder } from "../support/sandbox.ts";

const PRICES = "Round every lantern price to whole cents";
const SEARCH = "Make the search ignore accents";

const save = (ada, options) => saveCheckpoint(options, ada.context());
const resume = async (ada, name) => (await resumeCheckpoint({ name }, ada.context())).checkpoint;

describe("saving", () => {
  test("keeps the notes and adds the session and the repository", async () => {
    const ada = hookedUser({ git: true });
    ada.write("docs/plan.md", "");
    ada.write("price.js", "");
    await ada.session().turn(PRICES);
    const notes = {
      goal: "Invoices match the till",
      decisions: ["Round half up"],
      failedApproaches: ["toFixed loses cents"],
      nextSteps: ["Fix the VAT test"],
      openQuestions: ["Do refunds round too?"],
    };
    const [, frontMatter, body] = readFileSync((await save(ada, notes)).path, "utf8").split(/^---$/m);
    expect(yaml.parse(frontMatter)).toMatchObject({
      created: expect.stringMatching(/^\d{4}-.*Z$/),
      branch: "main",
      trigger: "manual",
      topic: notes.goal,
      restored: false,
    });
    const mechanical = [ada.git("rev-parse", "--short=7", "HEAD"), "Open the shop", "`price.js` (untracked)"];
    for (const part of [...Object.values(notes).flat(), PRICES, ...mechanical, "in flight: `docs/plan.md`"]) {
      expect(body).toContain(part);
    }
  });

  test("redacts the notes, the topic, the branch, commits and file names, also in the copy's name", async () => {
    const ada = hookedUser({ git: true });
    const [note, topic, branch, commit, file] = [1, 2, 3, 4, 5].map(fakeToken);
    ada.git("switch", "--quiet", "--create", branch);
    ada.git("commit", "--quiet", "--allow-empty", `--message=Use ${commit}`);
    ada.write(`${file}.md`, "");
    const saved = await save(ada, { note, topic, out: ada.box.folder("copies") });
    const written = `${textUnder(ada.state)} ${textUnder(ada.box.folder("copies"))} ${saved.copy}`.toLowerCase();
    expect(
      [note, topic, branch, commit, file].filter((token) => written.includes(token.slice(4, 20).toLowerCase())),
    ).toEqual([]);
  });

  test("writes a dated copy, never over another, and the copy does not count as a change", async () => {
    const ada = hookedUser({ git: true });
    const options = { topic: "VAT & rounding", note: "Half done", out: "docs/handoffs" };
    const { checkpoint } = await save(ada, options);
    await save(ada, options);
    const day = checkpoint.created.slice(0, 10);
    expect(filesUnder(join(ada.project, "docs")).map((file) => basename(file))).toEqual([
      `${day}-vat-rounding-2.md`,
      `${day}-vat-rounding.md`,
    ]);
    expect(await ada.session().start()).toContain("are as they were");
  });

  test("keeps notes whose session cannot be told, and guesses none", async () => {
    const ada = hookedUser();
    for (const prompt of [PRICES, SEARCH]) ada.session().records.user(prompt).say("Done.").install(ada.home);
    const { checkpoint } = await save(ada, { note: "Half done" });
    expect(checkpoint).toMatchObject({ reduced: expect.stringContaining("not clear"), topic: "Half done" });
    expect(checkpoint.body).not.toMatch(/lantern|accents/);
    await expect(save(ada, { note: "x", session: "no-such-id" })).rejects.toMatchObject({ code: "session-not-found" });
  });

  test("carries notes that have no session into the next mechanical save, and not into other notes", async () => {
    const ada = hookedUser();
    await save(ada, { goal: SEARCH });
    expect((await save(ada, { goal: "Invoices match the till" })).checkpoint.body).not.toContain(SEARCH);
    const session = ada.session();
    await session.turn(PRICES);
    await session.end();
    expect(await ada.session().start()).toMatch(new RegExp(`Invoices match the till.*${PRICES}`, "s"));
  });

  test("takes notes up to the limit and refuses longer ones", async () => {
    const ada = hookedUser({ limits: { noteBytes: 10 } });
    await expect(save(ada, { note: "12345678901" })).rejects.toMatchObject({ code: "past-limit" });
    await save(ada, { note: "1234567890" });
    expect(await ada.list()).toHaveLength(1);
  });
});

describe("resuming", () => {
  test("takes the latest waiting, archives it, and loses nothing", async () => {
    const ada = hookedUser();
    const older = await save(ada, { goal: SEARCH });
    const newer = await save(ada, { goal: PRICES });
    expect((await resume(ada)).name).toBe(newer.checkpoint.name);
    expect((await ada.list()).map(({ state }) => state)).toEqual(["restored", "waiting"]);
    expect((await resume(ada)).name).toBe(older.checkpoint.name);
    expect((await resume(ada, newer.checkpoint.name)).body).toBe(newer.checkpoint.body);
  });

  test("finds one by name as people paste it, by topic or by its copy, and never guesses", async () => {
    const ada = hookedUser();
    const { checkpoint, copy, path } = await save(ada, { goal: PRICES, out: "docs" });
    await save(ada, { goal: "Round the corners" });
    const { name } = checkpoint;
    for (const typed of [` "${name}" `, `${name.toUpperCase()}.md`, name.slice(-6), "LANTERN price", copy, path]) {
      expect((await resume(ada, typed)).name, typed).toBe(name);
    }
    await expect(resume(ada, "round")).rejects.toMatchObject({ code: "usage" });
    await expect(resume(ada, "missing.md")).rejects.toMatchObject({ code: "checkpoint-not-found" });
    await expect(resume(hookedUser())).rejects.toMatchObject({ code: "checkpoint-not-found" });
  });

  const BY_HAND =
    "---\nTopic: 'VAT: rounding'\ncreated: 2026-03-01\nbranch: vat\n---\n\n## Goal\n\nMatch the café's till\n";
  test.each([
    ["plainly", BY_HAND],
    ["with a byte-order mark, blank lines and CRLF", `\ufeff\n\n${BY_HAND}\n`.replaceAll("\n", "\r\n")],
    ["with spaces after its rules", BY_HAND.replaceAll("---", "---  ")],
    ["with CR alone", BY_HAND.replaceAll("\n", "\r")],
    ["as UTF-16", Buffer.from(`\ufeff${BY_HAND}`, "utf16le")],
  ])("reads a hand-written file saved %s", async (_, content) => {
    const ada = hookedUser();
    expect(await resume(ada, ada.write("notes.md", content))).toMatchObject({
      topic: "VAT: rounding",
      created: "2026-03-01T00:00:00.000Z",
      branch: "vat",
      goal: "Match the café's till",
      body: expect.stringContaining(BY_HAND),
    });
  });

  test("archives a redacted copy of a file, dated as the file is, and leaves the file alone", async () => {
    const ada = hookedUser();
    const content = `# Deploy\n\nUse ${fakeToken("by hand")}\n`;
    const file = ada.write("notes.md", content);
    utimesSync(file, new Date("2026-05-01"), new Date("2026-05-01"));
    await resume(ada, "notes.md");
    await resume(ada, "notes.md");
    expect(await ada.list()).toMatchObject([
      { state: "restored", topic: "Deploy", created: "2026-05-01T00:00:00.000Z" },
    ]);
    expect(textUnder(ada.state)).not.toContain(fakeToken("by hand"));
    expect(readFileSync(file, "utf8")).toBe(content);
  });

  test.each([
    ["is empty", " \n", "usage"],
    ["is not text", Buffer.from([0x89, 0x50, 0, 0]), "usage"],
    ["is larger than", "x".repeat(41), "past-limit"],
    ["is from a newer", '---\nformat: 2\nname: "a"\n---\nx', "newer-format"],
  ])("refuses a file that %s", async (cause, content, code) => {
    const ada = hookedUser({ limits: { checkpointFileBytes: 40 } });
    const refusal = { code, message: expect.stringContaining(cause) };
    await expect(resume(ada, ada.write("notes.md", content))).rejects.toMatchObject(refusal);
    expect((await resume(ada, ada.write("notes.md", "x".repeat(40)))).topic).toBe("notes.md");
  });
});

describe("what an earlier release stored", () => {
  const NAME = "20270104-093000-0001a2b3";
  const now = () => new Date("2027-01-04T12:30:00Z");

  test("a checkpoint is injected", async () => {
    const ada = hookedUser();
    cpSync(fixture("golden", "checkpoint", `${NAME}.md`), Shelf.of(ada.project, ada.context()).fileOf(NAME));
    const start = { hook_event_name: "SessionStart", session_id: "next" };
    expect(await ada.hook("claude", start, { now })).toMatch(/saved 3 hours ago on request.*toFixed loses cents/s);
    expect(await ada.list()).toMatchObject([{ name: NAME, topic: "Invoices match the till", branch: "main" }]);
  });

  test("a copy of one opens on another machine, even with a field of the wrong type", async () => {
    const ada = hookedUser({ git: true });
    const text = readFileSync(fixture("golden", "checkpoint", `${NAME}.md`), "utf8");
    const file = ada.write("copy.md", text.replace('branch: "main"', "branch: 7"));
    const resumed = await resume(ada, file);
    expect(resumed).toMatchObject({ topic: "Invoices match the till", body: expect.stringContaining(PRICES) });
    expect(resumed.branch).toBeUndefined();
  });

  test("a journal becomes a checkpoint", async () => {
    const ada = hookedUser();
    const key = sessionKey({ host: "claude", id: "5e551011-0000-4000-8000-000000000001" });
    const { folder } = Journal.at("/home/ada/shop", key, ada.context());
    expect(filesUnder(fixture("golden", "journal"))).toContain(
      fixture("golden", "journal", basename(folder), "entry.json"),
    );
    cpSync(fixture("golden", "journal", basename(folder)), folder, { recursive: true });
    const journal = new Journal(folder);
    const { checkpoint } = await saveFromJournal(journal, journal.unsaved(), ada.context());
    expect(checkpoint).toMatchObject({
      trigger: "journal",
      topic: PRICES,
      body: expect.stringContaining("still to do"),
    });
  });
});
