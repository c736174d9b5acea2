// One event of the conversation as HTML.
import { diffLines } from "diff";
import type { Change, Event, EventOf } from "../../transcript/events.ts";
import { count, oneLine } from "../../wording.ts";
import type { Outcome } from "../collect/checks.ts";
import { inProject } from "../collect/files.ts";
import { quoted } from "../quoting.ts";
import { argumentsOf, sourceOf, subjectOf, textOf } from "../reading.ts";
import { markdownHtml, plainHtml } from "./html.ts";

/** A call is shown with its result. */
export interface Step {
  event: Event;
  result?: EventOf<"result">;
  outcome?: Outcome | undefined;
  anchor?: string;
}

const LENGTH = { subject: 160, markdown: 50_000, spoken: 500_000 };
/** Past this many changed lines, a diff is shown as all out and all in. */
const DIFF_EFFORT = 200;

/** `room` is how many characters of each tool's input or output to show. */
export function stepHtml({ event, result, outcome, anchor }: Step, room: number): string {
  const id = anchor ? ` id="${anchor}"` : "";
  const attributes = `class="event ${event.type}${event.subagent ? " subagent" : ""}" data-turn="${event.turn}"${id}`;
  const block = (text: string, length = room) => (text.trim() ? `<pre>${clipped(text, length, event.turn)}</pre>` : "");
  const folded = (summary: string, body: string) =>
    `<details ${attributes}><summary>${summary}</summary>${body}</details>`;

  if (event.type === "call") {
    const status = outcome ?? (result?.status === "ok" ? undefined : result?.status);
    const badge = status && status !== "unclear" ? `<span class="${status}">${status}</span> ` : "";
    const subject = subjectOf(event);
    const brief = oneLine((inProject(subject) ?? subject).slice(0, 4 * LENGTH.subject), LENGTH.subject);
    const changes = event.changes?.map((change) => diffHtml(change, room, event.turn)).join("") ?? "";
    const input = [event.command && `$ ${event.command}`, argumentsOf(event)].filter(Boolean).join("\n");
    const exit = result?.exitCode ? `<span class="source">exit code ${result.exitCode}</span>` : "";
    const body = block(input) + changes + block(result?.output ?? "") + exit;
    return folded(`<b>${plainHtml(oneLine(event.tool, 60))}</b> ${badge}${plainHtml(brief)}`, body);
  }
  const source = plainHtml(sourceOf(event));
  const text = textOf(event);
  if (event.subagent || event.type === "result" || event.type === "compaction" || event.type === "pick-up") {
    return folded(`<b>${source}</b>`, block(text, event.type === "result" ? room : LENGTH.spoken));
  }
  const isProse = (event.type === "agent" || event.type === "plan") && text.length <= LENGTH.markdown;
  const body = isProse
    ? markdownHtml(quoted(text).join("\n"))
    : `<div class="text">${clipped(text, LENGTH.spoken, event.turn)}</div>`;
  const isLabelled = event.type !== "agent" && event.type !== "verdict";
  return `<div ${attributes}>${isLabelled ? `<div class="source">${source}</div>` : ""}${body}</div>`;
}

const cutNote = (amount: number, turn: number) =>
  `<span class="cut">… ${count(amount, "character")} left out; search --turn ${turn} has them …</span>`;

function clipped(text: string, room: number, turn: number): string {
  if (text.length <= room * 1.25) return plainHtml(text);
  return `${plainHtml(text.slice(0, room / 2))}\n${cutNote(text.length - room, turn)}\n${plainHtml(text.slice(-room / 2))}`;
}

function diffHtml({ path, before = "", after = "", deleted }: Change, room: number, turn: number): string {
  const [old = "", now = ""] = [before, after].map((text) => (text ? text.slice(0, room).replace(/\n?$/, "\n") : ""));
  const pieces = diffLines(old, now, { maxEditLength: DIFF_EFFORT }) ?? [
    { value: old, removed: true, added: false },
    { value: now, removed: false, added: true },
  ];
  const lines = pieces.map(({ value, added, removed }) => {
    const text = plainHtml(value.replace(/^(?=[\s\S])/gm, added ? "+ " : removed ? "- " : "  "));
    return added ? `<ins>${text}</ins>` : removed ? `<del>${text}</del>` : text;
  });
  const cut = Math.max(0, before.length - room) + Math.max(0, after.length - room);
  const name = plainHtml(`${inProject(path) ?? path}${deleted ? " (deleted)" : ""}`);
  return `<pre><b>${name}</b>\n${lines.join("")}${cut > 0 ? cutNote(cut, turn) : ""}</pre>`;
}
