import { existsSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { GitFailure, git, gitBytes } from "../code/git.ts";
import type { Context } from "../context.ts";
import { systemCode } from "../errors.ts";
import type { RedactionSettings } from "../settings.ts";
import { decodeText } from "../text.ts";
import { Redactor } from "./redactor.ts";

const ENV_FILE = /^\.env(?:rc)?(?:[._-].*)?$|\.env$|^\.dev\.vars/i;
const TEMPLATE = /example|sample|template|\.dist$/i;
const NOT_THE_PROJECTS_OWN = /^\.(?!devcontainer$)|^(?:node_modules|vendor|venv|target|dist|build|Library|AppData)$/;
const REMOTE_SETTING = "^(remote|submodule)\\..*url$|^url\\..*insteadof$|^http\\..*extraheader$";

/** A redactor that knows the sender's own secrets, so that they go even from prose. */
export async function senderRedactor(
  settings: RedactionSettings,
  projectFolder: string | undefined,
  context: Context,
): Promise<Redactor> {
  const redactor = new Redactor(settings);
  redactor.learnVariables(context.env);
  if (!projectFolder) return redactor;
  const [files, remotes] = await Promise.all([
    envFiles(projectFolder, context),
    existsSync(join(projectFolder, ".git")) && remoteSettings(projectFolder, context),
  ]);
  if (remotes) await redactor.learn(remotes);
  for (const path of files) {
    const text = await uncommittedText(path, projectFolder, context);
    if (!text) continue;
    await redactor.learn(text);
    redactor.learnVariables(parseEnv(text) as Record<string, string>);
  }
  return redactor;
}

/** What the sender cannot read, their agent could not read either. */
function ifUnreadable(error: unknown): undefined {
  if (!systemCode(error)) throw error;
  return undefined;
}

/** There may be no git, no repository, or no such thing in it. */
function ifGitFails(error: unknown): undefined {
  if (!(error instanceof GitFailure)) throw error;
  return undefined;
}

/** The addresses and headers with which git reaches the project's remotes. */
const remoteSettings = (cwd: string, context: Context): Promise<string | undefined> =>
  git(["config", "--get-regexp", REMOTE_SETTING], { cwd }, context).catch(ifGitFails);

async function envText(file: string, { limits }: Context): Promise<string | undefined> {
  // Password managers put a pipe there, and reading one would wait for ever.
  const stats = await stat(file);
  return stats.isFile() && stats.size <= limits.envFileBytes ? decodeText(await readFile(file)) : undefined;
}

/** Paths from `project`, nearest first. */
async function envFiles(project: string, { limits }: Context): Promise<string[]> {
  const files: string[] = [];
  let room = limits.envFolders;
  for (let level = [""]; level.length > 0;) {
    room -= level.length;
    const listed = await Promise.all(
      level.map(async (folder) => {
        const entries = (await readdir(join(project, folder), { withFileTypes: true }).catch(ifUnreadable)) ?? [];
        return entries.map((entry) => ({ entry, path: folder + entry.name }));
      }),
    );
    level = [];
    for (const { entry, path } of listed.flat().sort((a, b) => (a.path < b.path ? -1 : 1))) {
      if (!entry.isDirectory()) {
        if (ENV_FILE.test(entry.name) && !TEMPLATE.test(entry.name)) files.push(path);
      } else if (level.length < room && !NOT_THE_PROJECTS_OWN.test(entry.name)) level.push(`${path}/`);
    }
  }
  return files;
}

/** What is committed as it stands, the receiver has already. */
async function uncommittedText(path: string, cwd: string, context: Context): Promise<string | undefined> {
  const text = await envText(join(cwd, path), context).catch(ifUnreadable);
  if (!text) return undefined;
  const committed = await gitBytes(["cat-file", "blob", `HEAD:./${path}`], { cwd }, context).catch(ifGitFails);
  return committed && decodeText(committed).replaceAll("\r", "") === text.replaceAll("\r", "") ? undefined : text;
}
