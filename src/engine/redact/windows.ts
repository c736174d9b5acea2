export type TextChunks = AsyncIterable<string> | Iterable<string>;

/** A stretch of a long text, with enough on either side to judge it. */
export interface Window {
  text: string;
  /** The part of `text` that is this window's own. The own parts of all windows make up the whole. */
  start: number;
  end: number;
}

export interface WindowSizes {
  own: number;
  /** More than the largest private key, and than any rule reaches from its keyword. */
  margin: number;
  /** A window ends with a line, unless the line is longer than this. */
  line: number;
}

export const WINDOW_SIZES: WindowSizes = { own: 1 << 19, margin: 1 << 14, line: 1 << 26 };

/** Cuts a text into windows at places that depend on the text alone, never on how it arrived. */
export async function* windowsOf(chunks: TextChunks, sizes = WINDOW_SIZES): AsyncGenerator<Window> {
  let held = "";
  let start = 0;
  /** Searching a string that was just added to copies it, so a long line is looked at each time it has doubled. */
  let wanted = sizes.own + sizes.margin;

  function* ready(isLast: boolean): Generator<Window> {
    while (isLast ? start < held.length : held.length >= start + wanted) {
      const newline = held.indexOf("\n", start + sizes.own - 1);
      const end = Math.min(newline < 0 ? held.length : newline + 1, start + sizes.own + sizes.line);
      if (!isLast && end + sizes.margin > held.length) {
        wanted = newline < 0 ? Math.min(2 * wanted, sizes.own + sizes.line + sizes.margin) : end + sizes.margin - start;
        return;
      }
      yield { text: held.slice(0, end + sizes.margin), start, end };
      const kept = Math.max(0, end - sizes.margin);
      [held, start, wanted] = [held.slice(kept), end - kept, sizes.own + sizes.margin];
    }
  }

  for await (const chunk of chunks) {
    held += chunk;
    yield* ready(false);
  }
  yield* ready(true);
}

/** A window for whatever whole lines have arrived, with a margin only before it. */
export async function* linesAsTheyCome(chunks: TextChunks, sizes = WINDOW_SIZES): AsyncGenerator<Window> {
  let [before, held] = ["", ""];
  const windowOf = (own: string) => {
    const window = { text: before + own, start: before.length, end: before.length + own.length };
    before = window.text.slice(-sizes.margin);
    return window;
  };
  for await (const chunk of chunks) {
    const whole = held.length > sizes.line ? chunk.length : chunk.lastIndexOf("\n") + 1;
    if (whole > 0) yield windowOf(held + chunk.slice(0, whole));
    held = whole > 0 ? chunk.slice(whole) : held + chunk;
  }
  if (held) yield windowOf(held);
}
