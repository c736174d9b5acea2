import { posix } from "node:path";
import type { Event, EventOf } from "../transcript/events.ts";
import { PORTABLE } from "../transcript/portable.ts";

const WORD = /"([^"\n]*)"|'([^'\n]*)'|(?:\\ |[^\s"'`;|&<>(),=])+/g;
const HERE_DOCUMENT = /<<-? ?["']?(\w{1,64})\b["']?([^\n]{0,512})(\n[\s\S]*?(?:\n\t{0,16}\1(?=\n)|$))/g;
/** In a message or a script, "docs" is a word. With a dot or a slash inside, it is a path. */
const PATH_IN_TEXT = /[\p{L}\p{N}_@+~./\\-]+/gu;
const LOOKS_LIKE_PATH = /[./\\]./;
const WORKING_FOLDER_KEYS = ["workdir", "cwd", "directory", "dir_path"];
const LONGEST_PATH = 1024;
/** Keeps memory flat in any session. What a file tool names is kept beyond it. */
const MOST_WORDS = 200_000;

/** The paths that a session's tool calls name, from the repository's root. */
export class Mentions {
  readonly #paths = new Set<string>();
  /** Calls with no result yet. One that the user rejects names nothing. */
  readonly #pending = new Map<string, string[]>();
  readonly #roots: { repository: string; project: string; home: string };
  /** Some hosts keep one shell for all calls, so `cd` lasts. */
  #shellFolder: string;

  constructor(roots: { repository: string; project: string; home: string }) {
    const slashed = (path: string) => posix.join("/", path.replaceAll("\\", "/"));
    this.#roots = { repository: slashed(roots.repository), project: slashed(roots.project), home: slashed(roots.home) };
    this.#shellFolder = this.#roots.project;
  }

  observe(event: Event): void {
    if (event.type === "call") this.#pending.set(event.id, this.#namedBy(event));
    if (event.type !== "result") return;
    if (event.status !== "rejected") for (const path of this.#pending.get(event.call) ?? []) this.#paths.add(path);
    this.#pending.delete(event.call);
  }

  paths(): Set<string> {
    const absolute = [...this.#paths, ...[...this.#pending.values()].flat()];
    return new Set(absolute.map((path) => posix.relative(this.#roots.repository, path)));
  }

  #resolve(folder: string, path: string): string {
    const { project, home } = this.#roots;
    if (path.startsWith(PORTABLE.project)) return posix.join(project, path.slice(PORTABLE.project.length));
    if (path.startsWith(`${PORTABLE.home}/`)) return posix.join(home, path.slice(1));
    return /^(?:\/|[a-z]:\/)/i.test(path) ? posix.join("/", path) : posix.join(folder, path);
  }

  #namedBy(call: EventOf<"call">): string[] {
    const { project } = this.#roots;
    const named: string[] = [];
    const name = (path: unknown, ...folders: string[]) => {
      // `ls .` names no folder in particular.
      if (typeof path !== "string" || path.length > LONGEST_PATH || /^[./]*$/.test(path)) return;
      for (const spelling of new Set([path, path.replaceAll("\\", "/")])) {
        for (const folder of new Set(folders)) named.push(this.#resolve(folder, spelling));
      }
    };
    for (const path of [call.path, ...(call.changes ?? []).map((change) => change.path)]) name(path, project);
    if (this.#paths.size > MOST_WORDS) return named;

    for (const [key, value] of Object.entries(call.input ?? {})) {
      if (/path|file|dir|dest|source|out/i.test(key)) for (const path of [value].flat()) name(path, project);
    }
    const stated = WORKING_FOLDER_KEYS.map((key) => call.input?.[key]).find((value) => typeof value === "string");
    let folder = stated ? this.#resolve(project, stated) : project;
    let previous = "";
    for (const word of words(call.command ?? "")) {
      name(word, folder, this.#shellFolder);
      if (previous === "cd") {
        folder = this.#resolve(folder, word);
        const moved = this.#resolve(this.#shellFolder, word);
        this.#shellFolder = moved.length > LONGEST_PATH ? folder : moved;
      }
      previous = word;
    }
    return named;
  }
}

const pathsIn = (text: string): string[] =>
  [...new Set(text.match(PATH_IN_TEXT))].filter((word) => LOOKS_LIKE_PATH.test(word));

/** A command's arguments in order, with the paths inside its quoted text and here-documents. */
function words(command: string): string[] {
  // The portable root is written with a shell's redirection signs.
  const shell = command
    .replaceAll(PORTABLE.project, "@project@")
    .replace(HERE_DOCUMENT, (_, _end, restOfLine, text) => [restOfLine, ...pathsIn(text)].join(" "));
  const found = [...shell.matchAll(WORD)].flatMap(([bare, double, single]) => {
    const quoted = double ?? single;
    return quoted === undefined ? bare.replaceAll("\\ ", " ") : [quoted, ...pathsIn(quoted)];
  });
  return found.map((word) => word.replace("@project@", PORTABLE.project));
}
