// The built command, as hosts and people run it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { copiesIn } from "../../src/engine/checkpoint/copies.ts";
import { Journal } from "../../src/engine/checkpoint/journal.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { detachedJobs } from "../support/detached.ts";
import { emitKit } from "../support/kits.ts";
import { connectOverStdio } from "../support/mcp.ts";
import { ENTRY, filesUnder, sandbox } from "../support/sandbox.ts";

const PRICES = "Round every lantern price to whole cents";
const HOOK = ["hook", "--host", "claude"];
const SILENT = { status: 0, stdout: "", stderr: "" };

function setUp(variables) {
  const box = sandbox();
  // With no PATH, a hook can use nothing but Node.
  const ada = box.person("ada", { PATH: "", ...variables });
  onTestFinished(() => detachedJobs(ada.home));
  const session = new ClaudeSession(ada.project).user(PRICES).say("Half of it is done.");
  const file = session.install(ada.home);
  const payload = (hook_event_name, session_id = session.id) =>
    JSON.stringify({ hook_event_name, session_id, transcript_path: file, cwd: ada.project });
  const stored = () =>
    filesUnder(join(ada.context().stateFolder, "checkpoints")).filter((each) => each.endsWith(".md"));
  return { box, ada, file, payload, stored };
}

test("hooks that run at once journal a turn whole; the save outlives its hook; the next start prints it", async () => {
  const { ada, file, payload, stored } = setUp();
  const turns = await Promise.all([1, 2, 3].map(() => ada.run(HOOK, { input: payload("Stop") })));
  expect(turns).toEqual([SILENT, SILENT, SILENT]);
  const copies = copiesIn(Journal.all(ada.context())[0].folder);
  expect(copies.map((copy) => readFileSync(copy, "utf8"))).toEqual([readFileSync(file, "utf8")]);

  expect(await ada.run(HOOK, { input: payload("SessionEnd") })).toEqual(SILENT);
  await expect.poll(stored, { timeout: 50_000 }).toHaveLength(1);
  const { stdout } = await ada.run(HOOK, { input: payload("SessionStart", "next"), cwd: ada.home });
  expect(JSON.parse(stdout)).toEqual({
    hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: expect.stringContaining(PRICES) },
  });
});

test.each([
  ["is empty", () => "", 0],
  ["starts with a byte-order mark and ends in CRLF", (text) => `\ufeff${text}\r\n`, 1],
  ["is UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le"), 1],
  ["names an event that is not ours", (text) => text.replace("Stop", "Notification"), 0],
])("a hook exits 0 in silence when stdin %s", async (_, change, journals) => {
  const { ada, payload } = setUp();
  expect(await ada.run(HOOK, { input: change(payload("Stop")) })).toEqual(SILENT);
  expect(Journal.all(ada.context())).toHaveLength(journals);
});

test.each([
  ["with nothing on it", false],
  ["after the payload", true],
])("a hook exits 0 when stdin stays open %s", async (_, writes) => {
  const { ada, payload } = setUp();
  const child = spawn(process.execPath, [ENTRY, ...HOOK], { env: ada.env, cwd: ada.project });
  if (writes) child.stdin.write(payload("Stop"));
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(Journal.all(ada.context())).toHaveLength(Number(writes));
});

test("a hook that fails exits 0, and doctor shows why", async () => {
  const { box, ada, payload } = setUp();
  const obstacle = box.write("ada/.local/state/overtoyou/journal", "A file where a folder belongs");
  expect(await ada.run(HOOK, { input: payload("Stop") })).toEqual(SILENT);
  expect(await ada.run(["hook", "--host", "codex"], { input: '{"cut off' })).toEqual(SILENT);
  expect((await ada.json(["doctor"])).checks.filter(({ name }) => name === "hooks")).toMatchObject([
    { status: "failed", message: expect.stringMatching(/^claude turn last ran .* and failed: .*journal/) },
    { status: "failed", message: expect.stringMatching(/^codex input .* not a JSON object/) },
  ]);

  rmSync(join(obstacle, "..", ".."), { recursive: true });
  box.write("ada/.local/state", "Now nothing can be written");
  expect(await ada.run(HOOK, { input: payload("Stop") })).toMatchObject({ status: 0, stdout: "" });
});

test("checkpoint save, list and resume", async () => {
  const { ada } = setUp();
  expect(await ada.json(["checkpoint", "resume"])).toMatchObject({
    status: 8,
    error: { code: "checkpoint-not-found" },
  });
  const flags = ["--topic", "Prices", "--next", "Fix the VAT test", "--note-file", "-"];
  const saved = await ada.run(["checkpoint", "save", ...flags], { input: "\ufeffRefunds are untouched\r\n" });
  expect(saved.stdout).toContain("You can start a fresh session now.");
  const resumed = await ada.run(["checkpoint", "resume"]);
  expect(resumed.stdout).toMatch(new RegExp(`Refunds are untouched\n.*Fix the VAT test.*${PRICES}`, "s"));
  expect((await ada.run(["checkpoint", "list"])).stdout).toMatch(/^NAME .*\n\d.* restored +manual, notes .* Prices\n$/);
});

test.each([
  ["closes the pipe", (client) => client.close()],
  ["signals", (client) => process.kill(client.pid, "SIGTERM")],
])("the MCP server saves unsaved work when its client %s", async (_, leave) => {
  const { ada, file, stored } = setUp();
  const client = await connectOverStdio(ada, { name: "claude-code" });
  utimesSync(file, new Date(), new Date(Date.now() + 1000));
  await leave(client);
  await expect.poll(stored, { timeout: 50_000 }).toHaveLength(1);
  await detachedJobs(ada.home);
  expect(readFileSync(stored()[0], "utf8")).toMatch(new RegExp(`trigger: "disconnect".*${PRICES}`, "s"));
});

test("the MCP tools take the store from a Kit before the user's config file, as the command does", async () => {
  const { box, ada } = setUp({ OVERTOYOU_STORE: undefined });
  const [team, own] = [box.folder("ada", "Dropbox", "Hand-offs"), box.folder("ada", "own")];
  const kit = await emitKit(ada, box.folder("repository"), ["--store", team]);
  box.write("ada/.config/overtoyou/config.json", JSON.stringify({ store: own, redaction: { values: ["lantern"] } }));
  const client = await connectOverStdio(ada, { entry: join(kit, "engine", "overtoyou.mjs") });
  expect((await client.use("hand_off")).text).toContain(team);
  expect((await client.use("list_handoffs")).text).toMatch(/Round every \[redacted:/);
  expect(filesUnder(own)).toEqual([]);
  await client.close();
});
