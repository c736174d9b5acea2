export interface Span {
  start: number;
  end: number;
}

/** A credential in a text. Only this folder ever sees one, since it holds the value. */
export interface Hit extends Span {
  rule: string;
  /** Where hits overlap, the lowest rank names the rule. */
  rank: number;
  /** Decoded, so that every form of one credential shares a placeholder. */
  value: string;
  parts?: string[] | undefined;
}

export const inOrder = (a: Span, b: Span): number => a.start - b.start || b.end - a.end;

/** Joins hits that overlap, so that no part of either is left. The result is in order. */
export function mergeHits(hits: readonly Hit[]): Hit[] {
  const merged: Hit[] = [];
  let longest = 0;
  for (const hit of hits.toSorted((a, b) => inOrder(a, b) || a.rank - b.rank)) {
    const last = merged.at(-1);
    const length = hit.end - hit.start;
    if (!last || hit.start >= last.end) {
      merged.push({ ...hit });
      longest = length;
      continue;
    }
    last.end = Math.max(last.end, hit.end);
    if (hit.rank < last.rank) Object.assign(last, { rule: hit.rule, rank: hit.rank });
    if (length > longest) last.value = hit.value;
    longest = Math.max(longest, length);
  }
  return merged;
}

/** The parts of `hits` that lie inside `allowed`. Both lists are in order and free of overlaps. */
export function within<Kind extends Span>(hits: readonly Kind[], allowed: readonly Span[]): Kind[] {
  const parts: Kind[] = [];
  let first = 0;
  for (const hit of hits) {
    while ((allowed[first]?.end ?? hit.end) <= hit.start) first++;
    for (let index = first, span = allowed[index]; span && span.start < hit.end; span = allowed[++index]) {
      const part = { ...hit, start: Math.max(hit.start, span.start), end: Math.min(hit.end, span.end) };
      if (part.start < part.end) parts.push(part);
    }
  }
  return parts;
}

/** A slice keeps the whole of its parent in memory. What outlives a scan is copied with this. */
export const detached = (text: string): string => ` ${text}`.slice(1);
