// Reading what test runners, compilers and linters print.
import { inert } from "../../wording.ts";
import { copied, GAP } from "./bounds.ts";
import type { Outcome } from "./checks.ts";

const LINES = { whole: 12, failing: 24, alike: 3, tail: 3, length: 400 };

const FAILURE =
  /^[ \t]{0,16}(?:(?:--- )?FAIL|\[ERROR\]|panic:|error(?:\[\w+\])?:|Traceback|not ok\b|make.{0,8}\*\*\*)|\b[1-9]\d* (?:failed|failing|failures?|errors?|issues?)\b|\bFAILED\b|:FAIL:|BUILD FAILURE|\berror TS\d|ERROR task failed|^[\w./-]{1,200}\.go:\d+:\d+: /m;
const TALLY =
  /\b\d+ (?:passed|failed|passing|failing|examples|issues)\b|^Tests(?: run)?:|^test result:|^Ran \d+ tests?/m;
const TROUBLE =
  /fail|error|panic|exception|assert|fatal|expected|traceback|timed? ?out|mismatch|undefined|not ok|[✗✕✖×●]|^E {2}|^\s*(?:left|right|want|got|actual|received)\b|\.\w{1,4}[:(]\d+/i;
const FINE = /^\s*(?:ok\b|PASS|--- (?:PASS|SKIP)|=== |[✓✔√?]|\[\w+\] \$ )|(?:PASSED|\.\.\. ok)\b/;

const ends = (output: string, length: number) =>
  output.length > 2 * length ? `${output.slice(0, length)}\n${output.slice(-length)}` : output;

export const showsFailure = (output: string): boolean => FAILURE.test(inert(ends(output, 2000)));
export const showsTally = (output: string): boolean => TALLY.test(output.slice(-400));

/** Short output whole; otherwise each line that reports trouble with the line after it, and the end. */
export function tellingLines(output: string, outcome: Outcome, talliesOnly: boolean): string[] {
  const lines = output.split(/[\r\n]+/).filter((line) => line.trim() && !/^Exit code \d+$/.test(line));
  const shown = (line: string) =>
    copied(inert(line.length > LINES.length ? `${line.slice(0, LINES.length)}…` : line).trimEnd());
  if (outcome !== "failed") {
    const tallies = lines.slice(-20).filter((line) => showsTally(line));
    return (talliesOnly && lines.length > LINES.tail ? tallies : lines).slice(-LINES.tail).map(shown);
  }
  if (lines.length <= LINES.whole) return lines.map(shown);

  const wanted = new Set<string>();
  const alike = new Map<string, number>();
  let previous = false;
  for (const [index, whole] of lines.entries()) {
    const line = whole.slice(0, LINES.length);
    const fine = FINE.test(line);
    const troubled = !fine && TROUBLE.test(line);
    const keep = troubled || (!fine && (previous || index >= lines.length - LINES.tail));
    previous = troubled;
    if (!keep || wanted.has(whole)) continue;
    // Log lines that differ only in their numbers would crowd out the failure.
    const pattern = line.replace(/\d+/g, "");
    const times = (alike.get(pattern) ?? 0) + 1;
    alike.set(pattern, times);
    if (times <= LINES.alike || index >= lines.length - LINES.tail) wanted.add(whole);
  }
  const kept = [...wanted];
  if (kept.length === 0) return lines.slice(-LINES.whole).map(shown);
  if (kept.length <= LINES.failing) return kept.map(shown);
  // Logs that merely mention an error must not crowd out the runner's own verdicts.
  const first = Math.max(0, kept.findIndex((line) => FAILURE.test(line.slice(0, LINES.length))) - 4);
  const start = Math.min(first, kept.length - LINES.failing);
  return [...kept.slice(start, start + LINES.failing - 8), GAP, ...kept.slice(-8)].map(shown);
}
