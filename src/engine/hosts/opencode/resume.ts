import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Context } from "../../context.ts";
import { ifMissing } from "../../errors.ts";
import { createFile, type NewSession, type SessionWriter } from "../../resume/writer.ts";
import { withScratch } from "../../scratch.ts";
import { jsonIn } from "../excerpts.ts";
import { asObject, asObjects, asText } from "../fields.ts";
import { runForJson, runInto } from "./command.ts";

interface Defaults {
  agent: string;
  model: { providerID: string; modelID: string };
}

const NO_TOKENS = { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } };

export default {
  async write(session, context) {
    const document = documentOf(session, await ownDefaults(context), context.now().getTime());
    await withScratch(context, async (folder) => {
      await createFile(join(folder, "session.json"), JSON.stringify(document));
      await runInto(join(folder, "output"), ["import", join(folder, "session.json")], context);
    });
    return { sessionId: document.info.id, command: ["opencode", "--session", document.info.id] };
  },
} satisfies SessionWriter;

/** OpenCode goes on with the agent and model of the last message, so these must be the receiver's own. */
async function ownDefaults(context: Context): Promise<Defaults> {
  const withProject = { OPENCODE_DISABLE_PROJECT_CONFIG: context.env.OPENCODE_DISABLE_PROJECT_CONFIG };
  const config = asObject(await runForJson(["debug", "config"], context, withProject));
  const agent = asText(config.default_agent) || "build";
  const configured = asText(asObject(asObject(config.agent)[agent]).model) || asText(config.model);
  const [providerID = "", ...name] = (configured || (await lastUsedModel(context))).split("/");
  return { agent, model: { providerID, modelID: name.join("/") } };
}

/** With no model at all, OpenCode's terminal chooses as it does for a new session. */
async function lastUsedModel({ env, home }: Context): Promise<string> {
  const file = join(env.XDG_STATE_HOME || join(home, ".local", "state"), "opencode", "model.json");
  const [last] = asObjects(asObject(jsonIn((await readFile(file, "utf8").catch(ifMissing)) ?? "")).recent);
  return last ? `${last.providerID}/${last.modelID}` : "";
}

function documentOf({ title, cwd, messages }: NewSession, { agent, model }: Defaults, now: number) {
  const start = now - messages.length;
  const sessionID = newId("ses", now);
  let parentID = "";
  const records = messages.map(({ role, text }, index) => {
    const created = start + index;
    const id = newId("msg", created);
    const reply = {
      parentID,
      ...model,
      mode: agent,
      finish: "stop",
      path: { cwd, root: cwd },
      cost: 0,
      tokens: NO_TOKENS,
    };
    const info =
      role === "user"
        ? { role: "user", time: { created }, model }
        : { role: "assistant", time: { created, completed: created }, ...reply };
    parentID = id;
    const part = { id: newId("prt", created), sessionID, messageID: id, type: "text", text };
    return { info: { id, sessionID, agent, ...info }, parts: [part] };
  });
  const time = { created: start, updated: now };
  return { info: { id: sessionID, slug: "picked-up", title, version: "0.0.0", time }, messages: records };
}

/** OpenCode orders by id: 48 bits of time, inverted for sessions so that the newest comes first. */
function newId(prefix: "ses" | "msg" | "prt", time: number): string {
  const order = BigInt(time) * 0x1000n;
  const sortable = BigInt.asUintN(48, prefix === "ses" ? ~order : order)
    .toString(16)
    .padStart(12, "0");
  return `${prefix}_${sortable}${randomBytes(7).toString("hex")}`;
}
