import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { type SessionName, sessionKey } from "../checkpoint/journal.ts";
import { goalIn, notesSection } from "../checkpoint/notes.ts";
import { type Checkpoint, LENGTH, nameCheckpoint, parseCheckpoint, Shelf } from "../checkpoint/shelf.ts";
import { FORMAT } from "../checkpoint/state-files.ts";
import type { Context } from "../context.ts";
import { readFrontMatter } from "../digest/front-matter.ts";
import { Failure, ifMissing } from "../errors.ts";
import { readers } from "../hosts/index.ts";
import { projectRoot } from "../project.ts";
import { readConfig, typedPath } from "../settings.ts";
import { decodeText } from "../text.ts";
import { inert, oneLine, size } from "../wording.ts";
import { type CheckpointListing, listCheckpoints } from "./list-checkpoints.ts";

export interface ResumeCheckpointOptions {
  /** A checkpoint's name or a part of it, words from its topic, or a file. */
  name?: string | undefined;
  /** The session that asks, if the host's variables do not say. */
  into?: SessionName | undefined;
}

export interface ResumedCheckpoint {
  project: string;
  checkpoint: Checkpoint;
  /** Where it stays, as restored. */
  path: string;
}

const FILE_BYTES = 1 << 20;

/** Takes up a checkpoint: the named one, any Markdown file, or else the project's latest that is waiting. */
export async function resumeCheckpoint(options: ResumeCheckpointOptions, context: Context): Promise<ResumedCheckpoint> {
  const wanted = options.name?.trim().replace(/^(["'`])(.*)\1$/, "$2") || undefined;
  const project = await projectRoot(context.cwd);
  const shelf = Shelf.of(project, context);
  const fromShelf = (listing: CheckpointListing) =>
    wanted ? matching(listing, wanted) : latest(listing, options.into, context);
  const chosen =
    shelf.read(wanted) ||
    (wanted && (await fromFile(typedPath(wanted, context), shelf, project, context))) ||
    shelf.read((await fromShelf(await listCheckpoints(context))).name);
  if (!chosen) throw new Failure("checkpoint-not-found", "That checkpoint has just been pruned.");
  return { project, checkpoint: shelf.markRestored(chosen, context.now()), path: shelf.fileOf(chosen.name) };
}

async function latest({ project, checkpoints }: CheckpointListing, into: SessionName | undefined, context: Context) {
  const running = (await readers()).map(({ host, reader }) => ({ host, id: reader.running(context.env)?.id ?? "" }));
  const own = (into ? [into] : running).map(sessionKey);
  // The asking session's own journal is always the newest, and is the one thing that it does not need.
  const others = checkpoints.filter(({ session = "", trigger }) => trigger !== "journal" || !own.includes(session));
  // The hook may already have taken one up for this very session. With none waiting, the latest is shown again.
  const chosen =
    others.find(({ state, restoredBy = "" }) => state === "waiting" || own.includes(restoredBy)) ?? others[0];
  if (chosen) return chosen;
  throw new Failure("checkpoint-not-found", `The project at ${project} has no checkpoint.`, {
    remedy: "Run this in the project's folder, or name a file. `overtoyou checkpoint save` makes one.",
  });
}

function matching({ checkpoints }: CheckpointListing, wanted: string) {
  const part = wanted.toLowerCase().replace(/\.md$/, "");
  const byName = checkpoints.filter(({ name }) => name.startsWith(part) || name.endsWith(part));
  const byTopic = checkpoints.filter(({ topic }) => topic.toLowerCase().includes(part));
  const topics = new Set(byTopic.map(({ topic }) => topic));
  const [only] = byName.length > 0 ? byName : byTopic;
  if (!only)
    throw new Failure("checkpoint-not-found", `"${wanted}" is neither a checkpoint of this project nor a file.`);
  if ((byName.length || topics.size) === 1) return only;
  throw new Failure("usage", `Several checkpoints match "${wanted}".`, {
    remedy: "Take the whole name from `overtoyou checkpoint list`.",
  });
}

/** The file stays as it is. A redacted copy is what is shown and archived. */
async function fromFile(file: string, shelf: Shelf, project: string, context: Context) {
  const stats = await stat(file).catch(ifMissing);
  if (!stats?.isFile()) return undefined;
  if (stats.size > FILE_BYTES) {
    throw new Failure("past-limit", `${file} is larger than ${size(FILE_BYTES)}.`, {
      remedy: "A checkpoint is a page of Markdown. Check the path, or shorten the file.",
    });
  }
  const raw = inert(decodeText(await readFile(file)).replace(/\r\n?/g, "\n"));
  if (!raw.trim()) throw new Failure("usage", `${file} is empty.`, { remedy: "Check the path." });
  const { format, name } = readFrontMatter(raw).fields;
  if (name && Number(format) > FORMAT) throw new Failure("newer-format", `${file} is from a newer overtoyou.`);
  if (file === shelf.fileOf(String(name))) return shelf.read(String(name));

  const { senderRedactor } = await import("../redact/sender.ts");
  const redactor = await senderRedactor((await readConfig(context)).redaction ?? {}, project, context);
  await redactor.learn(raw);
  const text = await redactor.redact(raw);
  const copy = parseCheckpoint(text);
  const created = new Date(Math.min(+new Date(copy?.created ?? stats.mtime), +context.now())).toISOString();
  const common = { name: nameCheckpoint(created, text), created, trigger: "file", restored: false } as const;
  if (copy) return { ...copy, ...common, session: undefined };
  const title = /^(?:#+|topic:|title:) +(.+)/m.exec(text)?.[1] ?? (await redactor.redact(basename(file)));
  const topic = oneLine(title, LENGTH.topic);
  const goal = oneLine(goalIn(text) ?? topic, LENGTH.goal);
  return { ...common, topic, goal, notesWritten: created, body: `${notesSection(text, created)}\n` };
}
