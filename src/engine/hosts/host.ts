import type { Context, Environment } from "../context.ts";
import type { Item } from "../transcript/items.ts";
import type { HostName } from "./names.ts";

/** A session as found on this machine, known from the ends of its file alone. */
export interface SessionEntry {
  host: HostName;
  id: string;
  /** Absent where only the host's own command can read the session. */
  file?: string | undefined;
  cwd?: string | undefined;
  /** The title or else the first prompt, whole and not yet redacted. */
  title?: string | undefined;
  modified: Date;
  bytes?: number | undefined;
}

export interface OpenSession {
  host: HostName;
  id: string;
  /** The working directory that the session began in, as the sender's system writes it. */
  cwd: string | undefined;
  /** The size of its main file, where that is known. */
  bytes?: number | undefined;
  /** Streams the session from its start, in batches. A session that has only grown yields the same items first. */
  items(): AsyncIterable<Item[]>;
}

export interface SessionQuery {
  /** Lets a host skip files by name. It may still return others. */
  id?: string;
}

/** Finds and reads one host's sessions. It is the default export of `hosts/<host>/reader.ts`. */
export interface SessionReader {
  /** Whether this host is running us, and in which session if it says. */
  running(env: Environment): { id?: string | undefined } | undefined;
  /** For a host that does not say: the sessions that are now waiting for a call of ours to return. */
  calling?(context: Context): Promise<SessionEntry[]>;
  /** Whether this is one of the host's private files, which must not even be opened. */
  forbids?(file: string): boolean;
  find(query: SessionQuery, context: Context): Promise<SessionEntry[]>;
  /** Judges a file by its first bytes, whose last line may be cut. */
  recognises(head: string): boolean;
  /** Takes an entry that `find` returned, or only the `file` that the user named. */
  open(session: Partial<SessionEntry>, context: Context): Promise<OpenSession>;
}
