// Small pieces of English that messages, the Digest and pages share.

/** "1 file", "2,000 files". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${String(amount).replace(/\B(?=(?:\d{3})+$)/g, ",")} ${amount === 1 ? noun : plural}`;
}

export function size(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["KiB", "MiB", "GiB"][power - 1]}`;
}

const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

/** "3 hours ago", "in 2 days". */
export function age(then: Date | string, now: Date): string {
  const elapsed = now.getTime() - new Date(then).getTime();
  const unit = UNITS.find(([, length]) => Math.abs(elapsed) >= length);
  if (!unit) return "just now";
  const span = count(Math.round(Math.abs(elapsed) / unit[1]), unit[0]);
  return elapsed < 0 ? `in ${span}` : `${span} ago`;
}

const TERMINAL_SEQUENCE = /\x1b(?:\[[0-?]{0,64}[ -/]{0,8}[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\))/g;
const UNSEEN = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;

/** Drops what could move a cursor, reorder a line or hide text. Tabs and line feeds stay. */
export const inert = (text: string): string => text.replace(TERMINAL_SEQUENCE, "").replace(UNSEEN, "");

/** Inert text on one line, cut to `length` characters. Redact first: a cut can hide a credential's shape. */
export function oneLine(text: string, length = Number.POSITIVE_INFINITY): string {
  const line = inert(text).replace(/\s+/g, " ").trim();
  if (line.length <= length) return line;
  return `${line
    .slice(0, length - 1)
    .replace(/[\ud800-\udbff]$/, "")
    .trimEnd()}…`;
}

/** One argument of a command that a person will paste into a shell. */
export function shellWord(text: string, platform: NodeJS.Platform): string {
  // Before the quoting: an unfinished terminal sequence would take the closing quote with it.
  const word = inert(text);
  if (/^[\w@+=:,./-]+$/.test(word)) return word;
  if (platform !== "win32") return `'${word.replaceAll("'", "'\\''")}'`;
  // Double quotes suit every shell on Windows, but leave these live. Then it is written for PowerShell.
  return /[$`%!"“-„]/.test(word) ? `'${word.replace(/['‘-‛]/g, "$&$&")}'` : `"${word}"`;
}

const NAMED_IN_A_LINE = 5;

/** "a, b, c, d, e and 12 more". */
export function someOf(names: string[]): string {
  const more = names.length - NAMED_IN_A_LINE;
  return names.slice(0, NAMED_IN_A_LINE).join(", ") + (more > 0 ? ` and ${count(more, "more", "more")}` : "");
}
