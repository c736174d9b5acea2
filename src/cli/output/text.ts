import { styleText } from "node:util";
import { inert } from "../../engine/wording.ts";

type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

/** What a command prints. Every string in it is made inert when rendered, so only a `style` can colour it. */
export type Text = string | false | undefined | { style: Style; text: Text } | readonly Text[];

const styled =
  (style: Style) =>
  (text: Text): Text => ({ style, text });
export const bold = styled("bold");
export const dim = styled("dim");
export const red = styled("red");
export const green = styled("green");
export const yellow = styled("yellow");
export const cyan = styled("cyan");

const joined =
  (separator: string) =>
  (...parts: Text[]): Text =>
    parts
      .filter((part) => part !== false && part !== undefined)
      .flatMap((part, index) => (index === 0 ? [part] : [separator, part]));

/** Both leave out `false` and `undefined`, so that a part can be conditional. */
export const lines = joined("\n");
export const paragraphs = joined("\n\n");

/** Rows in aligned columns. */
export function table(rows: Text[][], indent = ""): Text {
  const widest: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widest[column] = Math.max(widest[column] ?? 0, plain(cell).length);
  }
  const parts: Text[] = [];
  for (const row of rows) {
    parts.push(parts.length > 0 ? `\n${indent}` : indent);
    row.forEach((cell, column) => {
      parts.push(cell, column < row.length - 1 && " ".repeat((widest[column] ?? 0) - plain(cell).length + 2));
    });
  }
  return parts;
}

function plain(text: Text): string {
  if (!text || typeof text === "string") return text || "";
  return "style" in text ? plain(text.text) : text.map(plain).join("");
}

export function render(text: Text, colour: boolean): string {
  if (!colour || !text || typeof text === "string") return inert(plain(text));
  if (!("style" in text)) return text.map((part) => render(part, colour)).join("");
  return styleText(text.style, render(text.text, colour), { validateStream: false });
}
