import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Failure } from "../../errors.ts";
import { readRecords } from "../../transcript/lines.ts";
import { firstInHead } from "../excerpts.ts";
import { asObject, asText } from "../fields.ts";
import { children, fileFacts, recordsIn, unlessUnreadable } from "../files.ts";
import type { SessionEntry, SessionReader } from "../host.ts";
import { readingOf } from "../progress.ts";
import { Conversation, typedText } from "./conversation.ts";
import { EVENTS_FILE, sessionsFolder, WORKSPACE_FILE } from "./folders.ts";

/** Older clients kept `<id>.jsonl`, with no folder. */
const idOf = (file: string) => (basename(file) === EVENTS_FILE ? basename(dirname(file)) : basename(file, ".jsonl"));

const startOf = (file: string) => firstInHead(file, '"session.start"', ({ data }) => asObject(data)) ?? {};

/** Only a name that someone chose: the default is the first prompt cut short, perhaps inside a credential. */
async function chosenName(file: string): Promise<string | undefined> {
  const workspace = unlessUnreadable(() => readFileSync(join(dirname(file), WORKSPACE_FILE), "utf8"));
  if (!workspace || !/^user_named: true/m.test(workspace)) return undefined;
  return asText((await import("yaml")).parseDocument(workspace).get("name"));
}

async function describe(file: string): Promise<SessionEntry[]> {
  const facts = fileFacts(file);
  const start = facts && unlessUnreadable(() => startOf(file));
  if (!start) return [];
  const title = (await chosenName(file)) ?? unlessUnreadable(() => firstInHead(file, '"user.message"', typedText));
  return [{ host: "copilot", id: idOf(file), file, cwd: asText(asObject(start.context).cwd), title, ...facts }];
}

export default {
  running: ({ COPILOT_AGENT_SESSION_ID: id, COPILOT_CLI }) => (id || COPILOT_CLI ? { id: id || undefined } : undefined),

  async find({ id = "" }, context) {
    const files = children(sessionsFolder(context))
      .filter((path) => basename(path).startsWith(id.toLowerCase()))
      .map((path) => (path.endsWith(".jsonl") ? path : join(path, EVENTS_FILE)));
    return (await Promise.all(files.map(describe))).flat();
  },

  recognises: (head) =>
    [...recordsIn(head)].some(
      ({ type, data }) => data && /^(?:session\.start|(?:user|assistant)\.message)$/.test(`${type}`),
    ),

  async open({ file }, context) {
    if (!file) throw new Failure("bug", "A Copilot session is opened by its file.");
    const range = readingOf(file, context);
    const start = startOf(file);
    return {
      host: "copilot",
      id: asText(start.sessionId) ?? idOf(file),
      cwd: asText(asObject(start.context).cwd),
      async *items() {
        const title = await chosenName(file);
        if (title) yield [{ title }];
        const conversation = new Conversation(context);
        for await (const record of readRecords(file, context, range)) {
          yield typeof record === "string" ? [{ skipped: record }] : conversation.read(record);
        }
      },
    };
  },
} satisfies SessionReader;
