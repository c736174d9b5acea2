import { basename, dirname, join } from "node:path";
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";
import type { Item } from "../../transcript/items.ts";
import { readRecords } from "../../transcript/lines.ts";
import { placed } from "../calls.ts";
import { firstInHead, folderThat } from "../excerpts.ts";
import { asText } from "../fields.ts";
import { children, fileFacts, readPart, recordsIn, sideFile, unlessUnreadable } from "../files.ts";
import type { SessionEntry, SessionReader } from "../host.ts";
import { readingOf } from "../progress.ts";
import { Conversation, typedText } from "./conversation.ts";

const TRANSCRIPTS = "agent-transcripts";
const HEAD_BYTES = { listing: 32 << 10, opening: 1 << 20 };

const idOf = (file: string) => basename(file, ".jsonl");
const slugIn = (file: string) => new RegExp(`([^\\\\/]+)[\\\\/]${TRANSCRIPTS}[\\\\/]`).exec(file)?.[1];
/** Versions differ in how they write a run of punctuation, and in the case of a drive letter. */
const comparable = (path = "") =>
  path
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join("-");

const projectOf = (file: string, length: number, context: Context) =>
  folderThat((folder) => comparable(folder) === comparable(slugIn(file)), readPart(file, 0, length), context);

/** Each subagent's file by its brief, which is all that ties it to a call. */
async function subagentFiles(file: string): Promise<Map<string | undefined, string>> {
  const found = new Map<string | undefined, string>();
  if (basename(dirname(file)) !== idOf(file)) return found;
  for (const path of children(join(dirname(file), "subagents"))) {
    const own = sideFile(dirname(file), "subagents", basename(path));
    if (own) found.set(firstInHead(own, '"user"', typedText), own);
  }
  return found;
}

async function* fileItems(file: string, context: Context, subagent?: string): AsyncGenerator<Item[]> {
  const subagents = await subagentFiles(file);
  const conversation = new Conversation(subagent);
  for await (const record of readRecords(file, context, readingOf(file, context))) {
    const items = typeof record === "string" ? [{ skipped: record }] : conversation.read(record);
    for (const item of placed(items, undefined, subagent)) {
      yield [item];
      if (!("event" in item) || item.event.type !== "call" || item.event.kind !== "subagent") continue;
      const brief = asText(item.event.input?.prompt)?.trim();
      const own = subagents.get(brief);
      subagents.delete(brief);
      if (own) yield* fileItems(own, context, item.event.id);
    }
  }
}

export default {
  running: ({ CURSOR_CONVERSATION_ID: id, CURSOR_AGENT }) => (id || CURSOR_AGENT ? { id: id || undefined } : undefined),

  async find({ id = "" }, context) {
    const projects = new Map<string | undefined, string | undefined>();
    const describe = (file: string): SessionEntry[] => {
      const facts = fileFacts(file);
      if (!facts) return [];
      const cwd = projects.get(slugIn(file)) ?? projectOf(file, HEAD_BYTES.listing, context);
      projects.set(slugIn(file), cwd);
      return [{ host: "cursor", id: idOf(file), file, cwd, title: firstInHead(file, '"user"', typedText), ...facts }];
    };
    return children(join(context.home, ".cursor", "projects"))
      .flatMap((project) => children(join(project, TRANSCRIPTS)))
      .filter((path) => basename(path).toLowerCase().startsWith(id.toLowerCase()))
      .map((path) => (path.endsWith(".jsonl") ? path : join(path, `${basename(path)}.jsonl`)))
      .flatMap((file) => unlessUnreadable(() => describe(file)) ?? []);
  },

  recognises: (head) =>
    [...recordsIn(head)].some(
      ({ role, message, type }) => (role === "user" || role === "assistant") && message && !type,
    ),

  async open({ file }, context) {
    if (!file) throw new Failure("bug", "A Cursor session is opened by its file.");
    return {
      host: "cursor",
      id: idOf(file),
      // A copy has lost the folder's name, and with it the only word on where the session ran.
      cwd: projectOf(file, HEAD_BYTES.opening, context) ?? context.cwd,
      items: () => fileItems(file, context),
    };
  },
} satisfies SessionReader;
