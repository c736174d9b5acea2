#!/usr/bin/env node
import packageJson from "../../package.json" with { type: "json" };

const args = process.argv.slice(2);
// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

// Answered before anything else loads.
if (args.length === 1 && args[0] === "--version") console.log(packageJson.version);
else await (await import("./program.ts")).run(args, packageJson.version);
