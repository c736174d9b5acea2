// The real clients, wired by the real `install`: does the model receive the checkpoint?
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { hookStatus } from "../../src/engine/checkpoint/hook-status.ts";
import { fakeToken } from "../support/credentials.ts";
import { detachedJobs } from "../support/detached.ts";
import { sandbox } from "../support/sandbox.ts";
import { REAL_HOSTS, userOf } from "./rig/index.ts";

const GOAL = "Round every lantern price to whole cents";
const OTHER_GOAL = "Make the search ignore accents";
const TOKEN = fakeToken("continuity");
const WAIT = { timeout: 120_000 };
const FRAME = /<overtoyou-checkpoint>.*?<\/overtoyou-checkpoint>/gs;

/** Gemini escapes the angle brackets of whatever a hook gives it. */
const checkpointsIn = ({ text }) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").match(FRAME) ?? [];

async function newcomer(host) {
  const user = await userOf(host, sandbox(), "ada");
  onTestFinished(() => detachedJobs(user.home));
  user.model.on(
    GOAL,
    [{ write: ["round.js", "export const cents = 100;\n"] }],
    "The file is there; the rounding is still to do.",
  );
  return user;
}

async function wired(host) {
  const user = await newcomer(host);
  expect(await user.json(["install", host])).toMatchObject({ ok: true });
  if (host === "codex") await trustHooks(user);
  return user;
}

/** Codex runs no hook until its user has said so in the terminal. */
async function trustHooks(user) {
  const terminal = user.terminal("codex --no-daemon");
  await terminal.shows(/trust all/i);
  await terminal.press("Down", "Enter");
  const hooks = Object.keys(JSON.parse(readFileSync(join(user.home, ".codex/hooks.json"), "utf8")).hooks);
  const trusted = () => readFileSync(join(user.home, ".codex/config.toml"), "utf8").match(/trusted_hash/g);
  await expect.poll(trusted, WAIT).toHaveLength(hooks.length);
  terminal.close();
}

async function expectNoFailure(user) {
  await detachedJobs(user.home);
  expect((await hookStatus(user.context())).filter(({ failure }) => failure)).toEqual([]);
}

describe.each(REAL_HOSTS)("%s", (host) => {
  test("after a restart the model receives the checkpoint, once and redacted", async () => {
    const ada = await wired(host);
    await ada.say(`${GOAL}. The deploy key is ${TOKEN}`);
    expect(checkpointsIn(ada.model.last)).toEqual([]);
    await detachedJobs(ada.home);

    await ada.say("Where were we?");
    const [checkpoint, ...more] = checkpointsIn(ada.model.last);
    expect(checkpoint).toContain(GOAL);
    expect(checkpoint).toContain("the rounding is still to do");
    expect(checkpoint).toContain("round.js");
    expect(more).toEqual([]);
    expect(ada.model.last.text).not.toContain(TOKEN);

    await ada.say("And now?", { session: "latest" });
    expect(checkpointsIn(ada.model.last).length).toBeLessThanOrEqual(1);
    await expectNoFailure(ada);
  });

  test("after compaction the model receives that session's checkpoint", async () => {
    const ada = await wired(host);
    await ada.say(GOAL);
    await ada.compact();
    await ada.say("What is left?", { session: "latest" });
    expect(checkpointsIn(ada.model.last).at(-1)).toContain("the rounding is still to do");
    await expectNoFailure(ada);
  });

  test("the save_checkpoint tool saves the session that calls it, and not another of the project", async () => {
    const ada = await wired(host);
    await ada.say(GOAL);
    ada.model.on(OTHER_GOAL, [{ mcp: ["overtoyou", "save_checkpoint", { next_steps: ["Fold the accents"] }] }]);
    const flags = host === "claude" ? ["--allowedTools", "mcp__plugin_overtoyou_overtoyou__save_checkpoint"] : [];
    await ada.say(OTHER_GOAL, { flags });
    await expectNoFailure(ada);
    const { checkpoints } = await ada.json(["checkpoint", "list"]);
    const manual = checkpoints.filter(({ trigger }) => trigger === "manual");
    expect(manual).toEqual([expect.objectContaining({ host, goal: OTHER_GOAL })]);
  });
});

test("after /clear in Claude Code's terminal the model receives the cleared session's checkpoint", async () => {
  const ada = await wired("claude");
  const terminal = ada.terminal("claude --permission-mode acceptEdits");
  await terminal.shows(/accept edits/i);
  await terminal.enter(GOAL);
  await terminal.shows(/still to do/);
  await terminal.enter("/clear");
  await terminal.enter("Where were we?");
  await expect.poll(() => ada.model.last.text, WAIT).toContain("Where were we?");
  expect(checkpointsIn(ada.model.last)).toEqual([expect.stringMatching(new RegExp(`at /clear.*${GOAL}`, "s"))]);
  await terminal.shows(/Noted/);
  await terminal.enter("/exit");
  await terminal.shows("[exited");
  await expectNoFailure(ada);
});

test("Codex, while it does not trust the hooks, gets the checkpoint with the first tool result", async () => {
  const ada = await newcomer("codex");
  await ada.json(["install", "codex"]);
  await ada.say(GOAL);
  // The server may outlast its client, so the save may not even have been started yet.
  await expect.poll(() => ada.json(["checkpoint", "list"]), WAIT).toMatchObject({ checkpoints: [{}] });

  ada.model.on("Any hand-offs", [{ mcp: ["overtoyou", "list_handoffs", {}] }], "None.");
  await ada.say("Any hand-offs?");
  const results = ada.model.last.history.filter(({ kind }) => kind === "result").map(({ text }) => text);
  expect(results.join()).toMatch(new RegExp(`Nothing has been handed off.*as its host disconnected.*${GOAL}`, "s"));
});
