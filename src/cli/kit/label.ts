// A folder's path differs between machines, and another folder may have its name. The label says which store it is.
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { Context } from "../../engine/context.ts";
import { jsonText } from "../../engine/wiring/json-document.ts";
import { parseOrUndefined } from "./description.ts";

const labelSchema = z.object({ id: z.string().regex(/^[0-9a-f]{32}$/) });

export const labelFile = (store: string): string => join(store, "overtoyou-store.json");

export const labelText = (id: string): string =>
  jsonText({
    format: 1,
    id,
    about: "Your team's hand-off plugin knows this folder by this file. Please leave it here.",
  });

/** The store's id, if the folder has a label that can be read now. */
export async function readLabel(store: string, { limits }: Context): Promise<string | undefined> {
  const file = labelFile(store);
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile() || stats.size > limits.markerBytes) return undefined;
  const bytes = await readFile(file, { signal: AbortSignal.timeout(limits.storeStallMs) }).catch(() => undefined);
  return bytes && labelSchema.safeParse(parseOrUndefined(bytes)).data?.id;
}
