import { join } from "node:path";
import type { Context } from "../context.ts";

/** Where the `connector` command keeps bundles on their way to or from a service. Nothing else writes there. */
export const holdingFolder = (context: Context): string => join(context.stateFolder, "connector");
