// The first step of a scan: where in a text there is anything to look at.
import { ESCAPES, type EscapeName, isEscapeAt, Literals, stretchAround } from "./escapes.ts";
import { Keywords } from "./keywords.ts";
import { joinEscaped, type Layer } from "./layers.ts";
import { longRuns, lowBytes } from "./prefilter.ts";
import { RULES } from "./rules/index.ts";
import { LONG_RUN } from "./rules/rule.ts";
import { SECRETLINT_KEYWORDS } from "./secretlint.ts";
import type { Span } from "./spans.ts";

interface Survey {
  /** The start and end of each long run, in one flat list. */
  runs: number[];
  /** The position of each rule's keyword and that rule's rank, in one flat list. */
  triggers: number[];
  /** Where secretlint's keywords stand. */
  leads: number[];
  /** The double-quoted strings that hold an escape. */
  literals: Span[];
  escaped: Layer[];
}

const SECRETLINT = "secretlint";

/** A keyword belongs to the rule of that rank, to a kind of escape, or to secretlint. */
type Owner = number | EscapeName | typeof SECRETLINT;

let keywords: Keywords<Owner> | undefined;

function allKeywords(): Keywords<Owner> {
  const all = new Keywords<Owner>();
  const add = (words: readonly string[], owner: Owner) => {
    for (const word of words) all.add(word, owner);
  };
  for (const [rank, rule] of RULES.entries()) if (rule.keywords !== LONG_RUN) add(rule.keywords, rank);
  for (const [name, kind] of Object.entries(ESCAPES)) add(kind.keywords, name as EscapeName);
  add(SECRETLINT_KEYWORDS, SECRETLINT);
  return all;
}

export function survey(text: string): Survey {
  keywords ??= allKeywords();
  const bytes = lowBytes(text);
  const runs = longRuns(bytes, text.length);
  const triggers: number[] = [];
  const leads: number[] = [];
  const escaped: Layer[] = [];
  const literals: Span[] = [];
  const quoted = new Literals(text);
  const covered = { backslash: 0, unseen: 0, entity: 0, percent: 0 };
  keywords.search(text, bytes, (owner, at) => {
    if (typeof owner === "number") triggers.push(at, owner);
    else if (owner === SECRETLINT) leads.push(at);
    else if (at >= covered[owner] && isEscapeAt(owner, text, at)) {
      const literal = owner === "backslash" ? quoted.around(at) : undefined;
      const stretch = literal ?? stretchAround(owner, text, at);
      if (literal) literals.push(literal);
      covered[owner] = stretch.end;
      // A stretch that stops short of its line's end reaches back into the last, so that the two are joined.
      escaped.push({ start: stretch.start, end: stretch.end, encoding: owner, inner: [] });
    }
  });
  return { runs, triggers, leads, literals, escaped: joinEscaped(escaped) };
}
