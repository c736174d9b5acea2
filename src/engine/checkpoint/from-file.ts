// A checkpoint from a file that the user named: one of our copies, or anything written by hand.

import type { Stats } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { parseDocument } from "yaml";
import type { Context } from "../context.ts";
import { readFrontMatter } from "../digest/front-matter.ts";
import { Failure } from "../errors.ts";
import { decodeText } from "../text.ts";
import { userRedactor } from "../user-redactor.ts";
import { inert, oneLine, size } from "../wording.ts";
import { goalIn, notesSection } from "./notes.ts";
import { type Checkpoint, LENGTH, nameCheckpoint, parseCheckpoint, Shelf } from "./shelf.ts";
import { FORMAT } from "./state-files.ts";

const remedy = "A checkpoint is a page of Markdown. Check the path.";

/** The file stays as it is. A redacted copy is what is shown and archived. */
export async function fromFile(file: string, stats: Stats, project: string, context: Context): Promise<Checkpoint> {
  const raw = await readText(file, stats, context);
  const { format, name } = readFrontMatter(raw).fields;
  if (name && Number(format) > FORMAT) throw new Failure("newer-format", `${file} is from a newer overtoyou.`);
  const original = Shelf.of(project, context).read(String(name));
  if (original && original.body === parseCheckpoint(raw)?.body) return original;

  const redactor = await userRedactor(project, context);
  await redactor.learn(raw);
  const text = await redactor.redact(raw);
  const stated = statedIn(text);
  // A clone or a sync client gives a file a new time, so its own date comes first.
  const written = Date.parse(stated("created", "date") ?? "") || stats.mtime.getTime();
  const created = new Date(Math.min(written, context.now().getTime())).toISOString();
  const common = { name: nameCheckpoint(created, text), created, trigger: "file", restored: false } as const;
  const copy = parseCheckpoint(text);
  if (copy) return { ...copy, ...common, session: undefined };

  const title = stated("topic", "title") ?? /^#+[ \t]+(\S.*)/m.exec(text)?.[1] ?? basename(file);
  // A file's name is not redacted yet, and reading YAML can unescape what was not seen before.
  const shown = await redactor.redactJson({ title, branch: stated("branch") });
  const topic = oneLine(shown.title, LENGTH.topic);
  const goal = oneLine(goalIn(text) ?? topic, LENGTH.goal);
  const body = `${notesSection(text, created)}\n`;
  return { ...common, topic, goal, branch: shown.branch, notesWritten: created, body };
}

async function readText(file: string, stats: Stats, { limits }: Context): Promise<string> {
  if (stats.size > limits.checkpointFileBytes) {
    throw new Failure("past-limit", `${file} is larger than ${size(limits.checkpointFileBytes)}.`, { remedy });
  }
  const decoded = decodeText(await readFile(file));
  if (decoded.includes("\0")) throw new Failure("usage", `${file} is not text.`, { remedy });
  const text = inert(decoded.replace(/\r\n?/g, "\n"))
    .replace(/^---[ \t]+$/gm, "---")
    .trim();
  if (!text) throw new Failure("usage", `${file} is empty.`, { remedy });
  return `${text}\n`;
}

/** Looks fields up in front matter as people write it: any YAML, in any letter case. */
function statedIn(text: string): (...keys: string[]) => string | undefined {
  const block = /^---\n(.{0,8192}?)\n---\n/s.exec(text)?.[1] ?? "";
  const lowered = block.replace(/^\w+(?=:)/gm, (key) => key.toLowerCase());
  const document = parseDocument(lowered, { schema: "failsafe" });
  return (...keys) =>
    keys.map((key) => document.get(key)).find((value): value is string => typeof value === "string" && value !== "");
}
