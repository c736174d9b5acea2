import { join } from "node:path";
import type { Context } from "../../context.ts";

export const TITLES_FILE = "session_index.jsonl";

export const codexHome = ({ env, home }: Context): string => env.CODEX_HOME || join(home, ".codex");
