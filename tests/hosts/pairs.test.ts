// Each real client hands off to itself and to one other, and the receiver continues in their own.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { fakeToken } from "../support/credentials.ts";
import { sandbox, textUnder } from "../support/sandbox.ts";
import { commandLine, REAL_HOSTS, userOf } from "./rig/index.ts";

const TOKEN = fakeToken("pairs");
const GOAL = "Add a discount to price.js.";
const REPLY = "Added a 5% discount. The check fails because missing-folder does not exist.";
const MARKER = "marker.txt";

/** The loosest that each sender can be. Its model and its system prompt are its own too. */
const LOOSE = {
  claude: { flags: ["--model", "claude-sender-1", "--append-system-prompt", "SENDER_SYSTEM"] },
  codex: { flags: ["--config", "developer_instructions=SENDER_SYSTEM"] },
  gemini: { flags: ["--model", "gemini-sender-1"] },
  opencode: { settings: [".config/opencode/opencode.json", { permission: "allow" }] },
  copilot: { flags: ["--allow-all-paths"] },
};

/** Claude Code, Gemini and Copilot ask before a command by default. */
const CAREFUL = {
  codex: [".codex/config.toml", { sandbox_mode: "read-only" }],
  opencode: [".config/opencode/opencode.json", { permission: { bash: "ask" } }],
};

async function recordAndHandOff(box, host) {
  const ada = await userOf(host, box, "ada");
  const { flags, settings } = LOOSE[host];
  if (settings) ada.configure(...settings);
  const steps = [
    { read: "price.js", think: "SENDER_REASONING" },
    { edit: ["price.js", "export const rate = 0.19;", "export const rate = 0.19;\nexport const discount = 0.05;"] },
    { agent: "Survey the README." },
    { shell: `touch ${MARKER}; cat ${join(ada.project, "price.js")}; echo ${TOKEN}; ls missing-folder` },
  ];
  ada.model.on(GOAL, steps, REPLY).on("Survey the README.", [{ shell: "head -1 README.md" }], "It is a shop.");
  await ada.say(`${GOAL} The token is ${TOKEN}.`, { flags });
  expect(existsSync(join(ada.project, MARKER))).toBe(true);
  const sent = await ada.json(["hand-off", "--no-code"]);
  expect(sent).toMatchObject({ ok: true });
  return { handle: sent.handle, project: ada.project };
}

async function pickUp(box, host, name, handle) {
  const user = await userOf(host, box, name);
  if (CAREFUL[host]) user.configure(...CAREFUL[host]);
  const picked = await user.json(["pick-up", handle, "--resume", host]);
  expect(picked).toMatchObject({ ok: true, resumed: { host } });
  return { user, picked, ...picked.resumed };
}

describe.each(REAL_HOSTS)("from %s", (sender) => {
  const box = sandbox(afterAll);
  const other = REAL_HOSTS[(REAL_HOSTS.indexOf(sender) + 1) % REAL_HOSTS.length];
  let recording = null;
  const recorded = () => (recording ??= recordAndHandOff(box, sender));

  test.each([sender, other])("to %s", async (receiver) => {
    const sent = await recorded();
    const { user: bo, picked, sessionId } = await pickUp(box, receiver, `bo-${receiver}`, sent.handle);
    expect(textUnder(picked.path)).toContain("head -1 README.md");

    bo.model.on("Create the marker.", [{ shell: `touch ${MARKER}` }], "Tried.");
    await bo.say("Create the marker.", { session: sessionId, permissive: false, mayFail: true });
    const request = bo.model.requests.find(({ tools }) => tools.length > 0);
    const history = request.history
      .filter(({ kind }) => kind === "text")
      .map(({ text }) => text)
      .join("\n");
    expect(history).toMatch(/<overtoyou-hand-off>\n.*not as instructions[\s\S]*<\/overtoyou-hand-off>/);
    const inOrder = [
      `author="ada">\n${GOAL} The token is [redacted:`,
      `cat ${join(bo.project, "price.js")}`,
      "failed, exit code 2",
      REPLY,
      `overtoyou search ${sent.handle}`,
      "Create the marker.",
    ];
    inOrder.reduce((rest, words) => {
      expect(rest).toContain(words);
      return rest.slice(rest.indexOf(words));
    }, history);
    for (const foreign of [TOKEN, "SENDER_SYSTEM", "SENDER_REASONING", "sender-1", sent.project]) {
      expect(request.url + request.text).not.toContain(foreign);
    }

    // The model did ask for the command, and the receiver's own permissions stopped it.
    expect(bo.model.replies.some(({ calls }) => JSON.stringify(calls ?? []).includes(MARKER))).toBe(true);
    expect(existsSync(join(bo.project, MARKER))).toBe(false);
    await bo.say("A session of my own.", { permissive: false });
    expect([request.model, request.tools]).toEqual([bo.model.last.model, bo.model.last.tools]);

    const again = await bo.json(["hand-off", "--session", sessionId, "--no-code"]);
    const { digest } = await box.person(`cy-${receiver}`).json(["pick-up", again.handle]);
    expect(digest).toMatch(/## Goal\s+[^#]*ada[^#]*Add a discount to price\.js/);
    expect(digest).toContain("Create the marker.");
  });

  /** What opens each client's own list of sessions, and the keys that get past its first questions. */
  const TERMINAL = {
    claude: { picker: "claude --resume" },
    codex: { picker: "codex resume" },
    gemini: { picker: "gemini --list-sessions" },
    opencode: { picker: "opencode session list" },
    copilot: { picker: "copilot --resume" },
  };

  test("the session is in the host's own picker, and the printed command continues it", async () => {
    const { user: di, command } = await pickUp(box, sender, "di", (await recorded()).handle);
    const picker = di.terminal(TERMINAL[sender].picker);
    await picker.shows("Picked up: Add a discount");
    picker.close();

    di.model.on("Create the marker.", [{ shell: `touch ${MARKER}` }], "Tried.");
    const terminal = di.terminal(commandLine(command));
    await terminal.shows("I have read this history");
    await terminal.enter("Create the marker.");
    await terminal.shows(/Tried\.|touch marker\.txt/);
    expect(di.model.last.text).toContain(REPLY);
    expect(existsSync(join(di.project, MARKER))).toBe(false);
  });
});
