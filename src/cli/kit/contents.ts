// What a Kit holds, and what the Operator's notes say of it.
import { code, inline } from "../../engine/digest/quoting.ts";
import type { Files } from "../../engine/wiring/changes.ts";
import { jsonText } from "../../engine/wiring/json-document.ts";
import { EVERYDAY_SKILLS, pluginFiles } from "../../engine/wiring/plugin.ts";
import { type Package, type Values, within } from "../../engine/wiring/template.ts";
import { ENGINE_FOLDER, KIT_FILE, KIT_FORMAT, type Kit } from "./description.ts";
import { ROOT_NAMES } from "./place.ts";
import { type Plan, planName } from "./plan.ts";

export const MANIFEST = ".claude-plugin/plugin.json";
/** Fixed, since the provider must know where a registered client's sign-in returns to. */
export const CALLBACK_PORT = 18765;

export const describe = ({ group }: Plan): string =>
  `Hand a conversation to a teammate, or pick up one that was handed to you. For ${group}.`;

export const manifestText = (plan: Plan, version: string): string =>
  jsonText({ name: plan.name, version, description: describe(plan), author: { name: plan.group } });

/** Free text reaches only pages that people read, and there it is escaped. None goes into a skill or a command. */
function valuesOf({ name, group, folder, hooks, store }: Plan, marketplace: string): Values {
  const common = {
    name,
    group: inline(group),
    groupQuoted: code(group),
    folder: code(folder),
    plan: planName(name),
    hooks,
  };
  const install = code(`/plugin install ${name}@${marketplace}`);
  if (store.kind === "folder") {
    const path = store.path === "." ? "The shared folder" : `The folder ${code(store.path)}`;
    return { ...common, install, service: false, place: `${path} in ${ROOT_NAMES[store.root]}` };
  }
  const service = { url: code(store.url), serviceDir: code(store.serviceDir), org: store.route === "org" };
  return { ...common, install, service: true, connector: `"${store.registeredName}"`, ...service };
}

export const notesText = (plan: Plan, marketplace: string, source: Package): Promise<string> =>
  source.template("notes.md.tmpl", valuesOf(plan, marketplace));

export async function kitFiles(
  { plan, store, marketplace, version }: { plan: Plan; store: Kit["store"]; marketplace: string; version: string },
  source: Package,
): Promise<Files> {
  const { name, group, hooks } = plan;
  const values = valuesOf(plan, marketplace);
  const forSkills = { kit: true, service: store.kind === "service", connector: values.connector ?? "" };
  const entry = `${ENGINE_FOLDER}/overtoyou.mjs`;
  const files: Files = new Map([
    [MANIFEST, manifestText(plan, version)],
    ...(await source.templates("kit", values)),
    ...(await pluginFiles({ entry, skills: EVERYDAY_SKILLS, hooks, values: forSkills }, source)),
  ]);
  if (store.kind === "service" && store.route === "kit") {
    const oauth = store.clientId && { clientId: store.clientId, callbackPort: CALLBACK_PORT };
    files.set(
      ".mcp.json",
      jsonText({ mcpServers: { [store.registeredName]: { type: "http", url: store.url, oauth } } }),
    );
  }
  const kit: Kit = { format: KIT_FORMAT, name, group, hooks, store, files: [...files.keys()].sort() };
  // Bytecode suits one version of Node, and nobody could review it in the team's repository.
  const engine = [...(await source.copy("dist"))].filter(([file]) => !/^(?:service|bytecode)\//.test(file));
  // First, so that a folder left by an emit that was killed is known as a Kit's, and the next emit finishes it.
  return new Map([[KIT_FILE, jsonText(kit)], ...files, ...within(ENGINE_FOLDER, new Map(engine))]);
}
