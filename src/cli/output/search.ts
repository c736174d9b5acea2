import { type Passage, patternFor, type SearchResult } from "../../engine/operations/search.ts";
import { count, inert, oneLine } from "../../engine/wording.ts";
import { bold, cyan, dim, type Text, yellow } from "./text.ts";

/** The session's text is indented, so that it cannot pass for a heading of ours. */
export function searchText({ handle, passages, total, digestOnly }: SearchResult, query: string): Text {
  const pattern = query.trim() ? new RegExp(`(${patternFor(query).source})`, "i") : undefined;
  const shown = passages.map((passage) => [passageText(passage, pattern), "\n\n"]);
  const partial = digestOnly ? " Tool calls and their results were not sent." : "";
  if (!pattern) return [shown, dim(`${count(total, "event")}.${partial}`)];
  if (total === 0) return `No match.${partial}`;
  const more = passages.length < total ? `, ${passages.length} shown; --limit ${total} shows all` : "";
  const turn = passages[0] ? ` For a whole turn: overtoyou search ${handle} --turn ${passages[0].turn}` : "";
  return [shown, dim(`${count(total, "match", "matches")}${more}.${partial}${turn}`)];
}

function passageText({ turn, source, subject, text }: Passage, pattern: RegExp | undefined): Text {
  const body = inert(text)
    .trimEnd()
    .replace(/^(?=.)/gm, "  ");
  const pieces = pattern ? body.split(pattern).map((piece, index) => (index % 2 ? bold(yellow(piece)) : piece)) : body;
  return [
    bold(cyan(`turn ${turn}`)),
    " ",
    bold(oneLine(source)),
    subject && dim(` · ${subject}`),
    body && "\n",
    pieces,
  ];
}
