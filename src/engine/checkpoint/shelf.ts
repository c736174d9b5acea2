// Where a project's checkpoints are kept. Nothing here reads a session or loads the redactor.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../context.ts";
import { readFrontMatter, writeFrontMatter } from "../digest/front-matter.ts";
import { Journal } from "./journal.ts";
import { createFile, FORMAT, keyOf, namesIn, replaceFile, unlessMissing } from "./state-files.ts";

export type Trigger = "manual" | "compaction" | "clear" | "exit" | "disconnect" | "journal" | "file";

/** A checkpoint's front matter. All of it is redacted. */
export type Header = {
  name: string;
  created: string;
  trigger: Trigger;
  topic: string;
  branch?: string | undefined;
  commit?: string | undefined;
  /** A fingerprint of the changed files' names, to tell whether the working tree has moved. */
  tree?: string | undefined;
  host?: string | undefined;
  session?: string | undefined;
  goal?: string | undefined;
  /** The goals of the sessions that led to this one, one a line. */
  earlierGoals?: string | undefined;
  notesWritten?: string | undefined;
  /** Why it was built without the conversation. */
  reduced?: string | undefined;
  restored: string | false;
  restoredBy?: string | undefined;
};

export type Checkpoint = Header & { body: string };
export type CheckpointState = "waiting" | "restored" | "superseded";

export const LENGTH = { topic: 80, goal: 300 };
export const CHECKPOINT_NAME = /\d{8}-\d{6}-\d{3}[0-9a-f]{5}/;
const FILE_NAME = new RegExp(`^${CHECKPOINT_NAME.source}\\.md$`);

/** Names sort by time. `seed` keeps two of one millisecond apart, and gives two builds of one session the same name. */
export const nameCheckpoint = (created: string, seed: string): string =>
  created.replace(/[-:Z]/g, "").replace(/[T.]/g, "-") + keyOf(seed).slice(0, 5);

export const checkpointText = ({ body, ...header }: Checkpoint): string =>
  `${writeFrontMatter({ format: FORMAT, ...header })}\n${body}`;

export function parseCheckpoint(text: string): Checkpoint | undefined {
  const { fields, body } = readFrontMatter(text);
  const { format, ...rest } = fields;
  // A copy can have been edited by hand.
  const texts = Object.entries(rest).filter(([, value]) => typeof value === "string");
  const header: Partial<Header> = { restored: false, ...Object.fromEntries(texts) };
  const isWhole = header.name !== undefined && header.topic !== undefined;
  const isDated = !Number.isNaN(Date.parse(String(header.created)));
  return format === FORMAT && isWhole && isDated ? { ...(header as Header), body } : undefined;
}

export const shelvesFolder = (context: Context): string => join(context.stateFolder, "checkpoints");

export class Shelf {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  static of(project: string, context: Context): Shelf {
    return new Shelf(join(shelvesFolder(context), keyOf(project)));
  }

  fileOf(name: string): string {
    return join(this.folder, `${name}.md`);
  }

  /** Newest first. */
  names(): string[] {
    return namesIn(this.folder, "files")
      .filter((file) => FILE_NAME.test(file))
      .map((file) => file.slice(0, -".md".length))
      .reverse();
  }

  /** Only a file that we wrote under this name counts. */
  read(name: string | undefined): Checkpoint | undefined {
    if (!name || !FILE_NAME.test(`${name}.md`)) return undefined;
    const checkpoint = parseCheckpoint(unlessMissing(() => readFileSync(this.fileOf(name), "utf8")) ?? "");
    return checkpoint?.name === name ? checkpoint : undefined;
  }

  /** Newest first, each read only when it is reached. */
  *checkpoints(): Generator<Checkpoint> {
    for (const name of this.names()) {
      const checkpoint = this.read(name);
      if (checkpoint) yield checkpoint;
    }
  }

  latestOf(session: string): Checkpoint | undefined {
    for (const checkpoint of this.checkpoints()) if (checkpoint.session === session) return checkpoint;
    return undefined;
  }

  /** Never overwrites: if another process has built the same checkpoint, that one stands. */
  add(checkpoint: Checkpoint): Checkpoint {
    const isNew = createFile(this.fileOf(checkpoint.name), checkpointText(checkpoint));
    return (!isNew && this.read(checkpoint.name)) || checkpoint;
  }

  markRestored(checkpoint: Checkpoint, when: Date, restoredBy?: string): Checkpoint {
    const restored = { ...checkpoint, restored: when.toISOString(), restoredBy };
    replaceFile(this.fileOf(checkpoint.name), checkpointText(restored));
    return restored;
  }
}

/** A project's checkpoints, newest first, each with what has become of it. */
export function* withStates(project: string, context: Context): Generator<Checkpoint & { state: CheckpointState }> {
  const laterSessions = new Set<string | undefined>();
  const laterNotes = new Set<string | undefined>();

  /** A session that ends or falls silent with no prompt has not taken up what it was given. */
  function wentUnused({ restored, restoredBy }: Checkpoint): boolean {
    const taker = restoredBy && !laterSessions.has(restoredBy) && Journal.at(project, restoredBy, context).read();
    if (!taker || taker.turned) return false;
    return taker.ended || context.now().getTime() - Date.parse(restored || "") > context.limits.checkpointHeldMs;
  }

  for (const checkpoint of Shelf.of(project, context).checkpoints()) {
    const { session, notesWritten, restored } = checkpoint;
    const isSuperseded = session ? laterSessions.has(session) : notesWritten && laterNotes.has(notesWritten);
    const state = restored && !wentUnused(checkpoint) ? "restored" : isSuperseded ? "superseded" : "waiting";
    yield { ...checkpoint, state };
    laterSessions.add(session);
    laterNotes.add(notesWritten);
  }
}
