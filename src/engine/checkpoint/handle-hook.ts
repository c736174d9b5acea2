import { resolve } from "node:path";
import type { Context } from "../context.ts";
import { type HookEvent, hookContract } from "../hosts/hook-contract.ts";
import type { HostName } from "../hosts/names.ts";
import { projectRoot } from "../project.ts";
import type { JsonObject } from "../transcript/lines.ts";
import { recorded } from "./hook-status.ts";
import type { Caller } from "./jobs.ts";
import { Journal, sessionKey } from "./journal.ts";
import { record, type Visit } from "./record.ts";
import type { Trigger } from "./shelf.ts";

/** Acts on one payload, and returns what to print for the host. It publishes nothing. */
export async function handleHook(
  wiredFor: HostName,
  payload: JsonObject,
  caller: Caller,
  context: Context,
): Promise<string | undefined> {
  const host = (await hookContract(wiredFor)).borrower?.(payload, context.env) ?? wiredFor;
  const contract = await hookContract(host);
  const event = contract.read(payload, context.env);
  if (!event) return undefined;
  const text = await recorded({ host, event: event.moment }, context, () => handleEvent(host, event, caller, context));
  return text && contract.inject(text, event.moment);
}

/** Returns the text to inject, if there is any. */
export async function handleEvent(
  host: HostName,
  event: HookEvent,
  caller: Caller,
  context: Context,
): Promise<string | undefined> {
  const folder = resolve(context.cwd, event.folder ?? "");
  const project = await projectRoot(folder, context);
  const isStart = event.moment === "start";
  const locateLater = () => caller.detach({ task: "locate", host, event: { ...event, folder, records: undefined } });

  const id = event.sessionId;
  if (!id && isStart) return (await import("./start.ts")).startUnnamed(host, { ...event, folder }, caller, context);
  if (!id) return event.moment === "prompt" ? undefined : locateLater().then(() => undefined);

  const find = isStart && event.cause !== "compact" ? Journal.at : Journal.following;
  const journal = find(project, sessionKey({ host, id }), context);
  const known = journal.read() ?? { host, id, project, at: context.now().toISOString() };
  const entry = { ...known, process: caller.process ?? known.process };
  const visit = { event, contract: await hookContract(host), journal, entry, caller };
  if (isStart) return (await import("./start.ts")).start(visit, context);

  const updated = await keepUp(visit, context);
  if (event.moment === "turn" && !updated.file && !event.records) await locateLater();
  if (event.moment !== "prompt" || !updated.owed) return undefined;
  const afterCompaction = { ...visit, entry: updated, event: { ...event, cause: "compact" as const } };
  return (await import("./start.ts")).start(afterCompaction, context);
}

function triggerOf({ moment, cause }: HookEvent): Trigger {
  if (moment === "end") return cause === "clear" ? "clear" : "exit";
  return moment === "compaction" ? "compaction" : "journal";
}

async function keepUp(visit: Visit, context: Context) {
  const { event, journal, caller } = visit;
  const trigger = triggerOf(event);
  const { entry, behind } = record(visit, trigger, context);
  journal.write(entry);
  if (event.moment !== "prompt") journal.releaseClaims();
  const isUnwritten = entry.turned && !entry.version;
  const task = trigger !== "journal" && (isUnwritten || journal.unsaved()) ? "save" : behind && "catch-up";
  if (task) await caller.detach({ task, host: entry.host, journal: journal.folder });
  return entry;
}
