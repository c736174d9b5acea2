import { Console } from "node:console";
import type { Command } from "commander";
import { createContext } from "../../engine/context.ts";
import { examples } from "../action.ts";
import { detach } from "../hooks/detach.ts";

export default function define(command: Command): void {
  command.addHelpText("after", "\nA host starts it. Its stdout carries the protocol and nothing else.");
  examples(command, "install claude-desktop      registers it there");
  command.action(async () => {
    const { serveMcp } = await import("../mcp/server.ts");
    const { StdioServerTransport } = await import("@modelcontextprotocol/server/stdio");
    // Stdout is the protocol's alone, whatever a library may log.
    globalThis.console = new Console(process.stderr);
    const transport = new StdioServerTransport();
    // Some clients signal before they close the pipe, or in place of closing it.
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => transport.close());
    await serveMcp(command.parent?.version() ?? "", transport, { detach }, createContext({ env: process.env }));
  });
}
