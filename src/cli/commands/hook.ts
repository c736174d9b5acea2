import type { Command } from "commander";
import { HOST_NAMES } from "../../engine/hosts/names.ts";
import { examples } from "../action.ts";
import { runHook } from "../hooks/run.ts";

/** Only `--help` comes this way. A real hook goes straight from `main.ts` to `runHook`. */
export default function define(command: Command): void {
  command.option("--host <host>", `the host that runs the hook: ${HOST_NAMES.join(", ")}`);
  command.addHelpText("after", "\nIt reads the event from the payload on stdin and always exits 0.");
  examples(command, "install claude      wires it", "doctor              shows when it last ran, and why it failed");
  command.action(({ host }) => runHook(["--host", host]));
}
