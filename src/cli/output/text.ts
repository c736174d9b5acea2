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
  const widths = rows.map((row) => row.map((cell) => render(cell, false).length));
  const widest = widths.reduce((most, row) => row.map((width, column) => Math.max(width, most[column] ?? 0)), []);
  return rows.map((row, index) => [
    index > 0 && "\n",
    indent,
    row.map((cell, column) =>
      column === row.length - 1 ? cell : [cell, " ".repeat((widest[column] ?? 0) - (widths[index]?.[column] ?? 0) + 2)],
    ),
  ]);
}

export function render(text: Text, colour: boolean): string {
  if (!text) return "";
  if (typeof text === "string") return inert(text);
  if (!("style" in text)) return text.map((part) => render(part, colour)).join("");
  const plain = render(text.text, colour);
  return colour ? styleText(text.style, plain, { validateStream: false }) : plain;
}
