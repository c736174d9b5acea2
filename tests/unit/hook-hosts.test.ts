// Each host's payloads and answers, over sessions that the real clients wrote.
import { appendFileSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { hookStatus } from "../../src/engine/checkpoint/hook-status.ts";
import { hookedUser } from "../support/hooked.ts";
import { installScenario, readSession, textsOf } from "../support/host-sessions.ts";
import { filesUnder, fixture } from "../support/sandbox.ts";

const common = (name, fields) => (id, file, cwd) => ({
  hook_event_name: name,
  session_id: id,
  transcript_path: file,
  cwd,
  ...fields,
});
const cursor = (name) => (id, file, cwd) => ({
  hook_event_name: name,
  conversation_id: id,
  transcript_path: file,
  workspace_roots: [cwd],
});
const specific = ({ hookSpecificOutput }) => hookSpecificOutput.additionalContext;
const CLAUDE = { turn: common("Stop"), start: common("SessionStart", { source: "startup" }), injected: specific };

const HOSTS = {
  claude: CLAUDE,
  codex: CLAUDE,
  gemini: { ...CLAUDE, turn: common("AfterAgent") },
  copilot: {
    turn: (sessionId, transcriptPath, cwd) => ({ sessionId, transcriptPath, cwd }),
    start: (sessionId, _, cwd) => ({ sessionId, cwd, source: "new" }),
    injected: ({ additionalContext }) => additionalContext,
  },
  cursor: { turn: cursor("stop"), start: cursor("sessionStart"), injected: (answer) => answer.additional_context },
};

async function recorded(host) {
  const ada = hookedUser();
  const file = installScenario(ada.box, ada, host, "a").find((each) => each.endsWith(".jsonl"));
  const [prompt] = textsOf(await readSession(file, ada.context()), "user");
  return { ada, file, words: prompt.slice(0, 24) };
}

test.each(Object.keys(HOSTS))("what %s journals reaches the next session, whatever its host", async (host) => {
  const { ada, file, words } = await recorded(host);
  await ada.hook(host, HOSTS[host].turn("one", file, ada.project));
  for (const [next, { start, injected }] of Object.entries(HOSTS)) {
    expect(injected(JSON.parse(await ada.hook(next, start("two", null, ada.project)))), next).toContain(words);
    await ada.hook(next, common("SessionEnd")("two", null, ada.project));
  }
});

test.each([
  ["codex", common("Stop")],
  ["copilot", common("Stop")],
  ["cursor", cursor("stop")],
])("%s is recognised when it runs the hooks that were written for Claude Code", async (host, turn) => {
  const { ada, file, words } = await recorded(host);
  await ada.hook("claude", turn("one", file, ada.project));
  expect(await ada.list()).toMatchObject([{ host, body: expect.stringContaining(words) }]);
});

test("Gemini, which starts no hook after a compaction, gets its checkpoint with the next prompt, once", async () => {
  const { ada, file, words } = await recorded("gemini");
  const send = (name, fields) => ada.hook("gemini", common(name, fields)("one", file, ada.project));
  await send("AfterAgent");
  await send("PreCompress", { trigger: "auto" });
  expect((await hookStatus(ada.context())).map(({ event }) => event)).toEqual(["turn"]);
  expect(await send("BeforeAgent")).toBeUndefined();

  const summary = { id: "summary", type: "user", content: [{ text: "<state_snapshot>So far</state_snapshot>" }] };
  appendFileSync(file, `${JSON.stringify(summary)}\n`);
  await send("AfterAgent");
  await send("SessionEnd");
  expect(await send("SessionStart", { source: "resume" })).toBeUndefined();
  expect(JSON.parse(await send("BeforeAgent")).hookSpecificOutput).toEqual({
    hookEventName: "BeforeAgent",
    additionalContext: expect.stringContaining(words),
  });
  expect(await send("BeforeAgent")).toBeUndefined();
});

test("OpenCode's checkpoint is built from what its plugin sent, without a turn that was undone", async () => {
  const ada = hookedUser();
  const file = filesUnder(fixture("sessions", "opencode", "a")).find((each) => each.endsWith(".json"));
  const { info, messages } = JSON.parse(readFileSync(file, "utf8"));
  const [prompt] = textsOf(await readSession(file, ada.context()), "user");
  const send = (name, fields, id = info.id) => ada.hook("opencode", common(name, fields)(id, undefined, ada.project));
  const undone = { info: { id: "msg_undone", role: "user" }, parts: [{ type: "text", text: "Never mind the tax" }] };
  await send("Stop", { records: [...messages, undone] });
  expect((await ada.list())[0].body).toContain("Never mind");

  await send("SessionEnd", { records: [{ removed: "msg_undone" }, { session: { title: "Lantern prices" } }] });
  const text = await send("SessionStart", { source: "startup" }, "ses_next");
  expect(text).toMatch(/^<overtoyou-checkpoint>.*# Lantern prices/s);
  expect(text).toContain(prompt.slice(0, 24));
  expect(text).not.toContain("Never mind");
});
