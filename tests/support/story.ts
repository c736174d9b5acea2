import { FactCollector } from "../../src/engine/digest/facts.ts";
import { renderDigest } from "../../src/engine/digest/markdown.ts";

const WORDS = "ledger cart audit token queue export search billing vendor upload schema report".split(" ");
const NARRATION = [
  (area, name) => `Let me look at how ${area} calls ${name} next.`,
  (area, name) => `I'll check the remaining uses of ${name} in ${area}.`,
];

/** Writes a session as host-neutral events. Every step returns the story, so steps chain. */
export class Story {
  events = [];
  turn = 0;

  add(type, fields) {
    this.events.push({ type, turn: this.turn, ...fields });
    return this;
  }

  user(text, fields) {
    if (!fields?.via && !fields?.subagent) this.turn++;
    return this.add("user", { text, ...fields });
  }

  say(text) {
    return this.add("agent", { text });
  }

  call(call, result) {
    const id = `c${this.events.length}`;
    return this.add("call", { id, ...call }).add("result", { call: id, status: "ok", output: "", ...result });
  }

  shell(command, output = "", exitCode = 0) {
    const failure = exitCode ? { status: "failed", exitCode } : {};
    return this.call({ tool: "Bash", kind: "shell", command }, { output, ...failure });
  }

  read(path, output = "") {
    return this.call({ tool: "Read", kind: "read", path: `<project>/${path}` }, { output });
  }

  edit(path, before, after, status = "ok") {
    const changes = [{ path: `<project>/${path}`, before, after }];
    return this.call({ tool: "Edit", kind: "edit", changes }, { status });
  }

  write(path, content) {
    return this.edit(path, undefined, content);
  }

  /** Reading and narrating: most of any session, and nothing that a successor needs. */
  routine(steps, narration = NARRATION, filler = "continue") {
    for (let step = 1; step <= steps; step++) {
      const seed = this.events.length + step;
      const [area, name] = [`${WORDS[seed % 12]}${seed % 7}`, `${WORDS[(seed * 5) % 11]}${seed}`];
      this.say(narration[step % narration.length](area, name));
      if (step % 3 === 0) this.shell(`grep -rn ${name} src/${area}`, "", 1);
      else this.read(`src/${area}/${name}`, "…");
      if (step % 12 === 0) this.user(filler);
    }
    return this;
  }

  facts() {
    const collector = new FactCollector();
    for (const event of this.events) collector.add(event);
    return collector.finish();
  }

  session(fields) {
    const counts = { events: this.events.length, turns: this.turn };
    return { host: "claude", title: "A session", ...counts, skipped: {}, digestOnly: false, ...fields };
  }

  digest({ budget = 16_000, ...source } = {}) {
    const nothing = { artifacts: [], redactions: [], allowed: [], unscanned: [] };
    return renderDigest(
      { facts: this.facts(), session: this.session(), purpose: "hand-off", ...nothing, ...source },
      budget,
    );
  }
}

/** One section of a Digest, or "" if it has none. */
export const section = (digest, heading) => digest.split(/^## /m).find((part) => part.startsWith(`${heading}\n`)) ?? "";

export const GOAL = "Stop the importer from dropping rows.";
export const begun = () => new Story().user(GOAL);
export const HEAD = "1a2b3c4".padEnd(40, "0");
export const change = (path, fields) => ({ path, status: "modified", uncommitted: true, sent: true, ...fields });
export const git = (...changes) => ({ head: HEAD, base: HEAD, branch: "fix/rows", commits: [], changes });
