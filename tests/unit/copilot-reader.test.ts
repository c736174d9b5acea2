import { expect, test } from "vitest";
import { findSessions } from "../../src/engine/hosts/sessions.ts";
import { asLines, readWritten } from "../support/host-sessions.ts";
import { sandbox } from "../support/sandbox.ts";

const event = (type, data) => ({ type, data });
const start = event("session.start", { sessionId: "abcd", context: { cwd: "/work/shop" } });
const tool = (name, given, ending) => [
  event("assistant.message", { toolRequests: [{ toolCallId: name, name, arguments: given }] }),
  event("tool.execution_start", { toolCallId: name, toolName: name, arguments: given }),
  event("tool.execution_complete", {
    toolCallId: name,
    ...(typeof ending === "string"
      ? { success: true, result: { content: ending } }
      : { success: false, error: ending }),
  }),
];
const read = (...records) => readWritten([start, ...records.flat()]);

test("takes only typed words as the user's", async () => {
  const session = await read(
    event("user.message", { content: "Fix it", transformedContent: "Fix it\nFrom a hook" }),
    event("user.message", { content: "A skill's body", source: "skill-pdf" }),
    event("user.message", { content: "Keep going", isAutopilotContinuation: true }),
    event("user.message", { content: "No Redis", delivery: "steering" }),
    event("system.notification", { content: "Private rule", kind: { type: "instruction_discovered" } }),
  );
  expect(session.events).toEqual([
    { type: "user", text: "Fix it" },
    { type: "user", via: "mid-turn", text: "No Redis" },
  ]);
  for (const text of ["From a hook", "skill's body", "Private rule"]) expect(session.unsent).toContain(text);
});

test("gives questions, plans and refusals with their reasons", async () => {
  const requestedSchema = { properties: { store: { enum: ["Redis", "Disk"] } } };
  const refusal = { code: "denied", message: "The user rejected this tool call. User feedback: Not that" };
  const { events } = await read(
    tool("ask_user", { message: "Where?", requestedSchema }, "User responded: Disk"),
    tool("exit_plan_mode", { summary: "1. Cache" }, "Plan approved! Exited plan mode."),
    tool("bash", { command: "rm -r cache" }, refusal),
  );
  expect(events).toMatchObject([
    { type: "question", text: "Where?", options: ["Redis", "Disk"] },
    { via: "answer", text: "Disk" },
    { type: "plan", text: "1. Cache" },
    { type: "verdict", approved: true },
    { kind: "shell" },
    { status: "rejected" },
    { via: "rejection", text: "Not that" },
  ]);
});

test("follows the todos through the agent's SQL", async () => {
  const { events } = await read(
    [
      "INSERT INTO todos (id, title) VALUES ('a', 'Don''t; (really), stop'), ('b', 'Test'), ('c', 'Ship'), ('d', 'Rest');",
      "update todos set status = 'done', updated_at = datetime('now') where id in ('a', 'b'); DELETE FROM todos WHERE id = 'd'",
      "UPDATE todos SET status='in_progress' WHERE id='b'",
      "UPDATE todos SET status = 'done' WHERE id = (SELECT 1)",
    ].flatMap((query) => tool("sql", { query }, "Done")),
  );
  expect(events.findLast(({ type }) => type === "todos").items).toEqual([
    { text: "Don't; (really), stop", status: "done" },
    { text: "Test", status: "in-progress" },
    { text: "Ship", status: "pending" },
  ]);
});

test.each([
  ["123-copilot-tool-output-9-ab.txt", "whole"],
  ["private.txt", expect.stringContaining("Output too large")],
])("reads saved output from %s only if Copilot would have written it", async (name, output) => {
  const box = sandbox();
  const cut = `Output too large to read at once. Saved to: ${box.write(`tmp/${name}`, "whole")}\nPreview`;
  const { events } = await readWritten([start, ...tool("bash", { command: "ls" }, cut)], {
    env: { HOME: box.root, TMPDIR: box.folder("tmp") },
  });
  expect(events[1].output).toEqual(output);
});

test.each([
  [true, "Cache: part 2"],
  [false, "Fix it"],
])("lists a session by its name only if someone chose it (%s)", async (chosen, title) => {
  const box = sandbox();
  box.write("state/session-state/abcd/events.jsonl", asLines([start, event("user.message", { content: "Fix it" })]));
  box.write("state/session-state/abcd/workspace.yaml", `name: 'Cache: part 2'\nuser_named: ${chosen}\n`);
  const context = box.person("ada", { COPILOT_HOME: box.folder("state") }).context();
  expect(await findSessions({}, context)).toMatchObject([{ id: "abcd", cwd: "/work/shop", title }]);
});
