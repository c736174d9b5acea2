import { isDeepStrictEqual } from "node:util";
import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";

export type JsonPath = (string | number)[];

/** The text is not what its reader expects. The message goes after the file's name, and quotes none of the file. */
export class Malformed extends Error {}

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

const end = (node: Node): number => node.offset + node.length;
const SPACE_AND_COMMENTS = /(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/y;

/**
 * Someone else's JSON, perhaps with comments. An edit touches no character outside the value that it concerns:
 * jsonc-parser's own `modify` lays neighbouring lines out afresh, and drops the comments beside what it removes.
 */
export class JsonDocument {
  #text: string;
  #root: Node;

  constructor(text: string) {
    this.#text = text;
    this.#root = parseObject(text);
  }

  get text(): string {
    return this.#text;
  }

  get(path: JsonPath): unknown {
    const node = findNodeAtLocation(this.#root, path);
    // Parsed objects have no prototype, and would equal no literal.
    return node && structuredClone(getNodeValue(node));
  }

  /** The items of a list, or none where there is no list. */
  list(path: JsonPath): unknown[] {
    const value = this.get(path);
    return Array.isArray(value) ? value : [];
  }

  keys(path: JsonPath): string[] {
    return Object.keys(this.get(path) ?? {});
  }

  set(path: JsonPath, value: unknown): void {
    const node = findNodeAtLocation(this.#root, path);
    if (node) {
      if (isDeepStrictEqual(this.get(path), value)) return;
      this.#splice([node.offset, end(node), this.#layOut(value, this.#indentAt(node.offset))]);
      return;
    }
    const key = String(path.at(-1));
    const parent = this.#container(path.slice(0, -1), "object");
    if (parent) this.#insert(parent, `${JSON.stringify(key)}: `, value);
    else this.set(path.slice(0, -1), { [key]: value });
  }

  append(path: JsonPath, item: unknown): void {
    const list = this.#container(path, "array");
    if (list) this.#insert(list, "", item);
    else this.set(path, [item]);
  }

  /** Removes a value, and then each object or list around it that holds nothing else. */
  remove(path: JsonPath): void {
    const value = findNodeAtLocation(this.#root, path);
    const node = value?.parent?.type === "property" ? value.parent : value;
    const parent = node?.parent;
    if (!node || !parent?.children) return;
    const inside = this.#text.slice(parent.offset + 1, node.offset) + this.#text.slice(end(node), end(parent) - 1);
    if (/^[\s,]*$/.test(inside)) {
      if (parent === this.#root) this.#splice([parent.offset, end(parent), "{}"]);
      else this.remove(path.slice(0, -1));
      return;
    }
    const previous = parent.children[parent.children.indexOf(node) - 1];
    const comma = this.#commaAfter(node) ?? (previous && this.#commaAfter(previous));
    // Its line goes too, unless what follows would then join a `//` comment on the line above.
    const endsLine = /^,?[ \t]*\r?\n/.test(this.#text.slice(end(node)));
    const lineStart = this.#text.lastIndexOf("\n", node.offset) + 1;
    const ahead = this.#text.slice(lineStart, node.offset).trimEnd();
    const lineBreak = endsLine && !ahead ? (this.#text[lineStart - 2] === "\r" ? 2 : 1) : 0;
    const start = lineStart + ahead.length - lineBreak;
    if (comma === undefined) this.#splice([start, end(node), ""]);
    else this.#splice([start, end(node), ""], [comma, comma + 1, ""]);
  }

  #container(path: JsonPath, type: "object" | "array"): Node | undefined {
    const node = findNodeAtLocation(this.#root, path);
    if (!node || node.type === type) return node;
    throw new Malformed(`has a "${path.join(".")}" that is not ${type === "array" ? "a list" : "an object"}`);
  }

  #insert(parent: Node, label: string, value: unknown): void {
    const last = parent.children?.at(-1);
    const close = end(parent) - 1;
    const at = this.#text.slice(0, close).trimEnd().length;
    const closesOwnLine = this.#text.slice(at, close).includes("\n");
    const outer = this.#indentAt(parent.offset);
    const indent = last && this.#indentAt(last.offset) !== outer ? this.#indentAt(last.offset) : outer + this.#step;
    const block = this.#eol + indent + label + this.#layOut(value, indent);
    if (!last) {
      this.#splice([at, close, block + this.#eol + outer]);
      return;
    }
    const entry = closesOwnLine ? block : ` ${label}${JSON.stringify(value)}`;
    // A `//` comment keeps the spaces at its end.
    const place = closesOwnLine ? at + this.#text.slice(at).search(/\r?\n/) : at;
    if (this.#commaAfter(last) !== undefined) this.#splice([place, place, `${entry},`]);
    else this.#splice([end(last), end(last), ","], [place, place, entry]);
  }

  #commaAfter(node: Node): number | undefined {
    SPACE_AND_COMMENTS.lastIndex = end(node);
    SPACE_AND_COMMENTS.test(this.#text);
    return this.#text[SPACE_AND_COMMENTS.lastIndex] === "," ? SPACE_AND_COMMENTS.lastIndex : undefined;
  }

  #indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.#text.slice(this.#text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
  }

  get #eol(): string {
    return lineEnding(this.#text);
  }

  get #step(): string {
    return /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? "  ";
  }

  #layOut(value: unknown, indent: string): string {
    return JSON.stringify(value, null, this.#step).replaceAll("\n", this.#eol + indent);
  }

  #splice(...edits: [from: number, to: number, text: string][]): void {
    for (const [from, to, text] of edits.sort(([one], [other]) => one - other).reverse()) {
      this.#text = this.#text.slice(0, from) + text + this.#text.slice(to);
    }
    this.#root = parseObject(this.#text);
  }
}

export const lineEnding = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

/** A file that we edit in place keeps every other byte, its byte-order mark included, so it has to be UTF-8. */
export function editableText(bytes: Buffer): string {
  const text = bytes.toString();
  if (!Buffer.from(text).equals(bytes)) throw new Malformed("is not saved as UTF-8");
  return text;
}

function parseObject(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\ufeff/, " "), errors, { allowTrailingComma: true });
  if (errors[0]) throw new Malformed(`is not valid JSON at line ${text.slice(0, errors[0].offset).split("\n").length}`);
  if (root?.type !== "object") throw new Malformed("does not hold a JSON object");
  refuseRepeatedKeys(root);
  return root;
}

/** A host would read the last of two, and we would edit the first. */
function refuseRepeatedKeys(root: Node): void {
  const keys = root.children?.map((property) => property.children?.[0]?.value) ?? [];
  const repeated = keys.find((key, index) => keys.indexOf(key) !== index);
  if (repeated !== undefined) throw new Malformed(`has "${repeated}" twice`);
}
