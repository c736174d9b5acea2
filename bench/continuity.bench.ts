// What a host waits for: hooks beside a bare `node -e 0`, and the MCP tools.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { detachedJobs } from "../tests/support/detached.ts";
import { connectOverStdio } from "../tests/support/mcp.ts";
import { sandbox } from "../tests/support/sandbox.ts";
import { growSession } from "./inputs.ts";
import { measure, measureCall, overtoyou } from "./measure.ts";

const HOOK = overtoyou("hook", "--host", "claude");

function setUp(megabytes, changedFiles = 1) {
  const box = sandbox();
  const ada = box.person("ada");
  ada.git("init", "--quiet");
  ada.git("commit", "--quiet", "--allow-empty", "--message=Begin");
  for (let index = 0; index < changedFiles; index++) box.write(`ada/project/src/${index % 50}/${index}.js`, "");
  return { ada, session: growSession(join(ada.home, "session.jsonl"), ada.project, megabytes) };
}

test.each([
  [1, 1, "a 1 MB session"],
  [100, 1, "a 100 MB session"],
  [1, 5000, "5,000 changed files"],
])("hooks: %i MB, %i changed", async (megabytes, changedFiles, setting) => {
  const { ada, session } = setUp(megabytes, changedFiles);
  const payload = (hook_event_name, session_id = session.id) =>
    JSON.stringify({
      hook_event_name,
      session_id,
      cwd: ada.project,
      transcript_path: session_id === session.id && session.file,
    });
  const run = (input) => String(spawnSync(HOOK[0], HOOK.slice(1), { env: ada.env, input }).stdout);
  const after = (prepare) => () => {
    prepare();
    return HOOK;
  };

  run(payload("Stop"));
  await detachedJobs(ada.home);
  measure(ada, { name: `Hook after a turn, ${setting}`, command: after(session.grow), input: payload("Stop") });

  run(payload("SessionEnd"));
  await detachedJobs(ada.home);
  // A session that ends with no prompt leaves the checkpoint waiting.
  const leaveWaiting = () => run(payload("SessionEnd", "next"));
  const start = payload("SessionStart", "next");
  run(start);
  measure(ada, {
    name: `Hook at a start with a checkpoint waiting, ${setting}`,
    command: after(leaveWaiting),
    input: start,
  });
  leaveWaiting();
  expect(run(start)).toContain("Now look at");
  await detachedJobs(ada.home);
});

test("MCP tools", async () => {
  const { ada, session } = setUp(1);
  const clients = [];
  await measureCall("MCP server, start and handshake", async () => clients.push(await connectOverStdio(ada)), 5);
  const tool = (name, args) =>
    measureCall(`MCP \`${name}\`, 1 MB session`, async (round) => {
      const { isError, text } = await clients[0].use(name, await args?.(round));
      expect(isError, text).toBeFalsy();
    });
  await tool("save_checkpoint", () => ({ session: session.file, goal: "Round prices" }));
  await tool("resume");
  await tool("hand_off", (round) => ({ session: session.file, note: `Round ${round}` }));
  await tool("list_handoffs");
  const handles = (await ada.json(["list"])).publications.map(({ handle }) => handle);
  await tool("pick_up", (round) => ({ handle: handles[round] }));
  await tool("search_handoff", (round) => ({ handle: handles[round], text: "exports" }));
  await Promise.all(clients.map((client) => client.close()));
  await detachedJobs(ada.home);
});
