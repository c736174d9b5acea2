// What overtoyou itself put into a session is not part of it.
import { unframe } from "../frame.ts";
import type { RawEvent } from "./events.ts";
import type { Item } from "./items.ts";

const HAND_OFF_COMMAND = /overtoyou[\w.@-]{0,32}["']?\s{1,8}hand-off\b/;

const isHandOff = (event: RawEvent) =>
  event.type === "call" && (event.tool.endsWith("hand_off") || HAND_OFF_COMMAND.test(event.command ?? ""));

export const startsTurn = (event: RawEvent): boolean => event.type === "user" && !event.via && !event.subagent;

/** Holds back what follows a hand-off's call until it is answered. One that never is, is the call now running us. */
export class OwnCallFilter {
  #held: Item[] = [];
  readonly #unanswered = new Set<string>();

  /** The items that can go on now. */
  pass(items: Item[]): Item[] {
    const passed: Item[] = [];
    for (const item of items) for (const each of this.#pass(item)) passed.push(each);
    return passed;
  }

  #pass(item: Item): Item[] {
    if ("event" in item) {
      const { event } = item;
      if (event.type === "call" && isHandOff(event)) this.#unanswered.add(event.id);
      else if (event.type === "result") this.#unanswered.delete(event.call);
      else if (startsTurn(event)) return [...this.release(), item];
    }
    if (this.#held.length + this.#unanswered.size === 0) return [item];
    this.#held.push(item);
    return this.#unanswered.size > 0 ? [] : this.release();
  }

  release(): Item[] {
    const released = this.#held.map((item) =>
      "event" in item && item.event.type === "call" && this.#unanswered.has(item.event.id)
        ? { unsent: item.event.command ?? JSON.stringify(item.event.input ?? {}) }
        : item,
    );
    this.#held = [];
    this.#unanswered.clear();
    return released;
  }
}

/** Hosts without a place of their own for an injected checkpoint put it in a prompt or a tool's result. */
export function withoutCheckpoints(event: RawEvent): RawEvent[] {
  if (event.type === "result" && event.output.includes("<overtoyou-c")) {
    return [{ ...event, output: unframe("checkpoint", event.output).outside }];
  }
  if (event.type !== "user" || !event.text.includes("<overtoyou-c")) return [event];
  const text = unframe("checkpoint", event.text).outside.trim();
  return text ? [{ ...event, text }] : [];
}
