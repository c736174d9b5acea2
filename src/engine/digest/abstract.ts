// A long reply in a few of its own sentences: how it opens, and where it explains or decides.
import { GAP } from "./collect/bounds.ts";
import { isMusing, REASON, sentencesOf } from "./cues.ts";
import { isNarration } from "./narration.ts";
import { bytes, code, linesOf } from "./quoting.ts";

interface Piece {
  text: string;
  /** The heading or lead-in that it stands under, which is shown only with it. */
  lead: string;
  /** What stands between it and the piece before: a space, a new paragraph or a list's marker. */
  joint: string;
  /** A nested item, a table's row or code. */
  isDetail: boolean;
}

/** In bytes. A text up to `whole` stays as it is. */
const SIZE = { whole: 600, code: 120, leadIn: 60 };
const OPENING_SHARE = 0.5;
const PICKS = 3;
const PARAGRAPH = "\n\n";
const PLAIN_HEADING = /^(?:(?:\w+ )?summary(?: of .*)?|overview|changes(?: made)?|here['’]s .*|results?)$/i;

function piecesOf(reply: string): Piece[] {
  const pieces: Piece[] = [];
  let lead = "";
  const add = (text: string, joint: string, isDetail = false) => {
    pieces.push({ text, lead, joint, isDetail });
    lead = "";
  };
  const lines = linesOf(reply).filter(({ text }) => text);
  for (const [index, { text: line, isCode }] of lines.entries()) {
    const heading = /^(?:#+ +(.*)|\*\*([^*]{1,80})\*\*:?)$/.exec(line);
    const item = /^(\s*)([-*+]|\d+[.)]) +(.*)/.exec(line);
    if (isCode) {
      const alone = !lines[index - 1]?.isCode && !lines[index + 1]?.isCode;
      if (alone && bytes(line) <= SIZE.code) add(code(line), " ", true);
      lead = "";
    } else if (heading) {
      const title = (heading[1] ?? heading[2] ?? "").replaceAll("**", "").replace(/^\d+\. |[:?]$/g, "");
      lead = PLAIN_HEADING.test(title) ? "" : `**${title}:** `;
    } else if (line.startsWith("|")) {
      const isHeader = [line, lines[index + 1]?.text ?? ""].some((each) => /^\|[\s:|-]+$/.test(each));
      if (!isHeader) add(line.split("|").slice(1, -1).join("·").trim(), "\n- ", true);
    } else if (item) add(item[3] ?? "", item[1] ? "\n   - " : `\n${item[2]} `, Boolean(item[1]));
    else {
      const sentences = sentencesOf(line.replace(/^[\s>]+/, "")).filter((each) => !isNarration(each, false, true));
      for (const [at, sentence] of sentences.entries()) {
        if (!sentence.endsWith(":") || sentence.length > SIZE.leadIn) add(sentence, at === 0 ? PARAGRAPH : " ");
        else if (!PLAIN_HEADING.test(sentence.slice(0, -1))) lead += `${sentence} `;
      }
    }
  }
  // What it asked has been answered since.
  const statements = pieces.filter(({ text }) => !/[?？]\**$/.test(text));
  return statements.length > 0 ? statements : pieces;
}

const sizeOf = (pieces: Piece[]) => pieces.reduce((sum, { lead, text }) => sum + bytes(lead + text) + 6, 0);

function choose(all: Piece[], room: number): Set<Piece> {
  const main = all.filter(({ isDetail }) => !isDetail);
  const pieces = sizeOf(all) <= room || sizeOf(main) < room / 3 ? all : main;
  const chosen = new Set(pieces.slice(0, 1));
  const take = (piece: Piece, limit: number) =>
    chosen.has(piece) || (sizeOf([...chosen, piece]) <= limit && chosen.add(piece).size > 0);
  pieces.every((piece) => take(piece, room * OPENING_SHARE));
  const whole = pieces.filter(({ text }) => !text.endsWith(":") && !isMusing(text));
  const reasons = whole.filter(({ lead, text }) => REASON.test(lead + text));
  // In any language, the sentences between lists are where a writer concludes.
  const conclusions = whole.filter(({ joint }) => joint === PARAGRAPH).reverse();
  const most = chosen.size + PICKS;
  for (const piece of [...reasons.slice(0, PICKS - 1), ...conclusions]) if (chosen.size < most) take(piece, room);
  pieces.every((piece) => take(piece, room));
  return chosen;
}

/** About `room` bytes, or more if its first sentence alone is longer. */
export function abstract(reply: string, room: number): string {
  if (bytes(reply) <= Math.min(room, SIZE.whole)) return reply;
  const all = piecesOf(reply);
  const chosen = choose(all, room);
  let written = "";
  for (const piece of all) {
    const { text, lead, joint, isDetail } = piece;
    if (!chosen.has(piece)) {
      if (written && !written.endsWith(GAP) && (!isDetail || written.endsWith(":") || piece === all.at(-1)))
        written += ` ${GAP}`;
      continue;
    }
    written += lead ? PARAGRAPH + lead + (joint.trim() && joint) + text : joint + text;
  }
  return written.trim() || reply;
}
