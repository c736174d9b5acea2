import { basename, dirname, join } from "node:path";
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";
import { readRecords } from "../../transcript/lines.ts";
import { firstInHead } from "../excerpts.ts";
import { asObject, asText } from "../fields.ts";
import { fileFacts, readBytes, recordsIn, unlessUnreadable } from "../files.ts";
import type { SessionEntry, SessionReader } from "../host.ts";
import { typedText } from "./messages.ts";
import { FileReading, sourceOf, titleOf } from "./records.ts";
import { isCoworkPrivate, projectSlug, sessionFiles } from "./storage.ts";
import { subagentFiles } from "./subagents.ts";

const TAIL_BYTES = 8 << 10;

// A fork begins with its parent's records, so the file's name is the id.
const idOf = (file: string) => basename(file, ".jsonl");

/** After a rename the early records name a folder that is gone; the one that the file is kept under is the project. */
const isKeptUnder = (file: string, folder: string) => projectSlug(folder) === basename(dirname(file));

/** What the client makes of a full path. */
const SLUG = /^[A-Za-z]?-/;

/** The first record nearly always tells. */
async function workingFolder(file: string, context: Context): Promise<string | undefined> {
  const mayBeItsProject = (folder: string) => isKeptUnder(file, folder) || !SLUG.test(basename(dirname(file)));
  let first = firstInHead(file, '"cwd"', (record) => asText(record.cwd));
  if (first !== undefined && mayBeItsProject(first)) return first;
  for await (const record of readRecords(file, context)) {
    const folder = asText(asObject(record).cwd);
    if (folder !== undefined && mayBeItsProject(folder)) return folder;
    first ??= folder;
  }
  return first;
}

function opening(file: string): { cwd: string | undefined; prompt: string | undefined } {
  let cwd: string | undefined;
  const prompt = firstInHead(file, '"user"', (record) => {
    cwd ??= asText(record.cwd);
    return typedText(record);
  });
  return { cwd, prompt };
}

function describe(file: string): SessionEntry[] {
  const facts = fileFacts(file);
  if (!facts) return [];
  const { cwd, prompt } = opening(file);
  const tail = readBytes(file, facts.bytes - TAIL_BYTES, TAIL_BYTES);
  const moved = cwd !== undefined && !isKeptUnder(file, cwd);
  const last = moved || tail.includes('"custom-title"') ? [...recordsIn(tail.toString())] : [];
  const folders = [cwd, ...last.map((record) => asText(record.cwd))].filter((folder) => folder !== undefined);
  const title = last.map(titleOf).findLast(Boolean) ?? prompt;
  const project = folders.find((folder) => isKeptUnder(file, folder)) ?? folders[0];
  return [{ host: "claude", id: idOf(file), file, cwd: project, title, ...facts }];
}

export default {
  running: (env) =>
    env.CLAUDECODE || env.CLAUDE_CODE_SESSION_ID ? { id: env.CLAUDE_CODE_SESSION_ID || undefined } : undefined,

  forbids: isCoworkPrivate,

  async find({ id = "" }, context) {
    return sessionFiles(context)
      .filter((file) => idOf(file).toLowerCase().startsWith(id.toLowerCase()))
      .flatMap((file) => unlessUnreadable(() => describe(file)) ?? []);
  },

  recognises: (head) =>
    /"parentUuid"\s*:|"type"\s*:\s*"(?:queue-operation|file-history-snapshot)"/.test(head) ||
    [...recordsIn(head)].some(({ type, message }) => (type === "user" || type === "assistant") && message),

  async open({ file }, context) {
    if (!file) throw new Failure("bug", "A Claude Code session is opened by its file.");
    const source = sourceOf(file, context);
    const folder = join(dirname(file), idOf(file));
    const subagents = await subagentFiles(folder, context);
    return {
      host: "claude",
      id: idOf(file),
      cwd: await workingFolder(file, context),
      items: () => new FileReading(source, { folder, context, subagents: new Set(subagents) }).items(),
    };
  },
} satisfies SessionReader;
