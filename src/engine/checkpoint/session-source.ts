// Where a checkpoint reads its session from: the host's own record while that is whole, else the journal's copies.
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { chooseSession } from "../hosts/choose.ts";
import { hookContract } from "../hosts/hook-contract.ts";
import type { OpenSession } from "../hosts/host.ts";
import { readerOf } from "../hosts/index.ts";
import { OWNER_ONLY } from "../scratch.ts";
import type { Item } from "../transcript/items.ts";
import { isObject, type JsonObject, readRecords } from "../transcript/lines.ts";
import { continues, copiesIn, isCopyOf, recordsFile } from "./copies.ts";
import type { Journal, JournalEntry } from "./journal.ts";
import { keyOf } from "./state-files.ts";

export async function openJournaled(
  journal: Journal,
  entry: JournalEntry,
  scratch: string,
  context: Context,
): Promise<OpenSession> {
  const { host, id, file } = entry;
  const reader = await readerOf(host);
  if (!file) {
    // Asking a host that keeps no file means starting it, which takes seconds.
    const assembled = await assemble(journal, entry, scratch, context);
    if (!assembled) return chooseSession({ session: id, host }, context);
    return { ...(await reader.open({ file: assembled }, context)), id };
  }
  const copies = copiesIn(journal.folder);
  const latest = copies.at(-1);
  const isWhole = latest ? isCopyOf(latest, file) && continues(file, latest) : existsSync(file);
  // When a host moves to another file, as Codex does on a revert, it knows best how much of the old one still counts.
  const earlier = copies.slice(0, -1).filter((copy) => !isWhole || isCopyOf(copy, file));
  const files = [...earlier, isWhole || !latest ? file : latest];

  const opened = await Promise.allSettled(files.map((part) => reader.open({ file: part }, context)));
  const parts = opened.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
  const [first] = parts;
  if (!first) throw (opened[0] as PromiseRejectedResult).reason;
  return { host, id, cwd: first.cwd, items: () => (parts.length === 1 ? first.items() : withoutRepeats(parts)) };
}

async function assemble(journal: Journal, entry: JournalEntry, scratch: string, context: Context) {
  const contract = await hookContract(entry.host);
  if (!contract.assemble || !existsSync(recordsFile(journal.folder))) return undefined;
  const records: JsonObject[] = [];
  for await (const record of readRecords(recordsFile(journal.folder), context)) {
    if (isObject(record)) records.push(record);
  }
  const file = join(scratch, "session.json");
  await writeFile(file, contract.assemble(records, entry), { mode: OWNER_ONLY.file });
  return file;
}

/** A rewritten file repeats some of what it replaced. */
async function* withoutRepeats(parts: OpenSession[]): AsyncGenerator<Item[]> {
  const firstSeenIn = new Map<string, OpenSession>();
  for (const part of parts) {
    try {
      const isItsOwn = (item: Item) => firstSeenIn.getOrInsert(keyOf(JSON.stringify(item)), part) === part;
      for await (const items of part.items()) yield items.filter(isItsOwn);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      yield [{ skipped: "side-file" }];
    }
  }
}
