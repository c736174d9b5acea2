import { hookStatus } from "../checkpoint/hook-status.ts";
import type { Context } from "../context.ts";
import type { Failure } from "../errors.ts";
import { explain } from "../explain.ts";
import { HOST_NAMES } from "../hosts/names.ts";
import { findProgram } from "../hosts/program.ts";
import { configFile, isUrl, loadSettings, type Setting, type SettingsOptions } from "../settings.ts";
import { readIdentity } from "../store/identity.ts";
import { fingerprintOf } from "../store/keys.ts";
import { userRedactor } from "../user-redactor.ts";
import { hookInstalled } from "../wiring/installed.ts";
import { age, count } from "../wording.ts";
import { proveRoundTrip } from "./round-trip.ts";

export interface Check {
  name: string;
  status: "ok" | "note" | "failed";
  message: string;
  remedy?: string | undefined;
}

type Outcome = Omit<Check, "name">;

export interface Diagnosis {
  settings: Record<string, Setting>;
  folders: { config: string; state: string };
  checks: Check[];
  /** The first check that failed, as the failure that it was. */
  failure: Failure | undefined;
}

export async function doctor(options: SettingsOptions, context: Context): Promise<Diagnosis> {
  const diagnosis: Diagnosis = {
    settings: {},
    folders: { config: configFile(context), state: context.stateFolder },
    checks: [],
    failure: undefined,
  };
  async function check(name: string, run: () => Promise<Outcome[]>): Promise<void> {
    try {
      for (const outcome of await run()) diagnosis.checks.push({ name, ...outcome });
    } catch (error) {
      const failure = await explain(error, context);
      diagnosis.failure ??= failure;
      diagnosis.checks.push({ name, status: "failed", message: failure.message, remedy: failure.remedy });
    }
  }

  await check("settings", async () => {
    const { store, name, redaction } = await loadSettings(options, context);
    const { patterns = [], values = [] } = redaction;
    const added = `${count(patterns.length, "pattern")} and ${count(values.length, "value")} of your own`;
    // This is the output that people paste into a bug report.
    const redactor = await userRedactor(undefined, context);
    diagnosis.settings = {
      store: { ...store, value: await redactor.redact(store.value) },
      name: { ...name, value: await redactor.redact(name.value) },
      redaction: { value: added, source: patterns.length + values.length > 0 ? "config" : "default" },
    };
    if (store.source !== "default") return [];
    return [
      {
        status: "note",
        message: "No store is set, so hand-offs stay on this machine only.",
        remedy: "Run `overtoyou init`.",
      },
    ];
  });
  const onService = isUrl(diagnosis.settings.store?.value ?? "");
  if (onService) await check("sign-in", () => signInCheck(options, context));
  if (!diagnosis.failure) {
    await check("round trip", async () => {
      await proveRoundTrip(options, context);
      return [{ status: "ok", message: "A made-up session was redacted, published, picked up, verified and removed." }];
    });
  }
  if (!onService) await check("key", () => keyCheck(context));
  await check("git", async () => [
    findProgram("git", context)
      ? { status: "ok", message: "Found, so code can travel." }
      : { status: "note", message: "Not found, so no code travels or applies." },
  ]);
  await check("hooks", () => hookChecks(context));
  return diagnosis;
}

async function keyCheck(context: Context): Promise<Outcome[]> {
  const identity = await readIdentity(context);
  if (identity) return [{ status: "ok", message: `This machine's fingerprint is ${fingerprintOf(identity.key)}.` }];
  return [
    {
      status: "note",
      message: "None yet, so nobody can encrypt a hand-off to you.",
      remedy: "`overtoyou init` makes one.",
    },
  ];
}

async function signInCheck(options: SettingsOptions, context: Context): Promise<Outcome[]> {
  const { you, tokenFrom } = await (await import("./login.ts")).loginStatus(options, context);
  return [{ status: "ok", message: `The service knows you as ${you}, through ${tokenFrom}.` }];
}

/** A hook's failure is past, and says nothing about a hand-off, so it is shown without failing the command. */
async function hookChecks(context: Context): Promise<Outcome[]> {
  const runs = await hookStatus(context);
  const outcomes = runs.map(({ host, event, ranAt, failure }): Outcome => {
    const ran = `${host} ${event} last ran ${age(ranAt, context.now())}`;
    return failure
      ? { status: "failed", message: `${ran} and failed: ${failure.message}`, remedy: failure.remedy }
      : { status: "ok", message: `${ran}.` };
  });
  for (const host of HOST_NAMES) {
    if (runs.some((run) => run.host === host) || !(await hookInstalled(host, context))) continue;
    outcomes.push({ status: "note", message: `Installed for ${host}, and not yet run.` });
  }
  return outcomes.length > 0
    ? outcomes
    : [
        {
          status: "note",
          message: "None is installed.",
          remedy: "`overtoyou install HOST` keeps checkpoints for you.",
        },
      ];
}
