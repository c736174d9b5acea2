import type { Change, RawEvent } from "./events.ts";
import { isObject, type JsonObject } from "./lines.ts";

/** How the sender's project root and home folder are written in a transcript. */
export const PORTABLE = { project: "<project>", home: "~" } as const;

const HOME = /^(?:(?:\/mnt\/[a-z]|\/var|[a-z]:)?\/(?:home|Users)\/[^/]+|\/root)(?=\/|$)/i;
const WINDOWS = /^(?:[a-z]:[\\/]|\\\\)/i;
/** Not the middle of a longer path, though a colour code, an escaped line break or a flag such as -I may touch it. */
const START = String.raw`(?:(?<![\w~]|${PORTABLE.project})|(?<=\\[nt]|\x1b\[[\d;]{0,16}m|\s-[A-Za-z]))`;
/** A root such as /app also stands in URLs, globs and base64, so it must begin a word. */
const STRICT_START = String.raw`(?<=^|[\s"'\x60=(\[,]|[\s\d]>{1,2}|<path>|file://)`;
const END = String.raw`(?![\p{L}\p{N}_+-]|\.[\p{L}\p{N}])`;
const WINDOWS_REST = String.raw`(?<rest>(?:\\{1,2}[\p{L}\p{N}_.@+-]{1,255}){0,64})`;

/** A folder's name as it is, in a `file:` URL, and escaped for a shell. */
const spellings = (name: string) =>
  `(?:${[...new Set([name, encodeURI(name.replace(/\p{Cs}/gu, "")), name.replaceAll(" ", "\\ ")])].map(RegExp.escape).join("|")})`;

function replacer(folder: string, written: string, windows: boolean): (text: string) => string {
  const [first = "", ...names] = folder.split("/");
  const body = names.map(spellings).join(windows ? String.raw`(?:\\{1,2}|/)` : "/");
  if (windows) {
    // Git Bash writes C:\work as /c/work.
    const drive = first ? `(?:${first[0]}(?::|%3A)|/${first[0]})` : "";
    const pattern = new RegExp(String.raw`${START}${drive}(?:\\{1,2}|/)${body}${END}${WINDOWS_REST}`, "giu");
    return (text) => text.replace(pattern, (_, rest: string) => written + rest.replace(/\\+/g, "/"));
  }
  const start = names.length === 1 ? STRICT_START : START;
  const path = `${RegExp.escape(first)}/${body}`;
  // With the path first, the search can skip ahead. What stands before it is looked at afterwards.
  const pattern = new RegExp(`${path}(?<=${start}${path})${END}`, "gu");
  return (text) => text.replace(pattern, written);
}

/** Writes the sender's project root and home folder, both inferred from `cwd`, so that they mean something elsewhere. */
export class PortablePaths {
  readonly #windows: boolean;
  /** How every spelling of both folders begins. Most texts hold neither. */
  readonly #hint: string;
  readonly #replacers: ((text: string) => string)[];

  constructor(cwd: string | undefined = "") {
    this.#windows = WINDOWS.test(cwd);
    const project = (this.#windows ? cwd.replaceAll("\\", "/") : cwd).replace(/\/+$/, "");
    const folders = [
      [project, PORTABLE.project],
      [HOME.exec(project)?.[0] ?? "", PORTABLE.home],
    ] as const;
    this.#hint = this.#windows ? "" : (/^[\w/.-]*/.exec(folders[1][0] || project)?.[0] ?? "");
    this.#replacers = folders
      .filter(([folder]) => folder.includes("/"))
      .map(([folder, written]) => replacer(folder, written, this.#windows));
  }

  text(text: string): string {
    return text.includes(this.#hint) ? this.#replacers.reduce((result, replace) => replace(result), text) : text;
  }

  /** In the fields that hold nothing but a path, one inside the project is relative to it. */
  event<Kind extends RawEvent>(event: Kind): Kind {
    const portable = this.#fields(event) as Kind;
    if (portable.type !== "call") return portable;
    const located = (change: Change) => ({ ...change, path: this.#relative(change.path) });
    if (portable.path !== undefined) portable.path = this.#relative(portable.path);
    if (portable.changes) portable.changes = portable.changes.map(located);
    return portable;
  }

  #relative(path: string): string {
    const slashed = this.#windows ? path.replaceAll("\\", "/") : path;
    return slashed.startsWith(`${PORTABLE.project}/`) ? slashed.slice(PORTABLE.project.length + 1) : slashed;
  }

  /** A copy without the fields that are `undefined`. */
  #fields(fields: object): JsonObject {
    const copy: JsonObject = {};
    for (const key in fields) {
      const field = (fields as JsonObject)[key];
      if (field === undefined) continue;
      copy[key] = key === "changes" ? (field as Change[]).map((change) => this.#fields(change)) : this.#value(field);
    }
    return copy;
  }

  /** The keys of a tool's arguments can be paths too. */
  #value(value: unknown): unknown {
    if (typeof value === "string") return this.text(value);
    if (Array.isArray(value)) return value.map((child) => this.#value(child));
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.keys(value).map((key) => [this.text(key), this.#value(value[key])]));
  }
}
