import { readFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { join, resolve } from "node:path";
import { writeFile } from "atomically";
import { z } from "zod";
import type { Context } from "./context.ts";
import { Failure, ifMissing } from "./errors.ts";
import { makePrivateFolder, OWNER_ONLY } from "./scratch.ts";
import { decodeText } from "./text.ts";

const redactionSchema = z.strictObject({
  patterns: z
    .array(z.strictObject({ id: z.string().regex(/^[a-z][a-z0-9-]{0,39}$/), pattern: z.string().min(1) }))
    .optional(),
  values: z.array(z.string().min(1)).optional(),
});

const configSchema = z.strictObject({
  store: z.string().trim().min(1).optional(),
  name: z.string().trim().min(1).optional(),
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
  const text = bytes ? decodeText(bytes).trim() : "";
  if (!text) return {};
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    // The parser's message would quote the file, which can list secret values.
    throw new Failure("bad-settings", `${file} is not valid JSON.`);
  }
  const parsed = configSchema.safeParse(json);
  if (!parsed.success) throw new Failure("bad-settings", `${file}:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

export async function updateConfig(change: Config, context: Context): Promise<void> {
  const config = { ...(await readConfig(context)), ...change };
  await makePrivateFolder(context.configFolder);
  await writeFile(configFile(context), `${JSON.stringify(config, null, 2)}\n`, { mode: OWNER_ONLY.file });
}
