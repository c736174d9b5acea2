import canonicalJson from "fast-json-stable-stringify";
import type { Environment } from "../context.ts";
import { Failure } from "../errors.ts";
import type { RedactionSettings } from "../settings.ts";
import { detect, type Scan, type TeamPattern } from "./detector.ts";
import { type Cut, fitToJson } from "./json.ts";
import { meaningOf } from "./judge/names.ts";
import { isCredential } from "./judge/values.ts";
import { KNOWN_VALUE, KnownValues } from "./known-values.ts";
import { aroundPlaceholders, Placeholders } from "./placeholders.ts";
import { scanText } from "./scan.ts";
import { type Hit, mergeHits } from "./spans.ts";
import { type TextChunks, windowsOf } from "./windows.ts";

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

/** Variables whose names only look secret. */
const SHELL_FOLDERS = /^(?:OLD)?PWD$/;

const byRank = (hits: Hit[]) => hits.toSorted((a, b) => a.rank - b.rank);

function compile({ id, pattern }: NonNullable<RedactionSettings["patterns"]>[number]): TeamPattern {
  try {
    return { id, pattern: new RegExp(pattern, "dgm") };
  } catch {
    // The engine's message would quote the pattern, which can hold a secret.
    throw new Failure("bad-settings", `The redaction pattern "${id}" is not a valid JavaScript regular expression.`, {
      remedy: "Correct it under redaction.patterns in your config file; `overtoyou doctor` shows where that is.",
    });
  }
}

/** One redactor serves one hand-off, so that a value has the same placeholder everywhere in it. */
export class Redactor {
  readonly teamPatterns: TeamPattern[];
  readonly #known = new KnownValues();
  readonly #placeholders = new Placeholders();

  constructor(settings: RedactionSettings = {}) {
    this.teamPatterns = (settings.patterns ?? []).map(compile);
    for (const value of settings.values ?? []) this.#known.insist(value);
  }

  /** Remembers the distinctive values that stand under secret names, or whose shape gives them away. */
  learnVariables(variables: Environment): void {
    for (const [name, value = ""] of Object.entries(variables).sort(([a], [b]) => (a < b ? -1 : 1))) {
      if (SHELL_FOLDERS.test(name)) continue;
      const meaning = meaningOf(name);
      const { hits } = detect(value, this.teamPatterns);
      // Under no secret name, what is merely random is more likely an id.
      for (const hit of byRank(hits)) if (meaning || !hit.rule.startsWith("random")) this.#known.learn(hit);
      if (meaning && isCredential(value, meaning)) this.#known.learn({ rule: KNOWN_VALUE, value });
    }
  }

  /** Remembers the credentials in `text`, so that they also go where nothing gives them away. */
  async learn(text: string): Promise<void> {
    await this.scan(text);
  }

  /** The credentials in `text`, known values included, in order and not overlapping. It learns nothing. */
  async find(text: string): Promise<Finding[]> {
    return this.locate(text, await scanText(text, this.teamPatterns)).map(({ rule, start, end }) => ({
      rule,
      start,
      end,
    }));
  }

  /** `find` for a text of any size, in bounded memory. Lines count from 1. */
  async *findInStream(chunks: TextChunks): AsyncGenerator<Finding & { line: number }> {
    let [passed, line] = [0, 1];
    /** Most texts are one window with no finding, so lines are counted only when a number is needed. */
    let finishCounting = () => line;
    for await (const { text, start, end } of windowsOf(chunks)) {
      finishCounting();
      let newline = text.indexOf("\n", start);
      const countLinesTo = (position: number) => {
        for (; newline >= 0 && newline < position; newline = text.indexOf("\n", newline + 1)) line++;
        return line;
      };
      const offset = passed - start;
      for (const found of await this.find(text)) {
        if (found.start < start || found.start >= end) continue;
        yield { ...found, start: offset + found.start, end: offset + found.end, line: countLinesTo(found.start) };
      }
      finishCounting = () => countLinesTo(end);
      passed += end - start;
    }
  }

  async redact(text: string, place = "text"): Promise<Redacted> {
    return this.replace(text, this.locate(text, await this.scan(text)), place);
  }

  /** Redacts every string and key of a JSON value, each value judged with its key as a label. */
  async redactJson<T>(value: T, place = "text"): Promise<T> {
    if (value === undefined) return value;
    const json = canonicalJson(value);
    const cuts = this.locateInJson(json, await this.scan(json));
    return cuts.length === 0 ? value : JSON.parse(this.replace(json, cuts, place));
  }

  /** What has been removed so far, in order of first appearance. */
  redactions(): Redaction[] {
    return this.#placeholders.given();
  }

  // The steps of `redact`, for callers in this folder that scan all their texts before they replace in any.

  /** Pass one. */
  async scan(text: string): Promise<Scan> {
    const scan = await scanText(text, this.teamPatterns);
    this.remember(scan);
    return scan;
  }

  remember({ hits, inherited }: Scan): void {
    this.#placeholders.inherit(inherited);
    for (const hit of byRank(hits)) this.#known.learn(hit);
  }

  /** Pass two: what the scan found, and every value known by now. */
  locate(text: string, { hits, layers }: Scan): Hit[] {
    const all = this.#known.search(text, layers).concat(hits);
    return all.length === 0 ? all : aroundPlaceholders(text, mergeHits(all));
  }

  locateInJson(json: string, scan: Scan): Cut[] {
    return fitToJson(json, { start: 0, end: json.length }, this.locate(json, scan));
  }

  replace(text: string, cuts: readonly Cut[], place: string): Redacted {
    let result = "";
    let position = 0;
    for (const cut of cuts) {
      const placeholder = this.#placeholders.for(cut, place);
      result += text.slice(position, cut.start) + (cut.quoted ? `"${placeholder}"` : placeholder);
      position = cut.end;
    }
    return (result + text.slice(position)) as Redacted;
  }
}
