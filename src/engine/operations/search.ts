import { readTranscript } from "../bundle/read.ts";
import type { Context } from "../context.ts";
import { copied, thin } from "../digest/collect/bounds.ts";
import { sourceOf, subjectOf, textOf } from "../digest/reading.ts";
import { Failure } from "../errors.ts";
import type { EventOf } from "../transcript/events.ts";
import { count, oneLine, size } from "../wording.ts";
import { type Received, type ReceiveOptions, receive } from "./receive.ts";

export interface SearchOptions extends Omit<ReceiveOptions, "out"> {
  /** Matched as typed, but for letter case and the kind of white space. */
  text?: string | undefined;
  /** With `text`, only this turn is searched. Without, it is returned whole. */
  turn?: number | undefined;
  /** The most passages to return. What people said comes before what tools printed. */
  limit?: number | undefined;
  /** Lines on each side of a match. */
  contextLines?: number | undefined;
}

export interface Passage {
  turn: number;
  /** Who spoke or what happened: "user", "agent", "Bash call", "output". */
  source: string;
  /** For a tool's output, the command or the file. */
  subject?: string | undefined;
  text: string;
}

export interface SearchResult {
  handle: string;
  passages: Passage[];
  /** How many there are, of which `passages` may be only some. */
  total: number;
  /** True when the sender kept tool calls and their results at home. */
  digestOnly: boolean;
}

const SEARCH_DEFAULTS = { limit: 30, contextLines: 1 };
const EXCERPT = { places: 3, characters: 200, subject: 100 };
const OPEN_CALLS = 100;
const PASSAGE_OVERHEAD = 200;
/** Keys are sorted, so `type` is among the last bytes of a call's line. */
const LINE_END = 32;

/** Finds text in a hand-off's transcript, or returns one of its turns. */
export async function search(options: SearchOptions, context: Context): Promise<SearchResult> {
  const { turn, limit = SEARCH_DEFAULTS.limit, contextLines = SEARCH_DEFAULTS.contextLines } = options;
  const pattern = options.text?.trim() ? patternFor(options.text) : undefined;
  if (!pattern && turn === undefined) {
    throw new Failure("usage", "There is nothing to look for.", { remedy: "Give the text to find, or --turn N." });
  }
  for (const [flag, value] of Object.entries({ turn, limit, context: contextLines })) {
    if (value !== undefined && !(Number.isInteger(value) && value >= 0)) {
      throw new Failure("usage", `--${flag} takes a whole number, such as 3.`);
    }
  }
  const received = await receive(options, context);
  const { turns, digestOnly } = received.manifest.session;
  if (turn !== undefined && turn > turns) {
    throw new Failure("usage", `There is no turn ${turn}: this session has ${count(turns, "turn")}.`, {
      remedy: "Take a turn's number from the Digest, or search for text.",
    });
  }

  const spoken: Passage[] = [];
  const printed: Passage[] = [];
  const order = new Map<Passage, number>();
  let [total, held] = [0, 0];
  for await (const { event, subject } of withSubjects(received, options, context)) {
    const whole = textOf(event);
    if (pattern && whole.search(pattern) < 0) continue;
    total++;
    const kind = event.type === "call" || event.type === "result" ? printed : spoken;
    if (pattern && kind.length >= limit) continue;
    const text = pattern ? excerpt(whole, pattern, contextLines) : whole;
    const passage = {
      turn: event.turn,
      source: sourceOf(event),
      subject: subject && oneLine(subject, EXCERPT.subject),
      text,
    };
    held += text.length + PASSAGE_OVERHEAD;
    if (held > context.limits.searchResultBytes) {
      throw new Failure("past-limit", `That is more than ${size(context.limits.searchResultBytes)} to print.`, {
        remedy: `Search for text in it, or read the transcript in ${received.path}.`,
      });
    }
    kind.push(passage);
    order.set(passage, total);
  }
  const passages = [...spoken, ...printed].slice(0, pattern ? limit : undefined);
  passages.sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
  return { handle: received.handle, passages, total, digestOnly };
}

export function patternFor(text: string): RegExp {
  const words = text.trim().split(/\s+/);
  const forms = (word: string) =>
    [...new Set([word.normalize("NFC"), word.normalize("NFD")])].map(RegExp.escape).join("|");
  return new RegExp(words.map((word) => `(?:${forms(word)})`).join("\\s+"), "gi");
}

/** Spares most lines from being parsed. JSON writes letters and digits as they are, and calls are needed for their results. */
function mayMatter({ text = "", turn }: SearchOptions): (line: Buffer) => boolean {
  const [longest = ""] = (text.normalize("NFC").match(/\w+/g) ?? []).sort((a, b) => b.length - a.length);
  const sign = new RegExp(turn === undefined ? longest : `"turn":${turn}\\b`, "i");
  return (line) => line.subarray(-LINE_END).includes('"type":"call"') || sign.test(line.toString("latin1"));
}

async function* withSubjects(received: Received, options: SearchOptions, context: Context) {
  const { turn } = options;
  const calls = new Map<string, EventOf<"call">>();
  for await (const event of readTranscript(received, context, mayMatter(options))) {
    if (event.type === "call") {
      thin(calls, OPEN_CALLS);
      calls.set(event.id, event);
    }
    const call = event.type === "result" ? calls.get(event.call) : undefined;
    if (call) calls.delete(call.id);
    if (turn === undefined || event.turn === turn) yield { event, subject: call && subjectOf(call) };
  }
}

/** The first few places where `pattern` stands, each with the lines around it. */
function excerpt(text: string, pattern: RegExp, contextLines: number): string {
  const reach = EXCERPT.characters * (contextLines + 1);
  const ranges: { start: number; end: number }[] = [];
  let more = 0;
  for (const { index, 0: found } of text.matchAll(pattern)) {
    const last = ranges.at(-1);
    if (last && index + found.length <= last.end) continue;
    if (ranges.length === EXCERPT.places) {
      more++;
      continue;
    }
    const after = index + found.length;
    const lead = text
      .slice(Math.max(0, index - reach), index)
      .split("\n")
      .slice(-contextLines - 1)
      .join("\n");
    const tail = text
      .slice(after, after + reach)
      .split("\n", contextLines + 1)
      .join("\n");
    ranges.push({ start: Math.max(last?.end ?? 0, index - lead.length), end: after + tail.length });
  }
  const places = ranges.map(({ start, end }, index) => {
    const joins = start <= (ranges[index - 1]?.end ?? Number.POSITIVE_INFINITY) + 1;
    const cutBefore = start > 0 && text[start - 1] !== "\n" && text[start] !== "\n";
    const cutAfter = end < text.length && text[end] !== "\n";
    return `${joins ? "" : "…\n"}${cutBefore ? "…" : ""}${text.slice(start, end).replace(/^\n+|\n+$/g, "")}${cutAfter ? "…" : ""}`;
  });
  return copied(places.join("\n") + (more > 0 ? `\n… and ${more} more here` : ""));
}
