// Where Claude Code and Cowork keep their sessions.
import { basename, join } from "node:path";
import type { Context } from "../../context.ts";
import { children } from "../files.ts";

const SLUG_LENGTH = 200;

export const configFolder = ({ env, home }: Context): string => env.CLAUDE_CONFIG_DIR || join(home, ".claude");

/** The name of a project's folder under `projects`. It cannot be decoded. */
export function projectSlug(cwd: string): string {
  const slug = cwd.replace(/[^A-Za-z0-9]/g, "-");
  if (slug.length <= SLUG_LENGTH) return slug;
  const hash = cwd.split("").reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${slug.slice(0, SLUG_LENGTH)}-${Math.abs(hash).toString(36)}`;
}

/** Cowork gives each session a config folder of its own. Its neighbours are private, and only listed on the way. */
function coworkFolders({ env, home }: Context): string[] {
  const applicationData = [
    join(home, "Library", "Application Support"),
    env.APPDATA,
    env.XDG_CONFIG_HOME || join(home, ".config"),
  ];
  return applicationData
    .flatMap((folder) => (folder ? children(join(folder, "Claude", "local-agent-mode-sessions")) : []))
    .flatMap(children)
    .flatMap(children)
    .filter((path) => /^local_[^.]+$/.test(basename(path)))
    .map((session) => join(session, ".claude"));
}

export const isCoworkPrivate = (file: string): boolean =>
  /^(?:audit\.jsonl|\.audit-key|local_.+\.json)$/i.test(basename(file));

export function sessionFiles(context: Context): string[] {
  const insideCowork = join(context.home, "mnt", ".claude");
  return [...new Set([configFolder(context), insideCowork, ...coworkFolders(context)])]
    .flatMap((folder) => children(join(folder, "projects")))
    .flatMap(children)
    .filter((file) => file.endsWith(".jsonl") && !basename(file).startsWith("agent-") && !isCoworkPrivate(file));
}
