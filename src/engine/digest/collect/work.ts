// What the tool calls did: files read and changed, changes undone, checks run. A subagent's count too.
import type { EventOf } from "../../transcript/events.ts";
import { Attempts } from "./attempts.ts";
import { pushLatest, thin } from "./bounds.ts";
import { Checks, type Outcome } from "./checks.ts";
import { Files, inProject } from "./files.ts";
import { type Effect, effectsOf } from "./shell.ts";

const KEPT = { calls: 100, commands: 200, command: 600, backups: 20 };

export class Work {
  readonly files = new Files();
  readonly attempts = new Attempts(this.files);
  readonly checks = new Checks();
  readonly #calls = new Map<string, EventOf<"call">>();
  readonly #backups: string[] = [];
  readonly #effects = new Map<string, Effect[]>();

  called(call: EventOf<"call">): void {
    if (call.kind === "read") {
      const path = call.path && inProject(call.path);
      if (path) this.files.use(path).reads++;
    } else if (call.kind !== "search" && call.kind !== "other") {
      thin(this.#calls, KEPT.calls);
      this.#calls.set(call.id, call);
    }
  }

  /** Returns a check's outcome, or "report" for what a subagent reported. */
  ended(result: EventOf<"result">): Outcome | "report" | undefined {
    const call = this.#calls.get(result.call);
    if (!call) return undefined;
    this.#calls.delete(result.call);
    if (call.kind === "subagent") return result.status === "ok" ? "report" : undefined;
    if (call.kind === "edit") this.#edit(call, result);
    return call.kind === "shell" && call.command && result.status !== "rejected"
      ? this.#shell(call.command, result)
      : undefined;
  }

  #edit(call: EventOf<"call">, { status, turn }: EventOf<"result">): void {
    for (const change of call.changes ?? (call.path ? [{ path: call.path }] : [])) {
      const path = inProject(change.path);
      if (!path || status === "failed") continue;
      if (status === "rejected") this.attempts.rejected(path, change, turn);
      else {
        if (change.deleted) this.attempts.removed([path]);
        else this.attempts.edited(path, change, turn);
        this.checks.changed(path);
      }
    }
  }

  #shell(command: string, result: EventOf<"result">): Outcome | undefined {
    const effects = this.#effectsOf(command);
    const programs = effects.filter((effect) => "key" in effect);
    let outcome: Outcome | undefined;
    for (const effect of effects) {
      if (effect === programs.at(-1)) {
        outcome = this.checks.ran(command, programs, result);
        if (outcome === "failed") this.attempts.checkFailed(result.turn);
      }
      // A change that failed was not made. A stash that conflicts has still come back.
      const failed = result.status === "failed" && effects.length === 1 && effect.does !== "unstash";
      if (!("key" in effect) && !failed) this.#change(effect, command, result.turn);
    }
    return outcome;
  }

  #change(made: Effect, command: string, turn: number): void {
    const effect = this.#withBackups(made);
    if (!effect) return;
    this.attempts.commanded(effect, command, turn);
    if (!("paths" in effect)) {
      if (effect.does !== "commit") this.checks.changed();
      return;
    }
    for (const path of effect.paths) {
      if (effect.does === "write") this.attempts.edited(path, {}, turn);
      if (effect.does === "substitute") this.attempts.edited(path, effect, turn);
      // `git checkout main` names no file.
      this.checks.changed(effect.does === "restore" && !path.includes(".") ? undefined : path);
    }
  }

  /** A copy out of the project is a backup, and a copy back from there restores it. */
  #withBackups(effect: Effect): Effect | undefined {
    if (effect.does === "back up") {
      pushLatest(this.#backups, effect.to, KEPT.backups);
      return undefined;
    }
    const restores = effect.does === "write" && this.#backups.includes(effect.from ?? "");
    return restores ? { does: "restore", paths: effect.paths } : effect;
  }

  /** Most commands have been run before. */
  #effectsOf(command: string): Effect[] {
    const known = this.#effects.get(command);
    if (known) return known;
    const effects = effectsOf(command);
    thin(this.#effects, KEPT.commands);
    if (command.length <= KEPT.command) this.#effects.set(command, effects);
    return effects;
  }
}
