import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Context } from "../context.ts";
import { ifMissing } from "../errors.ts";
import type { RedactionSettings } from "../settings.ts";
import { decodeText } from "../text.ts";
import { Redactor } from "./redactor.ts";

/** A redactor that knows the sender's own secrets, so that they go even from prose. */
export async function senderRedactor(
  settings: RedactionSettings,
  projectFolder: string | undefined,
  context: Context,
): Promise<Redactor> {
  const redactor = new Redactor(settings);
  redactor.learnVariables(context.env);
  const dotenv = projectFolder && (await readFile(join(projectFolder, ".env")).catch(ifMissing));
  if (dotenv) await redactor.learn(decodeText(dotenv));
  return redactor;
}
