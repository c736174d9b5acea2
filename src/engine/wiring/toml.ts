import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import { lineEnding, Malformed } from "./json-document.ts";
import type { Part } from "./wiring.ts";

type Table = Record<string, unknown>;

export function readToml(text: string): Table {
  try {
    return structuredClone(parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: "asNeeded" }));
  } catch (error) {
    throw error instanceof TomlError ? new Malformed(`is not valid TOML at line ${error.line}`) : error;
  }
}

export const valueAt = (table: unknown, path: string[]): unknown =>
  path.reduce((value, key) => (value as Table | undefined)?.[key], table);

/** Our table in someone's TOML file. No library keeps comments, so lines are cut and the result is read back. */
export function tomlPart(path: string, holds: string, name: [string, string], fields: Table): Part {
  const header = new RegExp(
    `^\\ufeff?\\s*\\[\\s*${name.map((key) => `["']?${key}["']?`).join("\\s*\\.\\s*")}\\s*[.\\]]`,
  );

  function checked(before: string, after: string, expected: unknown): string {
    const split = (text: string) => {
      const { [name[0]]: group, ...others } = readToml(text);
      const { [name[1]]: ours, ...siblings } = (group ?? {}) as Table;
      return { ours, others, siblings };
    };
    const wanted = { ...split(before), ours: expected };
    try {
      if (isDeepStrictEqual(split(after), wanted)) return after;
    } catch {
      // The fault is in our edit, so its line number would mislead.
    }
    throw new Malformed(`sets ${name[0]} in a form that cannot be edited: give each server a [${name[0]}.NAME] table`);
  }

  function without(text: string): string {
    let inOurs = false;
    const kept: string[] = [];
    for (const line of text.split(/(?<=\n)/)) {
      if (/^\ufeff?\s*\[/.test(line)) {
        inOurs = header.test(line);
        if (inOurs && kept.at(-1)?.trim() === "") kept.pop();
      }
      if (!inOurs || /^\s*(#|$)/.test(line)) kept.push(line);
    }
    return checked(text, kept.join(""), undefined);
  }

  return {
    path,
    holds,
    blank: "",
    add(text = "") {
      const present = valueAt(readToml(text), name) as Table | undefined;
      // Names that the user added to a list of ours stay, as do their other fields.
      const wanted = { ...fields, ...present, command: fields.command, args: fields.args };
      if (isDeepStrictEqual(present, wanted)) return text;
      const rest = without(text);
      const gap = rest === "" ? "" : rest.endsWith("\n") ? "\n" : "\n\n";
      const table = `${gap}${stringify({ [name[0]]: { [name[1]]: wanted } }).trim()}\n`;
      return checked(text, rest + table.replaceAll("\n", lineEnding(text)), wanted);
    },
    remove: (text) => without(text) || undefined,
  };
}
