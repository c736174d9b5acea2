import { type Command, CommanderError } from "commander";
import { type Context, createContext } from "../engine/context.ts";
import { Failure } from "../engine/errors.ts";
import { notice, print, printJson, showProgress } from "./output/terminal.ts";
import { lines, red, type Text } from "./output/text.ts";
import { keepHeapSmall } from "./tuning.ts";

export interface Invocation<Options> {
  args: string[];
  options: Options & { json?: boolean };
  context: Context;
  /** Whether a person is there to answer a question. */
  interactive: boolean;
}

export interface Report {
  /** The fields beside `ok` under `--json`. */
  json: object;
  text: Text;
  /** For a command that has a result to show and still fails. */
  failure?: Failure | undefined;
  /** Runs once the result is printed, such as an offer to go on. */
  afterwards?: (() => Promise<void>) | undefined;
}

/** Gives a command its `--json`, its output and its exit code. */
export function action<Options>(command: Command, work: (invocation: Invocation<Options>) => Promise<Report>): void {
  command.option("--json", "print one JSON object").action(async () => {
    const options = command.opts() as Invocation<Options>["options"];
    const context = createContext({ env: process.env, progress: showProgress });
    const interactive = Boolean(!options.json && process.stdout.isTTY && process.stderr.isTTY && process.stdin.isTTY);
    // Should the event loop drain with the work unfinished, that must not read as success.
    process.exitCode = 1;
    keepHeapSmall();
    try {
      const report = await work({ args: command.args, options, context, interactive });
      if (!options.json) print(report.text);
      if (report.failure) return await fail(report.failure, options.json, report.json);
      if (options.json) printJson({ ok: true, ...report.json });
      process.exitCode = 0;
      await report.afterwards?.();
    } catch (error) {
      await fail(error, options.json);
    }
  });
}

/** Collects a flag that may be given several times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const examples = (command: Command, ...commandLines: string[]): Command =>
  command.addHelpText("after", `\nExamples:\n${commandLines.map((line) => `  overtoyou ${line}`).join("\n")}`);

export function reportUsage(error: unknown, args: string[]): Promise<void> {
  if (!(error instanceof CommanderError)) return fail(error, args.includes("--json"));
  const cause =
    error.code === "commander.help" ? "name one of the commands above" : error.message.replace(/^error: /, "");
  const command = error.code === "commander.unknownCommand" || args[0]?.startsWith("-") ? "" : `${args[0]} `;
  const failure = new Failure("usage", cause, { remedy: `See \`overtoyou ${command}--help\`.` });
  return fail(failure, args.includes("--json"));
}

async function fail(error: unknown, json: boolean | undefined, result: object = {}): Promise<void> {
  const { explain } = await import("../engine/explain.ts");
  const { code, message, remedy, details, exitCode } = await explain(error, createContext({ env: process.env }));
  if (json) printJson({ ok: false, ...result, error: { ...details, code, message, remedy } });
  else notice(lines([red("error: "), message], remedy));
  process.exitCode = exitCode;
}
