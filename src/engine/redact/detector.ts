import { decodeLayer, type Layer, packedLayers } from "./layers.ts";
import { RULES } from "./rules/index.ts";
import { labelledSecret } from "./rules/labels.ts";
import { LONG_RUN, type Match, type Rule, skip } from "./rules/rule.ts";
import type { Hit, Span } from "./spans.ts";
import { survey } from "./survey.ts";

/** What a text gives away by itself. */
export interface Scan {
  hits: Hit[];
  layers: Layer[];
  /** The highest number of the placeholders that it already has. */
  inherited: number;
}

interface Detected extends Omit<Scan, "inherited"> {
  /** Where secretlint's keywords stand. */
  leads: number[];
}

/** A scan that has yet to read labels and look into layers. Plain data, so that one thread can begin it for another. */
export interface HalfScan extends Detected {
  /** Where each label's keyword stands. */
  labels: number[];
}

/** A team's own pattern. Its group `secret` goes, or else all that it matches. */
export interface TeamPattern {
  id: string;
  pattern: RegExp;
}

const MAX_DEPTH = 6;
const MIN_DECODED_LENGTH = 8;
const TEAM_RANK = -1;

const LABEL_RANK = RULES.indexOf(labelledSecret);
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

const NOTHING_DONE = RULES.map(() => 0);

/** Runs rules over one text, none of them twice over the same stretch. */
class RuleRunner {
  readonly #hits: Hit[];
  readonly #text: string;
  readonly #doneUpTo = NOTHING_DONE.slice();
  #rank = 0;

  constructor(text: string, hits: Hit[]) {
    this.#text = text;
    this.#hits = hits;
  }

  readonly #found = ({ start, end, value = this.#text.slice(start, end), parts }: Match) => {
    this.#hits.push({ start, end, rule: (RULES[this.#rank] as Rule).id, rank: this.#rank, value, parts });
  };

  #run(rank: number, at: number): void {
    if (at < (this.#doneUpTo[rank] as number)) return;
    this.#rank = rank;
    this.#doneUpTo[rank] = (RULES[rank] as Rule).find(this.#text, at, this.#found) ?? 0;
  }

  /** Returns the labels, which it leaves for later. */
  atKeywords(triggers: number[], deferred: Inside): number[] {
    const labels: number[] = [];
    for (let index = 0; index < triggers.length; index += 2) {
      const at = triggers[index] as number;
      if (deferred.has(at)) continue;
      const rank = triggers[index + 1] as number;
      if (rank === LABEL_RANK) labels.push(at);
      else this.#run(rank, at);
    }
    return labels;
  }

  atLabels(labels: number[]): void {
    for (const at of labels) this.#run(LABEL_RANK, at);
  }

  /** Returns the layers that the runs are part of. */
  atRuns(runs: number[], deferred: Inside): Layer[] {
    const packed: Layer[] = [];
    for (let index = 0; index < runs.length; index += 2) {
      const start = skip(TAIL_OF_ESCAPE, this.#text, runs[index] as number);
      if (deferred.has(start)) continue;
      for (const rank of RUN_RANKS) this.#run(rank, start);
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

export function beginScan(text: string, depth = 0): HalfScan {
  const { runs, triggers, leads, literals, escaped } = survey(text);
  const hits: Hit[] = [];
  const runner = new RuleRunner(text, hits);
  // A string with escapes in it is read only once they are undone, where its lines are lines again.
  const deferred = depth < MAX_DEPTH ? literals : [];
  const labels = runner.atKeywords(triggers, new Inside(deferred));
  const packed = runner.atRuns(runs, new Inside(deferred));
  const layers = depth < MAX_DEPTH ? escaped.concat(packed).filter((it) => it.end - it.start > MIN_DECODED_LENGTH) : [];
  return { hits, layers, leads, labels };
}

/** Runs each rule where its keywords stand, then again on whatever the text's encoded stretches decode to. */
export function detect(text: string, teamPatterns: readonly TeamPattern[], begun?: HalfScan, depth = 0): Detected {
  const { hits, layers, leads, labels } = begun ?? beginScan(text, depth);
  if (labels.length > 0) new RuleRunner(text, hits).atLabels(labels);
  addTeamHits(text, teamPatterns, hits);
  for (const layer of layers) {
    const decoded = decodeLayer(text, layer);
    const inner = detect(withLineFeeds(decoded.text), teamPatterns, undefined, depth + 1);
    layer.inner = inner.layers;
    for (const hit of inner.hits) hits.push({ ...hit, ...decoded.sourceOf(hit) });
  }
  return { hits, layers, leads };
}
