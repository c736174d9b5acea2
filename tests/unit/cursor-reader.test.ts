import { expect, test } from "vitest";
import { asLines, readSession, readWritten } from "../support/host-sessions.ts";
import { sandbox } from "../support/sandbox.ts";

const user = (text) => ({ role: "user", message: { content: [{ type: "text", text }] } });
const tool = (name, input) => ({ role: "assistant", message: { content: [{ type: "tool_use", name, input }] } });

test("finds a flat transcript of this project, whose folder's name cannot be decoded", async () => {
  const box = sandbox();
  const ada = box.person("ada");
  const slug = ada.project.slice(1).replace(/[^A-Za-z0-9]/g, "-");
  box.write(`ada/.cursor/projects/${slug}/agent-transcripts/abcd.jsonl`, asLines([user("Fix it")]));
  expect(await readSession(undefined, ada.context())).toMatchObject({
    id: "abcd",
    cwd: ada.project,
    events: [{ type: "user", text: "Fix it" }],
  });
});

test("gives no result for a command, since Cursor records none", async () => {
  const { events } = await readWritten([
    tool("Shell", { command: "npm test" }),
    { type: "turn_ended", status: "aborted" },
  ]);
  expect(events.map(({ type }) => type)).toEqual(["call", "notice"]);
});

test("gives questions, plans, deletions and tools that are called indirectly", async () => {
  const { events } = await readWritten([
    tool("AskQuestion", { questions: [{ prompt: "Where?", options: [{ id: "d", label: "Disk" }] }] }),
    tool("CreatePlan", { plan: "1. Cache" }),
    tool("CallDynamicTool", { namespace: "cursor", toolName: "Delete", arguments: { path: "a.js" } }),
    tool("CallMcpTool", { server: "docs", toolName: "find", arguments: { text: "cache" } }),
  ]);
  expect(events).toMatchObject([
    { type: "question", text: "Where?", options: ["Disk"] },
    { type: "plan", text: "1. Cache" },
    { changes: [{ path: "a.js", deleted: true }] },
    { type: "result" },
    { tool: "mcp__docs__find", input: { text: "cache" } },
  ]);
});
