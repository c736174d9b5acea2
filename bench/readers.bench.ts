// The same work as each other host stores it, with its results repeated as often as that host repeats them.
import { appendFileSync } from "node:fs";
import { test } from "vitest";
import { ClaudeSession } from "../tests/support/claude-session.ts";
import { sandbox } from "../tests/support/sandbox.ts";
import { addStep, secretlint } from "./inputs.ts";
import { measure, overtoyou } from "./measure.ts";

const CWD = "/home/ada/shop";
const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

const FORMATS = {
  Codex: {
    opening: lines({ type: "session_meta", payload: { id: "1", cwd: CWD, history_mode: "paginated" } }),
    turn(id, prompt, cmd, output) {
      const item = (payload) => ({ type: "response_item", payload });
      const shown = { type: "CommandExecution", id, command: cmd, aggregated_output: output, exit_code: 0 };
      return lines(
        item({ type: "message", role: "user", content: [{ type: "input_text", text: prompt }] }),
        item({ type: "function_call", name: "exec_command", call_id: id, arguments: JSON.stringify({ cmd }) }),
        { type: "event_msg", payload: { type: "item_completed", item: shown } },
        item({ type: "function_call_output", call_id: id, output: `Process exited with code 0\nOutput:\n${output}` }),
      );
    },
  },
  Gemini: {
    opening: lines({ sessionId: "1", projectHash: "0" }),
    turn(id, prompt, command, output) {
      const call = { id, name: "run_shell_command", args: { command } };
      const result = [{ functionResponse: { id, response: { output: `Output: ${output}` } } }];
      const message = (state) => ({ id, type: "gemini", content: "", toolCalls: [{ ...call, ...state }] });
      return lines(
        { id: `${id}-prompt`, type: "user", content: prompt },
        message({ status: "executing" }),
        message({ status: "success", result, resultDisplay: output }),
        { id: `${id}-result`, type: "user", content: result },
      );
    },
  },
  OpenCode: {
    opening: `{"info": {"id": "ses_1", "directory": "${CWD}"}, "messages": [`,
    turn(callID, text, command, output) {
      const state = { status: "completed", input: { command }, output, metadata: { output, exit: 0 } };
      return [
        { info: { role: "user" }, parts: [{ type: "text", text }] },
        { info: { role: "assistant" }, parts: [{ type: "tool", tool: "bash", callID, state }] },
      ].reduce((all, message) => `${all}${JSON.stringify(message, null, 2)},`, "");
    },
    closing: '{"info": {"role": "assistant"}, "parts": []}]}',
  },
  Copilot: {
    opening: lines({ type: "session.start", data: { sessionId: "1", context: { cwd: CWD } } }),
    turn: (toolCallId, content, command, output) =>
      lines(
        { type: "user.message", data: { content } },
        { type: "assistant.message", data: { toolRequests: [{ toolCallId, name: "bash", arguments: { command } }] } },
        {
          type: "tool.execution_complete",
          data: { toolCallId, success: true, result: { content: output, detailedContent: output } },
        },
      ),
  },
  // It records no results, so its bulk is what the agent writes.
  Cursor: {
    opening: "",
    turn: (id, prompt, _command, contents) =>
      lines(
        { role: "user", message: { content: `<user_query>${prompt}</user_query>` } },
        {
          role: "assistant",
          message: { content: [{ type: "tool_use", name: "Write", input: { path: id, contents } }] },
        },
      ),
  },
};

function writeSession(box, { opening, turn, closing = "" }, megabytes) {
  const file = box.write("session.jsonl", opening);
  for (let [step, bytes] = [0, 0]; bytes < megabytes * 1e6; step++) {
    const source = new ClaudeSession(CWD);
    addStep(source, step);
    const { content } = source.records.find((record) => record.toolUseResult).toolUseResult;
    const text = turn(`call-${step}`, `Look at part ${step}.`, `cat part-${step}.js`, content);
    appendFileSync(file, text);
    bytes += Buffer.byteLength(text);
  }
  appendFileSync(file, closing);
  return file;
}

test.each(Object.keys(FORMATS))("hand-off of a large %s session", (host) => {
  const box = sandbox();
  const file = writeSession(box, FORMATS[host], 100);
  const command = (round) => overtoyou("hand-off", "--session", file, "--store", box.folder(`store-${round}`));
  measure(box.person("ada"), { name: `\`hand-off\`, 100 MB, ${host}`, command }, secretlint(box, file), 3);
});
