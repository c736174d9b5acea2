import { readFile } from "node:fs/promises";
import { JsonDocument, type JsonPath } from "./json-document.ts";
import type { Part } from "./wiring.ts";

/** Our share of a JSON settings file. */
export interface Entry {
  add(settings: JsonDocument): void;
  remove(settings: JsonDocument): void;
}

/** A file that holds nothing but `blank` once our entries are out is one that we made, and goes too. */
export function settingsPart(path: string, holds: string, entries: Entry[], blank = "{}\n"): Part {
  const edit = (text: string, step: keyof Entry) => {
    const settings = new JsonDocument(text);
    for (const entry of entries) entry[step](settings);
    return settings.text;
  };
  return {
    path,
    holds,
    blank,
    add: (text) => edit(text?.trim() ? text : blank, "add"),
    remove(text) {
      const rest = text.trim() ? edit(text, "remove") : text;
      return rest === blank && rest !== text ? undefined : rest;
    },
  };
}

export const member = (path: JsonPath, value: unknown): Entry => ({
  add: (settings) => settings.set(path, value),
  remove: (settings) => settings.remove(path),
});

/** Set field by field, so that what the user added to it, such as `env`, stays. */
export const server = (table: string, fields: Record<string, unknown>): Entry => ({
  add(settings) {
    for (const [name, value] of Object.entries(fields)) settings.set([table, "overtoyou", name], value);
  },
  remove: (settings) => settings.remove([table, "overtoyou"]),
});

/** For looking only: a file that is missing or that its host could not read says nothing. */
export async function peek(file: string): Promise<JsonDocument> {
  try {
    return new JsonDocument(await readFile(file, "utf8"));
  } catch {
    return new JsonDocument("{}");
  }
}

/** Copilot's and Cursor's hook files begin so. */
export const VERSIONED = '{\n  "version": 1\n}\n';
