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

/** The text as its reader sees it: runs joined, a paragraph to a line, and a table row as Markdown writes one. */
function visibleText(xml: string, sharedStrings: string[]): string {
  const pieces: string[] = [];
  let cell: { start: number; shared: boolean } | undefined;
  for (const [token, closing, name, attributes = ""] of xml.matchAll(TOKEN)) {
    const ends = closing === "/" || attributes.endsWith("/");
    if (name === undefined) pieces.push((cell?.shared && sharedStrings[Number(token)]) || decodeXML(token));
    else if (CELLS.has(name) && !ends) cell = { start: pieces.length, shared: /\bt=["']s["']/.test(attributes) };
    else if (!ends) continue;
    else if (CELLS.has(name)) {
      const content = pieces.splice(cell?.start ?? pieces.length).join("");
      pieces.push(`| ${content.trim()} `);
      cell = undefined;
    } else if (ROWS.has(name)) pieces.push("|\n");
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
