import { decodeXML } from "entities/decode";
import { decodeText } from "../../text.ts";
import type { Part } from "./container.ts";

const OFFICE_XML =
  /^<\?xml[^>]*>\s*<[^>]*(?:schemas\.openxmlformats\.org|purl\.oclc\.org\/ooxml|:opendocument:)|^<[^>]*schemas\.openxmlformats\.org/;
const HEAD_BYTES = 8192;
const TOKEN = /<(\/?)(?:[\w.-]+:)?([\w.-]*)([^<>]*)>|[^<]+/g;

const ROWS = new Set(["tr", "row", "table-row"]);
const CELLS = new Set(["tc", "c", "table-cell"]);
const LINE_ENDS = new Set(["p", "h", "br", "cr", "line-break", "comment"]);
const SPACES = new Set(["tab", "s"]);
/** Separates a workbook's shared strings. XML cannot hold it. */
const NEXT_STRING = "\0";

/** Rows are filled out to this many cells at most, since one stray cell can lie 16,000 columns away. */
const WIDEST_ROW = 64;

/** How many columns lie before a cell such as `r="C7"`. */
function columnOf(attributes: string): number {
  const letters = /\br=["']([A-Z]{1,3})\d/.exec(attributes)?.[1] ?? "A";
  return [...letters].reduce((sum, letter) => sum * 26 + Number.parseInt(letter, 36) - 9, 0) - 1;
}

/** The text as its reader sees it: runs joined, a paragraph to a line, and a table row as Markdown writes one. */
function visibleText(xml: string, sharedStrings: string[]): string {
  const pieces: string[] = [];
  let cell: { start: number; shared: boolean } | undefined;
  let [column, width] = [0, 0];
  // A sheet omits its empty cells, and a value must stay under its heading.
  function fillTo(wanted: number): void {
    for (; column < Math.min(wanted, WIDEST_ROW); column++) pieces.push("|  ");
  }
  for (const [token, closing, name, attributes = ""] of xml.matchAll(TOKEN)) {
    const ends = closing === "/" || attributes.endsWith("/");
    if (name === undefined) pieces.push((cell?.shared && sharedStrings[Number(token)]) || decodeXML(token));
    else if (CELLS.has(name)) {
      if (!closing) {
        fillTo(columnOf(attributes));
        cell = { start: pieces.length, shared: /\bt=["']s["']/.test(attributes) };
      }
      if (!ends) continue;
      const content = pieces.splice(cell?.start ?? pieces.length).join("");
      pieces.push(`| ${content.trim()} `);
      [cell, column] = [undefined, column + 1];
    } else if (!ends) continue;
    else if (ROWS.has(name)) {
      width = Math.max(width, column);
      fillTo(width);
      pieces.push("|\n");
      column = 0;
    } else if (name === "tbl" || name === "table") width = 0;
    else if (LINE_ENDS.has(name)) pieces.push("\n");
    else if (SPACES.has(name)) pieces.push(" ");
    else if (name === "si") pieces.push(NEXT_STRING);
  }
  return pieces.join("");
}

/** Word, Excel, PowerPoint and OpenDocument split text wherever its formatting or its edit history changes. */
export class OfficeText {
  readonly #documents = new Map<string, Buffer>();
  #sharedStrings: string[] = [];

  add(name: string, bytes: Buffer): void {
    const head = decodeText(bytes.subarray(0, HEAD_BYTES));
    if (!OFFICE_XML.test(head)) return;
    this.#documents.set(name, bytes);
    if (/<(?:\w+:)?sst\b/.test(head)) this.#sharedStrings = visibleText(decodeText(bytes), []).split(NEXT_STRING);
  }

  *parts(): Generator<Part> {
    for (const [name, bytes] of this.#documents) {
      yield { name, text: visibleText(decodeText(bytes), this.#sharedStrings).replaceAll(NEXT_STRING, "\n") };
    }
  }
}
