import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { findSessions } from "../../src/engine/hosts/sessions.ts";
import { asLines, installScenario, readSession, readWritten, textsOf } from "../support/host-sessions.ts";
import { sandbox } from "../support/sandbox.ts";

const THREAD = "01a2d7b7-0888-7c40-b6b1-1c25ac15871e";
const FORK = "01a2d7b7-7dc9-7f61-9feb-1bd1a272e8aa";

const meta = { type: "session_meta", payload: { id: THREAD, cwd: "/work/shop" } };
const item = (payload) => ({ type: "response_item", payload });
const shown = (type, fields) => ({ type: "event_msg", payload: { type, ...fields } });
const message = (role, text) => item({ type: "message", role, content: [{ type: "input_text", text }] });
const tool = (id, name, given, output) => [
  typeof given === "string"
    ? item({ type: "custom_tool_call", call_id: id, name, input: given })
    : item({ type: "function_call", call_id: id, name, arguments: JSON.stringify(given) }),
  item({ type: "function_call_output", call_id: id, output }),
];
const read = (...records) => readWritten([meta, ...records.flat()]);

describe("a session that spans files", () => {
  function installed() {
    const box = sandbox();
    const ada = box.person("ada");
    // The longer text makes the recorded byte offsets stale.
    const files = installScenario(box, ada, "codex", "c", (text) => text.replaceAll("PLANT_HERE", "x".repeat(60)));
    return { context: ada.context(), first: files.find((file) => file.endsWith(`${THREAD}.jsonl`)) };
  }

  test("leaves the reverted turn out, even when its first file is the one named", async () => {
    const { context, first } = installed();
    const session = await readSession(first, context);
    expect(textsOf(session, "user")).toEqual([expect.stringContaining("Add a discount"), "What is left to do?"]);
    expect(session.unsent).toContain("Check the git state.");
    expect(session.skipped.rewound).toBeGreaterThan(0);
  });

  test("is listed once, and its fork is filed as itself with the history that it shares", async () => {
    const { context } = installed();
    expect((await findSessions({}, context)).map(({ id }) => id).sort()).toEqual([THREAD, FORK]);
    const fork = await readSession(FORK, context);
    expect(fork.id).toBe(FORK);
    expect(textsOf(fork, "user").slice(1)).toEqual(["What is left to do?", "Where did we stop?"]);
  });

  test("reports an earlier file that is gone", async () => {
    const { context, first } = installed();
    rmSync(first);
    expect((await readSession(THREAD, context)).skipped).toEqual({ "side-file": 1 });
  });
});

test.each([
  ["Discount work", "Discount work"],
  ["Use the key", undefined],
  ["Some other cut promp…", undefined],
])("takes the name %j as a title only if someone chose it", async (thread_name, title) => {
  const box = sandbox();
  box.write(
    `ada/.codex/archived_sessions/rollout-2026-${THREAD}.jsonl`,
    asLines([meta, message("user", "Use the key")]),
  );
  box.write("ada/.codex/session_index.jsonl", asLines([{ id: THREAD, thread_name }]));
  expect((await readSession(THREAD, box.person("ada").context())).title).toBe(title);
});

test("says how to unpack a compressed session", async () => {
  const box = sandbox();
  box.write(`ada/.codex/sessions/2026/01/02/rollout-2026-${THREAD}.jsonl.zst`, "(compressed)");
  await expect(readSession(THREAD, box.person("ada").context())).rejects.toMatchObject({
    remedy: expect.stringContaining("zstd -d"),
  });
});

test("drops the turns that an older client rolled back in place", async () => {
  const turn = (text) => [message("user", text), message("assistant", `Did ${text}`)];
  const rollBack = (num_turns) => shown("thread_rolled_back", { num_turns });
  const session = await read(
    turn("one"),
    turn("two"),
    turn("three"),
    rollBack(1),
    turn("four"),
    rollBack(2),
    turn("five"),
  );
  expect(session.events.map(({ text }) => text)).toEqual(["one", "Did one", "five", "Did five"]);
  expect(session.skipped).toEqual({ rewound: 6 });
});

test("tells unlabelled harness text from a prompt, even one that looks like it", async () => {
  const session = await read(
    message("developer", "Injected by a hook"),
    message("user", "# AGENTS.md instructions for /work/shop\n\nPrivate rule"),
    message("user", "<environment_context>here</environment_context>"),
    message("user", "# Context from my IDE setup:\n\n## Open tabs: a.js\n\n## My request for Codex:\nFix it"),
    message("user", "<div>Why is this red?</div>"),
    shown("user_message", { message: "<div>Why is this red?</div>" }),
  );
  expect(textsOf(session, "user")).toEqual(["Fix it", "<div>Why is this red?</div>"]);
  expect(session.unsent).toMatch(/Injected by a hook[\s\S]*Private rule/);
});

test("reads the first format, which had no envelope", async () => {
  const session = await readWritten([
    { id: THREAD, timestamp: "2025-08-01T00:00:00Z", instructions: null },
    { record_type: "state" },
    message("user", "Hello").payload,
  ]);
  expect(session).toMatchObject({ host: "codex", events: [{ type: "user", text: "Hello" }] });
  expect(session.skipped).toEqual({});
});

test("marks words typed mid-turn, and an interruption", async () => {
  const session = await read(
    shown("task_started"),
    message("user", "Fix it"),
    message("user", "But keep the API"),
    shown("turn_aborted", { reason: "interrupted" }),
    shown("task_started"),
    message("user", "Go on"),
  );
  expect(session.events.map(({ type, via }) => via ?? type)).toEqual(["user", "mid-turn", "notice", "user"]);
});

test.each([
  ["shell", { command: ["bash", "-lc", "npm test"] }, '{"output":"1 failed","metadata":{"exit_code":1}}'],
  ["shell_command", { command: "npm test" }, "Exit code: 1\nWall time: 2 seconds\nOutput:\n1 failed"],
  [
    "exec_command",
    { cmd: "npm test" },
    "Chunk ID: a\nWall time: 2 seconds\nProcess exited with code 1\nOutput:\n1 failed",
  ],
  [
    "exec",
    "text(await tools.exec_command({ cmd: 'npm test' }))",
    'Script completed\nWall time 2 seconds\nOutput:\n{"chunk_id":"a","exit_code":1,"output":"1 failed"}',
  ],
])("gives the command and exit code of %s", async (name, given, output) => {
  expect((await read(tool("c", name, given, output))).events).toMatchObject([
    { kind: "shell", command: "npm test" },
    { status: "failed", exitCode: 1, output: "1 failed" },
  ]);
});

test("gives a slow command no result until it ends", async () => {
  const { events } = await read(
    tool("c", "exec_command", { cmd: "npm test" }, "Chunk ID: a\nProcess running with session ID 7\nOutput:\n"),
    tool(
      "d",
      "write_stdin",
      { session_id: 7, chars: "" },
      "Chunk ID: b\nProcess exited with code 1\nOutput:\n1 failed",
    ),
  );
  expect(events).toMatchObject([{ id: "c" }, { id: "d", command: "npm test" }, { call: "d", exitCode: 1 }]);
});

test("gives each change of a patch, and a refusal", async () => {
  const patch =
    "*** Begin Patch\n*** Update File: a.js\n*** Move to: b.js\n@@ f\n keep\n-old\n+new\n*** Delete File: c.js\n*** End Patch";
  const { events } = await read(tool("c", "apply_patch", patch, "patch rejected by user"));
  expect(events[0].changes).toEqual([
    { path: "a.js", deleted: true },
    { path: "b.js", before: "keep\nold", after: "keep\nnew" },
    { path: "c.js", deleted: true },
  ]);
  expect(events[1].status).toBe("rejected");
});

test("reads todos out of a script, and keeps a script that did something else", async () => {
  const done = "Script completed\nWall time 0 seconds\nOutput:\n";
  const { events } = await read(
    tool("c", "exec", `await tools.update_plan({ plan: [{ step: 'Say "hi"', "status": \`completed\` }] })`, done),
    tool("d", "exec", "text(6 * 7)", `${done}42`),
  );
  expect(events).toMatchObject([
    { type: "todos", items: [{ text: 'Say "hi"', status: "done" }] },
    { tool: "exec", input: { script: "text(6 * 7)" } },
    { output: "42" },
  ]);
});

test("gives questions, answers, a plan and its approval", async () => {
  const questions = [{ id: "q", question: "Which store?", options: [{ label: "Redis" }, { label: "Disk" }] }];
  const { events } = await read(
    tool("c", "request_user_input", { questions }, '{"answers":{"q":{"answers":["Disk"]}}}'),
    message("assistant", "Here it is.\n<proposed_plan>\n1. Write to disk\n</proposed_plan>"),
    message("user", "Implement the plan."),
  );
  expect(events).toEqual([
    { type: "question", text: "Which store?", options: ["Redis", "Disk"] },
    { type: "user", via: "answer", text: "Disk" },
    { type: "agent", text: "Here it is." },
    { type: "plan", text: "1. Write to disk" },
    { type: "verdict", approved: true },
    { type: "user", text: "Implement the plan." },
  ]);
});

test("does not take an unrelated session for a subagent", async () => {
  const box = sandbox();
  const other = [{ type: "session_meta", payload: { id: FORK } }, message("user", "Private")];
  box.write(`rollout-2026-${FORK}.jsonl`, asLines(other));
  const spawn = tool("c", "spawn_agent", { message: "Look" }, JSON.stringify({ agent_id: FORK }));
  const file = box.write(`rollout-2026-${THREAD}.jsonl`, asLines([meta, ...spawn]));
  const session = await readSession(file, box.person("ada").context());
  expect(textsOf(session, "user")).toEqual([]);
  expect(session.skipped).toEqual({ "side-file": 1 });
});
