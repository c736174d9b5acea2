import type { Command } from "commander";
import { createContext } from "../../engine/context.ts";
import { examples } from "../action.ts";

export default function define(command: Command): void {
  command.addHelpText("after", "\nA host starts it. Its stdout carries the protocol and nothing else.");
  examples(command, "install claude-desktop      registers it there");
  command.action(async () => {
    const { serveMcp } = await import("../mcp/server.ts");
    await serveMcp(command.parent?.version() ?? "", createContext({ env: process.env }));
  });
}
