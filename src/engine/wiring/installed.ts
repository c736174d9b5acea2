import type { Context } from "../context.ts";
import { type Target, wiringOf } from "./targets.ts";

/** Whether this host will run our session-start hook in `context.cwd`: wired, enabled and, where it asks, trusted. */
export async function hookInstalled(host: Target, context: Context): Promise<boolean> {
  return (await wiringOf(host)).hookRuns(context);
}
