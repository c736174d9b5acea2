// Values that stand apart from their name: in a column, or in the same place of another list.
import { asSecretName, meaningOf } from "../judge/names.ts";
import { isCredential, isStriking } from "../judge/values.ts";
import type { Span } from "../spans.ts";
import type { Label } from "./readers.ts";
import { isCode } from "./reading.ts";
import { lineAfter, lineBefore, type Match, matchAt, type Rule } from "./rule.ts";

const MAX_ROW_LENGTH = 2048;
const MAX_GAPS = 3;
const CELLS = {
  "|": /[^|│┃]+/g,
  "\t": /[^\t]+/g,
  ",": /(?<=^|,)(?:\s*(?:"[^"]*")+|\s*'[^']*'|[^,]*)/g,
  ";": /(?<=^|;)(?:(?:"[^"]*")+|[^;]*)/g,
  " ": /\S+(?: \S+)*/g,
};
const PADDING = /^([\s"'`*]*)(.*[^\s"'`*])?/s;

interface Cell extends Span {
  text: string;
}

function cellsOf(row: string, offset: number, cell: RegExp): Cell[] {
  return Array.from(row.trimEnd().matchAll(cell), ({ 0: whole, index }) => {
    const [, padding = "", text = ""] = PADDING.exec(whole.trimEnd().slice(0, 512)) ?? [];
    const start = offset + index + padding.length;
    return { start, end: start + text.length, text };
  });
}

const ENDS_CELL = /["`*]{0,2}(?: {0,60}([|│┃\t])|([,;])(?=["\w,;\r\n])|( ) |[ \r]{0,60}\n)/y;
const SYNTAX = String.raw`=(){}[\]<>:./`;
const HEADING = new RegExp(String.raw`^(?!#\w)[^${SYNTAX};]{0,40}$`);
/** Most lines that end a cell with a name are code, which this tells without cutting them up. */
const UNQUOTED_SYNTAX = new RegExp(`^[^"'${SYNTAX}]*[${SYNTAX}]`);
const RULING = /^[\s\d→]{0,10}[\s|:+=─┼├┤╪═━╇┡┩-]+$/;
/** Only at the start of a cell does a quote open one. */
const ROW = /^(?:(?<=^|[,;\t] ?)(?:"[^"]*")+|[^\n])*/;
const ACCOUNT = /user|login|e-?mail|account/i;

/** The row at `start`. A quoted cell can hold line breaks. */
function rowAt(text: string, start: number): string {
  const line = lineAfter(text, start, MAX_ROW_LENGTH);
  if (line.split('"').length % 2 === 1) return line;
  return ROW.exec(text.slice(start, start + MAX_ROW_LENGTH))?.[0] ?? line;
}

/** The column that `label` heads, if its line is a table's header and has a line below it. */
function columnOf(text: string, label: Label) {
  const ending = label.mayHeadColumn ? matchAt(ENDS_CELL, text, label.end) : null;
  if (!ending) return undefined;
  const before = lineBefore(text, label.start, MAX_ROW_LENGTH);
  const separator =
    ending[1] ?? ending[2] ?? ending[3] ?? /([|│\t,;]| (?= )) ?["`]?[\w ]{0,20}$/.exec(before.slice(-30))?.[1];
  if (!separator) return undefined;
  const cell = CELLS[separator as keyof typeof CELLS] ?? CELLS["|"];
  const start = label.start - before.length;
  const header = lineAfter(text, start, MAX_ROW_LENGTH);
  if (text[start + header.length] !== "\n" || UNQUOTED_SYNTAX.test(header)) return undefined;
  const headings = cellsOf(header, start, cell);
  const index = headings.findIndex(({ end }) => end === label.end);
  if (
    index < 0 ||
    headings.filter((each) => each.text).length < 2 ||
    !headings.every((each) => HEADING.test(each.text))
  )
    return undefined;
  const listsAccounts = separator !== " " && ACCOUNT.test(header) && !header.includes(", ");
  return { cell, index, width: headings.length, listsAccounts, firstRow: start + header.length + 1 };
}

/** Whether the cell's row is read as a header in its turn. */
function headsColumn(text: string, { end, text: cell }: Cell): boolean {
  const name = /[\w.-]+$|[^\s\d]*$/.exec(cell.slice(-80))?.[0] ?? "";
  const known = asSecretName(name);
  return known !== null && columnOf(text, { start: end - name.length, end, name, ...known }) !== undefined;
}

/** If `label` heads a column, reports the credentials below it. */
export function valuesBelow(text: string, label: Label, found: (match: Match) => void): void {
  const column = columnOf(text, label);
  if (!column) return;
  const meaning = label.meaning === "password" ? "password" : "hint";
  let gaps = 0;
  for (let start = column.firstRow, row = ""; text[start - 1] === "\n" && gaps <= MAX_GAPS; start += row.length + 1) {
    row = rowAt(text, start);
    if (row.trim() === "") gaps++;
    if (row.trim() === "" || RULING.test(row)) continue;
    const cells = cellsOf(row, start, column.cell);
    const value = cells[column.index];
    if (!value || (cells.length !== column.width && cells.findLastIndex((cell) => cell.text) >= column.width)) return;
    if (headsColumn(text, value)) return;
    // Past a blank line, the table may have ended.
    const isSure = gaps === 0 && cells.length >= column.width;
    const isSecret = isSure
      ? isCredential(value.text, meaning, column.listsAccounts ? "firm" : "loose")
      : isStriking(value.text, meaning);
    if (isSecret && !isCode(value.text)) found(value);
    if (isSecret) gaps = 0;
    else if (!isSure) gaps++;
  }
}

const INSERT = /INSERT INTO [\w."`[\]]{1,80} ?\(([\w\s,"`[\]]{1,600})\)\s{0,40}VALUES/iy;
const TUPLE = /[\s,]{0,40}\(((?:'[^'\n]{0,512}'|\((?:[^()\n]|\([^()\n]{0,200}\)){0,200}\)|[^'()]){1,2048})\)/y;
const SQL_VALUE = /(?<=^|,)(?:'[^']*'|\((?:[^()]|\([^()]*\))*\)|[^,])*/g;
/** A string, also one that a function is about to hash. */
const SQL_STRING = /^(\s*(?:\w+\(|[NE])?')((?:[^']|'')*)/i;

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
        const values = tuple[1] as string;
        Array.from(values.matchAll(SQL_VALUE)).forEach(({ 0: value, index }, column) => {
          const meaning = meanings[column];
          const [, lead = "", string = ""] = (meaning && SQL_STRING.exec(value)) || [];
          const start = position - ")".length - values.length + index + lead.length;
          if (meaning && isCredential(string, meaning)) found({ start, end: start + string.length });
        });
      }
      return position;
    },
    catches: ["INSERT INTO users (name, password) VALUES ('dana', '«{a12}»'), ('lee', '«{a12}»');"],
    spares: ["INSERT INTO users (name, password) VALUES ($1, $2)"],
  },
];
