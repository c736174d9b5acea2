// `kit.json`: all that a Kit knows of itself.
import { join } from "node:path";
import { z } from "zod";
import { Failure } from "../../engine/errors.ts";
import { decodeText } from "../../engine/text.ts";
import { readIfThere } from "../../engine/wiring/changes.ts";

export const KIT_FORMAT = 1;
export const KIT_FILE = "kit.json";
/** Not `dist`, which many repositories tell git to ignore, nor `bin`, which Cowork refuses. */
export const ENGINE_FOLDER = "engine";
export const CONTRACT_TEST = "test/contract.test.mjs";

/** What a folder's path starts from. A `share` has one absolute path for everyone. */
export const ROOTS = ["dropbox", "onedrive", "google-drive", "icloud", "syncthing", "home", "share"] as const;
export const ROUTES = ["org", "kit"] as const;

const kitSchema = z.object({
  format: z.literal(KIT_FORMAT),
  name: z.string(),
  group: z.string(),
  hooks: z.boolean(),
  store: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("folder"), root: z.enum(ROOTS), path: z.string(), id: z.string().min(1) }),
    z.object({
      kind: z.literal("service"),
      url: z.url(),
      registeredName: z.string(),
      route: z.enum(ROUTES),
      clientId: z.string().optional(),
    }),
  ]),
  /** What emit wrote beside the engine, so that the next emit can tell it from what the Operator added. */
  files: z.array(z.string()),
});

export type Kit = z.infer<typeof kitSchema>;
export type FolderStore = Extract<Kit["store"], { kind: "folder" }>;
export type ServiceStore = Extract<Kit["store"], { kind: "service" }>;

export async function readKit(folder: string): Promise<Kit | undefined> {
  const file = join(folder, KIT_FILE);
  const bytes = await readIfThere(file);
  if (!bytes) return undefined;
  const json = parseOrUndefined(bytes);
  refuseNewerFormat(json, file);
  const parsed = kitSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  throw new Failure("bad-settings", `${file} does not describe a Kit.`, {
    remedy: "Whoever looks after this plugin needs to restore that file, or delete its folder and emit the Kit again.",
  });
}

export function refuseNewerFormat(fields: unknown, file: string): void {
  if (Number((fields as { format?: unknown } | undefined)?.format) > KIT_FORMAT) {
    throw new Failure("newer-format", `${file} was written by a newer overtoyou.`);
  }
}

export function parseOrUndefined(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(decodeText(bytes));
  } catch {
    return undefined;
  }
}
