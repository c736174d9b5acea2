import type { Command } from "commander";
import { examples } from "../action.ts";
import { defineRewiring } from "../rewire.ts";

export default function define(command: Command): void {
  examples(command, "install claude", "install codex --dry-run");
  defineRewiring(command, "install");
}
