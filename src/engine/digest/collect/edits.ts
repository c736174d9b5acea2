// Whether one edit takes another back.

/** `before` is absent for a file written whole, and both are for a change that a command made. */
export interface Passage {
  before?: string | undefined;
  after?: string | undefined;
}

export const isWhole = ({ before }: Passage): boolean => before === undefined;

const isWordCharacter = (character = "") => /\w/.test(character);

/** What an edit took out and put in, in whole words, without the context that it left alone. */
function difference({ before = "", after = "" }: Passage): { removed: string; added: string } {
  const most = Math.min(before.length, after.length);
  let start = 0;
  while (start < most && before.charCodeAt(start) === after.charCodeAt(start)) start++;
  while (start > 0 && isWordCharacter(before[start - 1])) start--;
  let end = 0;
  while (end < most - start && before.charCodeAt(before.length - 1 - end) === after.charCodeAt(after.length - 1 - end))
    end++;
  while (end > 0 && isWordCharacter(before[before.length - end])) end--;
  return {
    removed: before.slice(start, before.length - end).trim(),
    added: after.slice(start, after.length - end).trim(),
  };
}

/** The later edit puts back what stood before the earlier one. */
export function reverses(later: Passage, earlier: Passage): boolean {
  if (earlier.before === undefined || earlier.after === undefined || later.after === undefined) return false;
  if (later.before === undefined) {
    const gone = earlier.after === "" || !later.after.includes(earlier.after);
    return gone && later.after.includes(earlier.before);
  }
  if (later.after === earlier.before) return later.after !== "" || later.before === earlier.after;
  // The same passage, quoted with more or less context.
  if (later.before.length - later.after.length !== earlier.after.length - earlier.before.length) return false;
  const { before, after } = later;
  const original = earlier.before;
  return (
    before.replace(earlier.after, () => original) === after || earlier.after.replace(before, () => after) === original
  );
}

/** The later edit leaves nothing of what the earlier one put in. */
export function replaces(later: Passage, earlier: Passage): boolean {
  if (later.after === undefined || !earlier.after) return false;
  const { added } = difference(earlier);
  return added !== "" && !later.after.includes(added) && (later.before?.includes(added) ?? true);
}

/** The first line that an edit took out and the first that it put in. */
export function firstLines({ before = "", after = "" }: Passage): { removed: string; added: string } {
  const [old = [], now = []] = [before, after].map((text) => text.split("\n").map((line) => line.trim()));
  const firstOnlyIn = (lines: string[], others: string[]) => {
    const own = lines.filter((line) => /\w/.test(line) && !others.includes(line));
    return own.find((line) => !/^(?:\/\/|#|\/?\*)/.test(line)) ?? own[0] ?? "";
  };
  return { removed: firstOnlyIn(old, now), added: firstOnlyIn(now, old) };
}
