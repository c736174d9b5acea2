import type { EventOf } from "../../transcript/events.ts";
import { bounded, pushLatest, thin } from "./bounds.ts";
import { showsFailure, showsTally, tellingLines } from "./output.ts";
import type { Effect } from "./shell.ts";

export type Outcome = "passed" | "failed" | "unclear";

export interface Check {
  turn: number;
  command: string;
  outcome: Outcome;
  exitCode?: number | undefined;
  /** False for a command that only acts as a check, whose exit code may not say whether all is well. */
  named: boolean;
  /** The lines that show the failure, or the tally. */
  lines: string[];
  /** Absent if nothing changed afterwards. Empty if something did, by a command that named no file. */
  changedAfter?: string[] | undefined;
}

type Running = Extract<Effect, { key: string }>;
type Run = Omit<Check, "lines" | "changedAfter" | "named"> & Running & { output: string; changes: number };

const KEPT = { runs: 12, commands: 200, changes: 200, shown: 4, output: 1 << 18, command: 2000 };

/** Of the programs that one command runs, the one that it is about. */
export const mainProgram = (programs: Running[]): Running | undefined =>
  programs.find(({ does }) => does === "test") ?? programs.find(({ does }) => does === "check") ?? programs.at(-1);

/** A check is a command named like one, one that prints a tally of tests, or one that is run again after a change. */
export class Checks {
  readonly #runs = new Map<string, Run>();
  readonly #seen = new Map<string, { changes: number; isCheck: boolean }>();
  readonly #changed: { path: string | undefined; number: number }[] = [];
  #changes = 0;

  /** How many changes to files there have been. */
  get changes(): number {
    return this.#changes;
  }

  changed(path?: string): void {
    pushLatest(this.#changed, { path, number: ++this.#changes }, KEPT.changes);
  }

  /** Returns the outcome if this was a check. */
  ran(command: string, programs: Running[], result: EventOf<"result">): Outcome | undefined {
    const program = mainProgram(programs);
    if (!program || (program.does === "run" && !this.#actsAsCheck(program.key, result))) return undefined;
    const { turn, exitCode, output } = result;
    const outcome = outcomeOf(command, result);
    this.#runs.delete(program.key);
    this.#runs.set(program.key, {
      ...program,
      turn,
      command: bounded(command, KEPT.command),
      outcome,
      exitCode,
      output: output.length > KEPT.output ? tellingLines(output, outcome, false).join("\n") : output,
      changes: this.#changes,
    });
    thin(this.#runs, KEPT.runs, ({ does }) => (does === "run" ? 0 : 1));
    return outcome;
  }

  #actsAsCheck(key: string, { status, output }: EventOf<"result">): boolean {
    // A script is the same script with other arguments.
    const script = /^(?:\S+ )?[\w./-]+\.\w{1,3}(?= |$)|^\.?\w*\/\S+/.exec(key)?.[0];
    const earlier = this.#seen.get(script ?? key);
    const isCheck = earlier?.isCheck || (earlier && earlier.changes < this.#changes) || showsTally(output);
    thin(this.#seen, KEPT.commands);
    this.#seen.set(script ?? key, { changes: this.#changes, isCheck });
    // A script that fails on changed code is news even the first time.
    return isCheck || (status === "failed" && this.#changes > 0 && script !== undefined && !script.startsWith("/"));
  }

  /** The last check, then those before it that no later one has superseded. */
  finish(): Check[] {
    const runs = [...this.#runs.values()].reverse();
    const lastTest = runs.find(({ does }) => does === "test");
    const isCurrent = (run: Run) => run.changes === this.#changes;
    const stands = (run: Run, index: number) => {
      const later = runs.slice(0, index).filter(({ family }) => family === run.family);
      if (index === 0 || run === lastTest) return true;
      return (
        isCurrent(run) &&
        (later.length === 0 || (run.outcome === "failed" && later.every(({ key }) => !run.key.startsWith(key))))
      );
    };
    return runs
      .filter(stands)
      .filter((run, index) => index < KEPT.shown || run === lastTest)
      .map((run) => {
        const { turn, command, outcome, exitCode } = run;
        const named = run.does !== "run" || showsTally(run.output);
        const paths = this.#changed.flatMap(({ path, number }) => (path && number > run.changes ? [path] : []));
        const changedAfter = isCurrent(run) ? undefined : [...new Set(paths)];
        return {
          turn,
          command,
          outcome,
          exitCode,
          named,
          lines: tellingLines(run.output, outcome, named),
          changedAfter,
        };
      });
  }
}

/** After a pipe or a `;` the exit code is another program's, so there the output decides. */
function outcomeOf(command: string, { status, output }: EventOf<"result">): Outcome {
  if (/^Command running in background|^Process running with session/m.test(output.slice(0, 200))) return "unclear";
  if (!/[|;\n]/.test(command.trim())) return status === "failed" ? "failed" : "passed";
  if (showsFailure(output)) return "failed";
  if (status === "ok") return "passed";
  return /\|\s*(?:e?grep|rg)\b/.test(command) ? "unclear" : "failed";
}
