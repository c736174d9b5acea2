// Values that stand below their name, in a column.
import { asSecretName, type Meaning } from "../judge/names.ts";
import { isCredential, isStriking } from "../judge/values.ts";
import type { Span } from "../spans.ts";
import { joinsAfter, valueOfLabel } from "./joins.ts";
import { wordBefore } from "./naming.ts";
import type { Label } from "./readers.ts";
import { isCode } from "./reading.ts";
import { lineAfter, lineBefore, type Match, matchAt } from "./rule.ts";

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

/** Where a line starts, and what would divide it into cells. */
interface Line {
  start: number;
  separator: string;
}

/** The line in which a name ends a cell. */
function lineOf(text: string, { start, end }: Span): Line | undefined {
  const ending = matchAt(ENDS_CELL, text, end);
  if (!ending) return undefined;
  const before = lineBefore(text, start, MAX_ROW_LENGTH);
  const separator =
    ending[1] ?? ending[2] ?? ending[3] ?? /([|│\t,;]| (?= )) ?["`]?[\w ]{0,20}$/.exec(before.slice(-30))?.[1];
  return separator ? { start: start - before.length, separator } : undefined;
}

interface Table {
  cell: RegExp;
  headings: Cell[];
  listsAccounts: boolean;
  firstRow: number;
  /** Those that were read. */
  columns: Column[];
}

/** Each takes all that those of less reach do. */
const JUDGINGS = {
  generated: { reach: 1, meaning: "hint", join: "loose" },
  chosen: { reach: 2, meaning: "password", join: "loose" },
  evenWords: { reach: 3, meaning: "password", join: "firm" },
} as const;
type Judging = (typeof JUDGINGS)[keyof typeof JUDGINGS];

function judgingOf({ listsAccounts }: Table, meaning: Meaning): Judging {
  if (meaning !== "password") return JUDGINGS.generated;
  return listsAccounts ? JUDGINGS.evenWords : JUDGINGS.chosen;
}

interface Column {
  index: number;
  judging: Judging;
  /** Rows in a row that may not be the table's. */
  gaps: number;
  secrets: Span[];
}

/** The table that a line heads, if it is a header and has a line below it. */
function tableUnder(text: string, { start, separator }: Line): Table | undefined {
  const header = lineAfter(text, start, MAX_ROW_LENGTH);
  if (text[start + header.length] !== "\n" || UNQUOTED_SYNTAX.test(header)) return undefined;
  const cell = CELLS[separator as keyof typeof CELLS] ?? CELLS["|"];
  const headings = cellsOf(header, start, cell);
  if (headings.filter((each) => each.text).length < 2 || !headings.every((each) => HEADING.test(each.text)))
    return undefined;
  const listsAccounts = separator !== " " && ACCOUNT.test(header) && !header.includes(", ");
  return { cell, headings, listsAccounts, firstRow: start + header.length + 1, columns: [] };
}

/** Each name in a line asks about that line in turn, so this remembers the last answer. */
function remembering(): typeof tableUnder {
  let last: (Line & { text: string; table: Table | undefined }) | undefined;
  return (text, line) => {
    if (last?.start !== line.start || last.separator !== line.separator || last.text !== text)
      last = { ...line, text, table: tableUnder(text, line) };
    last.text = text;
    return last.table;
  };
}

const [tableOfLabel, tableOfCell] = [remembering(), remembering()];

const lastName = (cell: string) => /[\w.-]+$|[^\s\d]*$/.exec(cell.slice(-80))?.[0] ?? "";

/** The name that ends `cell`, and how the column below it is judged, if the cell's row is read as a header in its turn. */
function asHeading(text: string, { end, text: cell }: Cell): { label: Label; judging: Judging } | undefined {
  const name = lastName(cell);
  const start = end - name.length;
  const known = asSecretName(name, wordBefore(text, start));
  const line = known?.mayHeadColumn && lineOf(text, { start, end });
  const table = line ? tableOfCell(text, line) : undefined;
  if (!known || !table?.headings.some((heading) => heading.end === end)) return undefined;
  return { label: { ...known, start, end, name }, judging: judgingOf(table, known.meaning) };
}

/** A remark in a cell can read as a heading, so one that would take less must plainly open a new table. */
function endsColumn(text: string, { headings }: Table, { index, judging, gaps }: Column, cells: Cell[]): boolean {
  const heading = asHeading(text, cells[index] as Cell);
  if (!heading) return false;
  const { label } = heading;
  // Nothing is read below a name that has a value beside it.
  if (valueOfLabel(text, label, joinsAfter(text, label))) return false;
  if (heading.judging.reach >= judging.reach) return true;
  if (cells.some((cell, at) => cell.text && cell.text === headings[at]?.text)) return true;
  const nextLine = label.end + lineAfter(text, label.end, MAX_ROW_LENGTH).length + 1;
  return gaps > 0 && RULING.test(lineAfter(text, nextLine, MAX_ROW_LENGTH));
}

/** Returns whether the column goes on below these cells. */
function readCell(text: string, table: Table, column: Column, cells: Cell[]): boolean {
  const value = cells[column.index];
  if (!value || endsColumn(text, table, column, cells)) return false;
  const { meaning, join } = column.judging;
  // Past a blank line, the table may have ended.
  const isSure = column.gaps === 0 && cells.length >= table.headings.length;
  const isSecret = isSure ? isCredential(value.text, meaning, join) : isStriking(value.text, meaning);
  if (isSecret && !isCode(value.text)) column.secrets.push(value);
  if (isSecret) column.gaps = 0;
  else if (!isSure) column.gaps++;
  return column.gaps <= MAX_GAPS;
}

function readColumns(text: string, table: Table, columns: Column[]): void {
  let open = columns;
  for (let start = table.firstRow, row = ""; text[start - 1] === "\n" && open.length > 0; start += row.length + 1) {
    row = rowAt(text, start);
    if (row.trim() === "") open = open.filter((column) => ++column.gaps <= MAX_GAPS);
    if (row.trim() === "" || RULING.test(row)) continue;
    const cells = cellsOf(row, start, table.cell);
    if (cells.findLastIndex((cell) => cell.text) >= table.headings.length) break;
    open = open.filter((column) => readCell(text, table, column, cells));
  }
  table.columns.push(...columns);
}

const columnAt = (index: number, judging: Judging): Column => ({ index, judging, gaps: 0, secrets: [] });

const secretColumns = (text: string, { headings }: Table): Column[] =>
  headings.flatMap((heading, index) => {
    const judging = asHeading(text, heading)?.judging;
    return judging ? columnAt(index, judging) : [];
  });

/** If `label` heads a column, reports the credentials below it. */
export function valuesBelow(text: string, label: Label, found: (match: Match) => void): void {
  const line = label.mayHeadColumn ? lineOf(text, label) : undefined;
  const table = line && tableOfLabel(text, line);
  const index = table?.headings.findIndex(({ end }) => end === label.end) ?? -1;
  if (!table || index < 0) return;
  // Cutting the rows up again for each column would take long in a wide table.
  if (table.columns.length === 0) readColumns(text, table, secretColumns(text, table));
  const own = columnAt(index, judgingOf(table, label.meaning));
  const read = table.columns.find((column) => column.index === index && column.judging === own.judging);
  if (!read) readColumns(text, table, [own]);
  for (const secret of (read ?? own).secrets) found(secret);
}
