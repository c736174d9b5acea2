// What the hooks keep, for how long, and what becomes of it.
import { appendFileSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { runJob } from "../../src/engine/checkpoint/background.ts";
import { copiesIn, copyNewPart } from "../../src/engine/checkpoint/copies.ts";
import { hookStatus } from "../../src/engine/checkpoint/hook-status.ts";
import { Journal } from "../../src/engine/checkpoint/journal.ts";
import { LIMITS } from "../../src/engine/limits.ts";
import { saveCheckpoint } from "../../src/engine/operations/save-checkpoint.ts";
import { fakeToken } from "../support/credentials.ts";
import { DAY, hookedUser, MINUTE } from "../support/hooked.ts";
import { filesUnder, textUnder } from "../support/sandbox.ts";

const PRICES = "Round every lantern price to whole cents";
const SEARCH = "Make the search ignore accents";
const TAX = "Never round the tax before the total";

const copyOf = (ada) => readFileSync(copiesIn(Journal.all(ada.context())[0].folder).at(-1), "utf8");

describe("the journal", () => {
  test("stands for a checkpoint when the host wrote its file only after the last hook", async () => {
    const ada = hookedUser();
    const quick = ada.session();
    await quick.send("Stop");
    await quick.end();
    quick.records.user(PRICES).say("Done.").save(quick.file);
    expect(await ada.session().start()).toContain(PRICES);
    expect(await ada.list()).toHaveLength(1);
  });

  test("stands for a checkpoint after a crash, even if the host's file is gone", async () => {
    const ada = hookedUser();
    const crashed = ada.session();
    await crashed.turn(PRICES);
    await crashed.turn(TAX);
    rmSync(crashed.file);
    expect(existsSync(join(ada.state, "checkpoints"))).toBe(false);
    expect(await ada.session().start()).toMatch(new RegExp(`session that crashed.*${PRICES}.*${TAX}`, "s"));
  });

  test("reads only what is new in the session", () => {
    const { box } = hookedUser();
    const file = box.write("session.jsonl", "old\n".repeat(500_000));
    const pieces = [];
    copyNewPart(file, box.folder("journal"), Number.POSITIVE_INFINITY);
    appendFileSync(file, "new\n");
    copyNewPart(file, box.folder("journal"), 4, (piece) => pieces.push(String(piece)));
    expect(pieces).toEqual(["new\n"]);
    expect(readFileSync(copiesIn(box.folder("journal"))[0]).equals(readFileSync(file))).toBe(true);
  });

  test("leaves a large turn, and the save at the end, to a detached process", async () => {
    const ada = hookedUser({ limits: { journalInlineBytes: 2000 } });
    const jobs = [];
    const session = ada.session({ detach: async (job) => jobs.push(job) });
    await session.turn(PRICES);
    expect(jobs).toEqual([]);
    await session.turn(TAX, "long ".repeat(400));
    await session.end();
    expect(jobs.map(({ task }) => task)).toEqual(["catch-up", "save"]);
    expect(copyOf(ada)).not.toContain(TAX);
    await runJob(jobs[0], ada.context());
    expect(copyOf(ada)).toBe(readFileSync(session.file, "utf8"));
  });

  test("keeps what a host drops when it rewrites its file", async () => {
    const ada = hookedUser();
    const session = ada.session();
    await session.turn(PRICES);
    Object.assign(session.records, { records: [], leaf: null });
    await session.turn(TAX);
    expect((await ada.list())[0].body).toMatch(new RegExp(`${PRICES}.*${TAX}`, "s"));
  });

  test("is owner-only, lets no credential out, and publishes nothing", async () => {
    const ada = hookedUser();
    const token = fakeToken("journal");
    await ada.work(`${token} is the key. ${PRICES}`);
    expect(copyOf(ada)).toContain(token);
    const shown = [await ada.session().start(), textUnder(join(ada.state, "checkpoints"))];
    expect(shown).toEqual([expect.stringContaining("[redacted:"), expect.stringContaining("[redacted:")]);
    expect(shown.join()).not.toContain(token);
    expect(filesUnder(ada.box.store)).toEqual([]);
    const open = filesUnder(ada.state)
      .flatMap((file) => [file, dirname(file)])
      .filter((path) => process.platform !== "win32" && statSync(path).mode & 0o077);
    expect(open).toEqual([]);
  });

  test.each([
    [-MINUTE, true],
    [MINUTE, false],
  ])("%i ms past its time is kept: %s. Its work is not lost", async (past, kept) => {
    const ada = hookedUser();
    const crashed = ada.session();
    await crashed.start();
    await crashed.turn(PRICES);
    const [journal] = Journal.all(ada.context());
    ada.wait(LIMITS.journalKeptMs + past);
    await ada.session({ cwd: ada.box.folder("elsewhere") }).start();
    expect(existsSync(journal.folder)).toBe(kept);
    expect(await ada.list()).toMatchObject([{ topic: PRICES }]);
  });
});

describe("the mechanical save", () => {
  test.each([
    [MINUTE, /Its notes were written 1 minute ago\./],
    [300 * MINUTE, /Its notes were written 5 hours ago and may be out of date\./],
  ])("%i ms after a save with notes keeps them, with their age", async (elapsed, age) => {
    const ada = hookedUser();
    const session = ada.session();
    await session.turn(PRICES);
    await session.save({ failedApproaches: ["toFixed loses cents"] });
    ada.wait(elapsed);
    await session.turn(TAX);
    await session.end();
    const text = await ada.session().start();
    expect(text).toMatch(age);
    expect(text).toMatch(new RegExp(`toFixed loses cents.*${TAX}`, "s"));
  });

  test("keeps work that has no prompt before it", async () => {
    const ada = hookedUser();
    const session = ada.session();
    session.records.shell("npm test", "1 failed", 1).say("The VAT test still fails.").save(session.file);
    await session.end();
    expect(await ada.session().start()).toContain("The VAT test still fails.");
  });

  test("overwrites nothing when two sessions end, and two saves are made, in one millisecond", async () => {
    const ada = hookedUser();
    const instant = new Date();
    const now = () => instant;
    const [one, other] = [ada.session({ now }), ada.session({ now })];
    await Promise.all([one.turn(PRICES), other.turn(SEARCH)]);
    await Promise.all([one.end(), other.end()]);
    await Promise.all(["a", "b"].map((topic) => saveCheckpoint({ session: one.file, topic }, ada.context({ now }))));
    expect((await ada.list()).map(({ topic }) => topic).sort()).toEqual([SEARCH, PRICES, "a", "b"]);
  });

  test.each([
    ["the host's variable", (session) => ({ CLAUDE_CODE_SESSION_ID: session.id })],
    ["the project's folder", () => ({})],
  ])("finds a session that the payload does not name from %s", async (source, variables) => {
    const ada = hookedUser();
    const session = ada.session();
    session.records.user(PRICES).say("Done.").save(session.file);
    if (source.includes("variable")) ada.session().records.user(SEARCH).install(ada.home);
    await ada.hook("claude", { hook_event_name: "SessionEnd" }, { env: { ...ada.env, ...variables(session) } });
    expect(await ada.list()).toMatchObject([{ topic: PRICES, trigger: "exit" }]);
  });

  test("of a session that cannot be read is reduced, and the failure is noted", async () => {
    const ada = hookedUser();
    const session = ada.session();
    ada.box.write(session.file.slice(ada.box.root.length), '{"format":"of next year"}\n');
    await session.send("Stop");
    await session.end();
    expect(await ada.session().start()).toContain("built in a reduced form");
    expect(await hookStatus(ada.context())).toContainEqual(
      expect.objectContaining({ event: "save", failure: expect.objectContaining({ code: "session-not-understood" }) }),
    );
  });
});

test("pruning removes old checkpoints that we wrote, but never the newest with notes", async () => {
  const ada = hookedUser();
  await (await ada.work(SEARCH)).save({ note: "Older notes" });
  const { path } = await (await ada.work(PRICES)).save({ note: "Newer notes" });
  ada.wait(20 * DAY);
  await ada.work(TAX);
  const strangers = ["notes.md", "20200101-000000-000abcde.md"].map((name) => join(dirname(path), name));
  for (const file of strangers) writeFileSync(file, "Mine");

  ada.wait(LIMITS.checkpointKeptMs - 10 * DAY);
  await ada.session().start();
  expect((await ada.list()).map(({ topic }) => topic)).toEqual([TAX, PRICES]);
  ada.wait(100 * DAY);
  await ada.session().start();
  expect(filesUnder(dirname(path))).toEqual([path, ...strangers].sort());
});
