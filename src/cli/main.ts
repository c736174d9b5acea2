import packageJson from "../../package.json" with { type: "json" };

export async function main(args: string[]): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });

  // A hook runs on every turn, so like the version it does without commander.
  if (args.length === 1 && args[0] === "--version") process.stdout.write(`${packageJson.version}\n`);
  else if (args[0] === "hook" && !args.includes("--help"))
    await (await import("./hooks/run.ts")).runHook(args.slice(1));
  else await (await import("./program.ts")).run(args, packageJson.version);
}
