import { ESCAPES, type EscapeName, undoEscapes } from "./escapes.ts";
import { GRAM, GramFilter, gramAt, hashOfWhole, STRIDE, StretchHashes } from "./grams.ts";
import { isMixedRandom, isRandom, isWords } from "./judge/texture.ts";
import { isDistinctive } from "./judge/values.ts";
import { decodeLayer, type Layer } from "./layers.ts";
import { lowBytes, viewOf } from "./prefilter.ts";
import { detached, type Hit } from "./spans.ts";

export const KNOWN_VALUE = "known-value";
/** Whatever a rule says of a value is more telling than that it was known. */
const RANK = 2_000_000;

/** The search meets any stretch of this many characters. */
const ANCHOR = GRAM + STRIDE - 1;
/** A random value that was cut short or wrapped is still recognised by this much of it. */
const MIN_FRAGMENT = 12;
/** This much of any value counts, and is not compared again: a value that repeats itself would take quadratic time. */
const LONG_FRAGMENT = 128;
/** Amid binary data, a shorter value can fall between the probes for base64. */
const SURELY_PROBED = 32;
/** Of a longer value only the ends are anchored. */
const MAX_ANCHORED = 256;
/** Values that differ only here and there would otherwise all be compared at each place where one stands. */
const MAX_SHARING = 4;

/** What a value has in common with others of its kind: a key's format, a JWT's header, a vendor's mark. */
const SHARED_OPENING =
  /^(?:.{0,40}?(?:MII|MC4C|AAAA[BCE]|b3Blbn).{0,60}|eyJ[\w-]*\.|(?:[A-Za-z]{1,12}\d{0,2}[_.:-]){1,4})/;

interface Known {
  rule: string;
  value: string;
}

/** One way in which a known value can be written. */
interface Form {
  text: string;
  known: Known;
  /** Where the random part starts, if a fragment of it counts. */
  fragmentsFrom: number | undefined;
}

interface Anchor {
  form: Form;
  offset: number;
  next: Anchor | undefined;
  sharing: number;
  /** It stands for every form of this length and opening, so the text is looked up and not compared. */
  isForFamily: boolean;
}

/** Values to remove wherever they stand. A search takes the same time for ten of them as for ten thousand. */
export class KnownValues {
  readonly #forms = new Map<string, Form>();
  readonly #anchors = new Map<number, Anchor>();
  readonly #families = new Set<string>();
  /** The long forms, by length and hash. To take a stretch for one wrongly only removes too much. */
  readonly #longForms = new Map<string, Form>();
  readonly #filter = new GramFilter(this.#anchors);
  /** A team's values that are too short to anchor. */
  readonly #short: Form[] = [];

  /** Adds a value, distinctive or not. */
  insist(value: string): void {
    const known = { rule: KNOWN_VALUE, value };
    for (const text of new Set([value, value.normalize("NFC"), value.normalize("NFD")]))
      this.#addForms(known, text, true);
  }

  /** Adds a credential if it is distinctive, and whatever it decodes to. */
  learn({ rule, value, parts }: Pick<Hit, "rule" | "value" | "parts">): void {
    const earlier = this.#forms.get(parts?.[0] ?? value)?.known;
    if (earlier?.rule === KNOWN_VALUE) earlier.rule = rule;
    if (earlier?.value === value) return;
    const known = { rule, value: detached(value) };
    const standsOut = !parts && isDistinctive(value);
    if (standsOut) this.#addForms(known, value, true);
    for (const text of parts ?? [...(standsOut ? readingsOf(value) : []), ...coreOf(value)]) {
      if (isDistinctive(text)) this.#addForms(known, text, !parts);
    }
  }

  /** Every known value in `text`, and in what its layers decode to. */
  search(text: string, layers: readonly Layer[]): Hit[] {
    if (this.#forms.size === 0) return [];
    const hits = this.#searchPlain(text);
    for (const layer of layers) {
      const decoded = decodeLayer(text, layer);
      for (const hit of this.search(decoded.text, layer.inner)) hits.push({ ...hit, ...decoded.sourceOf(hit) });
    }
    return hits;
  }

  #addForms(known: Known, text: string, inFragments: boolean): void {
    const prefix = SHARED_OPENING.exec(text)?.[0].length ?? 0;
    this.#add(known, text, inFragments && isRandom(text.slice(prefix)) ? prefix : undefined);
    if (text.includes(" ")) this.#add(known, text.replaceAll(" ", "+"));
    // Base64 is decoded only where a probe reads as ASCII text, which these might not give it.
    if (text.length < SURELY_PROBED || /[^\0-~]/.test(text)) {
      for (const form of base64Forms(text)) if (form.length >= ANCHOR) this.#add(known, form);
    }
  }

  #add(known: Known, text: string, fragmentsFrom?: number): void {
    if (this.#forms.has(text)) return;
    const form = { text: text === known.value ? known.value : detached(text), known, fragmentsFrom };
    this.#forms.set(form.text, form);
    if (text.length > LONG_FRAGMENT) this.#longForms.set(hashOfWhole(text), form);
    if (text.length < ANCHOR) {
      this.#short.push(form);
      return;
    }
    const view = viewOf(lowBytes(text));
    const last = text.length - ANCHOR;
    const hasRoom = (at: number) => (this.#anchors.get(gramAt(view, at))?.sharing ?? 0) < MAX_SHARING;
    const anchor = (offset: number, isForFamily = false) => {
      for (let at = offset; at < offset + STRIDE; at++) {
        const gram = gramAt(view, at);
        const next = this.#anchors.get(gram);
        this.#anchors.set(gram, { form, offset: at, next, sharing: (next?.sharing ?? 0) + 1, isForFamily });
        this.#filter.add(gram);
      }
    };
    const offsets = [last];
    for (let offset = fragmentsFrom ?? 0; offset < last; offset += ANCHOR) {
      if (offset < MAX_ANCHORED) offsets.push(offset);
    }
    const free = offsets.filter((offset) => hasRoom(offset) && hasRoom(offset + 1) && hasRoom(offset + 2));
    const family = free.length === 0 && `${text.length} ${text.slice(0, ANCHOR)}`;
    if (family && !this.#families.has(family)) {
      this.#families.add(detached(family));
      anchor(0, true);
    }
    for (const offset of fragmentsFrom === undefined ? free.slice(0, 1) : free) anchor(offset);
  }

  #searchPlain(text: string): Hit[] {
    const hits: Hit[] = [];
    for (const form of this.#short) {
      for (let at = text.indexOf(form.text); at >= 0; at = text.indexOf(form.text, at + form.text.length)) {
        hits.push(wholeAt(form, at));
      }
    }
    if (text.length < ANCHOR) return hits;
    const view = viewOf(lowBytes(text));
    const comparedUpTo = new Map<Form, number>();
    /** A long piece can be out of step with the whole, which `compare` then passes over. Such a form is looked up. */
    const lookedUpTo = new Map<Form, number>();
    const hashes = new StretchHashes(text);
    for (const at of this.#filter.candidates(view, text.length)) {
      for (let anchor = this.#anchors.get(gramAt(view, at)); anchor; anchor = anchor.next) {
        const { form, offset, isForFamily } = anchor;
        const isLookedUp = isForFamily || at - offset > (lookedUpTo.get(form) ?? text.length);
        const whole = isLookedUp ? this.#formAt(text, at, anchor, hashes) : undefined;
        const hit = whole ?? (isForFamily ? undefined : compare(text, at, anchor, comparedUpTo));
        if (!hit) continue;
        hits.push(hit);
        if (whole) lookedUpTo.set(form, whole.start);
        else if (hit.rank > RANK && hit.end - hit.start >= LONG_FRAGMENT) lookedUpTo.getOrInsert(form, -1);
      }
    }
    return hits;
  }

  #formAt(text: string, at: number, { form, offset }: Anchor, hashes: StretchHashes): Hit | undefined {
    const [start, end] = [at - offset, at - offset + form.text.length];
    if (start < 0 || end > text.length) return undefined;
    // A long value that repeats itself is asked for at every position, so its stretch is not copied.
    const member =
      end - start > LONG_FRAGMENT
        ? this.#longForms.get(hashes.of(start, end))
        : this.#forms.get(text.slice(start, end));
    return member && wholeAt(member, start);
  }
}

const hitOf = ({ known: { rule, value } }: Form, start: number, end: number, rank: number): Hit => ({
  rule,
  value,
  start,
  end,
  rank,
});

const wholeAt = (form: Form, start: number) => hitOf(form, start, start + form.text.length, RANK);

/** As much of the anchor's form as stands around `at`, if that is enough. */
function compare(text: string, at: number, { form, offset }: Anchor, comparedUpTo: Map<Form, number>): Hit | undefined {
  const done = comparedUpTo.get(form) ?? 0;
  if (at < done) return undefined;
  const origin = at - offset;
  const least = Math.max(0, done - origin);
  const most = Math.min(form.text.length, text.length - origin);
  let from = offset;
  let to = offset;
  while (from > least && text.charCodeAt(origin + from - 1) === form.text.charCodeAt(from - 1)) from--;
  while (to < most && text.charCodeAt(origin + to) === form.text.charCodeAt(to)) to++;
  const isWhole = to - from === form.text.length;
  if (!isWhole && !isTellingFragment(form, from, to)) return undefined;
  if (isWhole || to - from >= LONG_FRAGMENT) comparedUpTo.set(form, origin + to);
  return hitOf(form, origin + from, origin + to, isWhole ? RANK : RANK + 1);
}

function isTellingFragment({ text, fragmentsFrom }: Form, from: number, to: number): boolean {
  if (to - from >= LONG_FRAGMENT) return true;
  if (fragmentsFrom === undefined) return false;
  const telling = text.slice(Math.max(from, fragmentsFrom), to);
  return telling.length >= MIN_FRAGMENT - Math.min(4, Math.max(0, fragmentsFrom - from)) && isRandom(telling);
}

/** The characters that depend on `text` alone, at each of base64's three alignments. */
function base64Forms(text: string): string[] {
  const bytes = Buffer.from(text);
  const inner = [0, 1, 2].map((shift) =>
    Buffer.concat([Buffer.alloc(shift), bytes])
      .toString("base64")
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
  );
  return [bytes.toString("base64"), ...inner];
}

/** Brackets, emphasis or the end of a sentence may have been taken along with a password. */
function coreOf(value: string): string[] {
  const core = /^[\W_]{0,2}([A-Za-z\d]{8,40})(?:[\W_].{0,7})?$/.exec(value)?.[1];
  if (!core || core === value || isWords(core)) return [];
  // People make a password from the name of a service, as in `rabbitmq@123`.
  return /[A-Za-z\d][_@#.-][A-Za-z\d]/.test(value) && !isMixedRandom(core) ? [] : [core];
}

/** What a value may stand for: it can be escaped, or be base64 of a password or of `user:password`. */
function readingsOf(value: string): string[] {
  const readings = /[\\%&]/.test(value)
    ? Object.keys(ESCAPES).map((name) => undoEscapes(name as EscapeName, value).text)
    : [];
  const unpacked = /^[A-Za-z\d+/]{11}[A-Za-z\d+/]*={0,2}$/.test(value)
    ? Buffer.from(value, "base64").toString("latin1")
    : "";
  if (/^[ -~]+\n?$/.test(unpacked)) readings.push(unpacked.trimEnd().replace(/^[\w.@-]*:/, ""));
  return readings;
}
