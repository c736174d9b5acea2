import { basename } from "node:path";
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";
import type { SkipReason } from "../../transcript/items.ts";
import type { JsonObject } from "../../transcript/lines.ts";
import { CALL_WAIT_MS, callsUs } from "../calls.ts";
import { readDocument } from "../documents.ts";
import { asObject, asObjects, asText } from "../fields.ts";
import type { SessionEntry, SessionReader } from "../host.ts";
import { findProgram } from "../program.ts";
import { runForJson } from "./command.ts";
import { Conversation, titleOf } from "./conversation.ts";
import { exported, hasData, isSessionId } from "./exports.ts";
import { isFinished } from "./tools.ts";

const MOST_LISTED = "100000";
const WHOLE_ID_LENGTH = 30;

const entryOf = (info: JsonObject): SessionEntry => ({
  host: "opencode",
  id: String(info.id),
  cwd: asText(info.directory),
  title: titleOf(info) ?? "(no title)",
  modified: new Date(Number(info.updated ?? asObject(info.time).updated) || 0),
});

async function infoIn(records: AsyncIterable<JsonObject | SkipReason>): Promise<JsonObject> {
  for await (const header of records) return asObject(asObject(header).info);
  return {};
}

/** OpenCode lists only the project that it is started in. */
async function listed(context: Context): Promise<SessionEntry[]> {
  if (!hasData(context) || !findProgram("opencode", context)) return [];
  return asObjects(await runForJson(["session", "list", "--format", "json", "-n", MOST_LISTED], context)).map(entryOf);
}

/** An export works from any project. */
async function withId(id: string, context: Context): Promise<SessionEntry[]> {
  try {
    return [entryOf(await infoIn(exported(id, context)))];
  } catch (error) {
    if (error instanceof Failure && error.code === "session-not-found") return [];
    throw error;
  }
}

/** OpenCode stores a call before it runs it. */
async function awaitsUs({ id, modified }: SessionEntry, context: Context): Promise<boolean> {
  if (context.now().getTime() - modified.getTime() > CALL_WAIT_MS) return false;
  let parts: unknown;
  for await (const record of exported(id, context)) {
    if (asObject(asObject(record).info).role === "assistant") parts = asObject(record).parts;
  }
  const commandOf = ({ state }: JsonObject) => asObject(asObject(state).input).command;
  return asObjects(parts).some(
    (part) => part.type === "tool" && !isFinished(part) && callsUs(part.tool, commandOf(part)),
  );
}

export default {
  // Our plugin exports the id.
  running: (env) =>
    env.OPENCODE || env.OPENCODE_SESSION_ID ? { id: env.OPENCODE_SESSION_ID || undefined } : undefined,

  async calling(context) {
    const waiting: SessionEntry[] = [];
    for (const entry of await listed(context)) if (await awaitsUs(entry, context)) waiting.push(entry);
    return waiting;
  },

  forbids: (file) => /^opencode.*\.db(?:-wal|-shm)?$/.test(basename(file)),

  async find({ id }, context) {
    if (id !== undefined) {
      if (!isSessionId(id)) return [];
      return id.length < WHOLE_ID_LENGTH ? listed(context) : withId(id, context);
    }
    // A broken OpenCode must not keep the other hosts' sessions from being found.
    return listed(context).catch((error) => (error instanceof Failure ? [] : Promise.reject(error)));
  },

  recognises: (head) => /^[^{]{0,200}\{\s*"info"\s*:\s*\{/.test(head) && /"id"\s*:\s*"ses_/.test(head),

  async open({ file, id = "", cwd }, context) {
    const records = () => (file ? readDocument(file, context) : exported(id, context));
    const info = file || !cwd ? await infoIn(records()) : { id, directory: cwd };
    return {
      host: "opencode",
      id: asText(info.id) ?? id,
      cwd: asText(info.directory),
      items: () => new Conversation({ file, seen: new Set(), context }).items(records()),
    };
  },
} satisfies SessionReader;
