import type { Context } from "./context.ts";
import { projectRoot } from "./project.ts";
import type { Redactor } from "./redact/redactor.ts";
import { senderRedactor } from "./redact/sender.ts";
import { type RedactionSettings, readConfig } from "./settings.ts";

/** A redactor with the user's settings and variables, and the `.env` files of the project around `folder`, if any. */
export async function userRedactor(
  folder: string | undefined,
  context: Context,
  added: RedactionSettings = {},
): Promise<Redactor> {
  const [{ redaction = {} }, project] = await Promise.all([
    readConfig(context),
    folder && projectRoot(folder, context),
  ]);
  const settings = {
    patterns: [...(redaction.patterns ?? []), ...(added.patterns ?? [])],
    values: [...(redaction.values ?? []), ...(added.values ?? [])],
  };
  return senderRedactor(settings, project, context);
}
