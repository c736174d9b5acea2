import { readFrontMatter } from "../../engine/digest/front-matter.ts";
import { inert } from "../../engine/wording.ts";
import { bold, cyan, dim, green, red, type Text } from "./text.ts";

type Style = (text: Text) => Text;

const WIDEST = 100;
const PIECE = /\\([!-/:-@[-`{-~])|(`{1,8}) ?(.{1,600}?) ?(?<!`)\2(?!`)|\*\*(?=\S)(.{1,600}?)\*\*/g;
const OUTCOMES: Record<string, Style> = { passed: green, failed: red };
const plain: Style = (text) => text;

/** A Digest for a person at a terminal: wrapped, coloured, and without its front matter and Markdown marks. */
export function styledDigest(digest: string, columns: number = process.stdout.columns || 80): Text {
  const width = Math.min(WIDEST, Math.max(30, columns - 1));
  let fence: string | undefined;
  const lines = readFrontMatter(inert(digest)).body.trimEnd().split("\n");
  return lines.flatMap((line, index): Text[] => {
    const [quote = "", indent = ""] = /^( {0,2})> ?/.exec(line) ?? [];
    const margin = quote ? [indent, dim("│ ")] : [];
    const text = line.slice(quote.length);
    if (!quote) fence = undefined;
    if (quote && (fence ? text === fence : /^`{3,}$/.test(text))) {
      fence = fence ? undefined : text;
      return [];
    }
    if (fence) return [margin, text, "\n"];
    if (line.startsWith("# ")) return wrapped(spans(line.slice(2), bold), [], "", width);
    if (line.startsWith("## "))
      return [bold(cyan(line.slice(3))), " ", dim("─".repeat(Math.max(0, width - line.length + 2))), "\n"];
    if (!line && lines[index - 1]?.startsWith("## ")) return [];
    if (/^\*[^*]+\*$/.test(line)) return wrapped(spans(line.slice(1, -1), dim), [], "", width);
    const [bullet = ""] = /^\s*(?:[-*] |\d+\. )?/.exec(text) ?? [];
    return wrapped(spans(text.slice(bullet.length), plain), margin, bullet.replace(/[-*]/, "•"), width - quote.length);
  });
}

function spans(line: string, style: Style): [string, Style][] {
  const result: [string, Style][] = [];
  let end = 0;
  for (const match of line.matchAll(PIECE)) {
    const [whole, escaped, , code, strong] = match;
    result.push([line.slice(end, match.index), style]);
    if (strong) result.push(...spans(strong, (text) => bold((OUTCOMES[strong] ?? plain)(text))));
    else result.push(escaped ? [escaped, style] : [code ?? "", (text) => style(cyan(text))]);
    end = match.index + whole.length;
  }
  return [...result, [line.slice(end), style]];
}

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uff00-\uff60]/g;
const widthOf = (text: string) => text.length + (text.match(WIDE)?.length ?? 0);

/** Breaks at spaces, and between the characters of scripts that have none. */
function wrapped(pieces: [string, Style][], margin: Text, bullet: string, width: number): Text[] {
  const words: { text: Text[]; width: number; spaced: boolean }[] = [];
  let breaks = true;
  for (const [piece, style] of pieces) {
    for (const [part] of piece.matchAll(/\s+|[\u3040-\u9fff]|[^\s\u3040-\u9fff]+/g)) {
      const last = words.at(-1);
      if (!part.trim()) {
        if (last) last.spaced = true;
        breaks = true;
        continue;
      }
      if (breaks || !last || /^[\u3040-\u9fff]/.test(part))
        words.push({ text: [style(part)], width: widthOf(part), spaced: false });
      else Object.assign(last, { text: [last.text, style(part)], width: last.width + widthOf(part) });
      breaks = false;
    }
  }
  const result: Text[] = [margin, bullet];
  let used = bullet.length;
  for (const [index, word] of words.entries()) {
    const space = words[index - 1]?.spaced ? " " : "";
    const fits = index === 0 || used + space.length + word.width <= width;
    result.push(fits ? space : ["\n", margin, " ".repeat(bullet.length)], word.text);
    used = (fits ? used + space.length : bullet.length) + word.width;
  }
  return [result, "\n"];
}
