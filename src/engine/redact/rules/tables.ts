// Values that stand apart from their name: in a column, or in the same place of another list.
import { meaningOf } from "../judge/names.ts";
import { isCredential } from "../judge/values.ts";
import type { Span } from "../spans.ts";
import type { Label } from "./readers.ts";
import { isCode } from "./reading.ts";
import { lineAfter, lineBefore, type Match, matchAt, type Rule } from "./rule.ts";

const MAX_ROW_LENGTH = 2048;
const CELLS = {
  "|": /[^|│┃]+/g,
  "\t": /[^\t]+/g,
  ",": /(?<=^|,)(?:\s*"[^"]*"|\s*'[^']*'|[^,]*)/g,
  ";": /(?<=^|;)(?:"[^"]*"|[^;]*)/g,
  " ": /\S+(?: \S+)*/g,
};
const PADDING = /^([\s"'`*]*)(.*?)[\s"'`*]*$/s;

function cellsOf(row: string, offset: number, cell: RegExp): (Span & { text: string })[] {
  return Array.from(row.trimEnd().matchAll(cell), ({ 0: whole, index }) => {
    const [, padding = "", text = ""] = PADDING.exec(whole.trimEnd().slice(0, 512)) ?? [];
    const start = offset + index + padding.length;
    return { start, end: start + text.length, text };
  });
}

const ENDS_CELL = /["`*]{0,2}(?: {0,60}([|│┃\t])|([,;])(?=["\w])|( ) |[ \r]{0,60}\n)/y;
const HEADING = /^[^=(){}[\]<>:;./]{0,40}$/;
const RULING = /^[\s\d→]{0,10}[\s|:+=─┼├┤╪═━╇┡┩-]+$/;
const ACCOUNT = /user|login|e-?mail|account/i;

/** If `label` heads a column, reports the credentials below it. */
export function valuesBelow(text: string, label: Label, found: (match: Match) => void): void {
  const ending = label.meaning !== "hint" || /key$/i.test(label.name) ? matchAt(ENDS_CELL, text, label.end) : null;
  if (!ending) return;
  const before = lineBefore(text, label.start, 300);
  const separator = ending[1] ?? ending[2] ?? ending[3] ?? /([|│\t,;]| (?= )) ?["`]?[\w ]{0,20}$/.exec(before)?.[1];
  if (!separator) return;
  const cell = CELLS[separator as keyof typeof CELLS] ?? CELLS["|"];
  let start = label.start - before.length;
  const header = lineAfter(text, start, 600);
  const headings = cellsOf(header, start, cell);
  if (headings.length < 2 || !headings.every((each) => HEADING.test(each.text))) return;
  const column = headings.findIndex(({ end }) => end === label.end);
  if (column < 0) return;

  const meaning = label.meaning === "password" ? "password" : "hint";
  const join = separator !== " " && ACCOUNT.test(header) && !header.includes(", ") ? "firm" : "loose";
  for (start += header.length + 1; text[start - 1] === "\n"; ) {
    const row = lineAfter(text, start, MAX_ROW_LENGTH);
    if (!RULING.test(row)) {
      const cells = cellsOf(row, start, cell);
      const value = cells[column];
      // A row that could head the column itself will be read as a header in its turn.
      if (
        cells.length !== headings.length ||
        !value ||
        (value.text.length < 40 && meaningOf(value.text) && !/\d/.test(value.text))
      )
        break;
      if (isCredential(value.text, meaning, join) && !isCode(value.text)) found(value);
    }
    start += row.length + 1;
  }
}

const INSERT = /INSERT INTO [\w."`[\]]{1,80} ?\(([\w\s,"`[\]]{1,600})\)\s{0,40}VALUES/iy;
const TUPLE = /[\s,]{0,40}\(((?:'[^'\n]{0,512}'|\([^()\n]{0,200}\)|[^'()]){1,2048})\)/dy;

export const TABLE_RULES: Rule[] = [
  {
    id: "secret",
    keywords: ["insert into"],
    find(text, at, found) {
      const statement = matchAt(INSERT, text, at);
      if (!statement) return undefined;
      const meanings = (statement[1] as string).split(",").map((name) => meaningOf(name));
      let position = at + statement[0].length;
      for (let tuple = matchAt(TUPLE, text, position); tuple; tuple = matchAt(TUPLE, text, position)) {
        position += tuple[0].length;
        cellsOf(tuple[1] as string, tuple.indices?.[1]?.[0] ?? 0, CELLS[","]).forEach((cell, column) => {
          const meaning = meanings[column];
          if (meaning && text[cell.start - 1] === "'" && isCredential(cell.text, meaning)) found(cell);
        });
      }
      return position;
    },
    catches: ["INSERT INTO users (name, password) VALUES ('dana', '«{a12}»'), ('lee', '«{a12}»');"],
    spares: ["INSERT INTO users (name, password) VALUES ($1, $2)"],
  },
];
