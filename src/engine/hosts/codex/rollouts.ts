// Where Codex keeps a session. One that was reverted or forked spans several files.
import { basename, dirname, join } from "node:path";
import type { JsonObject } from "../../transcript/lines.ts";
import { firstInHead } from "../excerpts.ts";
import { asInteger, asObject, asText } from "../fields.ts";
import { children, unlessUnreadable } from "../files.ts";

const UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
const NAME = new RegExp(`^rollout-.*?(${UUID})(?:_(${UUID}))?\\.jsonl(?:\\.zst)?$`);
const FOLDERS = ["sessions", "archived_sessions"];

export interface Segment {
  file: string;
  meta: JsonObject;
  /** Records from this ordinal on are not part of the session. */
  end: number;
}

/** The first clients wrote the same fields with no envelope. */
export const metaIn = (record: JsonObject): JsonObject | undefined =>
  record.type === "session_meta"
    ? asObject(record.payload)
    : "instructions" in record && record.id
      ? record
      : undefined;

const metaOf = (file: string): JsonObject => unlessUnreadable(() => firstInHead(file, '"id"', metaIn)) ?? {};

export const parentOf = (meta: JsonObject): string | undefined =>
  asText(meta.parent_thread_id ?? asObject(asObject(asObject(meta.source).subagent).thread_spawn).parent_thread_id);

const filesUnder = (folder: string, depth: number): string[] =>
  children(folder).flatMap((path) =>
    /^\d+$/.test(basename(path)) && depth > 0 ? filesUnder(path, depth - 1) : [path],
  );

/** A set of rollout files, known by their names alone. */
export class Rollouts {
  /** The file that holds the end of each thread. */
  readonly latest = new Map<string, string>();
  readonly #bySegment = new Map<string, string>();

  constructor(folders: string[]) {
    const named = folders
      .flatMap((folder) => filesUnder(folder, 3))
      .flatMap((file) => {
        const [, thread, segment = ""] = NAME.exec(basename(file)) ?? [];
        return thread ? [{ file, thread, segment, order: `${segment} ${file.endsWith(".zst") ? 0 : 1}` }] : [];
      });
    // A segment's id begins with its time, and the first file of a thread has none.
    for (const { file, thread, segment } of named.sort((a, b) => (a.order < b.order ? -1 : +(a.order > b.order)))) {
      this.latest.set(thread, file);
      this.#bySegment.set(segment || thread, file);
    }
  }

  static under = (codexHome: string): Rollouts => new Rollouts(FOLDERS.map((name) => join(codexHome, name)));

  /** Those in the same Codex home as `file`, or else in the same folder. */
  static beside(file: string): Rollouts {
    const home = /^(.*)[\\/](?:archived_)?sessions(?:[\\/]\d+){0,3}$/.exec(dirname(file))?.[1];
    return new Rollouts([dirname(file), ...(home ? FOLDERS.map((name) => join(home, name)) : [])]);
  }

  /** The first file of a reverted session still holds the reverted turns, so naming it means the whole session. */
  endOf = (file: string): string => this.latest.get(NAME.exec(basename(file))?.[1] ?? "") ?? file;

  /** The files that lead up to `file`, oldest first. `whole` is false if an earlier one is gone. */
  chain(file: string): { segments: [Segment, ...Segment[]]; whole: boolean } {
    const segments: [Segment, ...Segment[]] = [{ file, meta: metaOf(file), end: Number.POSITIVE_INFINITY }];
    while (segments[0].meta.history_base) {
      const base = asObject(segments[0].meta.history_base);
      const earlier = this.#bySegment.get(String(base.thread_id));
      const end = asInteger(base.end_ordinal_exclusive);
      if (!earlier || earlier.endsWith(".zst") || end === undefined || segments.some((each) => each.file === earlier)) {
        return { segments, whole: false };
      }
      segments.unshift({ file: earlier, meta: metaOf(earlier), end: Math.min(end, segments[0].end) });
    }
    return { segments, whole: true };
  }
}
