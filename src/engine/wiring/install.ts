import { lstat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Context } from "../context.ts";
import { Failure, ifMissing } from "../errors.ts";
import { makePrivateFolder } from "../scratch.ts";
import { applyChanges, type Change, change, folderChanges, namesUnder, readIfThere } from "./changes.ts";
import { installationFiles, installationOf } from "./installation.ts";
import { editableText, Malformed } from "./json-document.ts";
import { EVERYDAY_SKILLS, skillText } from "./plugin.ts";
import { TARGETS, type Target, wiringOf } from "./targets.ts";
import type { Package } from "./template.ts";
import type { Installation, Part, Wiring } from "./wiring.ts";

/** What `install` or `uninstall` would do. */
export interface Rewiring {
  label: string;
  /** The host's files. */
  changes: (Change & { holds: string })[];
  /** Our own copy of the package. */
  copy: { folder: string; changes: Change[] };
  /** The user's own files that have the name of one of ours. */
  kept: string[];
  nextSteps: string[];
  apply(): Promise<void>;
}

/** Stands in each whole file of ours, and tells it from a user's file of the same name. */
const SIGNATURE = "written-by: overtoyou";
/** Holds an empty file for each host that uses our copy. Their settings cannot say, as a variable may move them. */
const USERS = "hosts/";

export async function planRewiring(
  { step, target, source }: { step: "install" | "uninstall"; target: Target; source: Package },
  context: Context,
): Promise<Rewiring> {
  const wiring = await wiringOf(target);
  const installation = installationOf(context);
  const wholeFiles = await wholeFilesOf(wiring, installation, source, context);
  const changes: Rewiring["changes"] = [];
  const kept: string[] = [];
  for (const part of await wiring.parts(installation, context)) {
    changes.push(...(await editPart(part, step)).map((change) => ({ ...change, holds: part.holds })));
  }
  for (const { path, holds, text } of wholeFiles) {
    const before = await readIfThere(path);
    if (before && !before.includes(SIGNATURE)) kept.push(path);
    else changes.push(...change(path, before, step === "install" ? text : undefined).map((one) => ({ ...one, holds })));
  }

  const { folder } = installation;
  const copy = step === "install" ? await copyFor(target, folder, source) : await release(target, folder);
  return {
    label: wiring.label,
    changes,
    copy: { folder, changes: copy.filter(({ path }) => !path.startsWith(join(folder, USERS))) },
    kept: step === "install" ? kept : [],
    nextSteps: step === "install" ? wiring.nextSteps(installation) : [],
    async apply() {
      if (step === "install") await makePrivateFolder(context.stateFolder);
      // A host that starts meanwhile must never find a command whose file is not there.
      const ordered = step === "install" ? [...copy, ...changes] : [...changes, ...copy];
      await applyChanges(ordered, [folder, ...wholeFiles.map(({ path }) => dirname(path))]);
    },
  };
}

async function wholeFilesOf(wiring: Wiring, { command, entry }: Installation, source: Package, context: Context) {
  const files: { path: string; holds: string; text: string }[] = [];
  for (const { template, ...file } of wiring.templates?.(context) ?? []) {
    files.push({ ...file, text: await source.template(template, { entryUrl: pathToFileURL(entry).href }) });
  }
  const folder = wiring.skillsFolder?.(context);
  if (!folder) return files;
  for (const skill of EVERYDAY_SKILLS) {
    const text = await skillText(skill, { run: command }, source);
    files.push({ path: join(folder, skill, "SKILL.md"), holds: "skill", text });
  }
  return files;
}

async function editPart(part: Part, step: "install" | "uninstall"): Promise<Change[]> {
  const before = await readIfThere(part.path);
  const isLink = (await lstat(part.path).catch(ifMissing))?.isSymbolicLink();
  try {
    if (isLink && !before && step === "install") throw new Malformed("is a link to a file that is not there");
    const text = before && editableText(before);
    const after = step === "install" ? part.add(text) : text && part.remove(text);
    // The link is the user's, even where all that it led to was ours.
    return change(part.path, before, after ?? (isLink && before ? part.blank : undefined));
  } catch (error) {
    throw error instanceof Malformed ? new Failure("bad-host-settings", `${part.path} ${error.message}.`) : error;
  }
}

async function copyFor(target: Target, folder: string, source: Package): Promise<Change[]> {
  const present = await namesUnder(folder);
  const files = await installationFiles(source);
  for (const user of [...present.filter((name) => name.startsWith(USERS)), USERS + target]) files.set(user, "");
  for (const user of TARGETS.filter((each) => files.has(USERS + each))) {
    const { extra } = await wiringOf(user);
    if (extra) files.set(extra.name, await extra.make(files));
  }
  return folderChanges(folder, files, present);
}

async function release(target: Target, folder: string): Promise<Change[]> {
  const present = await namesUnder(folder);
  const stillUsed = present.some((name) => name.startsWith(USERS) && name !== USERS + target);
  const { extra } = await wiringOf(target);
  const itsOwn = [USERS + target, ...(extra ? [extra.name] : [])];
  return folderChanges(folder, new Map(), stillUsed ? itsOwn : present);
}
