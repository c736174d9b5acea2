// Turns a host-neutral step into the calls of whichever host offered these tools.
import { join } from "node:path";

const call = (name, args, namespace) => ({ name, args, namespace });
const marked = (mark, text) => text.trimEnd().replace(/^/gm, mark);
const patch = (body) => `*** Begin Patch\n${body}\n*** End Patch\n`;
const DESCRIPTION = "A scripted step";

const claude = (path) => ({
  shell: (command) => call("Bash", { command, description: DESCRIPTION }),
  read: (file) => call("Read", { file_path: path(file) }),
  write: ([file, content]) => call("Write", { file_path: path(file), content }),
  edit: ([file, old_string, new_string]) => call("Edit", { file_path: path(file), old_string, new_string }),
  agent: (prompt) =>
    call("Agent", { description: DESCRIPTION, prompt, subagent_type: "general-purpose", run_in_background: false }),
});

function codex(_path, tools) {
  const direct = tools.includes("exec_command");
  const use = (name, args) =>
    direct ? call(name, args) : call("exec", `text(await tools.${name}(${JSON.stringify(args)}));`);
  return {
    shell: (cmd) => use("exec_command", { cmd }),
    read: (file) => use("exec_command", { cmd: `cat ${file}` }),
    write: ([file, content]) => use("apply_patch", patch(`*** Add File: ${file}\n${marked("+", content)}`)),
    edit: ([file, before, after]) =>
      use("apply_patch", patch(`*** Update File: ${file}\n@@\n${marked("-", before)}\n${marked("+", after)}`)),
    agent: (message) => [
      call("spawn_agent", { task_name: "helper", message, fork_turns: "none" }, "collaboration"),
      call("wait_agent", { timeout_ms: 60_000 }, "collaboration"),
    ],
    mcp: ([server, tool, args = {}]) =>
      direct ? call(tool, args, `mcp__${server}`) : use(`mcp__${server}__${tool}`.replaceAll("-", "_"), args),
  };
}

const gemini = (path) => ({
  shell: (command) => call("run_shell_command", { command, description: DESCRIPTION }),
  read: (file) => call("read_file", { file_path: path(file) }),
  write: ([file, content]) => call("write_file", { file_path: path(file), content }),
  edit: ([file, old_string, new_string]) =>
    call("replace", { file_path: path(file), instruction: DESCRIPTION, old_string, new_string }),
  agent: (prompt) => call("invoke_agent", { agent_name: "generalist", prompt }),
});

const copilot = (path) => ({
  shell: (command) => call("bash", { command, description: DESCRIPTION }),
  read: (file) => call("view", { path: path(file) }),
  write: ([file, file_text]) => call("create", { path: path(file), file_text }),
  edit: ([file, old_str, new_str]) => call("edit", { path: path(file), old_str, new_str }),
  agent: (prompt) =>
    call("task", { description: DESCRIPTION, prompt, agent_type: "general-purpose", name: "helper", mode: "sync" }),
});

const opencode = (path) => ({
  shell: (command) => call("bash", { command }),
  read: (file) => call("read", { filePath: path(file) }),
  write: ([file, content]) => call("write", { filePath: path(file), content }),
  edit: ([file, oldString, newString]) => call("edit", { filePath: path(file), oldString, newString }),
  agent: (prompt) => call("task", { description: DESCRIPTION, prompt, subagent_type: "general" }),
});

const BY_TELLTALE = { Read: claude, "functions.exec": codex, exec_command: codex, read_file: gemini, view: copilot };

/** The calls that make up one step, each sent in a reply of its own. */
export function callsFor(step, tools, project) {
  const host = Object.entries(BY_TELLTALE).find(([telltale]) => tools.includes(telltale))?.[1] ?? opencode;
  const makers = {
    call: (words) => call(...words),
    mcp([server, tool, args = {}]) {
      const name = tools.find((offered) => offered.includes(server) && offered.endsWith(tool));
      if (!name) throw new Error(`The host offered no ${tool} tool from ${server}, only: ${tools.join(", ")}`);
      return call(name, args);
    },
    ...host((file) => join(project, file), tools),
  };
  const kind = Object.keys(step).find((key) => key in makers);
  return [makers[kind](step[kind])].flat();
}
