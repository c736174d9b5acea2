#!/usr/bin/env node
import packageJson from "../../package.json" with { type: "json" };

const args = process.argv.slice(2);
// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

// A hook runs on every turn, so like the version it does without commander.
if (args.length === 1 && args[0] === "--version") console.log(packageJson.version);
else if (args[0] === "hook" && !args.includes("--help")) await (await import("./hooks/run.ts")).runHook(args.slice(1));
else await (await import("./program.ts")).run(args, packageJson.version);
