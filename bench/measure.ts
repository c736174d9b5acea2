// Times whole commands in turns with their baseline, so that a busy moment slows both. Needs GNU time.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ENTRY } from "../tests/support/sandbox.ts";

export const overtoyou = (...args) => [process.execPath, ENTRY, ...args];
export const BARE_NODE = { name: "`node -e 0`", command: [process.execPath, "-e", "0"] };

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const seconds = (ms) => (ms < 1000 ? `${ms.toFixed(0)} ms` : `${(ms / 1000).toFixed(2)} s`);

/** `command` may be a function of the round, which can also prepare for it. That part is not timed. */
function once(person, { command, input, exits = [0] }, round) {
  const words = typeof command === "function" ? command(round) : command;
  const report = join(person.home, "peak.txt");
  const options = { cwd: person.project, env: person.env, input, maxBuffer: 1 << 30 };
  const started = performance.now();
  const { status, stderr } = spawnSync("/usr/bin/time", ["-f", "%M", "-o", report, ...words], options);
  const ms = performance.now() - started;
  if (!exits.includes(status)) throw new Error(`${words.join(" ")} exited ${status}: ${stderr}`);
  return { ms, mib: Number(readFileSync(report, "utf8").trim().split("\n").at(-1)) / 1024 };
}

/** Prints one table row: the path, its median time, its peak memory, and the median ratio to the baseline. */
export function measure(person, subject, baseline = BARE_NODE, rounds = baseline === BARE_NODE ? 11 : 5) {
  const pairs = Array.from({ length: rounds }, (_, round) => [subject, baseline].map((it) => once(person, it, round)));
  const [ours, theirs] = [0, 1].map((side) => median(pairs.map((pair) => pair[side].ms)));
  const ratio = median(pairs.map(([own, base]) => own.ms / base.ms));
  const peak = Math.max(...pairs.map(([own]) => own.mib));
  const beside = `${ratio.toFixed(ratio < 3 ? 2 : 1)} × ${baseline.name} (${seconds(theirs)})`;
  console.log(`| ${subject.name} | ${seconds(ours)} | ${peak.toFixed(0)} MiB | ${beside} |`);
}

/** For work inside a running process, such as a library call or an MCP tool. */
export async function measureCall(name, call, rounds = 11) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const started = performance.now();
    await call(round);
    times.push(performance.now() - started);
  }
  console.log(`| ${name} | ${seconds(median(times))} | | first call ${seconds(times[0])} |`);
}
