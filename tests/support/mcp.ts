// The official MCP client, connected to our server.
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { serveMcp } from "../../src/cli/mcp/server.ts";
import { patientCaller } from "../../src/engine/checkpoint/background.ts";
import { ENTRY } from "./sandbox.ts";

/** `roots` answers the server's question for the client's folders, which it asks as a call begins. */
async function connect(transport, { name = "some-editor", roots } = {}, served = undefined) {
  const client = new Client({ name, version: "1.0.0" }, { capabilities: roots ? { roots: {} } : {} });
  if (roots) client.setRequestHandler("roots/list", async () => ({ roots: (await roots()).map((uri) => ({ uri })) }));
  await client.connect(transport);

  async function use(tool, args = {}, { meta, ...options } = {}) {
    const { content, isError } = await client.callTool({ name: tool, arguments: args, _meta: meta }, options);
    const texts = content.map(({ text }) => text);
    return { texts, text: texts.join("\n"), isError };
  }
  const close = () => client.close().then(() => served);
  onTestFinished(close);
  return { client, use, close, pid: transport.pid };
}

/** The server runs in this process, and `close` waits for what it would have detached. */
export function connectInProcess(context, options) {
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  return connect(clientSide, options, serveMcp("0.0.0", serverSide, patientCaller(context), context));
}

export function connectOverStdio({ env, project }, { entry = ENTRY, ...options } = {}) {
  const server = { command: process.execPath, args: [entry, "mcp"], cwd: project, env };
  return connect(new StdioClientTransport(server), options);
}
