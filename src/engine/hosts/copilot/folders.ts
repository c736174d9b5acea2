import { join } from "node:path";
import type { Context } from "../../context.ts";

export const EVENTS_FILE = "events.jsonl";
export const WORKSPACE_FILE = "workspace.yaml";

export const copilotHome = ({ env, home }: Context): string => env.COPILOT_HOME || join(home, ".copilot");
export const sessionsFolder = (context: Context): string => join(copilotHome(context), "session-state");
