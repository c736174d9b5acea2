// A key file is found by its rows, so line numbers, diff marks, quotes and a missing end make no difference.
import { isRandom, wordShare } from "../judge/texture.ts";
import type { Span } from "../spans.ts";
import { type Finder, LONG_RUN, lineBefore, type Match, matchAt, type Rule, skip } from "./rule.ts";

const RUN = /[A-Za-z\d+/]*={0,2}/y;
const LONG_ENOUGH = /(?<!\\)[A-Za-z\d/][A-Za-z\d+/]{15}|\+[A-Za-z\d+/]{15}(?<!^\+.{15})/gm;
/** Room for a file name and a line number between two rows, or for the headers above the first. */
const GAP = { characters: 240, lines: 2, linesOfHeaders: 6 };
const SHORT_ROW =
  /(?: |[^\n]{0,8}\n(?:\W{0,8}\n)?[^\n]{0,160}?)(?<![A-Za-z\d/\\])([A-Za-z\d/][A-Za-z\d+/]*={0,2})(?=(?:\\[rn]|[ "'`+,;\\\r]){0,12}(?:\n|$|-----END))/dy;
/** A word before it on its own line makes a run some other value, unless the word is a header or a file name. */
const AFTER_WORD = /\n.*[A-Za-z]{2}(?:[:=]? |=)["']?$/;
const ARMOUR = /-{4,5} ?(?:BEGIN|END) |Private-MAC|\[redacted:/;

const isRow = (run: string) => (run.length >= 40 ? wordShare(run.slice(0, 80)) < 0.7 : isRandom(run));

/** Code that only quotes an armour line goes on to other values: one that is assigned, or a piece of an address. */
const AFTER_MENTION = /^["'`][\s\S]*(?:[A-Za-z]{2}(?:=| = )|%)$/;

function nextRow(text: string, from: number, lines: number): Span | undefined {
  const ahead = text.slice(from, from + GAP.characters);
  for (let match = matchAt(LONG_ENOUGH, ahead, 0); match;) {
    const gap = ahead.slice(0, match.index);
    if (ARMOUR.test(gap) || gap.split("\n").length > lines + 1) return undefined;
    const row = { start: from + match.index, end: skip(RUN, text, from + match.index) };
    const isShort = row.end - row.start < 60;
    if (isRow(text.slice(row.start, row.end)) && !(isShort && text[from - 1] === "-" && AFTER_MENTION.test(gap)))
      return isShort && lines === GAP.lines && AFTER_WORD.test(gap) ? undefined : row;
    match = matchAt(LONG_ENOUGH, ahead, row.end - from);
  }
  return undefined;
}

function rowsFrom(text: string, from: number): Span[] {
  const rows: Span[] = [];
  for (let row = nextRow(text, from, GAP.linesOfHeaders); row;) {
    rows.push(row);
    if (text[row.end - 1] === "=") return rows;
    row = nextRow(text, row.end, rows.length === 1 ? GAP.linesOfHeaders : GAP.lines);
  }
  const [start, end] = (rows.length > 0 && matchAt(SHORT_ROW, text, rows.at(-1)?.end ?? 0)?.indices?.[1]) || [0, 0];
  const short = text.slice(start, end);
  const isClosed = /^(?:[^\n]*\n){0,3}[^\n]*-{4} ?END /.test(text.slice(end, end + GAP.characters));
  const gap = text.slice(rows.at(-1)?.end, start);
  const isLikeRow = short.length >= 8 && isRandom(short) && !AFTER_WORD.test(gap);
  if (short && !ARMOUR.test(gap) && (isClosed || short.endsWith("=") || isLikeRow)) rows.push({ start, end });
  return rows;
}

const LAST_RUN = /(?<![A-Za-z\d+/\\])\+?([A-Za-z\d+/]+={0,2})(?:\\[rn]|[ "'`+,\\\r]){0,12}$/d;

/** The rows above an end line whose beginning was cut off. */
function rowsBefore(text: string, at: number): Span[] {
  const rows: Span[] = [];
  const ownLine = lineBefore(text, at, GAP.characters);
  if (/-{4} ?BEGIN /.test(ownLine)) return rows;
  for (let end = at - ownLine.length - 1, skipped = 0; end > 0;) {
    const line = lineBefore(text, end, GAP.characters);
    const [from, to] = LAST_RUN.exec(line)?.indices?.[1] ?? [0, 0];
    end -= line.length + 1;
    const isFull = to - from >= 16 && isRow(line.slice(from, to));
    // The last row can be short, and a checksum can follow it.
    if (ARMOUR.test(line) || (!isFull && (from === to || rows.length > skipped || ++skipped > 2))) break;
    rows.push({ start: end + 1 + from, end: end + 1 + to });
  }
  return rows.some(({ start, end }) => end - start >= 20) ? rows.reverse() : [];
}

function report(text: string, rows: Span[], found: (match: Match) => void): number | undefined {
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last) return undefined;
  const parts = rows.map(({ start, end }) => text.slice(start, end));
  found({ start: first.start, end: last.end, value: parts.join(""), parts: parts.filter((it) => it.length >= 16) });
  return last.end;
}

const EDGE = /(?<=(BEGIN|END)[A-Z\d ]{1,40})(?:PRIVATE KEY|SECRET KEY|Static key)[A-Z\d ]{0,12}-{3,5}/iy;

const betweenArmour: Finder = (text, at, found) => {
  const edge = matchAt(EDGE, text, at);
  if (!edge) return undefined;
  if (edge[1]?.toUpperCase() === "END") return report(text, rowsBefore(text, at), found);
  const end = report(text, rowsFrom(text, at + edge[0].length), found);
  return end && skip(/[\s\S]{0,300}?-{4} ?END [\w ]{1,60}/y, text, end);
};

/** How RSA, PKCS #8, elliptic-curve and PKCS #12 keys open in DER, and OpenSSH keys in their own format. */
const KEY_OPENING =
  /^(?:30(?:[0-7].|81..|82....)02(?:0100(?:028[12]|0241|30..06)|010104[2-4].|01033082)|6f70656e7373682d6b65792d7631)/;

const begin = (label: string) => `-----BEGIN ${label}-----`;
const end = (label: string) => `-----END ${label}-----`;
const RSA = "RSA PRIVATE KEY";

export const PRIVATE_KEY_RULES: Rule[] = [
  {
    id: "private-key",
    keywords: ["private key", "secret key", "static key"],
    find: betweenArmour,
    catches: [
      `${begin(RSA)}\n«M{b63}\n{b64}\n{a7}=»\n${end(RSA)}`,
      `  1→${begin(RSA)}\n  2→«M{b63}\n  3→{b64}»\nThe rest was cut.`,
      `${begin(RSA)} «M{b63} {b64} {a8}» ${end(RSA)}`,
      `${begin(RSA)}\n«M{b63}\n{b64}»\ncommit {h40}`,
      `$ tail -3 id_rsa\n«M{b63}\n{a8}»\n${end(RSA)}`,
      `${begin("OpenVPN Static key V1")}\n«{h32}\n{h32}»\n${end("OpenVPN Static key V1")}`,
    ],
    spares: [
      `pem.startsWith("${begin(RSA)}")`,
      `${begin(RSA)}\n...\n${end(RSA)}`,
      `${begin("PUBLIC KEY")}\n{b64}\n{b64}`,
    ],
  },
  {
    id: "private-key",
    keywords: ["Private-Lines:"],
    find: (text, at, found) => report(text, rowsFrom(text, at), found),
    catches: ["Private-Lines: 2\n«M{b63}\n{b40}»\nPrivate-MAC: none"],
    spares: ["Private-Lines: 14\n(omitted)"],
  },
  {
    id: "private-key",
    keywords: LONG_RUN,
    find(text, at, found) {
      const start = at + Number(text[at] === "+");
      if (text[start] !== "M" && text[start] !== "b") return undefined;
      const opening = Buffer.from(text.slice(start, start + 24), "base64").toString("hex");
      const isKey = KEY_OPENING.test(opening) && skip(RUN, text, start) - start >= 48;
      return isKey ? report(text, rowsFrom(text, start), found) : undefined;
    },
    catches: ["signer: «MC4CAQAwBQYDK2VwBCIEI{b43}»", "«MIIEpAIBAAKCAQEA{b48}\n{b64}»"],
    spares: ["MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA{b20}"],
  },
  {
    id: "private-key",
    keywords: ["kty", "<RSAKeyValue>"],
    find(text, at, found) {
      const from = Math.max(0, at - 4096);
      const member =
        /(?:["'\s{,](?:[dpqk]|d[pq]|qi)["']?\s*:\s*["']|<(?:[DPQ]|D[PQ]|InverseQ)>)([\w+/-]{20}[\w+/-]*=*)/dg;
      if (!/^(?:kty["']?\s*:|<RSA)/.test(text.slice(at, at + 8))) return undefined;
      for (const { indices } of text.slice(from, at + 8192).matchAll(member)) {
        const [start, end] = indices?.[1] ?? [0, 0];
        found({ start: from + start, end: from + end });
      }
      return at + 4096;
    },
    catches: ['{"crv":"P-256","d":"«{u43}»","kty":"EC","x":"{u43}"}', "<RSAKeyValue><D>«{b60}»</D></RSAKeyValue>"],
    spares: ['{"kty":"RSA","n":"{u342}","e":"AQAB"}'],
  },
];
