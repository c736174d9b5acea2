import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";
import { makeScratch } from "../../scratch.ts";
import type { SkipReason } from "../../transcript/items.ts";
import type { JsonObject } from "../../transcript/lines.ts";
import { readDocument } from "../documents.ts";
import { checkSessionSize, fileFacts, sideFile, unlessUnreadable } from "../files.ts";
import { dataFolder, runInto } from "./command.ts";

/** An id becomes an argument of a command, and may come from a file that the user was sent. */
export const isSessionId = (id: string): boolean => /^ses_\w{1,64}$/.test(id);

/** Whether OpenCode has stored anything here. Its command is slow to start, so we look first. */
export const hasData = (context: Context): boolean =>
  Boolean(context.env.OPENCODE_DB) ||
  (unlessUnreadable(() => readdirSync(dataFolder(context))) ?? []).some((name) =>
    /^opencode.*\.db$|^storage$/.test(name),
  );

/** A session's header and then its messages, as OpenCode exports them now. */
export async function* exported(id: string, context: Context): AsyncGenerator<JsonObject | SkipReason> {
  if (!isSessionId(id) || !hasData(context)) throw new Failure("session-not-found", "OpenCode has no such session.");
  const scratch = await makeScratch(context);
  try {
    const file = join(scratch.folder, "export.json");
    await runInto(file, ["export", id], context);
    checkSessionSize(fileFacts(file)?.bytes ?? 0, context);
    yield* readDocument(file, context);
  } finally {
    await scratch.remove();
  }
}

/** A subagent's export that was saved beside its parent's, with its id in the name. */
export async function exportBeside(file: string, id: string): Promise<string | undefined> {
  const names = isSessionId(id) ? (unlessUnreadable(() => readdirSync(dirname(file))) ?? []) : [];
  const name = names.sort().find((each) => each.endsWith(`${id}.json`));
  return name && sideFile(dirname(file), name);
}
