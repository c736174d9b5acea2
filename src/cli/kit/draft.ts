// From the Operator's answers, and what the repository already says, to a Plan.
import { stat } from "node:fs/promises";
import { join, posix } from "node:path";
import type { Context } from "../../engine/context.ts";
import { Failure, ifMissing } from "../../engine/errors.ts";
import { isUrl, typedPath } from "../../engine/settings.ts";
import { applyChanges, change, readIfThere } from "../../engine/wiring/changes.ts";
import type { Package } from "../../engine/wiring/template.ts";
import { CALLBACK_PORT } from "./contents.ts";
import { KIT_FORMAT } from "./description.ts";
import { pathWithin, realPathSoFar, refuseLinks } from "./paths.ts";
import { distinctFolders, exactFolders, makeable, placeOf } from "./place.ts";
import {
  kitName,
  type Plan,
  parsePlan,
  planName,
  plannedNames,
  planPage,
  readPlan,
  refuseObjectStorage,
} from "./plan.ts";
import { listedKits, readMarketplace } from "./repository.ts";

export interface Answers {
  name?: string | undefined;
  group?: string | undefined;
  store?: string | undefined;
  registeredName?: string | undefined;
  route?: string | undefined;
  clientId?: string | undefined;
  serviceDir?: string | undefined;
  hooks?: boolean | undefined;
}

type EarlierStore = Partial<Extract<Plan["store"], { kind: "service" }>> & { kind: "service" };

/** What a Plan or a Kit of this name already says. */
export interface Defaults extends Omit<Plan, "format" | "name" | "store"> {
  store?: Plan["store"] | EarlierStore | undefined;
  body?: string | undefined;
}

export async function knownNames(repository: string): Promise<string[]> {
  const kits = await listedKits(repository);
  return [...new Set([...(await plannedNames(repository)), ...kits.map(({ kit }) => kit.name)])];
}

export async function defaultsFor(repository: string, name: string): Promise<Defaults> {
  // Planning again is the remedy for a Plan that cannot be read.
  const earlier = await readPlan(repository, name).catch((error) => {
    if (!(error instanceof Failure) || error.code === "newer-format") throw error;
  });
  if (earlier) return { ...earlier.plan, body: earlier.body };
  const emitted = (await listedKits(repository)).find(({ kit }) => kit.name === name);
  if (emitted) {
    const { store } = emitted.kit;
    const withoutId = store.kind === "folder" ? { kind: store.kind, root: store.root, path: store.path } : store;
    return { ...emitted.kit, folder: emitted.folder, store: withoutId };
  }
  const { owner, rows } = await readMarketplace(repository);
  const parents = new Set(rows.flatMap(({ folder }) => (folder && folder !== "." ? posix.dirname(folder) : [])));
  const [parent = "plugins"] = parents.size === 1 ? parents : [];
  return { group: owner ?? "the team", folder: posix.join(parent, name), hooks: true };
}

export async function makePlan(
  { repository, answers, source }: { repository: string; answers: Answers; source: Package },
  context: Context,
): Promise<{ file: string; plan: Plan; notices: string[] }> {
  if (answers.store) refuseObjectStorage(answers.store);
  const known = await knownNames(repository);
  const name = kitName(answers.name ?? (known.length === 1 ? known[0] : undefined) ?? missing("--name"));
  const defaults = await defaultsFor(repository, name);
  const fields = {
    format: KIT_FORMAT,
    name,
    group: answers.group ?? defaults.group,
    folder: defaults.folder,
    hooks: answers.hooks ?? defaults.hooks,
    store: await storeFrom(answers, defaults.store, context),
  };
  // Answers pass the same checks as a Plan that was edited.
  const plan = await parsePlan(planPage(fields, ""), "the answers");
  await refuseMisplaced(repository, plan, context);
  await refuseLinks(repository, [planName(name)]);

  const service = plan.store.kind === "service";
  const sameKind = defaults.store?.kind === plan.store.kind;
  const body = (sameKind && defaults.body) || `\n${await source.template("plan.md.tmpl", { name, service })}`;
  const file = join(repository, planName(name));
  await applyChanges(change(file, await readIfThere(file), planPage(plan, body)));
  return { file, plan, notices: await noticesOn(plan, context) };
}

async function storeFrom(answers: Answers, earlier: Defaults["store"], context: Context): Promise<object> {
  const service = earlier?.kind === "service" ? earlier : undefined;
  const typed = answers.store?.trim() || service?.url;
  if (typed && isUrl(typed)) {
    const serviceDir = answers.serviceDir && typedPath(answers.serviceDir, context);
    const fromHome = serviceDir && pathWithin(context.home, serviceDir);
    const route = answers.route ?? service?.route;
    return {
      kind: "service",
      url: typed,
      registeredName: answers.registeredName ?? service?.registeredName ?? missing("--registered-name"),
      route: route ?? missing("--route (org or kit)"),
      clientId: (answers.clientId ?? (route === service?.route ? service?.clientId : undefined)) || undefined,
      serviceDir:
        fromHome === undefined ? (serviceDir ?? service?.serviceDir ?? missing("--service-dir")) : `~/${fromHome}`,
    };
  }
  if (answers.registeredName ?? answers.route ?? answers.clientId ?? answers.serviceDir) {
    throw new Failure(
      "usage",
      "--registered-name, --route, --client-id and --service-dir describe a service, and this store is not one.",
      {
        remedy: "A Kit has one store. Give the service's https:// address as --store, or leave those flags out.",
      },
    );
  }
  if (!typed) return earlier ?? missing("--store");
  return { kind: "folder", ...(await placeOf(typedPath(typed, context), context)) };
}

/** Refuses a store, or a service's deployment folder, that lies where it should not. */
export async function refuseMisplaced(repository: string, { store }: Plan, context: Context): Promise<void> {
  const [what, folders] =
    store.kind === "folder"
      ? ["The store", await exactFolders(store, context)]
      : ["The service's folder", [typedPath(store.serviceDir, { ...context, cwd: repository })]];
  for (const folder of folders) {
    const fault = await faultOf(await realPathSoFar(folder), repository, context);
    if (!fault) continue;
    throw new Failure("kit-refused", `${what}, ${folder}, ${fault}.`, {
      remedy: "Nothing was written. Choose a folder of its own, outside the repository.",
    });
  }
}

async function faultOf(folder: string, repository: string, { home }: Context): Promise<string | undefined> {
  if (pathWithin(repository, folder) !== undefined)
    return "is inside the plugin repository, which every Teammate clones";
  if (pathWithin(folder, await realPathSoFar(home)) !== undefined) return "holds your whole home folder";
  return (await stat(folder).catch(ifMissing))?.isFile() ? "is a file" : undefined;
}

async function noticesOn({ store }: Plan, context: Context): Promise<string[]> {
  if (store.kind === "service") return store.route === "kit" ? [signInNotice(store.clientId)] : [];
  const notices = [];
  if (store.root === "home" || store.root === "share") {
    const path = store.root === "home" ? `~/${store.path}` : store.path;
    notices.push(
      `No sync client that we know of holds this folder. It must be shared, and be at ${path} for everyone.`,
    );
  }
  const candidates = await exactFolders(store, context);
  if ((await distinctFolders(candidates)).length === 0) {
    const advice =
      makeable(candidates, store).length === 1
        ? "Emit will make it, and you then need to share it."
        : "Make and share it before you emit.";
    notices.push(`That folder does not exist yet. ${advice}`);
  }
  return notices;
}

const signInNotice = (clientId: string | undefined): string =>
  clientId
    ? `At the sign-in provider, ${clientId} must be a public client that may return to http://localhost:${CALLBACK_PORT}/callback.`
    : "Teammates can sign in only if your provider lets clients register themselves. If it does not, add --client-id.";

function missing(flag: string): never {
  throw new Failure("usage", `The Plan needs ${flag}.`, {
    remedy: "Add that flag, or run this in a terminal to be asked.",
  });
}
