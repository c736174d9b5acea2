import type { Context } from "../engine/context.ts";
import { inert } from "../engine/wording.ts";

/** Fields are flat and chosen one by one, so that no request, token or URL is logged by accident. */
export type Log = (event: string, fields?: Record<string, string | number | boolean | undefined>) => void;

/** One JSON object a line. */
export const logTo =
  (write: (line: string) => void, context: Context): Log =>
  (event, fields) =>
    write(`${inert(JSON.stringify({ time: context.now(), event, ...fields }))}\n`);
