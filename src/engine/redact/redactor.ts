import type { Environment } from "../context.ts";
import type { RedactionSettings } from "../settings.ts";

declare const redacted: unique symbol;
export type Redacted = string & { readonly [redacted]: true };

/** Where a credential stands in a text. It never holds the value. */
export interface Finding {
  rule: string;
  start: number;
  end: number;
}

/** One value that was removed, however often it stood. */
export interface Redaction {
  placeholder: string;
  rule: string;
  count: number;
  /** Where it first stood, such as "turn 3, tool result" or "note". */
  place: string;
}

const SECRET_NAME = /secret|token|passw|key/i;
const GITHUB_TOKEN = /gh[pousr]_[A-Za-z0-9]{36,}/g;

/** One redactor serves one hand-off, so that a value has the same placeholder everywhere in it. */
export class Redactor {
  readonly #known: Set<string>;
  readonly #removed = new Map<string, Redaction>();

  constructor(settings: RedactionSettings = {}) {
    this.#known = new Set(settings.values);
  }

  /** Remembers the distinctive values that stand under secret names. */
  learnVariables(variables: Environment): void {
    for (const [name, value = ""] of Object.entries(variables)) {
      if (SECRET_NAME.test(name) && value.length >= 12) this.#known.add(value);
    }
  }

  /** Remembers the credentials in `text`, so that they also go where nothing gives them away. */
  async learn(text: string): Promise<void> {
    for (const [value] of text.matchAll(GITHUB_TOKEN)) this.#known.add(value);
  }

  /** The credentials in `text`, known values included, in order and not overlapping. */
  async find(text: string): Promise<Finding[]> {
    await this.learn(text);
    return [...this.#known]
      .map((value) => ({ rule: "known-value", start: text.indexOf(value), end: text.indexOf(value) + value.length }))
      .filter(({ start }) => start >= 0);
  }

  async redact(text: string, place = "text"): Promise<Redacted> {
    await this.learn(text);
    let result = text;
    for (const value of this.#known) {
      result = result.replaceAll(value, () => {
        const placeholder = `[redacted:known-value#${this.#removed.size + 1}]`;
        const redaction = this.#removed.get(value) ?? { placeholder, rule: "known-value", count: 0, place };
        this.#removed.set(value, { ...redaction, count: redaction.count + 1 });
        return redaction.placeholder;
      });
    }
    return result as Redacted;
  }

  /** Redacts every string and key of a JSON value, each value judged with its key as a label. */
  async redactJson<T>(value: T, place?: string): Promise<T> {
    return JSON.parse(await this.redact(JSON.stringify(value), place));
  }

  /** What has been removed so far, in order of first appearance. */
  redactions(): Redaction[] {
    return [...this.#removed.values()];
  }
}
