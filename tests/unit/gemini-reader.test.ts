import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { chooseSession } from "../../src/engine/hosts/choose.ts";
import { projectHash } from "../../src/engine/hosts/gemini/folders.ts";
import { findSessions } from "../../src/engine/hosts/sessions.ts";
import { asLines, readSession, readWritten, textsOf } from "../support/host-sessions.ts";
import { sandbox } from "../support/sandbox.ts";

const ID = "0123abcd-0000-4000-8000-000000000000";
const header = { sessionId: ID, projectHash: projectHash("/work/shop"), lastUpdated: "2026-01-02T00:00:00Z" };
const user = (id, content = id) => ({ id, type: "user", content });
const agent = (id, content = id) => ({ id, type: "gemini", content });
const tool = (name, args, output, fields) => ({
  ...agent(name, ""),
  toolCalls: [
    { id: name, name, args, status: "success", result: [{ functionResponse: { response: { output } } }], ...fields },
  ],
});
const compaction = (copies, removeIds) => [
  user("summary", "<state_snapshot>So far</state_snapshot>"),
  agent("thanks", "Got it. Thanks for the additional context!"),
  ...copies,
  { $patch: { removeIds } },
];
const read = (...records) => readWritten([header, ...records.flat()]);
const words = async (...records) => (await read(...records)).events.map(({ text, summary }) => text ?? summary);

describe("replaying the log", () => {
  const twoTurns = [user("u1"), agent("a1"), user("u2"), agent("a2")];
  const compacted = [...twoTurns, ...compaction([user("u2*", "u2"), agent("a2*", "a2")], ["u1", "a1", "u2", "a2"])];

  test.each([
    ["a repeated id replaces the message in its place", [...twoTurns, agent("a1", "new")], ["u1", "new", "u2", "a2"]],
    ["a rewind drops what follows", [...twoTurns, { $rewindTo: "u2" }, user("u3")], ["u1", "a1", "u3"]],
    ["a removal takes back", [...twoTurns, { $patch: { removeIds: ["u2", "a2"] } }], ["u1", "a1"]],
    ["making room loses nothing", [...twoTurns, { $patch: { removeIds: ["u1", "a1"] } }], ["u1", "a1", "u2", "a2"]],
    ["a whole list replaces the old", [...twoTurns, { $set: { messages: [user("u1"), agent("a3")] } }], ["u1", "a3"]],
    ["a compaction repeats nothing", compacted, ["u1", "a1", "u2", "a2", "So far"]],
    ["a rewind reaches through a compaction's copies", [...compacted, { $rewindTo: "u2*" }], ["u1", "a1"]],
    [
      "a prompt that Gemini drops on resuming stays",
      [user("u1"), user("u2", "<hook_context>x</hook_context>\nu2"), agent("a2"), { $patch: { removeIds: ["u2"] } }],
      ["u1", "u2", "a2"],
    ],
  ])("%s", async (_, records, expected) => {
    expect(await words(records)).toEqual(expected);
  });

  test.each([{ $rewindTo: "write_file" }, { $patch: { removeIds: ["write_file"] } }])(
    "a refused edit stays after %j",
    async (removal) => {
      const refused = tool("write_file", { file_path: "a.js", content: "x" }, undefined, { status: "cancelled" });
      const { events } = await read(user("u1"), refused, removal);
      expect(events.slice(1)).toMatchObject([{ changes: [{ path: "a.js" }] }, { status: "rejected" }]);
    },
  );
});

test("keeps hook output, instruction files and attached files at home", async () => {
  const context = "\n\n--- Newly Discovered Project Context ---\nPrivate rule\n--- End Project Context ---";
  const session = await read(
    user("u1", [{ text: "Fix @a.js" }, { text: "--- Content from referenced files ---" }, { text: "Attached" }]),
    { ...user("u2", "A command's template"), displayContent: "/review a.js" },
    tool("read_file", { file_path: "a.js" }, `code${context}\n\n<hook_context>From a hook</hook_context>`),
  );
  expect(session.events.map(({ text, output }) => text ?? output)).toEqual([
    "Fix @a.js",
    "/review a.js",
    undefined,
    "code",
  ]);
  for (const text of ["Attached", "template", "Private rule", "From a hook"]) expect(session.unsent).toContain(text);
});

test("gives todos, questions, plans and words typed mid-turn", async () => {
  const { events } = await read(
    tool("write_todos", { todos: [{ description: "Cache", status: "in_progress" }] }, "Updated"),
    tool("ask_user", { questions: [{ question: "Where?", options: [{ label: "Disk" }] }] }, '{"answers":{"0":"Disk"}}'),
    tool("write_file", { file_path: "/tmp/plans/cache.md", content: "1. Cache" }, "Written"),
    tool("exit_plan_mode", {}, "Plan rejected. User feedback: Too big\n\nThe plan is stored at: there"),
    user("u", "User steering update:\n<user_input>\nNo Redis\n</user_input>\nInternal instruction"),
  );
  expect(events.filter(({ type }) => type !== "call" && type !== "result")).toEqual([
    { type: "todos", items: [{ text: "Cache", status: "in-progress" }] },
    { type: "question", text: "Where?", options: ["Disk"] },
    { type: "user", via: "answer", text: "Disk" },
    { type: "plan", text: "1. Cache" },
    { type: "verdict", approved: false },
    { type: "user", via: "rejection", text: "Too big" },
    { type: "user", via: "mid-turn", text: "No Redis" },
  ]);
});

describe("a session in one JSON document", () => {
  const output = "Command: npm test\nDirectory: (root)\nOutput: 1 failed\nError: (none)\nExit Code: 1\nSignal: (none)";
  const messages = [
    user("Fix it"),
    tool("read_file", { absolute_path: "/work/shop/src/a.js" }, "code"),
    tool("run_shell_command", { command: "npm test" }, output),
  ];
  const document = JSON.stringify({ ...header, messages }, null, 2);

  test.each([
    ["as written", document],
    ["on one line", JSON.stringify({ ...header, messages })],
    [
      "with its keys sorted",
      JSON.stringify({ lastUpdated: "", messages, projectHash: header.projectHash, sessionId: ID }),
    ],
    ["with a byte-order mark and CRLF", `\ufeff${document.replaceAll("\n", "\r\n")}`],
  ])("is found and read %s, with the project that its hash stands for", async (_, text) => {
    const box = sandbox();
    box.write(`ada/.gemini/tmp/${header.projectHash}/chats/session-2026-01-02T00-00-0123abcd.json`, text);
    const context = box.person("ada").context();
    expect(await findSessions({}, context)).toMatchObject([{ id: ID, cwd: "/work/shop", title: "Fix it" }]);
    const session = await readSession(ID, context);
    expect(session.events.at(-1)).toMatchObject({ status: "failed", exitCode: 1, output: "1 failed" });
    expect(session.skipped).toEqual({});
  });

  test("is read as far as it goes when it is torn", async () => {
    const session = await readWritten(document.slice(0, -100));
    expect(textsOf(session, "user")).toEqual(["Fix it"]);
    expect(session.skipped).toEqual({ malformed: 1 });
  });
});

describe("output that Gemini saved to a file", () => {
  async function outputWith(prepare) {
    const box = sandbox();
    const cut = "Output too large. Showing a part. For full output see: /anywhere/out.txt\npart";
    const file = box.write("tmp/shop/chats/session.jsonl", asLines([header, tool("web_fetch", {}, cut)]));
    prepare(box, join("tmp/shop/tool-outputs", `session-${ID}`));
    const { events, skipped } = await readSession(file, box.person("ada").context());
    return [events[1].output, skipped];
  }

  test("is read from the session's own folder", async () => {
    expect(await outputWith((box, folder) => box.write(join(folder, "out.txt"), "whole"))).toEqual(["whole", {}]);
  });

  test.runIf(process.platform !== "win32")("is not read through a link", async () => {
    const link = (box, folder) => symlinkSync(box.write("private", "private"), join(box.folder(folder), "out.txt"));
    expect(await outputWith(link)).toEqual(["part", { "side-file": 1 }]);
  });
});

describe("inside Gemini, which gives no id", () => {
  function choose(...commands) {
    const box = sandbox();
    const ada = box.person("ada", { GEMINI_CLI: "1" });
    box.write("ada/.gemini/tmp/shop/.project_root", ada.project);
    for (const [index, command] of commands.entries()) {
      const waiting = tool("run_shell_command", { command }, undefined, { status: "scheduled" });
      const records = [{ ...header, sessionId: `id-${index}` }, user("u1"), waiting];
      box.write(`ada/.gemini/tmp/shop/chats/session-${index}.jsonl`, asLines(records));
    }
    return chooseSession({}, ada.context());
  }

  test("it is the session that is waiting for us", async () => {
    expect((await choose("npm test", "overtoyou hand-off", "npm test")).id).toBe("id-1");
  });

  test.each([[["npm test"]], [["overtoyou hand-off", "overtoyou hand-off"]]])(
    "it is no guess among %j",
    async (commands) => {
      await expect(choose(...commands)).rejects.toMatchObject({ code: "session-ambiguous" });
    },
  );
});
