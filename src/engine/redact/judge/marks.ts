// Marks that make a value a stand-in or a template, but that a real password can hold as well.

/** An earlier hand-off's placeholder, blanked or not. */
const REMOVED = /\[redacted:[\w#.-]+\]/g;
const MASK = /\*{3,}|#{4,}/g;
/** Amid a value's characters, and not as code spreads a list or a path leaves out folders. */
const ELLIPSIS = /(?<=[^\s.,([{/])\.{3,}(?=[^\s.,)\]}/])/g;
const VARIABLE = /[$#%]\{[^{}]*\}|\{\{[^{}]*\}\}/g;

export const withoutRemoved = (value: string): string => value.replace(REMOVED, "");

export const withoutMarks = (value: string): string =>
  withoutRemoved(value).replace(MASK, "").replace(ELLIPSIS, "").replace(VARIABLE, "");

/** Whether a letter or digit runs straight on from a placeholder, which no finding of ours leaves behind. */
export const runsOnFromRemoved = (value: string): boolean => /^\[redacted:[\w#.-]+\][A-Za-z\d]/.test(value);

/** A masked credential shows a few characters at its ends, after any vendor's mark. A notice stands between asterisks. */
export function isMasked(value: string): boolean {
  const hidden = value.length - value.replace(MASK, "").replace(ELLIPSIS, "").length;
  return hidden > 0 && (value.length <= 3 * hidden || /^[a-z]{2,8}[_-]|^\*.*\*$/.test(value));
}

/** A template builds a name or a path from parts, so a variable stands at an end or beside a separator. */
export const isBuiltFromParts = (value: string): boolean => /(?:^|[_./:-])[$#%{]\{|\}(?:[_./:@-]|$)/.test(value);
