import { type CallToolResult, McpServer, type ServerContext, type Transport } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Caller } from "../../engine/checkpoint/jobs.ts";
import type { Context } from "../../engine/context.ts";
import type { FailureCode } from "../../engine/errors.ts";
import { firstText } from "../../engine/hosts/hook-contract.ts";
import { projectRoot } from "../../engine/project.ts";
import { resumeTool, saveCheckpointTool } from "./checkpoint-tools.ts";
import { callingSession, folderOf, hostOf, startingFolder, withoutSessionVariables } from "./client.ts";
import { FirstCall } from "./first-call.ts";
import { handOffTool, listHandOffsTool, pickUpTool, searchHandOffTool } from "./hand-off-tools.ts";
import { type Call, optionalText, type Tool, within } from "./tool.ts";

const TOOLS = {
  hand_off: handOffTool,
  pick_up: pickUpTool,
  list_handoffs: listHandOffsTool,
  search_handoff: searchHandOffTool,
  save_checkpoint: saveCheckpointTool,
  resume: resumeTool,
};

const project = optionalText("The project's absolute folder. Needed in a desktop app");

/** The remedies of these name a flag that is the user's alone to give. */
const REFUSALS: FailureCode[] = ["artifact-refused", "code-refused", "key-changed", "needs-trust"];
const ASK_THE_USER = "No tool can override this. Stop and tell the user: the decision is theirs, in a terminal.";

/** Serves the tools until the client goes, then leaves what is unsaved to a detached process. */
export async function serveMcp(version: string, transport: Transport, caller: Caller, context: Context): Promise<void> {
  const since = context.now().toISOString();
  const mcp = new McpServer({ name: "overtoyou", version });
  const { server } = mcp;
  const firstCall = new FirstCall(caller);
  const folders = new Set<string>();

  async function answer(tool: Tool, args: { project?: string }, { mcpReq }: ServerContext): Promise<CallToolResult> {
    const began = context.now();
    const meta = mcpReq._meta ?? {};
    try {
      const host = hostOf(server);
      const folder = await folderOf(args.project, server, context);
      if (folder) folders.add(folder);
      const own = { ...context, cwd: folder ?? context.cwd, signal: mcpReq.signal };
      const session = () => callingSession(host, meta, own);
      const env = withoutSessionVariables(context.env);
      const call: Call = { host, folder, began, session, thread: firstText(meta.threadId), context: { ...own, env } };
      const texts = [await tool.run(args, call), await firstCall.after(call, tool.bringsContext(args))];
      return { content: texts.flatMap((text) => (text ? [{ type: "text", text }] : [])) };
    } catch (error) {
      return failed(error, context);
    }
  }

  for (const [name, tool] of Object.entries(TOOLS)) {
    const { description, annotations } = tool;
    const inputSchema = z.strictObject({ ...tool.input, project });
    mcp.registerTool(name, { description, annotations, inputSchema }, (args, request) => answer(tool, args, request));
  }

  await new Promise<void>((resolve, reject) => {
    server.onclose = resolve;
    mcp.connect(transport).catch(reject);
  });
  const worked = folders.size > 0 ? [...folders] : [startingFolder(server, context) ?? []].flat();
  const projects = [...new Set(await Promise.all(worked.map((folder) => projectRoot(folder, context))))];
  if (server.getClientVersion() && projects.length > 0) {
    await caller.detach({ task: "disconnect", host: hostOf(server), projects, since, called: folders.size > 0 });
  }
}

async function failed(error: unknown, context: Context): Promise<CallToolResult> {
  const { explain } = await import("../../engine/explain.ts");
  const { code, message, remedy } = await explain(error, context);
  const advice = REFUSALS.includes(code) ? `${ASK_THE_USER}\nFor them: ${remedy}` : remedy;
  const half = context.limits.injectedDigestBytes / 2 - 1;
  return {
    isError: true,
    content: [{ type: "text", text: `${within(`${code}: ${message}`, half)}\n${within(advice, half)}` }],
  };
}
