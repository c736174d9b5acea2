import type { Progress } from "../../engine/context.ts";
import { oneLine } from "../../engine/wording.ts";
import { dim, render, type Text } from "./text.ts";

const PROGRESS = { quietMs: 400, everyMs: 100, cells: 20 };
const ERASE_LINE = "\r\x1b[K";

const hasColour = (stream: NodeJS.WriteStream) => stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";

let nextDraw = Date.now() + PROGRESS.quietMs;
let progressShown = false;
let lastStep = "";

export function clearProgress(): void {
  if (progressShown) process.stderr.write(ERASE_LINE);
  progressShown = false;
}

function write(stream: NodeJS.WriteStream, text: Text): void {
  clearProgress();
  const rendered = render(text, hasColour(stream));
  if (rendered) stream.write(rendered.endsWith("\n") ? rendered : `${rendered}\n`);
}

export const print = (text: Text): void => write(process.stdout, text);
export const notice = (text: Text): void => write(process.stderr, text);

/** `JSON.stringify` leaves C1 controls and direction marks as they are, and a terminal would obey them. */
export function printJson(value: unknown): void {
  clearProgress();
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  process.stdout.write(`${JSON.stringify(value).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escaped)}\n`);
}

/** A terminal gets a bar once the work has lasted long enough to notice. A pipe is told only when we wait. */
export function showProgress({ step, done, total }: Progress): void {
  if (!process.stderr.isTTY) {
    if (step !== lastStep && step.startsWith("Waiting")) notice(step);
    lastStep = step;
    return;
  }
  if (Date.now() < nextDraw) return;
  nextDraw = Date.now() + PROGRESS.everyMs;
  const share = total ? Math.min(1, (done ?? 0) / total) : undefined;
  const bar =
    share === undefined
      ? "…"
      : ` ${"█".repeat(Math.round(share * PROGRESS.cells)).padEnd(PROGRESS.cells, "░")} ${Math.floor(share * 100)}%`;
  const line = oneLine(step + bar, (process.stderr.columns || 80) - 1);
  process.stderr.write(ERASE_LINE + render(dim(line), hasColour(process.stderr)));
  progressShown = true;
}
