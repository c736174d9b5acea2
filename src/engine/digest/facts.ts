import type { Event } from "../transcript/events.ts";

export interface Facts {
  goal?: string;
  lastReply?: string;
}

export class FactCollector {
  readonly #facts: Facts = {};

  add(event: Event): void {
    if (event.subagent) return;
    if (event.type === "user") this.#facts.goal ??= event.text;
    if (event.type === "agent") this.#facts.lastReply = event.text;
  }

  finish(): Facts {
    return this.#facts;
  }
}
