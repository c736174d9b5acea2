import { readFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { join, resolve } from "node:path";
import { writeFile } from "atomically";
import type { ParseError } from "jsonc-parser";
import { z } from "zod";
import type { Context } from "./context.ts";
import { Failure, ifMissing } from "./errors.ts";
import { makePrivateFolder, OWNER_ONLY } from "./scratch.ts";
import { decodeText } from "./text.ts";

const patternId = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,39}$/, "An id is a lower-case letter, then up to 39 of them, digits or hyphens");

/** A blank is how people unset it, and counts as unset wherever a setting is read. */
const blankable = z
  .string()
  .nullish()
  .transform((value) => value?.trim() || undefined)
  .optional();

const redactionSchema = z.strictObject({
  patterns: z.array(z.strictObject({ id: patternId, pattern: z.string().min(1) })).optional(),
  values: z.array(z.string().min(1)).optional(),
});

const configSchema = z.strictObject({
  store: blankable,
  name: blankable,
  redaction: redactionSchema.optional(),
});

export type Config = z.infer<typeof configSchema>;
export type RedactionSettings = z.infer<typeof redactionSchema>;

export interface Setting {
  value: string;
  source: "flag" | "environment" | "kit" | "config" | "default";
}

export interface Settings {
  /** An absolute folder, or the URL of a service. */
  store: Setting;
  name: Setting;
  redaction: RedactionSettings;
}

export interface SettingsOptions {
  store?: string | undefined;
  name?: string | undefined;
  /** Finds the store of the Kit that we run from, if there is one. Asked only when nothing above it is set. */
  kitStore?: ((context: Context) => Promise<string | undefined>) | undefined;
}

export const configFile = (context: Context): string => join(context.configFolder, "config.json");
export const isUrl = (store: string): boolean => /^[a-z][a-z0-9+.-]+:\/\//i.test(store);

/** Flag, then environment, then the Kit, then the user's config file. Nothing in a project's tree is read. */
export async function loadSettings(options: SettingsOptions, context: Context): Promise<Settings> {
  const config = await readConfig(context);
  const from = (source: Setting["source"], value?: string) =>
    value?.trim() ? { value: value.trim(), source } : undefined;
  const store = from("flag", options.store) ??
    from("environment", context.env.OVERTOYOU_STORE) ??
    from("kit", await options.kitStore?.(context)) ??
    from("config", config.store) ?? { value: join(context.home, "overtoyou"), source: "default" };
  const name = from("flag", options.name) ??
    from("environment", context.env.OVERTOYOU_NAME) ??
    from("config", config.name) ?? {
      value: context.env.USER || context.env.USERNAME || userInfo().username,
      source: "default",
    };
  const base = store.source === "config" ? context.home : context.cwd;
  return {
    store: { ...store, value: isUrl(store.value) ? store.value : typedPath(store.value, { ...context, cwd: base }) },
    name,
    redaction: config.redaction ?? {},
  };
}

/** A path as people type or paste it: perhaps in quotes, perhaps from `~`. */
export function typedPath(path: string, { cwd, home }: Pick<Context, "cwd" | "home">): string {
  return resolve(
    cwd,
    path.replace(/^(["'])(.*)\1$/, "$2").replace(/^~(?=$|[\\/])/, () => home),
  );
}

export async function readConfig(context: Context): Promise<Config> {
  const file = configFile(context);
  const bytes = await readFile(file).catch(ifMissing);
  const text = bytes ? decodeText(bytes) : "";
  if (!text.trim()) return {};
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch {
    // The parser's message would quote the file, which can list secret values.
    throw new Failure("bad-settings", `${file} is not valid JSON${await faultIn(text)}.`);
  }
  const parsed = configSchema.safeParse(json);
  if (!parsed.success) throw new Failure("bad-settings", `${file}:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

async function faultIn(text: string): Promise<string> {
  const { parse } = await import("jsonc-parser");
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  if (!errors[0]) return "";
  const line = text.slice(0, errors[0].offset).split("\n").length;
  return ` at line ${line}. Look there for a comment, a comma too many or too few, or a backslash that is not doubled`;
}

export async function updateConfig(change: Config, context: Context): Promise<void> {
  const config = { ...(await readConfig(context)), ...change };
  await makePrivateFolder(context.configFolder);
  await writeFile(configFile(context), `${JSON.stringify(config, null, 2)}\n`, { mode: OWNER_ONLY.file });
}
