import { type getDocumentProxy, getResolvedPDFJS } from "unpdf";

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Page = Awaited<ReturnType<Pdf["getPage"]>>;

/** A shift, in thousandths of the font's size, beyond which a gap is a space. */
const WORD_GAP = -200;
const BROKEN_WORD = /(?<![\w-])[\w-]{12,256}(?:\n[\w-]{12,256}){0,16}\n[\w-]{1,256}/g;

export async function shownText(page: Page): Promise<string> {
  const { items } = await page.getTextContent();
  return items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
}

/** All that a page draws. `shownText` stops at the page's edge, where a long line does not. */
export async function drawnText(page: Page): Promise<string> {
  const { OPS, AnnotationMode } = await getResolvedPDFJS();
  const lineEnds = new Set([OPS.endText, OPS.nextLine, OPS.setTextMatrix, OPS.setLeadingMoveText]);
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  const spell = (glyph: number | { unicode: string }) =>
    typeof glyph === "number" ? (glyph < WORD_GAP ? " " : "") : glyph.unicode;
  return fnArray
    .map((operator, index) => {
      if (operator === OPS.showText) return argsArray[index][0].map(spell).join("");
      return lineEnds.has(operator) || (operator === OPS.moveText && argsArray[index][1] !== 0) ? "\n" : "";
    })
    .join("");
}

/** A narrow column breaks a token over several lines. */
export const rejoinedWords = (text: string): string[] =>
  (text.match(BROKEN_WORD) ?? []).map((word) => word.replaceAll("\n", ""));
