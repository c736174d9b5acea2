import type { Event } from "../../transcript/events.ts";
import { oneLine } from "../../wording.ts";
import { copied } from "../collect/bounds.ts";
import { mainProgram, type Outcome } from "../collect/checks.ts";
import { effectsOf } from "../collect/shell.ts";
import { Work } from "../collect/work.ts";
import { HEADINGS } from "../outline.ts";
import { digestHtml } from "../page.ts";
import type { Label } from "../show.ts";
import { type Step, stepHtml } from "./events.ts";
import { pageStart, plainHtml } from "./html.ts";
import { VIEW_SCRIPT } from "./script.ts";
import { VIEW_STYLE } from "./style.ts";

export interface ViewSource {
  digest: string;
  label: Label & { title: string };
  events: AsyncIterable<Event> | Iterable<Event>;
  /** The transcript's size, from which the page judges how much of each tool's output it can hold. */
  transcript: { bytes: number; events: number };
}

const PART_STEPS = { usual: 60, most: 300 };
const TOOL_TEXT = { whole: 16 << 20, least: 400, most: 200_000 };
const TIMELINE = { length: 70, checksOfTurn: 6, turns: 10_000 };
const MARKS: Record<Outcome, string> = { passed: "✓", failed: "✗", unclear: "?" };

/** The whole page, a piece at a time, so that a long session is never held. */
export async function* viewPage({ digest, label, events, transcript }: ViewSource): AsyncGenerator<string> {
  const room =
    transcript.bytes <= TOOL_TEXT.whole
      ? TOOL_TEXT.most
      : Math.min(
          TOOL_TEXT.most,
          Math.max(TOOL_TEXT.least, 2 * Math.round(TOOL_TEXT.whole / 2 / Math.max(1, transcript.events))),
        );
  const conversation = new Conversation(room);
  const opening = withAnchors(digestHtml(digest, label));
  yield `${pageStart(label.title, VIEW_STYLE, VIEW_SCRIPT)}<body>\n<main>\n${opening.html}`;
  yield '<h2 id="conversation">Conversation</h2>\n';
  for await (const event of events) {
    conversation.add(event);
    if (conversation.partIsFull) yield conversation.takePart();
  }
  yield `${conversation.takePart()}</main>
<nav aria-label="Timeline">
<input id="filter" type="search" placeholder="Filter the conversation" aria-label="Filter the conversation" hidden>
<output id="status"></output>
<ol>
<li><a href="#digest"><strong>Digest</strong></a>
${opening.contents}
<li><a href="#conversation"><strong>Conversation</strong></a>
${conversation.timeline()}
</ol>
</nav>
<script>${VIEW_SCRIPT}</script>
</body>
</html>
`;
}

/** Links the Digest's entries to their turns, and lists its sections for the timeline. */
function withAnchors(digest: string): { html: string; contents: string } {
  let html = digest.replace(/<strong>(Turn (\d+))(?=[:,])/g, '<strong><a href="#turn-$2">$1</a>');
  const sections = Object.entries(HEADINGS).filter(([, heading]) => html.includes(`<h2>${heading}</h2>`));
  for (const [id, heading] of sections) html = html.replace(`<h2>${heading}</h2>`, `<h2 id="${id}">${heading}</h2>`);
  const links = sections.map(([id, heading]) => `<li><a class="section" href="#${id}">${heading}</a>`);
  return { html, contents: links.join("\n") };
}

class Conversation {
  readonly #room: number;
  readonly #work = new Work();
  readonly #awaitingResult = new Map<string, Step>();
  readonly #turns = new Map<number, { prompt: string; checks: string[] }>();
  #steps: Step[] = [];
  #checks = 0;
  #turnShown = -1;

  constructor(room: number) {
    this.#room = room;
  }

  add(event: Event): void {
    if (event.type === "call") this.#work.called(event);
    const ending = event.type === "result" ? this.#work.ended(event) : undefined;
    const outcome = ending === "report" ? undefined : ending;
    const turn = this.#turns.get(event.turn) ?? { prompt: "", checks: [] };
    if (this.#turns.size < TIMELINE.turns) this.#turns.set(event.turn, turn);
    if (event.type === "user" && !event.subagent) turn.prompt ||= brief(event.text);

    const step = event.type === "result" && this.#awaitingResult.get(event.call);
    if (!step) {
      const next = { event };
      this.#steps.push(next);
      if (event.type === "call") this.#awaitingResult.set(event.id, next);
      return;
    }
    this.#awaitingResult.delete(event.call);
    Object.assign(step, { result: event, outcome });
    if (outcome && step.event.type === "call") {
      step.anchor = `check-${++this.#checks}`;
      const program = mainProgram(effectsOf(step.event.command ?? "").filter((effect) => "key" in effect));
      const link = `<li><a class="check ${outcome}" href="#${step.anchor}">${MARKS[outcome]} ${brief(program?.key ?? "")}</a>`;
      // A turn with many checks keeps its first and its last ones.
      if (turn.checks.push(link) > TIMELINE.checksOfTurn) turn.checks.splice(2, 1);
    }
  }

  /** A part waits for the results of its calls, but not for ever. */
  get partIsFull(): boolean {
    return this.#steps.length >= (this.#awaitingResult.size === 0 ? PART_STEPS.usual : PART_STEPS.most);
  }

  takePart(): string {
    const html = this.#steps.map((step) => {
      const { turn } = step.event;
      const heading = turn > this.#turnShown ? `<h3 id="turn-${turn}">Turn ${turn}</h3>` : "";
      this.#turnShown = Math.max(turn, this.#turnShown);
      return heading + stepHtml(step, this.#room);
    });
    this.#steps = [];
    this.#awaitingResult.clear();
    return html.length > 0 ? `<div class="part"><noscript>${html.join("<!---->")}</noscript></div>\n` : "";
  }

  timeline(): string {
    return [...this.#turns]
      .flatMap(([turn, { prompt, checks }]) => [`<li><a href="#turn-${turn}"><b>${turn}</b> ${prompt}</a>`, ...checks])
      .join("\n");
  }
}

const brief = (text: string) => copied(plainHtml(oneLine(text.slice(0, 4 * TIMELINE.length), TIMELINE.length)));
