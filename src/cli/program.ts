import { Command, CommanderError } from "commander";

/** Each name has its file in `commands/`, which is loaded only when that command runs. */
const GROUPS: Record<string, Record<string, string>> = {
  "Every day:": {
    "hand-off": "Publish a session and print the line to paste",
    "pick-up": "Verify a hand-off, unpack it and print its Digest",
    list: "Show the publications in the store",
    sessions: "Show the sessions on this machine",
    search: "Find text in a hand-off's transcript",
    view: "Show a hand-off as a page",
    checkpoint: "Save, list or resume your own checkpoints",
  },
  "Setting up:": {
    init: "Choose the store and your name",
    doctor: "Show each setting and prove a round trip",
    install: "Wire hooks, skills and the MCP server into a host",
    uninstall: "Take that wiring out again",
    login: "Sign in to a store service",
  },
  "Looking after a store:": {
    withdraw: "Take one publication back",
    prune: "Remove expired and abandoned publications",
    share: "Change who can read a publication on a store service",
  },
  "Finding credentials:": {
    scan: "Check files for credentials, as artifacts are checked",
    redact: "Copy text or JSON Lines with credentials removed",
  },
  "For Operators:": {
    kit: "Plan, emit or verify your team's own plugin",
    serve: "Run the store service",
  },
  "Run by hosts:": {
    hook: "Handle one hook event from stdin",
    mcp: "Serve the MCP tools over stdio",
    connector: "Move a bundle for an agent that calls a store service's tools",
  },
};

const EXAMPLES = `
Examples:
  overtoyou init                          choose a synced folder, once
  overtoyou hand-off --dry-run            see what would travel
  overtoyou hand-off --note "Over to you" publish this project's session
  overtoyou pick-up HANDLE --apply        read it, and bring its code into this checkout`;

export async function run(args: string[], version: string): Promise<void> {
  const program = new Command("overtoyou")
    .description("Hand an AI coding session to whoever continues it, without your credentials.")
    .version(version)
    .addHelpText("after", EXAMPLES)
    // Commander's errors quote the arguments, so they go out through the redactor like any other.
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  const wanted = args[0] === "help" ? args[1] : args[0];
  for (const [group, commands] of Object.entries(GROUPS)) {
    for (const [name, summary] of Object.entries(commands)) {
      const command = program.command(name).description(summary).helpGroup(group);
      if (name === wanted) (await import(`./commands/${name}.ts`)).default(command);
    }
  }
  try {
    await program.parseAsync(args.length > 0 ? args : ["--help"], { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const { reportUsage } = await import("./action.ts");
    await reportUsage(error, args);
  }
}
