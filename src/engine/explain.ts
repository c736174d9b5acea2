import type { Context } from "./context.ts";
import { Failure, systemCode } from "./errors.ts";
import { Redactor } from "./redact/redactor.ts";
import { userRedactor } from "./user-redactor.ts";

function classify(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (!(error instanceof Error)) return new Failure("bug", String(error));
  if (error.name === "AbortError") return new Failure("interrupted", "Cancelled.");
  const code = systemCode(error);
  if (code) return new Failure(code === "ENOENT" ? "file-not-found" : "file-system", error.message);
  return new Failure("bug", error.stack ?? error.message);
}

/** Turns anything thrown into a failure that can be shown: file names and parser messages can hold a credential. */
export async function explain(error: unknown, context: Context): Promise<Failure> {
  const { code, message, remedy, details } = classify(error);
  // The failure may be that the settings cannot be used.
  const redactor = await userRedactor(undefined, context).catch(() => new Redactor());
  redactor.learnVariables(context.env);
  const shown = await redactor.redactJson({ message, remedy, details });
  return new Failure(code, shown.message, shown);
}
