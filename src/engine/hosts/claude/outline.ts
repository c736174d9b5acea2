// A first, cheap look at a session file: only its end tells which of its records were rewound.
import type { Context } from "../../context.ts";
import { type JsonObject, lineBatches, parseRecord } from "../../transcript/lines.ts";
import { asText } from "../fields.ts";
import { contentOf, textOf } from "./messages.ts";
import { PromptQueue } from "./queue.ts";
import { placeOf } from "./skim.ts";
import { RecordTree, type Role } from "./tree.ts";

export interface Outline {
  /** Lines count from 0. */
  standing(line: number): "live" | "rewound" | "repeated";
  /** Whether an `enqueue` record is the only one that holds its words. */
  isUndelivered(line: number): boolean;
  /** Whether the file is a subagent's own, in which every record is a sidechain. */
  sidechain: boolean;
}

function roleOf(record: JsonObject): Role {
  if (record.type === "assistant") return "reply";
  if (record.type !== "user") return "other";
  const content = contentOf(record);
  if (content.some((block) => block.type === "tool_result")) return "result";
  return record.isMeta || record.isCompactSummary || textOf(content).startsWith("[Request interrupted")
    ? "other"
    : "prompt";
}

function place(record: JsonObject): ReturnType<typeof placeOf> {
  const uuid = asText(record.uuid);
  const parent =
    asText(record.parentUuid) ?? asText(record.logicalParentUuid) ?? (record.parentUuid === null ? null : undefined);
  return uuid ? { uuid, parent, role: roleOf(record), sidechain: record.isSidechain === true } : undefined;
}

export async function outlineOf(file: string, end: number, context: Context): Promise<Outline> {
  const tree = new RecordTree();
  const queue = new PromptQueue();
  const repeated = new Set<number>();
  /** A line outside the tree shares the fate of the record before it. */
  const nodeOfLine: number[] = [];
  let sidechain: boolean | undefined;

  function note(line: Buffer | undefined): void {
    let placed = line && placeOf(line);
    const record = placed ? undefined : parseRecord(line, context);
    if (typeof record === "object") {
      placed = place(record);
      queue.observe(record, nodeOfLine.length);
    }
    if (placed?.role === "reply") queue.replied();
    sidechain ??= placed?.sidechain;
    if (placed && placed.sidechain === sidechain && !tree.add(placed)) repeated.add(nodeOfLine.length);
    nodeOfLine.push(tree.last);
  }

  for await (const batch of lineBatches(file, { end, maxBytes: context.limits.recordBytes })) {
    context.signal?.throwIfAborted();
    batch.forEach(note);
  }

  const rewound = tree.rewound();
  return {
    sidechain: sidechain ?? false,
    standing: (line) => (repeated.has(line) ? "repeated" : rewound[nodeOfLine[line] ?? -1] ? "rewound" : "live"),
    isUndelivered: (line) => queue.undelivered.has(line),
  };
}
