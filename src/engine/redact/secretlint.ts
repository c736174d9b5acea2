// secretlint as a second opinion. It is slow to load and to run, so it sees only lines that its rules could match
// and that ours left alone.
import { isPlaceholder, isReference } from "./judge/values.ts";
import { lineAfter, lineBefore, matchAt, skip } from "./rules/rule.ts";
import { type Hit, mergeHits, type Span, within } from "./spans.ts";

const PREFIXES =
  "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- npm_ xoxb- xoxp- xoxa- xoxo- xoxr- xapp- sk-proj- sk-svcacct- sk-admin- " +
  "sk-ant- gsk_ hf_ lin_api_ ntn_ SG. shppa_ shpca_ shpat_ shpss_ glc_ glsa_ ops_ey hvs. hvb. hvr. vcp_ vci_ vca_ vcr_ " +
  "vck_ dapi dckr_pat_ figd_ sk_live_ sk_test_ rk_live_ rk_test_ cfk_ cfut_ cfat_ tskey-";
const LABELS = "secret_access_key secretaccesskey";

export const SECRETLINT_KEYWORDS = `${PREFIXES} ${LABELS}`.split(" ");

/** The least that any of its rules needs from a keyword on. */
const WORTH_ASKING = /(?<![A-Za-z])(?=[\w.+/-]{0,80}\d)[\w.+/-]{24}|secret_?access_?key\W{1,8}[\w+/]{40}/iy;
const REST_OF_TOKEN = /[\w+/=-]*/y;
const REACH = 2048;
/** Our own rules name what both find. */
const RANK = 1_000_000;

export async function loadSecretlint() {
  const [{ lintSource }, { rules }] = await Promise.all([
    import("@secretlint/core"),
    import("@secretlint/secretlint-rule-preset-recommend"),
  ]);
  // That rule would let the scanned text switch the others off.
  const scanners = rules.filter(({ meta }) => !meta.id.endsWith("filter-comments"));
  const config = { rules: scanners.map((rule) => ({ id: rule.meta.id, rule })) };
  return async (content: string): Promise<Span[]> => {
    const source = { content, filePath: "text.txt", ext: ".txt", contentType: "text" } as const;
    const { messages } = await lintSource({ source, options: { config, maskSecrets: true, noPhysicFilePath: true } });
    return messages.map(({ range: [start, end] }) => ({ start, end }));
  };
}

let loading: ReturnType<typeof loadSecretlint> | undefined;

/** Of the places where a keyword stands, those that are not near one of `hits`. */
export function openLeads(text: string, leads: readonly number[], hits: readonly Hit[]): Span[] {
  const candidates = leads.flatMap((start) => {
    const match = matchAt(WORTH_ASKING, text, start);
    return match && !isPlaceholder(match[0]) ? [{ start, end: start + match[0].length }] : [];
  });
  const apart = candidates.filter(({ start }, index) => start >= (candidates[index - 1]?.end ?? 0));
  const taken = new Set(
    within(
      apart.map((span) => ({ ...span, span })),
      mergeHits(hits),
    ).map(({ span }) => span),
  );
  return apart.filter((span) => !taken.has(span));
}

export async function secondOpinion(text: string, leads: readonly Span[]): Promise<Hit[]> {
  loading ??= loadSecretlint();
  const lint = await loading;
  const hits: Hit[] = [];
  let done = 0;
  for (const lead of leads) {
    if (lead.start < done) continue;
    const offset = lead.start - lineBefore(text, lead.start, 8).length;
    const line = lineAfter(text, offset, 2 * REACH);
    done = offset + Math.min(line.length, REACH);
    for (const range of await lint(line)) {
      // Its ranges are made for pointing: one can start at the label and stop short of the value's end.
      const start = skip(/["']?\w{0,16}access_?key["']?\s*(?:=>|[:=])\s*["']?/iy, line, range.start);
      const end = skip(REST_OF_TOKEN, line, Math.max(start, range.end));
      const value = line.slice(start, end);
      if (!value || isPlaceholder(value) || isReference(value)) continue;
      hits.push({ start: offset + start, end: offset + end, rule: "secretlint", rank: RANK, value });
    }
  }
  return hits;
}
