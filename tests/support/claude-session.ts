import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Writes a Claude Code session one record at a time. Every step returns the session, so steps chain. */
export class ClaudeSession {
  records = [];
  /** The record that the next one follows. Setting it back is a rewind. */
  leaf = null;

  constructor(cwd, id = "5e551011-0000-4000-8000-000000000001", start = Date.UTC(2026, 11, 20, 9)) {
    this.cwd = cwd;
    this.id = id;
    this.start = start;
  }

  record(type, fields) {
    const position = this.records.length;
    const uuid = `00000000-0000-4000-8000-${String(position).padStart(12, "0")}`;
    const timestamp = new Date(this.start + position * 4000).toISOString();
    const envelope = {
      parentUuid: this.leaf,
      isSidechain: false,
      cwd: this.cwd,
      sessionId: this.id,
      gitBranch: "main",
    };
    this.records.push({ ...envelope, type, uuid, timestamp, ...fields });
    this.leaf = uuid;
    return this;
  }

  user(content, fields) {
    return this.record("user", { message: { role: "user", content }, ...fields });
  }

  assistant(block) {
    return this.record("assistant", {
      message: { id: `msg_${this.records.length}`, role: "assistant", content: [block] },
    });
  }

  say(text) {
    return this.assistant({ type: "text", text });
  }

  tool(name, input, output = "", failed = false) {
    const id = `toolu_${this.records.length}`;
    this.assistant({ type: "tool_use", id, name, input });
    return this.user([{ type: "tool_result", tool_use_id: id, content: output, is_error: failed }]);
  }

  shell(command, output = "", exitCode = 0) {
    return this.tool("Bash", { command }, exitCode ? `Exit code ${exitCode}\n${output}` : output, exitCode !== 0);
  }

  edit(file, before, after) {
    return this.tool("Edit", { file_path: `${this.cwd}/${file}`, old_string: before, new_string: after }, "Updated.");
  }

  write(file, content) {
    return this.tool("Write", { file_path: `${this.cwd}/${file}`, content }, "Created.");
  }

  compact(summary) {
    this.record("system", { subtype: "compact_boundary", parentUuid: null, logicalParentUuid: this.leaf });
    return this.user(summary, { isCompactSummary: true });
  }

  toString() {
    return this.records.map((record) => `${JSON.stringify(record)}\n`).join("");
  }

  save(file) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, this.toString());
    return file;
  }

  /** Saves it where Claude Code would under `home`. */
  install(home) {
    return this.save(join(home, ".claude", "projects", this.cwd.replace(/[^A-Za-z0-9]/g, "-"), `${this.id}.jsonl`));
  }
}
