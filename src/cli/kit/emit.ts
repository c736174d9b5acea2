import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../../engine/context.ts";
import { Failure } from "../../engine/errors.ts";
import { typedPath } from "../../engine/settings.ts";
import { applyChanges, type Change, change, folderChanges, namesUnder } from "../../engine/wiring/changes.ts";
import { peek } from "../../engine/wiring/settings.ts";
import type { Package } from "../../engine/wiring/template.ts";
import { describe, kitFiles, MANIFEST, manifestText, notesText } from "./contents.ts";
import { ENGINE_FOLDER, KIT_FILE, type Kit, readKit } from "./description.ts";
import { refuseMisplaced } from "./draft.ts";
import { findStore } from "./find-store.ts";
import { labelFile, labelText, readLabel } from "./label.ts";
import { refuseLinks } from "./paths.ts";
import { distinctFolders, exactFolders, makeable, ROOT_NAMES } from "./place.ts";
import { type Plan, plannedNames, readPlan } from "./plan.ts";
import { chooseName, MARKETPLACE, newMarketplaceName, notesChange, readMarketplace, rowChange } from "./repository.ts";

export interface EmitOptions {
  repository: string;
  name?: string | undefined;
  /** The Plan's folder on this machine, where several accounts of one sync client could hold it. */
  store?: string | undefined;
  source: Package;
}

/** All that an emit would do. Whatever can be refused has been by now. */
export interface Emission {
  plan: Plan;
  folder: string;
  version: string;
  marketplace: string;
  changes: Change[];
  apply(): Promise<void>;
}

export async function prepareEmit(options: EmitOptions, context: Context): Promise<Emission> {
  const { repository, source } = options;
  const name = chooseName(options.name, await plannedNames(repository), "Plan");
  const plan = (await readPlan(repository, name))?.plan;
  if (!plan) throw new Failure("bad-plan", `The Plan of ${name} cannot be read.`);
  await refuseMisplaced(repository, plan, context);
  await refuseLinks(repository, [MARKETPLACE, plan.folder]);
  const folder = join(repository, plan.folder);
  const present = await namesUnder(folder);
  await refuseLinks(folder, present);
  const earlier = await earlierKit(repository, plan, present);

  const { store, labelling } = await storeOf(plan, earlier, options, context);
  const marketplace = (await readMarketplace(repository)).name ?? newMarketplaceName(name);
  const published = (await peek(join(folder, MANIFEST))).get(["version"]);
  let version = typeof published === "string" ? published : "1.0.0";
  const files = await kitFiles({ plan, store, marketplace, version }, source);
  const ours = present.filter((file) => file.startsWith(`${ENGINE_FOLDER}/`) || earlier?.files.includes(file));
  const added = present.find((file) => files.has(file) && file !== KIT_FILE && !ours.includes(file));
  if (added)
    throw new Failure("kit-refused", `${join(folder, added)} is not the Kit's own file, and would be replaced.`);
  // Hosts fetch a plugin again only when its version changes.
  if (published && (await folderChanges(folder, files, ours)).length > 0) {
    version = nextVersion(version);
    files.set(MANIFEST, manifestText(plan, version));
  }

  const changes = [
    ...(await folderChanges(folder, files, ours)),
    ...(await rowChange(repository, plan, describe(plan))),
    ...(await notesChange(repository, name, await notesText(plan, marketplace, source))),
    // Last, since what reaches a synced folder cannot be taken back unseen.
    ...labelling,
  ];
  return { plan, folder, version, marketplace, changes, apply: () => applyChanges(changes, [folder]) };
}

function nextVersion(version: string): string {
  const [, line = "1.0", patch = "0"] = /^(\d+\.\d+)\.(\d+)/.exec(version) ?? [];
  return `${line}.${Number(patch) + 1}`;
}

/** The Kit that this emit updates. Anything else in its place is refused. */
async function earlierKit(repository: string, { name, folder }: Plan, present: string[]): Promise<Kit | undefined> {
  const refuse = (message: string, remedy: string): never => {
    throw new Failure("kit-refused", message, { remedy: `Nothing was written. ${remedy}` });
  };
  const elsewhere = "Give the Kit another `folder` in its Plan.";
  const kit = await readKit(join(repository, folder));
  if (!kit && present.length > 0)
    refuse(`${folder} is not empty and has no ${KIT_FILE}.`, `Move it away. Or: ${elsewhere}`);
  if (kit && kit.name !== name) refuse(`${folder} holds the Kit ${kit.name}.`, elsewhere);
  for (const row of (await readMarketplace(repository)).rows) {
    const isGone = row.folder !== undefined && !existsSync(join(repository, row.folder));
    if (row.name === name && row.folder !== folder && !isGone) {
      refuse(
        `The marketplace already has a plugin called ${name}, which is not in ${folder}.`,
        "If that is this Kit, move its folder first. If not, plan the Kit under another name.",
      );
    }
    if (row.name !== name && row.folder && `${folder}/`.startsWith(`${row.folder}/`)) {
      refuse(`${folder} lies within the plugin ${row.name}.`, elsewhere);
    }
  }
  return kit;
}

/** The store as `kit.json` names it, and the label that a folder gets the first time. */
async function storeOf(
  { store }: Plan,
  earlier: Kit | undefined,
  options: EmitOptions,
  context: Context,
): Promise<{ store: Kit["store"]; labelling: Change[] }> {
  if (store.kind === "service") {
    const { serviceDir: _, ...forTeammates } = store;
    return { store: forTeammates, labelling: [] };
  }
  const before = earlier?.store;
  const unmoved = before?.kind === "folder" && before.root === store.root && before.path === store.path && before;
  const candidates = options.store ? [typedPath(options.store, context)] : await exactFolders(store, context);
  const existing = await distinctFolders(candidates);
  if (unmoved && !options.store) {
    // A Kit can be updated where its store is not synced, such as in CI.
    const isFound = await findStore(unmoved, [], context).then(Boolean, () => false);
    if (isFound || existing.length === 0) return { store: unmoved, labelling: [] };
  }

  const [folder, ...others] = existing.length > 0 ? existing : makeable(candidates, store);
  const wanted = `"${store.path}" in ${ROOT_NAMES[store.root]}`;
  if (!folder || others.length > 0) {
    const message = folder
      ? `${wanted} could be any of: ${[folder, ...others].join(", ")}.`
      : `${wanted} is not on this machine.`;
    throw new Failure("store-unreachable", message, {
      remedy: "Nothing was written. Make and share that folder, or say where it is here with --store FOLDER.",
    });
  }
  const label = await readLabel(folder, context);
  if (!label && existsSync(labelFile(folder))) {
    throw new Failure("store-unreachable", `${labelFile(folder)} cannot be read.`, {
      remedy: "Nothing was written. Let it finish syncing. If it is damaged, delete it and emit again.",
    });
  }
  if (unmoved && label && label !== unmoved.id && !options.store) {
    throw new Failure("kit-refused", `${folder} is not the store that this Kit was made for.`, {
      remedy: "Nothing was written. To move the Kit to it all the same, name it with --store FOLDER.",
    });
  }
  const id = label ?? (unmoved ? unmoved.id : randomBytes(16).toString("hex"));
  return { store: { ...store, id }, labelling: label ? [] : change(labelFile(folder), undefined, labelText(id)) };
}
