import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../context.ts";
import type { HostName } from "../hosts/names.ts";
import type { Trigger } from "./shelf.ts";
import { createFile, keyOf, namesIn, readState, writeState } from "./state-files.ts";
import { versionOf } from "./version.ts";

export interface SessionName {
  host: HostName;
  id: string;
}

/** What the hooks have seen of one session. */
export interface JournalEntry extends SessionName {
  project: string;
  file?: string | undefined;
  /** When a hook last ran for it. */
  at: string;
  /** Changes whenever the session does. Absent until there is something to save. */
  version?: string | undefined;
  /** The trigger of a checkpoint that is built now. */
  trigger?: Trigger | undefined;
  /** It has finished a turn. */
  turned?: boolean | undefined;
  ended?: boolean | undefined;
  /** It was compacted, and gets its checkpoint with the next prompt. */
  owed?: boolean | undefined;
  /** The checkpoint that it began from. */
  given?: string | undefined;
  /** The host's process, which tells parallel sessions apart when each is cleared. */
  process?: number | undefined;
}

const FOLDER_NAME = /^[0-9a-f]{16}-[0-9a-f]{16}$/;

export const sessionKey = ({ host, id }: SessionName): string => keyOf(host, id);
const journalsFolder = (context: Context): string => join(context.stateFolder, "journal");

/** One session's folder: its entry, the copies of its records, and the claims of hooks that must act once. */
export class Journal {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** The journal that a session has, or will have, in this project. */
  static at(project: string, session: string, context: Context): Journal {
    return new Journal(join(journalsFolder(context), `${keyOf(project)}-${session}`));
  }

  /** A session stays with the project that it began in, wherever its shell has wandered since. */
  static following(project: string, session: string, context: Context): Journal {
    const here = Journal.at(project, session, context);
    if (existsSync(here.folder)) return here;
    return Journal.all(context).find(({ folder }) => folder.endsWith(session)) ?? here;
  }

  static all(context: Context, project?: string): Journal[] {
    const prefix = project ? keyOf(project) : "";
    return namesIn(journalsFolder(context), "folders")
      .filter((name) => name.startsWith(prefix) && FOLDER_NAME.test(name))
      .map((name) => new Journal(join(journalsFolder(context), name)));
  }

  read(): JournalEntry | undefined {
    return readState(join(this.folder, "entry.json"));
  }

  write(entry: JournalEntry): void {
    writeState(join(this.folder, "entry.json"), entry);
  }

  /** The entry, if it holds work that no checkpoint does. */
  unsaved(): JournalEntry | undefined {
    const entry = this.read();
    const saved = readState<{ version: string }>(join(this.folder, "saved.json"));
    // A host may first write its file after the last hook has run.
    const version = entry?.version ?? (entry?.turned && entry.file ? versionOf(entry.file) : undefined);
    return entry && version && version !== saved?.version ? { ...entry, version } : undefined;
  }

  /** Kept apart from the entry, which a hook may be writing while a checkpoint is built. */
  markSaved({ version }: JournalEntry): void {
    writeState(join(this.folder, "saved.json"), { version });
  }

  /** True for the first to ask, until the claims are released. */
  claim(task: string): boolean {
    return createFile(join(this.folder, "claims", task));
  }

  isClaimed(task: string): boolean {
    return existsSync(join(this.folder, "claims", task));
  }

  releaseClaims(): void {
    rmSync(join(this.folder, "claims"), { recursive: true, force: true });
  }
}
