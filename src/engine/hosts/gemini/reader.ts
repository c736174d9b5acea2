import { basename, dirname, join } from "node:path";
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";
import { CALL_WAIT_MS, callsUs } from "../calls.ts";
import { documentHead } from "../documents.ts";
import { firstInHead, folderThat } from "../excerpts.ts";
import { asObject, asObjects, asText } from "../fields.ts";
import { checkSessionSize, children, fileFacts, readPart, recordsIn, unlessUnreadable } from "../files.ts";
import type { SessionEntry, SessionReader } from "../host.ts";
import { Conversation } from "./conversation.ts";
import { ownerOf, projectHash, projectsFolder } from "./folders.ts";
import { typedText } from "./messages.ts";
import { messagesIn } from "./replay.ts";
import { isFinished } from "./tools.ts";

const END_BYTES = { header: 2 << 10, short: 32 << 10, long: 1 << 20 };
const SHORT_ID = 8;

const sessionFiles = (context: Context) =>
  children(projectsFolder(context))
    .flatMap((project) => children(join(project, "chats")))
    .filter((file) => /^session-.*\.jsonl?$/.test(basename(file)));

const fieldIn = (json: string, name: string) => new RegExp(`"${name}"\\s*:\\s*"([^"\\\\]+)"`).exec(json)?.[1];

/** A log's first line is whole and has no messages. A document's fields may also follow its messages. */
function headerOf(file: string, bytes: number) {
  const head = readPart(file, 0, END_BYTES.header);
  const isDocument = /^\s*\{(?:\s*"\w+"\s*:\s*"[^"]*",)*\s*"messages"\s*:/.test(head);
  const ends = isDocument ? head + readPart(file, bytes - END_BYTES.header, END_BYTES.header) : head;
  const id = fieldIn(ends, "sessionId") ?? basename(file).replace(/\.jsonl?$/, "");
  return {
    id,
    isDocument,
    hash: fieldIn(ends, "projectHash"),
    kind: fieldIn(head, "kind"),
    summary: fieldIn(head, "summary"),
  };
}

const projectOf = (file: string, hash: string | undefined, length: number, context: Context) =>
  ownerOf(dirname(dirname(file))) ??
  folderThat((folder) => projectHash(folder) === hash, readPart(file, 0, length), context);

function firstPrompt(file: string, isDocument: boolean, context: Context): string | undefined {
  const among = (messages: Record<string, unknown>[]) => messages.map(typedText).find(Boolean);
  if (!isDocument) return firstInHead(file, '"user"', (record) => among(messagesIn(record)));
  return among(documentHead(file, END_BYTES.short, context)) ?? among(documentHead(file, END_BYTES.long, context));
}

function describeAll(files: string[], context: Context): SessionEntry[] {
  const projects = new Map<string, string | undefined>();
  const describe = (file: string): SessionEntry[] => {
    const facts = fileFacts(file);
    if (!facts) return [];
    const { id, isDocument, hash, kind, summary } = headerOf(file, facts.bytes);
    if (kind === "subagent") return [];
    const cwd = projects.get(dirname(file)) ?? projectOf(file, hash, END_BYTES.short, context);
    projects.set(dirname(file), cwd);
    return [{ host: "gemini", id, file, cwd, title: summary ?? firstPrompt(file, isDocument, context), ...facts }];
  };
  return files.flatMap((file) => unlessUnreadable(() => describe(file)) ?? []);
}

/** Gemini writes a call down before it runs it. */
function awaitsUs(file: string, context: Context): boolean {
  const facts = fileFacts(file);
  if (!facts || context.now().getTime() - facts.modified.getTime() > CALL_WAIT_MS) return false;
  const tail = unlessUnreadable(() => readPart(file, facts.bytes - END_BYTES.long, END_BYTES.long)) ?? "";
  const last = [...recordsIn(tail)].findLast(({ type }) => type === "user" || type === "gemini");
  return asObjects(last?.toolCalls).some(
    (call) => !isFinished(call) && callsUs(call.name, asObject(call.args).command),
  );
}

export default {
  running: (env) => (env.GEMINI_CLI || env.GEMINI_SESSION_ID ? { id: env.GEMINI_SESSION_ID || undefined } : undefined),

  calling: async (context) =>
    describeAll(
      sessionFiles(context).filter((file) => awaitsUs(file, context)),
      context,
    ),

  async find({ id = "" }, context) {
    // A file's name ends with the start of its id.
    const named = (file: string) => basename(file).includes(id.slice(0, SHORT_ID).toLowerCase());
    return describeAll(sessionFiles(context).filter(named), context);
  },

  recognises: (head) =>
    /^\s*\{(?:\s*"\w+"\s*:\s*"[^"]*",)*\s*"(?:projectHash|lastUpdated)"\s*:/.test(head) ||
    [...recordsIn(head)].some(({ id, type }) => type === "gemini" && asText(id)),

  async open({ file }, context) {
    if (!file) throw new Failure("bug", "A Gemini session is opened by its file.");
    const bytes = fileFacts(file)?.bytes ?? 0;
    checkSessionSize(bytes, context);
    const { id, isDocument, hash } = headerOf(file, bytes);
    return {
      host: "gemini",
      id,
      cwd: projectOf(file, hash, END_BYTES.long, context),
      items: () =>
        new Conversation({ file, id, isDocument }, { folder: dirname(file), seen: new Set(), context }).items(),
    };
  },
} satisfies SessionReader;
