import { writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { Context } from "../context.ts";
import { makePrivateFolder, OWNER_ONLY } from "../scratch.ts";

export interface Message {
  role: "user" | "agent";
  text: string;
}

/** All that a writer is told. There is no place in it for a permission, a model or a system prompt. */
export interface NewSession {
  title: string;
  /** The receiver's own working directory. */
  cwd: string;
  /** They alternate, from the user's to the agent's. */
  messages: Message[];
}

export interface WrittenSession {
  sessionId: string;
  /** The program and its arguments. Nothing in it comes from a bundle. */
  command: string[];
}

/** The default export of `hosts/<host>/resume.ts`. */
export interface SessionWriter {
  /** Gives `undefined` where the host cannot take in a session, and the user must paste a prompt. */
  write(session: NewSession, context: Context): Promise<WrittenSession | undefined>;
}

/** Writes owner-only, and fails if the file is already there. */
export async function createFile(file: string, text: string): Promise<void> {
  await makePrivateFolder(dirname(file));
  await writeFile(file, text, { flag: "wx", mode: OWNER_ONLY.file });
}

export const jsonLines = (records: object[]): string => records.map((record) => `${JSON.stringify(record)}\n`).join("");
