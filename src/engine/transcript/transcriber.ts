import { Failure } from "../errors.ts";
import { stringsOf } from "../hosts/fields.ts";
import type { OpenSession } from "../hosts/host.ts";
import { count } from "../wording.ts";
import type { Event, RawEvent } from "./events.ts";
import { recogniseInherited } from "./inherited.ts";
import { type Item, type SessionInfo, SKIP_REASONS, type SkipReason } from "./items.ts";
import { OwnCallFilter, startsTurn, withoutCheckpoints } from "./own-traffic.ts";
import { PortablePaths } from "./portable.ts";

type Numbered = { event: Event } | { unsent: string };
export type Skipped = Partial<Record<SkipReason, number>>;

export const describeSkipped = (skipped: Skipped): string =>
  Object.entries(SKIP_REASONS)
    .flatMap(([reason, [one, several]]) => {
      const amount = skipped[reason as SkipReason];
      return amount ? count(amount, one, several) : [];
    })
    .join(", ");

const CANONICAL_TIME = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;

/** Times are not scanned, so nothing but a time may pass as one. */
function canonicalTime(at: string | undefined): string | undefined {
  if (at && CANONICAL_TIME.test(at)) return at;
  const time = at && /^\d{4}-\d\d-\d\dT[\d:.]{5,18}(?:Z|[+-]\d\d:?\d\d)$/.test(at) ? Date.parse(at) : Number.NaN;
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

/** Makes any host's items the events of a transcript: numbered, portable and cut at `until`. They are not yet redacted. */
export class Transcriber {
  /** All that was skipped, also after the last event, where a live session's line is often half written. */
  readonly skipped: Skipped = {};
  readonly paths: PortablePaths;
  /** Describes the events that were kept and nothing later, so that it stays the same while the session grows. */
  readonly #info: Omit<SessionInfo, "digestOnly">;
  readonly #session: OpenSession;
  readonly #until: number;
  readonly #callIds = new Map<string, string>();
  #calls = 0;
  #branch: string | undefined;
  #cut = false;

  constructor(session: OpenSession, until = Number.POSITIVE_INFINITY) {
    this.#session = session;
    this.#until = until;
    this.paths = new PortablePaths(session.cwd);
    this.#info = { host: session.host, title: "", events: 0, turns: 0, skipped: {} };
  }

  /** Complete once `items` has ended. Its title is the host's, if there is one. */
  get info(): Omit<SessionInfo, "digestOnly"> {
    return this.#info;
  }

  async *items(observe: (event: Event) => void): AsyncGenerator<Numbered[]> {
    const ownCalls = new OwnCallFilter();
    for await (const items of this.#session.items()) yield this.#takeAll(ownCalls.pass(items), observe);
    yield this.#takeAll(ownCalls.release(), observe);
    this.#expectEvents();
  }

  #takeAll(items: Item[], observe: (event: Event) => void): Numbered[] {
    const taken: Numbered[] = [];
    for (const item of items) {
      if ("unsent" in item) taken.push(item);
      else if ("event" in item) {
        for (const kept of withoutCheckpoints(item.event)) {
          for (const raw of recogniseInherited(kept)) taken.push(this.#takeEvent(raw, observe));
        }
      } else if (!this.#cut) this.#note(item);
    }
    return taken;
  }

  #note(item: Exclude<Item, { event: unknown } | { unsent: string }>): void {
    if ("skipped" in item) this.skipped[item.skipped] = (this.skipped[item.skipped] ?? 0) + 1;
    else if ("title" in item) this.#info.title = this.paths.text(item.title);
    else this.#branch = item.branch;
  }

  #takeEvent(raw: RawEvent, observe: (event: Event) => void): Numbered {
    this.#cut ||= this.#info.events >= this.#until;
    if (this.#cut) return { unsent: stringsOf(raw) };
    const event = this.#number(raw);
    observe(event);
    return { event };
  }

  #number(raw: RawEvent): Event {
    const info = this.#info;
    const at = canonicalTime(raw.at);
    if (startsTurn(raw)) info.turns++;
    info.events++;
    Object.assign(info.skipped, this.skipped);
    if (this.#branch) info.branch = this.#branch;
    if (at) {
      info.startedAt ??= at;
      info.endedAt = at;
    }
    raw.at = at;
    const event = this.paths.event(raw) as Event;
    event.turn = info.turns;
    if (event.subagent !== undefined) event.subagent = this.#callId(event.subagent);
    if (event.type === "result") event.call = this.#callId(event.call);
    if (event.type === "call") {
      // Some hosts use an id again, or give none.
      this.#callIds.delete(event.id);
      event.id = this.#callId(event.id);
    }
    return event;
  }

  #callId(hostId: string): string {
    return this.#callIds.getOrInsertComputed(hostId, () => `c${++this.#calls}`);
  }

  #expectEvents(): void {
    const { events } = this.#info;
    if (events === 0 && (this.skipped.unknown || this.skipped.malformed || this.skipped.oversized)) {
      throw new Failure(
        "session-not-understood",
        `Nothing in the session was understood: ${describeSkipped(this.skipped)}.`,
      );
    }
    if (Number.isFinite(this.#until) && events < this.#until) {
      throw new Failure(
        "usage",
        `The session has only ${count(events, "event")}, so it cannot be cut after event ${this.#until}.`,
        {
          remedy: "Run the dry run again and use the command that it prints.",
        },
      );
    }
  }
}
