// The redactor as a filter over text of any size. A line that is JSON stays JSON.
import type { Scan } from "./detector.ts";
import { fitToLines } from "./json.ts";
import type { Redacted, Redactor } from "./redactor.ts";
import { Spool, textOf } from "./spool.ts";
import { linesAsTheyCome, type TextChunks, WINDOW_SIZES, type Window, windowsOf } from "./windows.ts";

interface Scanned {
  window: Window;
  scan: Scan;
}

async function* scanned(windows: AsyncIterable<Window>, redactor: Redactor): AsyncGenerator<Scanned> {
  for await (const window of windows) yield { window, scan: await redactor.scan(window.text) };
}

async function* replaced(windows: AsyncIterable<Scanned> | Iterable<Scanned>, redactor: Redactor) {
  /** How far the last placeholder reached into this window. */
  let taken = 0;
  for await (const { window, scan } of windows) {
    const { text, end } = window;
    const from = window.start + taken;
    const cuts = fitToLines(text, redactor.locate(text, scan))
      .filter((cut) => cut.end > from && cut.start < end)
      .map((cut) => ({ ...cut, start: Math.max(0, cut.start - from), end: cut.end - from }));
    const to = Math.max(end, from + (cuts.at(-1)?.end ?? 0));
    taken = to - end;
    yield redactor.replace(text.slice(from, to), cuts, "text");
  }
}

/** Two passes, so that a value found late also goes where it stood earlier. Memory stays flat. */
export async function* filterWhole(
  chunks: TextChunks,
  redactor: Redactor,
  scratchFolder: string,
  sizes = WINDOW_SIZES,
): AsyncGenerator<Redacted> {
  const spool = new Spool(scratchFolder);
  for await (const { window, scan } of scanned(windowsOf(chunks, sizes), redactor)) {
    if (spool.isFull) spool.flush();
    spool.add(window.text);
    spool.add(JSON.stringify({ window: { ...window, text: "" }, scan }));
  }
  yield* replaced(unspooled(spool), redactor);
}

function* unspooled(spool: Spool): Generator<Scanned> {
  for (const entries of spool.pages()) {
    for (let index = 0; index < entries.length; index += 2) {
      const [text, outline] = entries.slice(index, index + 2).map(textOf) as [string, string];
      const { window, scan }: Scanned = JSON.parse(outline);
      yield { window: { ...window, text }, scan };
    }
  }
}

/** One pass, for input that does not end. Each line is judged by what came before it. */
export const filterLive = (chunks: TextChunks, redactor: Redactor): AsyncGenerator<Redacted> =>
  replaced(scanned(linesAsTheyCome(chunks), redactor), redactor);
