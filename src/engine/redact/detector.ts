import { decodeLayer, type Layer, packedLayers } from "./layers.ts";
import { RULES } from "./rules/index.ts";
import { LONG_RUN, type Match, type Rule, skip } from "./rules/rule.ts";
import type { Hit, Span } from "./spans.ts";
import { type Survey, survey } from "./survey.ts";

/** What a text gives away by itself. */
export interface Scan {
  hits: Hit[];
  layers: Layer[];
  /** The highest number of the placeholders that it already has. */
  inherited: number;
}

type Detected = Omit<Scan, "inherited"> & Pick<Survey, "leads">;

/** A team's own pattern. Its group `secret` goes, or else all that it matches. */
export interface TeamPattern {
  id: string;
  pattern: RegExp;
}

const MAX_DEPTH = 6;
const MIN_DECODED_LENGTH = 8;
const TEAM_RANK = -1;

const RUN_RANKS = RULES.flatMap((rule, rank) => (rule.keywords === LONG_RUN ? [rank] : []));

/** The letters and digits that end an escape are no part of the run that follows it. */
const TAIL_OF_ESCAPE = /(?<=\\)(?:[nrt]|u[\da-fA-F]{4})|(?<=%)[0-7][\dA-F]|(?<=\x1b\[[\d;]{0,24})\d{0,3}[mK]/y;

/** Old files and progress output end their lines with a carriage return alone. */
export const withLineFeeds = (text: string): string => (text.includes("\r") ? text.replace(/\r(?!\n)/g, "\n") : text);

/** Tells, for positions in rising order, whether each lies in one of `spans`. */
class Inside {
  readonly #spans: Span[];
  #index = 0;

  constructor(spans: Span[]) {
    this.#spans = spans;
  }

  has(at: number): boolean {
    for (; this.#index < this.#spans.length; this.#index++) {
      const { start, end } = this.#spans[this.#index] as Span;
      if (at < end) return start <= at;
    }
    return false;
  }
}

/** Stands for the next long run where there is none. No string is this long, and V8 keeps it as an integer. */
const NO_RUN = 2 ** 30 - 1;

const NOTHING_DONE = RULES.map(() => 0);

/** Runs rules over one text, none of them twice over the same stretch. */
class RuleRunner {
  readonly hits: Hit[] = [];
  readonly #text: string;
  readonly #doneUpTo = NOTHING_DONE.slice();
  #rank = 0;

  constructor(text: string) {
    this.#text = text;
  }

  readonly #found = ({ start, end, value = this.#text.slice(start, end), parts }: Match) => {
    this.hits.push({ start, end, rule: (RULES[this.#rank] as Rule).id, rank: this.#rank, value, parts });
  };

  #run(rank: number, at: number, nextRun: number): void {
    if (at < (this.#doneUpTo[rank] as number)) return;
    this.#rank = rank;
    this.#doneUpTo[rank] = (RULES[rank] as Rule).find(this.#text, at, this.#found, nextRun) ?? 0;
  }

  atKeywords(triggers: number[], runs: number[], deferred: Inside): void {
    for (let index = 0, run = 0; index < triggers.length; index += 2) {
      const at = triggers[index] as number;
      while (run < runs.length && (runs[run + 1] as number) < at) run += 2;
      const nextRun = run < runs.length ? (runs[run] as number) : NO_RUN;
      if (!deferred.has(at)) this.#run(triggers[index + 1] as number, at, nextRun);
    }
  }

  /** Returns the layers that the runs are part of. */
  atRuns(runs: number[], deferred: Inside): Layer[] {
    const packed: Layer[] = [];
    for (let index = 0; index < runs.length; index += 2) {
      const start = skip(TAIL_OF_ESCAPE, this.#text, runs[index] as number);
      if (deferred.has(start)) continue;
      for (const rank of RUN_RANKS) this.#run(rank, start, start);
      if (start < (packed.at(-1)?.end ?? 0)) continue;
      for (const layer of packedLayers(this.#text, { start, end: runs[index + 1] as number })) packed.push(layer);
    }
    return packed;
  }
}

function addTeamHits(text: string, teamPatterns: readonly TeamPattern[], hits: Hit[]): void {
  for (const { id, pattern } of teamPatterns) {
    for (const { indices } of text.matchAll(pattern)) {
      const [start, end] = indices?.groups?.secret ?? indices?.[0] ?? [0, 0];
      if (start < end) hits.push({ start, end, rule: id, rank: TEAM_RANK, value: text.slice(start, end) });
    }
  }
}

/** Runs each rule where its keywords stand, then again on whatever the text's encoded stretches decode to. */
export function detect(
  text: string,
  teamPatterns: readonly TeamPattern[],
  surveyed = survey(text),
  depth = 0,
): Detected {
  const { runs, triggers, leads, literals, escaped } = surveyed;
  const runner = new RuleRunner(text);
  // A string with escapes in it is read only once they are undone, where its lines are lines again.
  const deferred = depth < MAX_DEPTH ? literals : [];
  runner.atKeywords(triggers, runs, new Inside(deferred));
  const packed = runner.atRuns(runs, new Inside(deferred));
  const { hits } = runner;
  addTeamHits(text, teamPatterns, hits);

  const layers = depth < MAX_DEPTH ? escaped.concat(packed).filter((it) => it.end - it.start > MIN_DECODED_LENGTH) : [];
  for (const layer of layers) {
    const decoded = decodeLayer(text, layer);
    const inner = detect(withLineFeeds(decoded.text), teamPatterns, undefined, depth + 1);
    layer.inner = inner.layers;
    for (const hit of inner.hits) hits.push({ ...hit, ...decoded.sourceOf(hit) });
  }
  return { hits, layers, leads };
}
