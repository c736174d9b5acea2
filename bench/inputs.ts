// Inputs made of real source text from node_modules, cut and mixed so that no two tool results are the same.
import { appendFileSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { ClaudeSession } from "../tests/support/claude-session.ts";
import { fakeToken, seededText } from "../tests/support/credentials.ts";
import { filesUnder, REPOSITORY } from "../tests/support/sandbox.ts";

const SOURCE = /\.(?:[cm]?[jt]s|md|json|ya?ml)$/;

let files: string[] | undefined;
export const sourceFiles = () => {
  files ??= filesUnder(join(REPOSITORY, "node_modules/")).filter(
    (file) => SOURCE.test(file) && statSync(file).size < 200_000,
  );
  return files;
};

function numbers(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

let pool: string[] | undefined;
function sourceLines(below) {
  pool ??= sourceFiles().flatMap((file) => readFileSync(file, "utf8").split("\n"));
  const runs = Array.from({ length: 1 + below(12) }, () => below(pool.length));
  return runs.flatMap((start) => pool.slice(start, start + 40)).map((line) => line.slice(0, 2000));
}

/** One step of work, with results stored twice as Claude Code does. */
export function addStep(session, step, below = numbers(step)) {
  const lines = sourceLines(below);
  const [content, file] = [lines.join("\n"), `src/module-${below(400)}.js`];
  if (step % 12 === 0) session.user(`Now look at ${file}, and keep its exports as they are.`);
  if (step % 20 === 5) session.shell("env", `HOME=/root\nCI=${fakeToken(step)}\nDB_PASSWORD=${seededText(step, 16)}`);
  const kind = below(10);
  if (kind < 6) {
    const numbered = lines.map((line, index) => `${String(index + 1).padStart(6)}→${line}`).join("\n");
    session.tool("Read", { file_path: `${session.cwd}/${file}` }, numbered);
  } else if (kind < 9) session.shell(kind < 8 ? `git log -p ${file}` : "npm test", content, kind < 8 ? 0 : 1);
  else session.write(file, content);
  session.records.at(-1).toolUseResult = { content };
  if (kind % 2 === 0) session.say(`${file} has ${lines.length} lines, and the cause is not in step ${step}.`);
}

/** Writes a Claude Code session of about that size, and returns the file and a way to add to it. */
export function growSession(file, cwd, megabytes, id) {
  mkdirSync(dirname(file), { recursive: true });
  const session = new ClaudeSession(cwd, id);
  const below = numbers(megabytes);
  let [step, written, bytes] = [0, 0, 0];
  function grow() {
    addStep(session, step++, below);
    const text = session.records.slice(written).reduce((all, record) => `${all}${JSON.stringify(record)}\n`, "");
    // Positions still count, but a gigabyte of records need not stay in memory.
    session.records.fill(undefined, written);
    written = session.records.length;
    appendFileSync(file, text);
    bytes += Buffer.byteLength(text);
  }
  while (bytes < megabytes * 1e6) grow();
  return { file, id: session.id, grow };
}

/** The real sessions in `BENCH_SESSIONS` that are nearest to that size, if the variable is set. */
export function realSessions(megabytes, amount) {
  const distance = (file) => Math.abs(statSync(file).size - megabytes * 1e6);
  const all = process.env.BENCH_SESSIONS ? filesUnder(process.env.BENCH_SESSIONS) : [];
  return all.sort((a, b) => distance(a) - distance(b)).slice(0, amount);
}

export function secretlint(box, target) {
  const rules = box.write("rules.json", '{"rules": [{"id": "@secretlint/secretlint-rule-preset-recommend"}]}');
  const program = join(REPOSITORY, "node_modules", ".bin", "secretlint");
  return { name: "secretlint", command: [process.execPath, program, "--secretlintrc", rules, target], exits: [0, 1] };
}
