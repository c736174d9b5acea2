import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../../context.ts";
import { unlessUnreadable } from "../files.ts";

/** Holds the path of the project that a folder of sessions belongs to. */
export const OWNER_FILE = ".project_root";

export const geminiHome = ({ env, home }: Context): string => join(env.GEMINI_CLI_HOME || home, ".gemini");
export const projectsFolder = (context: Context): string => join(geminiHome(context), "tmp");
export const projectHash = (path: string): string => createHash("sha256").update(path).digest("hex");

export const ownerOf = (folder: string): string | undefined =>
  unlessUnreadable(() => readFileSync(join(folder, OWNER_FILE), "utf8"))?.trim();
