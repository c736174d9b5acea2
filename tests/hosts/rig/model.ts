// A model server that follows a script and keeps every request.
import { once } from "node:events";
import { createServer } from "node:http";
import { protocolAt, readRequest } from "./protocols.ts";
import { callsFor } from "./tools.ts";

const ASKS_FOR_SUMMARY = /(create|write|produce|provide)[^.]{0,60} summary|CHECKPOINT COMPACTION/i;
const isPrompt = ({ role, kind }) => role === "user" && kind === "text";

export class ScriptedModel {
  /** Every request so far, as `readRequest` gives it. */
  requests = [];
  /** Every reply so far: `{ say, think, calls }`. */
  replies = [];
  /** What the model answers when a host compacts. */
  summary = "Summary of the work so far.";
  #turns = [];
  #faults = [];
  #overflows = false;
  #server = createServer((request, response) => this.#serve(request, response));

  constructor(project) {
    this.project = project;
  }

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  close() {
    this.#server.close().closeAllConnections();
    if (this.#faults.length > 0) throw new AggregateError(this.#faults, this.#faults[0].message);
  }

  /**
   * After a prompt that holds `prompt`, the model takes `steps` and then says `reply`. A step is one of
   * `{ shell: command }`, `{ read: file }`, `{ write: [file, text] }`, `{ edit: [file, before, after] }`,
   * `{ agent: brief }`, `{ mcp: [server, tool, args] }` or `{ call: [name, args] }`, and may add `say` and `think`.
   */
  on(prompt, steps = [], reply = "Done.") {
    this.#turns.unshift({ prompt, steps, reply });
    return this;
  }

  /** Has the next reply report a full context window, which makes a host compact. */
  overflowOnce() {
    this.#overflows = true;
  }

  /** The latest request of a conversation, as opposed to one for a title or a summary. */
  get last() {
    return this.requests.findLast(({ tools }) => tools.length > 0);
  }

  #decide({ history, tools, body }) {
    const turnOf = (part) => isPrompt(part) && this.#turns.find(({ prompt }) => part.text.includes(prompt));
    const latest = history.findLast(isPrompt)?.text ?? "";
    if (latest.includes("state_snapshot")) return { say: `<state_snapshot>${this.summary}</state_snapshot>` };
    if (ASKS_FOR_SUMMARY.test(latest)) return { say: this.summary };
    if (body.generationConfig?.responseMimeType === "application/json") {
      return { say: JSON.stringify({ reasoning: "Scripted.", next_speaker: "user" }) };
    }
    if (tools.length === 0) return { say: "Scripted title" };
    const start = history.findLastIndex(turnOf);
    if (start < 0) return { say: "Noted." };

    const { steps, reply } = turnOf(history[start]);
    const replies = steps.flatMap((step) =>
      callsFor(step, tools, this.project).map((call, index) => ({ ...(index === 0 && step), calls: [call] })),
    );
    const next = replies[history.slice(start).filter(({ kind }) => kind === "result").length];
    // A Gemini subagent must finish through a tool.
    const finish = { calls: [{ name: "complete_task", args: { result: { response: reply } } }] };
    return next ?? (tools.includes("complete_task") ? finish : { say: reply });
  }

  async #serve(request, response) {
    const json = (status, value) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    try {
      const raw = Buffer.concat(await request.toArray()).toString();
      if (/count_?tokens/i.test(request.url)) {
        return json(200, { input_tokens: raw.length >> 2, totalTokens: raw.length >> 2 });
      }
      const speak = request.method === "POST" && protocolAt(request.url);
      if (!speak) return json(404, { error: { message: "Not scripted." } });
      const heard = readRequest(request.url, JSON.parse(raw));
      this.requests.push(heard);
      const inputTokens = this.#overflows && heard.tools.length > 0 ? 5_000_000 : 1200;
      this.#overflows &&= heard.tools.length === 0;
      this.replies.push(this.#decide(heard));
      const answer = speak({ ...this.replies.at(-1), inputTokens }, heard);
      if (!Array.isArray(answer)) return json(200, answer);
      const events = answer.map(
        (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
      );
      response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
    } catch (error) {
      if (!request.readableAborted) this.#faults.push(error);
      json(400, { error: { message: error.message } });
    }
  }
}
