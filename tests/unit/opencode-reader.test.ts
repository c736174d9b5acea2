import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findSessions } from "../../src/engine/hosts/sessions.ts";
import { readSession, readWritten } from "../support/host-sessions.ts";
import { fixture, sandbox } from "../support/sandbox.ts";

const PARENT = "ses_d284891e9ffeFeAqm0wFEqEXjE";
const text = (words, fields) => ({ id: words, type: "text", text: words, ...fields });
const user = (id, ...parts) => ({ info: { id, role: "user" }, parts });
const agent = (id, ...parts) => ({ info: { id, role: "assistant" }, parts });
const tool = (name, input, state) => ({
  type: "tool",
  tool: name,
  callID: name,
  state: { status: "completed", input, ...state },
});
const read = (messages, info) => readWritten(JSON.stringify({ info: { id: "ses_1", ...info }, messages }, null, 2));

test.each([
  [{ messageID: "m3" }, ["one", "a", "b"]],
  [{ messageID: "m2", partID: "b" }, ["one", "a"]],
])("leaves out what follows the revert %j", async (revert, expected) => {
  const session = await read([user("m1", text("one")), agent("m2", text("a"), text("b")), user("m3", text("two"))], {
    revert,
  });
  expect(session.events.map((event) => event.text)).toEqual(expected);
  expect(session.unsent).toContain("two");
});

test("keeps attached files, skills and instruction files at home", async () => {
  const session = await read([
    user("m1", text("Fix @a.js"), text("Attached", { synthetic: true }), { type: "file", mime: "text/plain" }),
    agent(
      "m2",
      tool("read", { filePath: "a.js" }, { output: "code\n\n<system-reminder>\nPrivate rule\n</system-reminder>" }),
      tool("skill", { name: "pdf" }, { output: "A skill's body" }),
    ),
  ]);
  expect(session.events.flatMap((event) => event.text ?? event.output ?? [])).toEqual(["Fix @a.js", "code", ""]);
  for (const words of ["Attached", "Private rule", "skill's body"]) expect(session.unsent).toContain(words);
});

test("gives questions, refusals, interruptions and words typed mid-turn", async () => {
  const error = "The user rejected permission to use this specific tool call with the following feedback: Not that";
  const { events } = await read([
    agent("m1", tool("question", { questions: [{ question: "Where?" }] }, { metadata: { answers: [["Disk"]] } })),
    agent("m2", tool("bash", { command: "rm -r cache" }, { status: "error", error })),
    { info: { role: "assistant", time: { completed: 20 }, error: { name: "MessageAbortedError" } }, parts: [] },
    { info: { role: "user", time: { created: 10 } }, parts: [text("No Redis")] },
  ]);
  expect(events).toMatchObject([
    { type: "question", text: "Where?" },
    { via: "answer", text: "Disk" },
    { kind: "shell" },
    { status: "rejected" },
    { via: "rejection", text: "Not that" },
    { type: "notice" },
    { via: "mid-turn", text: "No Redis" },
  ]);
});

test("refuses to open the database", async () => {
  const box = sandbox();
  const file = box.write("opencode.db", "");
  await expect(readSession(file, box.person("ada").context())).rejects.toThrow("was not opened");
});

describe.runIf(process.platform !== "win32")("with a stand-in for the command", () => {
  function standIn({ data }) {
    const box = sandbox();
    const log = join(box.root, "log");
    const script = `#!/bin/sh
      echo "$* pure=$OPENCODE_PURE" >> '${log}'
      [ "$1" = export ] || exit 1
      cat '${fixture("sessions", "opencode", "b")}'/export-$2.json || { echo "Session not found" >&2; exit 1; }`;
    chmodSync(box.write("bin/opencode", script), 0o755);
    if (data) box.write("ada/.local/share/opencode/opencode.db", "");
    const context = box.person("ada", { PATH: `${box.folder("bin")}:${process.env.PATH}` }).context();
    return { context, runs: () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []) };
  }

  test("exports a session and its subagent without plugins, and leaves no copy", async () => {
    const { context, runs } = standIn({ data: true });
    const { events } = await readSession(PARENT, context);
    expect(events.find(({ subagent, command }) => subagent && command).command).toBe("head -1 README.md");
    expect(runs().filter((run) => !/^export ses_\w+ pure=1$/.test(run))).toEqual([]);
    expect(readdirSync(join(context.stateFolder, "scratch"))).toEqual([]);
  });

  test("an unknown id is an error", async () => {
    const { context } = standIn({ data: true });
    await expect(readSession(`${PARENT}x`, context)).rejects.toMatchObject({ code: "session-not-found" });
  });

  test("does not start it without its data, nor for another host's id", async () => {
    const [unused, used] = [standIn({ data: false }), standIn({ data: true })];
    await findSessions({}, unused.context);
    await findSessions({ id: "0123abcd" }, used.context);
    expect([...unused.runs(), ...used.runs()]).toEqual([]);
  });

  test("still lists the other hosts when it fails", async () => {
    const { context, runs } = standIn({ data: true });
    expect(await findSessions({}, context)).toEqual([]);
    expect(runs()).toHaveLength(1);
  });
});
