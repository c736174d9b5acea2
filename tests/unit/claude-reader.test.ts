import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { frame } from "../../src/engine/frame.ts";
import { chooseSession } from "../../src/engine/hosts/choose.ts";
import { Transcriber } from "../../src/engine/transcript/transcriber.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { filesUnder, fixture, sandbox } from "../support/sandbox.ts";

async function transcribe(file, context = sandbox().person("ada").context()) {
  const transcriber = new Transcriber(await chooseSession({ session: file }, context));
  const [events, unsent] = [[], []];
  for await (const items of transcriber.items(() => {}))
    for (const item of items) "event" in item ? events.push(item.event) : unsent.push(item.unsent);
  const said = events.filter(({ type, subagent }) => type === "user" && !subagent).map(({ text }) => text);
  return {
    events,
    said,
    unsent: unsent.join("\n"),
    text: JSON.stringify(events),
    skipped: transcriber.skipped,
    info: transcriber.info,
  };
}

const read = (content, limits) => {
  const box = sandbox();
  return transcribe(box.write("session.jsonl", String(content)), box.person("ada").context({ limits }));
};
const begin = (cwd = "/home/ada/shop") => new ClaudeSession(cwd).user("Fix the cart.");
const recorded = (name) =>
  transcribe(
    filesUnder(fixture("sessions", "claude", name)).find(
      (file) => /projects.[^\\/]+.[^\\/]+\.jsonl$/.test(file) && !file.includes("subagents"),
    ),
  );

describe("sessions that the real client wrote", () => {
  test("a spilled result is whole, an image is a note, and reasoning stays at home", async () => {
    const { events, text, skipped, unsent } = await recorded("a");
    expect(events.find(({ output }) => output?.includes("lantern 02400")).output).toMatch(
      /^lantern 00001.*tail PLANT_HERE\s*$/s,
    );
    expect(events.filter(({ exitCode }) => exitCode)).toMatchObject([{ status: "failed", exitCode: 2 }]);
    expect(events.findLast(({ type }) => type === "todos").items.map(({ status }) => status)).toEqual([
      "done",
      "done",
      "in-progress",
    ]);
    expect(skipped).toEqual({ image: 1 });
    expect(text).not.toMatch(/Plan first|signature|iVBOR|\/home\/ada/);
    expect(unsent).toContain("Plan first");
  });

  test("a subagent, parallel calls and a compaction are all there", async () => {
    const { events, info } = await recorded("b");
    expect(events.filter(({ subagent }) => subagent).map(({ type }) => type)).toEqual([
      "user",
      "call",
      "result",
      "agent",
    ]);
    expect(events.filter(({ turn, type }) => turn === 2 && type === "result")).toHaveLength(3);
    expect(events.filter(({ type }) => type === "compaction")).toHaveLength(1);
    expect(info).toMatchObject({ title: "README survey", turns: 3, branch: "main" });
  });

  test("a rewound turn and the user's instruction file do not travel", async () => {
    const { said, text, events } = await recorded("c");
    expect(said).toHaveLength(2);
    expect(text).not.toMatch(/Check the git state|Private preference|acceptEdits/);
    expect(events).toContainEqual(expect.objectContaining({ kind: "shell", command: "echo bang" }));
  });
});

test("lines in the client's own layout, which are skimmed, read as they do when parsed whole", async () => {
  const session = begin().say("Looking.");
  const fork = session.leaf;
  session.user("A wrong turn.").tool("lookup", { uuid: "not the record's" }, "x".repeat(3000)).leaf = fork;
  session.record("progress", { data: { type: "hook_progress", uuid: fork } });
  session.user("The right turn.").tool("Task", { prompt: "Survey." }, `Found it.${" ".repeat(3000)}A note.`);
  session.records.at(-1).toolUseResult = { uuid: "nor this", content: [{ type: "text", text: "Found it." }] };
  session.tool("lookup", { uuid: "not the record's" }, "y".repeat(3000)).say("Done.");
  const ownLayout = session.records.map(({ parentUuid, isSidechain, type, data, message, ...rest }) =>
    JSON.stringify({ parentUuid, isSidechain, type, data, message, ...rest }),
  );
  const skimmed = await read(ownLayout.join("\n"));
  expect(skimmed).toEqual(await read(ownLayout.map((line) => ` ${line}`).join("\n")));
  expect(skimmed.said).toEqual(["Fix the cart.", "The right turn."]);
  expect(skimmed.events.find(({ type }) => type === "result").output).toBe("Found it.");
});

describe("the live branch", () => {
  test.each([
    ["a prompt", (session) => session.user("Use Kafka.").say("On it.")],
    ["a reply", (session) => session.say("Kafka it is.").shell("install Kafka", "x".repeat(5000))],
  ])("drops a rewound branch that begins with %s, and learns from it", async (_, abandon) => {
    const session = begin().say("Looking.");
    const fork = session.leaf;
    abandon(session).leaf = fork;
    const { text, unsent, said } = await read(session.user("Use an index.").say("Done."));
    expect(text).not.toContain("Kafka");
    expect(unsent).toContain("Kafka");
    expect(said).toEqual(["Fix the cart.", "Use an index."]);
  });

  test("follows a rewind to before the first prompt", async () => {
    const session = begin().say("Looking.");
    session.leaf = null;
    expect((await read(session.user("Start again."))).said).toEqual(["Start again."]);
  });

  test("keeps what came before a missing parent, and a repeated record once", async () => {
    const session = begin().say("Looking.");
    session.records.push(session.records[0]);
    session.leaf = "gone";
    expect((await read(session.user("Go on."))).said).toEqual(["Fix the cart.", "Go on."]);
  });
});

describe("what the user typed", () => {
  const rule = "Never touch the schema.";
  const queue = (session, operation, content) => session.records.push({ type: "queue-operation", operation, content });
  const attach = (session) => session.record("attachment", { attachment: { type: "queued_command", prompt: rule } });

  test.each([
    ["the queue alone", (session) => queue(session, "enqueue", rule)],
    ["an attachment alone", attach],
    ["both", (session) => [queue(session, "enqueue", rule), queue(session, "remove"), attach(session)]],
    [
      "the queue and then a prompt",
      (session) => [queue(session, "enqueue", rule), queue(session, "dequeue"), session.user(rule)],
    ],
  ])("appears once when it is in %s", async (_, type) => {
    const session = begin().shell("ls");
    type(session);
    expect((await read(session.say("Done."))).said).toEqual(["Fix the cart.", rule]);
  });

  test("is not what was pulled back from the queue, or what the harness wrote", async () => {
    const session = begin();
    queue(session, "enqueue", rule);
    queue(session, "popAll", rule);
    session
      .user("<command-name>/cost</command-name>\n<command-args></command-args>")
      .user("<local-command-stdout>Total cost</local-command-stdout>")
      .user("[Request interrupted by user]")
      .user("<task-notification><summary>Agent done</summary></task-notification>")
      .user("A skill's body", { isMeta: true })
      .user([
        { type: "text", text: "<ide_opened_file>a.ts</ide_opened_file>" },
        { type: "text", text: "Why?" },
      ])
      .user(
        "<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>167</command-args>",
      );
    expect((await read(session)).said).toEqual(["Fix the cart.", "Why?", "/review 167"]);
  });

  test("includes answers and the reason for a rejection", async () => {
    const { events } = await read(
      begin()
        .tool(
          "AskUserQuestion",
          { questions: [{ question: "Refund?", options: [{ label: "Yes" }] }] },
          'User has answered your questions: "Refund?"="Ask "finance" first". You can go on.',
        )
        .tool(
          "ExitPlanMode",
          { plan: "1. Index" },
          "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nToo risky",
          true,
        ),
    );
    expect(events.slice(1)).toMatchObject([
      { type: "question", text: "Refund?" },
      { type: "user", via: "answer", text: 'Ask "finance" first' },
      { type: "plan", text: "1. Index" },
      { type: "verdict", approved: false },
      { type: "user", via: "rejection", text: "Too risky", turn: 1 },
    ]);
  });
});

describe("what does not travel", () => {
  test("the hand-off's own unanswered call, though an earlier answered one does", async () => {
    const session = begin().shell("overtoyou hand-off --dry-run", "shown");
    session.assistant({
      type: "tool_use",
      id: "own",
      name: "Bash",
      input: { command: 'node "/a b/overtoyou.mjs" hand-off' },
    });
    const { events } = await read(session);
    expect(events.flatMap(({ command }) => command ?? [])).toEqual(["overtoyou hand-off --dry-run"]);
  });

  test("reasoning written into a reply, and a hook's words in the user's role", async () => {
    const session = begin().say("<thinking>\nPerhaps.\n</thinking>\n\nThe <thinking> tag is unclosed.");
    const { events, unsent } = await read(session.user("Operation stopped by hook: not on main"));
    expect(events.map(({ text }) => text)).toEqual(["Fix the cart.", "The <thinking> tag is unclosed."]);
    expect(unsent).toMatch(/Perhaps.*not on main/s);
  });

  test("a checkpoint that we injected, and reminders added to a result", async () => {
    const output = `own\n\n<system-reminder>\nCLAUDE.md says hush\n</system-reminder>\n${frame("checkpoint", "old goal")}`;
    const { events } = await read(begin().tool("mcp__overtoyou__list_handoffs", {}, output));
    expect(events.at(-1).output.trim()).toBe("own");
  });

  test("a side file outside the session's own folder, or behind a link", async () => {
    const box = sandbox();
    const outside = box.write("elsewhere/private.txt", "not for sending");
    mkdirSync(join(box.root, "session", "tool-results"), { recursive: true });
    symlinkSync(outside, join(box.root, "session", "tool-results", "link.txt"));
    const spill = (path) => `<persisted-output>\nOutput too large (9KB). Full output saved to: ${path}\n\nPreview`;
    const session = begin().shell("a", spill(outside)).shell("b", spill("/x/tool-results/link.txt"));
    const { text, skipped } = await transcribe(session.save(join(box.root, "session.jsonl")));
    expect(text).not.toContain("not for sending");
    expect(skipped).toEqual({ "side-file": 2 });
  });

  test("short lines that each bring in a large side file are not all held at once", async () => {
    const box = sandbox();
    box.write("session/tool-results/large.txt", "x".repeat(1 << 20));
    const spill = "<persisted-output>\nOutput too large (1MB). Full output saved to: /x/large.txt\n\nPreview";
    const file = begin().shell("a", spill).shell("b", spill).shell("c", spill).save(join(box.root, "session.jsonl"));
    const session = await chooseSession({ session: file }, box.person("ada").context());
    const batches = await Array.fromAsync(session.items());
    const large = batches.map((items) => items.filter(({ event }) => event?.output?.length === 1 << 20).length);
    expect(large.filter(Boolean)).toEqual([1, 1, 1]);
  });
});

describe("damaged files", () => {
  test("a byte-order mark, CRLF and blank lines change nothing", async () => {
    const clean = String(begin().shell("ls", "x".repeat(5000)).say("Done."));
    const [saved, plain] = [await read(`\ufeff${clean.replaceAll("\n", "\r\n\r\n")}`), await read(clean)];
    expect([saved.events, saved.skipped]).toEqual([plain.events, {}]);
  });

  test("bad, null, unknown and torn lines are counted, and the rest is read", async () => {
    const [first, ...rest] = String(begin().say("Done.")).split("\n");
    const { events, skipped } = await read(
      [first, "{oops", "null", '{"type":"novel"}', ...rest, '{"type":"us'].join("\n"),
    );
    expect(events).toHaveLength(2);
    expect(skipped).toEqual({ malformed: 3, unknown: 1 });
  });

  test("a record is read up to its limits and left out past them", async () => {
    const session = begin().say("y".repeat(3000));
    const longest = JSON.stringify(session.records[1]).length;
    expect((await read(session, { recordBytes: longest, recordDepth: 4 })).skipped).toEqual({});
    expect((await read(session, { recordBytes: longest - 1 })).skipped).toEqual({ oversized: 1 });
    expect((await read(session, { recordDepth: 3 })).skipped).toEqual({ oversized: 1 });
  });

  test("a session is read up to its limit and refused past it", async () => {
    const { length } = String(begin());
    expect((await read(begin(), { sessionBytes: length })).events).toHaveLength(1);
    await expect(read(begin(), { sessionBytes: length - 1 })).rejects.toMatchObject({ code: "past-limit" });
  });

  test("a format in which nothing is recognised is an error", async () => {
    await expect(read('{"type":"novel","parentUuid":null}\n')).rejects.toMatchObject({
      code: "session-not-understood",
    });
  });
});

test.each([
  [
    "/home/ada/shop",
    "/home/ada/shop/src/a.ts /home/ada/shop2 file:///home/ada/.npmrc /mnt/home/ada",
    "<project>/src/a.ts ~/shop2 file://~/.npmrc /mnt/home/ada",
  ],
  ["/home/ada/shop", "ls >/home/ada/shop/home/ada/list", "ls ><project>/home/ada/list"],
  ["/app", "<path>/app/a.ts</path> 2>/app/log", "<path><project>/a.ts</path> 2><project>/log"],
  ["C:\\work\\app", "c:\\work\\app\\src\\a.ts and /c/work/app/b.ts", "<project>/src/a.ts and <project>/b.ts"],
  ["/app", "cd /app/src; GET https://x.test/app src/**/app", "cd <project>/src; GET https://x.test/app src/**/app"],
])("paths under %s are written portably", async (cwd, output, portable) => {
  const { events } = await read(begin(cwd).edit("src/a.ts", "a", "b").shell("ls", output));
  expect([events[1].changes[0].path, events.at(-1).output]).toEqual(["src/a.ts", portable]);
});

test.each([
  ["the folder that it is kept under, after a rename", "-srv-new", "/srv/new"],
  ["its first folder, when it is kept under that", "-srv-old", "/srv/old"],
  ["its first folder, when it names none that it is kept under", "-srv-other", "/srv/old"],
  ["its first folder, when it was copied elsewhere", "Downloads", "/srv/old"],
])("a session's project is %s", async (_, keptUnder, project) => {
  const box = sandbox();
  const session = begin("/srv/old").say("Renaming it.");
  session.cwd = "/srv/new";
  const file = session.record("progress", { data: {} }).save(join(box.root, keptUnder, "session.jsonl"));
  expect((await chooseSession({ session: file }, box.person("ada").context())).cwd).toBe(project);
});
