// One `key: value` a line, each value written as JSON. That is YAML, and needs no library to write or to read.
import { inert } from "../wording.ts";

export type FrontMatter = Record<string, string | number | boolean | undefined>;

const BLOCK = /^\ufeff?---\r?\n((?:[a-z][\w-]*: [^\n]*\n)*)---(?:\r?\n)+/;

export function writeFrontMatter(fields: FrontMatter): string {
  const lines = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${JSON.stringify(typeof value === "string" ? inert(value) : value)}\n`);
  return `---\n${lines.join("")}---\n`;
}

/** Splits a Digest. A field that we could not have written is left out. */
export function readFrontMatter(digest: string): { fields: FrontMatter; body: string } {
  const [block = "", lines = ""] = BLOCK.exec(digest) ?? [];
  const fields = [...lines.matchAll(/^([\w-]+): (.*)/gm)].map(([, key, json = ""]) => [key, scalar(json)]);
  return { fields: Object.fromEntries(fields), body: digest.slice(block.length) };
}

function scalar(json: string): FrontMatter[string] {
  try {
    const value = JSON.parse(json);
    return typeof value === "object" ? undefined : value;
  } catch {
    return undefined;
  }
}
