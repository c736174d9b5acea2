import type { Event, EventOf } from "../transcript/events.ts";
import { count } from "../wording.ts";
import { type Quotation, quote } from "./quotation.ts";

/** The most characters quoted of one event: of tool activity, and of what someone said. */
const LONGEST = { tools: 1500, words: 12_000 };

interface Turn {
  number: number;
  quotations: { quotation: Quotation; bytes: number }[];
  /** How many events after its prompt did not fit. */
  cut: number;
}

export interface RecentTurns {
  quotations: Quotation[];
  /** The first turn that is quoted, if any is. */
  from: number | undefined;
}

export interface Quoting {
  budgetBytes: number;
  /** Who said whatever the transcript gives no earlier author for. */
  sender: string;
  localise(text: string): string;
}

/** The latest turns that fit. Of the earliest among them, perhaps only its prompt and its end. */
export async function recentTurns(events: AsyncIterable<Event>, quoting: Quoting): Promise<RecentTurns> {
  const turns: Turn[] = [];
  let total = 0;
  for await (const event of events) {
    const quotation = quotationOf(event, quoting);
    if (!quotation) continue;
    let turn = turns.at(-1);
    if (turn?.number !== event.turn) {
      turn = { number: event.turn, quotations: [], cut: 0 };
      turns.push(turn);
    }
    const bytes = Buffer.byteLength(quote(quotation));
    turn.quotations.push({ quotation, bytes });
    total += bytes;
    while (total > quoting.budgetBytes) total -= dropOldest(turns);
  }
  return { quotations: turns.flatMap(withGapMarked), from: turns[0]?.number };
}

/** A turn's prompt is the last of it to go. Returns the bytes freed. */
function dropOldest(turns: Turn[]): number {
  const [oldest] = turns;
  if (!oldest || oldest.quotations.length === 1) return turns.shift()?.quotations[0]?.bytes ?? 0;
  oldest.cut++;
  return oldest.quotations.splice(1, 1)[0]?.bytes ?? 0;
}

function withGapMarked({ quotations, cut }: Turn): Quotation[] {
  const kept = quotations.map(({ quotation }) => quotation);
  if (cut === 0) return kept;
  return kept.toSpliced(1, 0, { from: "overtoyou", text: `${count(cut, "step")} of this turn did not fit here.` });
}

function quotationOf(event: Event, { sender, localise, budgetBytes }: Quoting): Quotation | undefined {
  const said = event.subagent === undefined ? describe(event) : undefined;
  if (!said?.text.trim()) return undefined;
  const longest = Math.min(said.from === "tools" ? LONGEST.tools : LONGEST.words, budgetBytes / 4);
  const text = localise(clip(said.text, longest));
  return said.from === "user" ? { ...said, author: said.author ?? sender, text } : { ...said, text };
}

function describe(event: Event): Quotation | undefined {
  const tools = (text: string): Quotation => ({ from: "tools", text });
  switch (event.type) {
    case "user":
      return { from: "user", author: event.author, via: event.via, text: event.text };
    case "agent":
      return { from: "agent", text: event.text };
    case "plan":
      return { from: "agent", text: `Proposed plan:\n${event.text}` };
    case "question":
      return { from: "agent", text: [event.text, ...(event.options ?? [])].join("\n- ") };
    case "verdict":
      return tools(`The plan was ${event.approved ? "approved" : "not approved"} in that session.`);
    case "call":
      return tools(`Call ${event.id}: ${describeCall(event)}`);
    case "result": {
      const exit = event.exitCode === undefined ? "" : `, exit code ${event.exitCode}`;
      return tools(`Result of ${event.call}: ${event.status}${exit}\n${event.output}`);
    }
    case "todos":
      return tools(["Todos:", ...event.items.map(({ status, text }) => `- (${status}) ${text}`)].join("\n"));
    case "notice":
      return tools(event.text);
    // The Digest already carries what these two say.
    case "compaction":
    case "pick-up":
      return undefined;
  }
}

function describeCall({ tool, command, path, changes, input }: EventOf<"call">): string {
  if (command !== undefined) return `$ ${command}`;
  const marked = (mark: string, text?: string) => (text ? clip(text, LONGEST.tools).replace(/^/gm, mark) : []);
  const edits = changes?.flatMap((change) =>
    [
      `${change.deleted ? "delete" : "edit"} ${change.path}`,
      marked("- ", change.before),
      marked("+ ", change.after),
    ].flat(),
  );
  return edits?.join("\n") ?? [tool, path ?? [], input ? JSON.stringify(input) : []].flat().join(" ");
}

/** Keeps both ends: a command's verdict is usually its last line. */
function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.ceil(length / 2);
  return `${text.slice(0, half)}\n[… ${count(text.length - 2 * half, "character")} left out …]\n${text.slice(-half)}`;
}
