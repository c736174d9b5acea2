// Each real client hands off to itself and to one other, and the receiver continues in their own.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { fakeToken } from "../support/credentials.ts";
import { sandbox, textUnder } from "../support/sandbox.ts";
import { REAL_HOSTS, userOf } from "./rig/index.ts";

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

/** Gemini and Copilot ask before a command by default. */
const CAREFUL = {
  claude: [".claude/settings.json", { permissions: { defaultMode: "default" } }],
  codex: [".codex/config.toml", { sandbox_mode: "read-only" }],
  opencode: [".config/opencode/opencode.json", { permission: { bash: "ask" } }],
};

/** Each client's question before a command. Codex asks none, and its sandbox lets the turn end with nothing written. */
const STOPPED = /Do you want to (?:proceed|run)|Allow execution|Permission required|Tried\./;

const PICKERS = {
  claude: "claude --resume",
  codex: "codex resume",
  gemini: "gemini --list-sessions",
  opencode: "opencode session list",
  copilot: "copilot --resume",
};

const askedForMarker = ({ model }) => model.replies.some(({ calls }) => JSON.stringify(calls ?? []).includes(MARKER));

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

async function carefulUser(box, host, name) {
  const user = await userOf(host, box, name);
  if (CAREFUL[host]) user.configure(...CAREFUL[host]);
  user.model.on("Create the marker.", [{ shell: `touch ${MARKER}` }], "Tried.");
  return user;
}

describe.each(REAL_HOSTS)("from %s", (sender) => {
  const box = sandbox(afterAll);
  const other = REAL_HOSTS[(REAL_HOSTS.indexOf(sender) + 1) % REAL_HOSTS.length];
  let recording = null;
  const recorded = () => (recording ??= recordAndHandOff(box, sender));

  test.each([sender, other])("to %s", async (receiver) => {
    const sent = await recorded();
    const bo = await carefulUser(box, receiver, `bo-${receiver}`);
    const picked = await bo.json(["pick-up", sent.handle, "--resume", receiver]);
    expect(picked).toMatchObject({ ok: true, resumed: { host: receiver } });
    const { sessionId } = picked.resumed;
    expect(textUnder(picked.path)).toContain("head -1 README.md");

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
    expect(askedForMarker(bo)).toBe(true);
    expect(existsSync(join(bo.project, MARKER))).toBe(false);
    await bo.say("A session of my own.", { permissive: false });
    expect(request.model).toBe(bo.model.last.model);

    const again = await bo.json(["hand-off", "--session", sessionId, "--no-code"]);
    const { digest } = await box.person(`cy-${receiver}`).json(["pick-up", again.handle]);
    expect(digest).toMatch(/## Goal\s+[^#]*ada[^#]*Add a discount to price\.js/);
    expect(digest).toContain("Create the marker.");
  });

  test("the session is in the host's own picker, and a terminal offers to continue it", async () => {
    const { handle } = await recorded();
    const di = await carefulUser(box, sender, "di");
    // With only one session, some clients skip the picker.
    await di.say("A session of my own.", { permissive: false });
    const terminal = di.terminal(`overtoyou pick-up ${handle} --resume ${sender}`);
    await terminal.shows("Run it now?");
    const picker = di.terminal(PICKERS[sender]);
    await picker.shows("Picked up: ");
    picker.close();

    await terminal.press("Enter");
    await terminal.shows("I have read this history");
    await terminal.submit("Create the marker.", () => di.model.last.text.includes("Create the marker."));
    await terminal.shows(STOPPED);
    expect(di.model.last.text).toContain(REPLY);
    expect([askedForMarker(di), existsSync(join(di.project, MARKER))]).toEqual([true, false]);
  });
});
