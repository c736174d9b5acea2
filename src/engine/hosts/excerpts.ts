// Pieces of the text that hosts store.
import type { Context } from "../context.ts";
import { decodeText } from "../text.ts";
import { isObject, type JsonObject, NEWLINE } from "../transcript/lines.ts";
import { readBytes } from "./files.ts";

const HEAD_BYTES = [16 << 10, 128 << 10, 2 << 20];
const ABSOLUTE_PATH = /(?<=["\s>])(?:\/|[A-Za-z]:\\\\)(?:[^"\\\n<]|\\\\){1,1024}/g;
const MOST_PATHS = 200;

export const jsonIn = (text: unknown): unknown => {
  try {
    return typeof text === "string" ? JSON.parse(text) : text;
  } catch {
    return undefined;
  }
};

/** The first thing that `take` finds near the start of a file. Only lines that hold `hint` are parsed. */
export function firstInHead<T>(file: string, hint: string, take: (record: JsonObject) => T | undefined): T | undefined {
  let searched = 0;
  for (const length of HEAD_BYTES) {
    const head = readBytes(file, 0, length);
    const whole = head.length < length ? head : head.subarray(0, head.lastIndexOf(NEWLINE) + 1);
    for (let at = whole.indexOf(hint, searched); at >= 0; at = whole.indexOf(hint, searched)) {
      searched = whole.indexOf(NEWLINE, at) + 1 || whole.length;
      const record = jsonIn(decodeText(whole.subarray(whole.lastIndexOf(NEWLINE, at) + 1, searched)));
      const found = isObject(record) && take(record);
      if (found) return found;
    }
    if (head.length < length) break;
  }
  return undefined;
}

/** Splits off each passage from `open` to `close`: what a host added to a prompt or to a tool's output. */
export function splitOff(text: string, open: string, close: string): { own: string; added: string } {
  const [first = "", ...opened] = text.split(open);
  const parts = { own: first, added: "" };
  for (const part of opened) {
    const end = part.indexOf(close);
    if (end < 0) parts.own += open + part;
    else {
      parts.added += `${part.slice(0, end)}\n`;
      parts.own = parts.own.trimEnd() + part.slice(end + close.length);
    }
  }
  return parts;
}

/**
 * Some hosts keep only a hash or a slug of the project's path. This finds the folder that gives it, among those around
 * the working directory and around the paths that the session's JSON mentions.
 */
export function folderThat(matches: (folder: string) => boolean, json: string, { cwd }: Context): string | undefined {
  const mentioned = new Set(json.match(ABSOLUTE_PATH)?.map((path) => path.replaceAll("\\\\", "\\")));
  for (const path of [cwd, ...mentioned].slice(0, MOST_PATHS)) {
    const found = [...path.matchAll(/(?<=[^\\/])(?:[\\/]|$)/g)].map(({ index }) => path.slice(0, index)).find(matches);
    if (found) return found;
  }
  return undefined;
}
