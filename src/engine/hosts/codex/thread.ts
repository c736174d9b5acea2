// Reads one thread across its files, with its subagents' threads in place.
import type { Context } from "../../context.ts";
import type { Item } from "../../transcript/items.ts";
import { type JsonObject, lineBatches, readRecords } from "../../transcript/lines.ts";
import { placed } from "../calls.ts";
import { jsonIn } from "../excerpts.ts";
import { asInteger, asObject, asText } from "../fields.ts";
import { readingOf } from "../progress.ts";
import { Conversation, unsentText } from "./conversation.ts";
import { responseItemIn, typedText } from "./messages.ts";
import { parentOf, type Rollouts, type Segment } from "./rollouts.ts";

export interface Reading {
  rollouts: Rollouts;
  /** The subagents' threads read so far. */
  seen: Set<string>;
  context: Context;
}

export async function* threadItems(segments: Segment[], reading: Reading, subagent?: string): AsyncGenerator<Item[]> {
  const { context } = reading;
  const conversation = new Conversation();
  for (const { file, meta, end } of segments) {
    const range = readingOf(file, context);
    const rolledBack = meta.history_mode === "paginated" ? [] : await rollbacks(file, range.end, context);
    // A subagent can begin with a copy of its parent's history.
    const start = asInteger(meta.subagent_history_start_ordinal) ?? 0;
    let line = 0;
    for await (const record of readRecords(file, context, range)) {
      const position = line++;
      if (typeof record === "string") {
        yield [{ skipped: record }];
        continue;
      }
      const ordinal = asInteger(record.ordinal) ?? start;
      if (ordinal < start) continue;
      if (ordinal >= end || rolledBack.some(([from, to]) => position >= from && position < to)) {
        // What a fork's parent went on to do was never part of the fork.
        if (record.type !== "response_item") continue;
        if (meta.id === segments.at(-1)?.meta.id) yield [{ skipped: "rewound" }];
        yield [{ unsent: unsentText(record) }];
        continue;
      }
      const spawned = spawnedBy(record);
      if (spawned) yield* subagentItems(spawned, meta, reading);
      yield placed(conversation.read(record), asText(record.timestamp), subagent);
    }
  }
}

/** Older clients keep a reverted turn in place, and note later how many turns went. The ranges count records. */
async function rollbacks(file: string, end: number, context: Context): Promise<[number, number][]> {
  const ranges: [number, number][] = [];
  if (!(await mentionsRollback(file, end, context))) return ranges;
  const prompts: number[] = [];
  let position = 0;
  for await (const record of readRecords(file, context, { end })) {
    const { type, num_turns } = asObject(asObject(record).payload);
    const turns = type === "thread_rolled_back" ? (asInteger(num_turns) ?? 0) : 0;
    if (turns > 0) ranges.push([prompts.splice(-turns)[0] ?? position, position]);
    else if (typedText(responseItemIn(asObject(record)))) prompts.push(position);
    position++;
  }
  return ranges;
}

async function mentionsRollback(file: string, end: number, { limits }: Context): Promise<boolean> {
  for await (const batch of lineBatches(file, { end, maxBytes: limits.recordBytes })) {
    if (batch.some((line) => line?.includes('"thread_rolled_back"'))) return true;
  }
  return false;
}

function spawnedBy(record: JsonObject): { call: string; thread: string } | undefined {
  const payload = asObject(record.payload);
  const activity = payload.type === "sub_agent_activity" ? payload : asObject(payload.item);
  const output = asText(payload.output);
  const [call, thread] =
    activity.kind === "started"
      ? [activity.id ?? activity.event_id, activity.agent_thread_id]
      : [payload.call_id, output?.startsWith('{"agent_id"') && asObject(jsonIn(output)).agent_id];
  return typeof call === "string" && typeof thread === "string" ? { call, thread } : undefined;
}

async function* subagentItems(
  { call, thread }: { call: string; thread: string },
  parent: JsonObject,
  reading: Reading,
): AsyncGenerator<Item[]> {
  if (reading.seen.has(thread)) return;
  reading.seen.add(thread);
  const file = reading.rollouts.latest.get(thread);
  const own = file ? reading.rollouts.chain(file).segments.filter(({ meta }) => meta.id === thread) : [];
  if (own[0] && parentOf(own[0].meta) === parent.id) yield* threadItems(own, reading, call);
  else yield [{ skipped: "side-file" }];
}
