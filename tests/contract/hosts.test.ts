// Every host recorded the same conversations, so what we make of them must be the same.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HOST_NAMES } from "../../src/engine/hosts/names.ts";
import { handOff, pickUp } from "../../src/engine/index.ts";
import { sessions } from "../../src/engine/operations/sessions.ts";
import { isObject } from "../../src/engine/transcript/lines.ts";
import { fakeToken } from "../support/credentials.ts";
import { asLines, installScenario } from "../support/host-sessions.ts";
import { sandbox, textUnder } from "../support/sandbox.ts";

const TOKEN = fakeToken("every host");
const CANARY = "a-field-from-the-future";

/** Each is in some host's files: reasoning, models, system prompts, permissions, ids, image data, the sender's home. */
const METADATA =
  /Plan first|Delegate the survey|belongs in a config|claude-(?:opus|sonnet)|gpt-5|gemini-3|You are (?:Claude|Codex|the GitHub)|_context>|danger-full-access|acceptEdits|(?<![\w-])[0-9a-f]{8}-[0-9a-f]{4}-|\b(?:toolu|msg|ses|call)_[0-9a-zA-Z]{12}|iVBOR|\/home\/ada/;

/** Hands a recorded scenario off as its sender would, and picks it up as someone else. */
async function roundTrip(host, scenario, change = (text) => text) {
  const box = sandbox();
  const ada = box.person("ada");
  const files = installScenario(box, ada, host, scenario, (text, file) =>
    change(text.replaceAll("PLANT_HERE", TOKEN), file),
  );
  const listed = await sessions({}, ada.context());
  // Only OpenCode itself can list its sessions, so its export is named.
  const exported = files.findLast((file) => file.includes("export-"));
  const sent = await handOff({ session: exported ?? listed[0].id }, ada.context());
  const { path, digest } = await pickUp({ target: sent.handle }, box.person("bo").context());
  const events = readFileSync(join(path, "transcript.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
  const source = files.map((file) => readFileSync(file, "utf8")).join("\n");
  return { sent, listed, digest, events, source, travelled: textUnder(path), stored: textUnder(box.store) };
}

const section = (digest, heading) => digest.split(`\n## ${heading}\n`)[1].split("\n## ")[0];
const textsOf = (events, type) => events.filter((each) => each.type === type && !each.subagent).map(({ text }) => text);
const resultOf = (events, command) =>
  events.find(({ call }) => call === events.find((event) => event.command === command).id);

/** Adds a field to each object that the host made, as opposed to a tool's arguments and other free-form maps. */
function withNewField(value) {
  if (Array.isArray(value)) return value.map(withNewField);
  if (!isObject(value)) return value;
  const isFreeForm = (key) => /^(?:input|args|arguments|changes|response)$/.test(key);
  const fields = Object.entries(value).map(([key, child]) => [key, isFreeForm(key) ? child : withNewField(child)]);
  return { ...Object.fromEntries(fields), added: CANARY };
}

function asALaterVersion(text, file) {
  if (file.includes("export-")) return JSON.stringify(withNewField(JSON.parse(text)));
  if (!file.endsWith(".jsonl")) return text;
  return asLines([...text.trim().split("\n").map(JSON.parse), { type: "new-kind", text: CANARY }].map(withNewField));
}

describe.each(HOST_NAMES)("%s", (host) => {
  // Cursor records neither results nor compactions.
  const recordsAll = host !== "cursor";

  test("a change with a failing command gives the same Digest facts", async () => {
    const { sent, digest, events } = await roundTrip(host, "a");
    expect(sent.session).toMatchObject({ host, turns: 3 });
    expect(section(digest, "Goal")).toMatch(/Add a discount to price\.js\. The staging token is \[redacted:.*灯籠 🏮/);
    expect(section(digest, "What the user said")).toMatch(/Print the whole stock list[\s\S]*What is left to do\?/);
    expect(section(digest, "Where it stands")).toMatch(/rerun the checks[\s\S]*apply before tax\?/);
    expect(section(digest, "Findings and decisions")).toContain("keep the tax rate at 19%");
    expect(section(digest, "Files")).toContain("`price.js`, `staging.conf`");
    expect(resultOf(events, "ls missing-folder")?.exitCode).toBe(recordsAll ? 2 : undefined);
  });

  test("a subagent, parallel calls and a compaction give the same events", async () => {
    const { events } = await roundTrip(host, "b");
    const delegation = events.find(({ kind }) => kind === "subagent");
    expect(new Set(events.flatMap(({ subagent }) => subagent ?? []))).toEqual(new Set([delegation.id]));
    expect(events.flatMap(({ changes = [] }) => changes).map(({ path }) => path)).toEqual(["NOTES.md"]);
    expect(events.filter(({ type, turn }) => type === "call" && turn === 2)).toHaveLength(3);
    expect(resultOf(events, "cat NOTES.md; exit 3")?.status).toBe(recordsAll ? "failed" : undefined);
    const summaries = events.flatMap(({ summary }) => summary ?? []);
    expect(summaries).toEqual(recordsAll ? [expect.stringMatching(/^Summary: a survey.*count its lines\.$/)] : []);
    expect(textsOf(events, "user").filter((text) => text === "Check the git state.")).toHaveLength(1);
    expect(textsOf(events, "agent").at(-1)).toBe("NOTES.md has three lines. Next: commit it.");
  });

  test.each(["a", "b"])(
    "no credential or metadata of scenario %s travels, nor what a new version adds",
    async (name) => {
      const { sent, listed, source, travelled, stored } = await roundTrip(host, name, asALaterVersion);
      for (const text of [TOKEN, CANARY, METADATA]) {
        expect(source).toMatch(text);
        expect(travelled).not.toMatch(text);
      }
      expect(JSON.stringify([sent, listed, stored])).not.toContain(TOKEN);
      expect(sent.redactions).toHaveLength(1);
    },
  );

  test("a byte-order mark, CRLF and blank lines give the same bundle", async () => {
    const resaved = (text, file) => (/\.jsonl?$/.test(file) ? `\ufeff${text.replaceAll("\n", "\r\n\r\n")}` : text);
    const [clean, other] = [await roundTrip(host, "b"), await roundTrip(host, "b", resaved)];
    expect(other.sent.id).toBe(clean.sent.id);
  });
});

test.each(["claude", "codex", "gemini"])("a turn that was rewound in %s does not travel", async (host) => {
  const { source, travelled } = await roundTrip(host, "c");
  expect(source).toContain("Check the git state");
  expect(travelled).not.toContain("Check the git state");
  expect(travelled).toContain("What is left to do");
});

test("Cursor's own hand-off calls stay out, though none of its commands is ever answered", async () => {
  const shell = (command) => ({
    role: "assistant",
    message: { content: [{ type: "tool_use", name: "Shell", input: { command } }] },
  });
  const calls = [shell("overtoyou hand-off --dry-run"), shell("npm test"), shell("overtoyou hand-off")];
  const { events } = await roundTrip("cursor", "a", (text) => text + asLines(calls));
  expect(events.filter(({ turn }) => turn === 3).flatMap(({ command }) => command ?? [])).toEqual(["npm test"]);
});
