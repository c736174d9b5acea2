// The team's plugin repository: its marketplace, the Kits in it and the Operator's notes.
import { realpath, stat } from "node:fs/promises";
import { join, posix } from "node:path";
import type { Context } from "../../engine/context.ts";
import { Failure, ifMissing } from "../../engine/errors.ts";
import { typedPath } from "../../engine/settings.ts";
import { type Change, change, readIfThere } from "../../engine/wiring/changes.ts";
import { editableText, JsonDocument, jsonText, lineEnding, Malformed } from "../../engine/wiring/json-document.ts";
import { type Kit, readKit } from "./description.ts";
import { refuseLinks } from "./paths.ts";
import { kitName, type Plan } from "./plan.ts";

export const MARKETPLACE = ".claude-plugin/marketplace.json";
const NOTES = "CLAUDE.md";

export interface Row {
  name: string;
  /** Within the repository. Absent for a plugin that comes from elsewhere. */
  folder: string | undefined;
}

export async function openRepository(typed: string, context: Context): Promise<string> {
  const folder = typedPath(typed, context);
  if ((await stat(folder).catch(ifMissing))?.isDirectory()) return realpath(folder);
  throw new Failure("file-not-found", `There is no folder at ${folder}.`, {
    remedy: "Name the team's plugin repository with --repo. A new, empty folder will do.",
  });
}

/** Reads one of the repository's files for `use`, and reports a fault in it by the file's name. */
async function withFile<T>(path: string, use: (text: string, before: Buffer | undefined) => T): Promise<T> {
  const before = await readIfThere(path);
  try {
    return use(before ? editableText(before) : "", before);
  } catch (error) {
    throw error instanceof Malformed ? new Failure("kit-refused", `${path} ${error.message}.`) : error;
  }
}

export const readMarketplace = (repository: string): Promise<{ name?: string; owner?: string; rows: Row[] }> =>
  withFile(join(repository, MARKETPLACE), (text) => {
    const marketplace = new JsonDocument(text.trim() || "{}");
    const stringAt = (...path: (string | number)[]) => {
      const value = marketplace.get(path);
      return typeof value === "string" ? value : undefined;
    };
    const rows = marketplace.list(["plugins"]).map((_, index) => {
      const source = stringAt("plugins", index, "source");
      const folder = source && posix.normalize(source).replace(/\/$/, "");
      return { name: stringAt("plugins", index, "name") ?? "", folder: folder?.startsWith("..") ? undefined : folder };
    });
    return { name: stringAt("name"), owner: stringAt("owner", "name"), rows };
  });

/** Each Kit that the marketplace lists. Another plugin's `kit.json` is none of our business. */
export async function listedKits(repository: string): Promise<{ folder: string; kit: Kit }[]> {
  const kits = [];
  for (const { folder } of (await readMarketplace(repository)).rows) {
    const kit = folder && (await readKit(join(repository, folder)).catch(() => undefined));
    if (folder && kit) kits.push({ folder, kit });
  }
  return kits;
}

/** The one that was named, or else the only one. */
export function chooseName(typed: string | undefined, names: string[], noun: "Plan" | "Kit"): string {
  const [only, ...others] = new Set(names);
  const name = typed === undefined ? (others.length === 0 ? only : undefined) : kitName(typed);
  if (name && names.includes(name)) return name;
  if (!only) {
    throw new Failure("usage", `This repository has no ${noun}.`, {
      remedy: "Check --repo, or begin with `overtoyou kit plan`.",
    });
  }
  throw new Failure("usage", name ? `There is no ${noun} called ${name}.` : `There are several ${noun}s here.`, {
    remedy: `Choose with --name: ${[only, ...others].join(", ")}.`,
  });
}

export const newMarketplaceName = (kit: string): string => `${kit}-plugins`;

export function rowChange(repository: string, { name, group, folder }: Plan, description: string): Promise<Change[]> {
  const path = join(repository, MARKETPLACE);
  const blank = { name: newMarketplaceName(name), description: `Plugins for ${group}`, owner: { name: group } };
  return withFile(path, (text, before) => {
    const marketplace = new JsonDocument(text.trim() ? text : jsonText(blank));
    const row = { name, source: `./${folder}`, description };
    const index = marketplace.list(["plugins"]).findIndex((_, at) => marketplace.get(["plugins", at, "name"]) === name);
    if (index < 0) marketplace.append(["plugins"], row);
    // Field by field, so that what the Operator added to the row stays.
    else for (const [key, value] of Object.entries(row)) marketplace.set(["plugins", index, key], value);
    return change(path, before, marketplace.text);
  });
}

/** Many repositories make the notes a link to their AGENTS.md, which is then the file that is shown and changed. */
async function notesFile(repository: string): Promise<string> {
  const real = await realpath(join(repository, NOTES)).catch(ifMissing);
  if (real === join(repository, "AGENTS.md")) return real;
  await refuseLinks(repository, [NOTES]);
  return join(repository, NOTES);
}

export async function notesChange(repository: string, name: string, notes: string): Promise<Change[]> {
  const path = await notesFile(repository);
  const marker = (edge: string) => `<!-- overtoyou kit ${name}: ${edge} -->`;
  return withFile(path, (text, before) => {
    const found = (edge: string) => [...text.matchAll(new RegExp(`(?<=^\\ufeff?[ \\t]*)${marker(edge)}`, "gm"))];
    const [[begin, ...moreBegins], [end, ...moreEnds]] = [found("begin"), found("end")];
    const eol = lineEnding(text);
    const block = `${marker("begin")}\n${notes.trim()}\n${marker("end")}`.replaceAll("\n", eol);
    if (!begin && !end) {
      const gap = text === "" ? "" : eol.repeat(text.endsWith("\n") ? 1 : 2);
      return change(path, before, text + gap + block + eol);
    }
    if (!begin || !end || end.index < begin.index || moreBegins.length + moreEnds.length > 0) {
      throw new Malformed(`should have one ${marker("begin")} and after it one ${marker("end")}, or neither`);
    }
    return change(path, before, text.slice(0, begin.index) + block + text.slice(end.index + end[0].length));
  });
}
