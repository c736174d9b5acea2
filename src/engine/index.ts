// The library. Each operation loads when it is first called, and fails only with a `Failure` whose text is redacted.
import { type Context, type ContextOptions, createContext } from "./context.ts";
import type { DryRun, HandOff, HandOffOptions } from "./operations/hand-off.ts";
import type { Redacted } from "./redact/redactor.ts";
import type { RedactionSettings } from "./settings.ts";

export type { Refusal } from "./artifacts/inspection.ts";
export type { Manifest } from "./bundle/manifest.ts";
export type { ContextOptions, Progress } from "./context.ts";
export { Failure, type FailureCode } from "./errors.ts";
export { frame } from "./frame.ts";
export type { HostName } from "./hosts/names.ts";
export { LIMITS, type Limits } from "./limits.ts";
export type { DryRun, HandOff, HandOffOptions } from "./operations/hand-off.ts";
export type { PickUp, PickUpOptions } from "./operations/pick-up.ts";
export type { Redacted, Redaction } from "./redact/redactor.ts";
export type { RedactionSettings } from "./settings.ts";
export type { Publication } from "./store/store.ts";
export type { Event } from "./transcript/events.ts";

async function run<Result>(machine: ContextOptions = {}, work: (context: Context) => Promise<Result>): Promise<Result> {
  // biome-ignore lint/style/noProcessEnv: left out, it would not be redacted from a library user's sessions.
  const context = createContext({ ...machine, env: machine.env ?? process.env });
  try {
    return await work(context);
  } catch (error) {
    throw await (await import("./explain.ts")).explain(error, context);
  }
}

function operation<Options, Result>(load: () => Promise<(options: Options, context: Context) => Promise<Result>>) {
  return (options: Options, machine?: ContextOptions): Promise<Result> =>
    run(machine, async (context) => (await load())(options ?? ({} as Options), context));
}

/** Publishes a session. With `dryRun` it does all but that. */
export function handOff(
  options: HandOffOptions & { dryRun: true; out?: string },
  machine?: ContextOptions,
): Promise<DryRun>;
export function handOff(options?: HandOffOptions & { dryRun?: false }, machine?: ContextOptions): Promise<HandOff>;
export function handOff(options: HandOffOptions & { dryRun?: boolean } = {}, machine?: ContextOptions) {
  return run<HandOff | DryRun>(machine, async (context) => {
    const operations = await import("./operations/hand-off.ts");
    return options.dryRun ? operations.dryRun(options, context) : operations.handOff(options, context);
  });
}

/** Verifies a publication and unpacks it. */
export const pickUp = operation(async () => (await import("./operations/pick-up.ts")).pickUp);
export const list = operation(async () => (await import("./operations/list.ts")).list);
export const sessions = operation(async () => (await import("./operations/sessions.ts")).sessions);
export const search = operation(async () => (await import("./operations/search.ts")).search);
export const withdraw = operation(async () => (await import("./operations/withdraw.ts")).withdraw);
export const scan = operation(async () => (await import("./operations/scan.ts")).scan);
export const saveCheckpoint = operation(async () => (await import("./operations/save-checkpoint.ts")).saveCheckpoint);
export const resumeCheckpoint = operation(
  async () => (await import("./operations/resume-checkpoint.ts")).resumeCheckpoint,
);

/** The text with each credential replaced by a placeholder. `settings` add to the user's own. */
export function redact(text: string, settings?: RedactionSettings, machine?: ContextOptions): Promise<Redacted> {
  return run(machine, async (context) => {
    const { userRedactor } = await import("./user-redactor.ts");
    return (await userRedactor(undefined, context, settings)).redact(text);
  });
}
