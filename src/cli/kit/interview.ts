import { basename, join } from "node:path";
import type { Context } from "../../engine/context.ts";
import { Failure } from "../../engine/errors.ts";
import { isUrl } from "../../engine/settings.ts";
import { findSyncFolders } from "../../engine/store/sync-folders.ts";
import { askText, choose, confirm } from "../output/questions.ts";
import { type Answers, type Defaults, defaultsFor, knownNames } from "./draft.ts";
import { exactFolders } from "./place.ts";
import { kitName, refuseObjectStorage } from "./plan.ts";

/** Asks what the flags left open. With the name and the store both given, that is only what a service still needs. */
export async function interview(repository: string, given: Answers, context: Context): Promise<Answers> {
  const [known] = await knownNames(repository);
  const suggestion = known ?? `${kitName(basename(repository)).replace(/-?plugins$/, "") || "team"}-handoff`;
  const name = kitName(given.name ?? (await askText("What should the plugin be called?", suggestion)));
  const defaults = await defaultsFor(repository, name);
  const answers = { ...given, name };
  if (!given.name || !given.store) {
    answers.group ??= await askText("Who is it for?", defaults.group);
    answers.store ??= await askStore(defaults, context);
    answers.hooks ??= await confirm("Also save each person's progress automatically, in Claude Code?", defaults.hooks);
  }
  if (!isUrl(answers.store ?? "")) return answers;

  const earlier = defaults.store?.kind === "service" ? defaults.store : undefined;
  answers.registeredName ??= await askText(
    "Under what name is the service registered?",
    earlier?.registeredName ?? name,
  );
  const routes = [
    { value: "org", label: "An administrator adds it as a connector for the organisation" },
    { value: "kit", label: "The plugin declares it, and each person signs in" },
  ];
  answers.route ??= await choose("How do Teammates reach it?", earlier?.route === "kit" ? routes.reverse() : routes);
  answers.serviceDir ??= await askText(
    "Where should its deployment folder go, outside this repository?",
    earlier?.serviceDir ?? `~/${name}-service`,
  );
  return answers;
}

async function askStore({ store }: Defaults, context: Context): Promise<string> {
  const [present] = store?.kind === "folder" ? await exactFolders(store, context) : [store?.url];
  const synced = (await findSyncFolders(context)).map(({ label, root }) => ({
    label: `A shared folder in ${label}`,
    hint: root,
    value: () => askFolder(join(root, "Hand-offs")),
  }));
  const ask = await choose("Where do hand-offs go?", [
    ...(present ? [{ label: "Where they go now", hint: present, value: async () => present }] : []),
    ...synced,
    { label: "Another shared folder", value: () => askFolder() },
    {
      label: "The store service",
      hint: "named readers only; needs S3 storage and a sign-in provider",
      value: askAddress,
    },
  ]);
  return ask();
}

async function askFolder(suggestion?: string): Promise<string> {
  const folder = await askText("Which folder? Everyone who can open it can read the hand-offs in it.", suggestion);
  if (!isUrl(folder)) return folder;
  refuseObjectStorage(folder);
  throw new Failure("usage", "That is a web address, and a Kit needs the folder itself.", {
    remedy: "Run this again, and give the folder's path on this computer.",
  });
}

async function askAddress(): Promise<string> {
  const address = await askText("At what address will it answer?");
  refuseObjectStorage(address);
  return isUrl(address) ? address : `https://${address}`;
}
