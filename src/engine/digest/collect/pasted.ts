// Logs that a user pasted into a prompt. Whole, they would bury the words around them.
import { GAP } from "./bounds.ts";
import { showsFailure, tellingLines } from "./output.ts";

const LINES = { log: 10, shown: 5 };
const PRINTED =
  /^\s*(?:={3}|-{3} |\[[\w:. -]{1,40}\] |at \S+ ?\(|(?:ok|FAIL|PASS|INFO|WARN|DEBUG|ERROR)\b|\? {2}|\d{4}[-/]\d\d[-/]\d\d[ T]\d|\d\d:\d\d:\d\d|File ")|\w\.\w{1,4}:\d+:/;
const ITEM = /^\s{0,3}(?:[-*]|\d+[.)]) /;

/** Each long run of printed lines becomes a code block of its few telling ones. */
export function withShortLogs(prompt: string): string {
  const lines = prompt.split("\n");
  if (lines.length < LINES.log || prompt.includes("```")) return prompt;
  const isPrinted = (line = "") => PRINTED.test(line.slice(0, 200)) && !ITEM.test(line);
  const result: string[] = [];
  for (let start = 0; start < lines.length;) {
    let end = start + 1;
    if (isPrinted(lines[start]))
      while (end < lines.length && (isPrinted(lines[end]) || /^(?:\s{4}|\t|\s*$)/.test(lines[end] ?? ""))) end++;
    const run = lines.slice(start, end);
    const isLog = run.length >= LINES.log && run.filter(isPrinted).length >= run.length / 4;
    result.push(isLog ? excerpt(run.join("\n")) : run.join("\n"));
    start = end;
  }
  return result.join("\n");
}

function excerpt(log: string): string {
  const lines = tellingLines(log, showsFailure(log) ? "failed" : "passed", false);
  const first = Math.max(0, lines.findIndex(showsFailure));
  return ["```", ...lines.slice(first, first + LINES.shown), GAP, "```"].join("\n");
}
