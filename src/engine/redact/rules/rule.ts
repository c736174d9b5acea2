/** Where a rule found a credential. */
export interface Match {
  start: number;
  end: number;
  /** The credential, where that is not simply the text of the span. */
  value?: string;
  /** What to look for elsewhere in place of `value`, each only as a whole: the lines of a key file. */
  parts?: string[];
}

/**
 * Looks around the keyword at `at`. It must read a bounded stretch of `text`, or return the position that it read up
 * to, before which it is then not called again: that keeps the time linear.
 */
export type Finder = (text: string, at: number, found: (match: Match) => void) => number | undefined;

export interface Rule {
  id: string;
  /** In any case. A final `\b` means that no lower-case letter follows. */
  keywords: readonly string[] | typeof LONG_RUN;
  find: Finder;
  /** Texts from which exactly the «marked» spans go. `{a36}` stands for 36 random characters of alphabet `a`. */
  catches: readonly string[];
  /** Near misses, which stay as they are. */
  spares: readonly string[];
}

/** In place of keywords: the rule runs at the start of each long run of the characters that tokens are made of. */
export const LONG_RUN = "long run";

/** Matches a sticky or global pattern from `at`. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Where a sticky pattern's match from `at` ends; `at` itself if there is none. */
export function skip(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

/** What stands before `at` on its line, up to `reach` characters of it. */
export function lineBefore(text: string, at: number, reach: number): string {
  const before = text.slice(Math.max(0, at - reach), at);
  return before.slice(before.lastIndexOf("\n") + 1);
}

/** What stands from `at` to the end of its line, up to `reach` characters of it. */
export function lineAfter(text: string, at: number, reach: number): string {
  const after = text.slice(at, at + reach);
  const end = after.indexOf("\n");
  return end < 0 ? after : after.slice(0, end);
}

/** Whether `at` stands in a string that `quote` opened earlier on its line. */
export const isInString = (text: string, at: number, quote: string): boolean =>
  lineBefore(text, at, 200).split(quote).length % 2 === 0;

const CLOSING_QUOTE = /(?<!\\)"(?:[,;)\]}]*$|[\]}]*,["{[])/;

const AT_LEAST = /(\[(?:[^\]\\]|\\.)+\]|\\[Sw])\{(\d+),\}/g;

/** The same pattern, for a run of any length. V8 uses stack for each character of `x{8,}`, and none for `x{8}x*`. */
export const forAnyLength = ({ source, flags }: RegExp): RegExp =>
  new RegExp(source.replace(AT_LEAST, "$1{$2}$1*"), flags);

/** A finder from a pattern with the flags `dy`. The credential is its group `secret`, after any group `head`. */
export function byPattern(written: RegExp, accepts: (secret: string) => boolean): Finder {
  let pattern: RegExp | undefined;
  return (text, at, found) => {
    pattern ??= forAnyLength(written);
    const { head, secret } = matchAt(pattern, text, at)?.indices?.groups ?? {};
    if (!secret) return undefined;
    const start = (head ?? secret)[0];
    const quote = text.slice(start, secret[1]).search(CLOSING_QUOTE);
    const end = quote > 0 && isInString(text, start + quote, '"') ? start + quote : secret[1];
    if (accepts(text.slice(start, end))) found({ start, end });
    return end;
  };
}
