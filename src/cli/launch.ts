#!/usr/bin/env node
import packageJson from "../../package.json" with { type: "json" };
import { chunkNamed, load } from "./chunks.ts";

const args = process.argv.slice(2);
const oldest = Number(packageJson.engines.node.replace(">=", ""));

// A project can pin an older Node for everything that runs in it, which would stop at our syntax.
if (Number.parseInt(process.versions.node, 10) < oldest) {
  process.stderr.write(
    `error: overtoyou needs Node ${oldest} or later, and this is ${process.version}.\nPut a newer \`node\` first on the PATH.\n`,
  );
  // A host takes a hook's failure for a verdict on the user's turn.
  process.exitCode = args[0] === "hook" ? 0 : 2;
} else await (load(chunkNamed("main")) as typeof import("./main.ts")).main(args);
