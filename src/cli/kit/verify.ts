import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Context, createContext } from "../../engine/context.ts";
import { Failure } from "../../engine/errors.ts";
import { explain } from "../../engine/explain.ts";
import { proveRoundTrip } from "../../engine/operations/round-trip.ts";
import { withScratch } from "../../engine/scratch.ts";
import { describeService } from "../../engine/store/service-client/metadata.ts";
import { runContractTest } from "./contract.ts";
import { type FolderStore, type Kit, readKit, type ServiceStore } from "./description.ts";
import { findStore } from "./find-store.ts";
import { coworkMounts } from "./place.ts";
import { plannedNames, readPlan } from "./plan.ts";
import { chooseName, readMarketplace } from "./repository.ts";

export interface Claim {
  claim: string;
  standing: "proven" | "stand-in" | "not-proven" | "failed";
  detail?: string | undefined;
}

const FOLDER_TRIP = "A hand-off goes through the real store, opens for someone else, and is cleaned up";
/** Only a second token makes someone else, and the contract test has that claim. */
const SERVICE_TRIP = "A hand-off goes through the real store, opens for its sender, and is cleaned up";

export async function verifyKit(
  { repository, name: typed }: { repository: string; name?: string | undefined },
  context: Context,
): Promise<{ name: string; claims: Claim[] }> {
  const { folder, kit, isListed } = await findKit(repository, typed);
  const { name, store } = kit;
  const claims = [
    await check("The marketplace lists the Kit", context, async () => {
      if (!isListed) throw new Failure("check-failed", "It has no row there.", { remedy: "Emit the Kit again." });
    }),
    ...(await planClaims(repository, kit, context)),
    ...(await contractClaims(folder, context)),
    ...(await (store.kind === "folder" ? folderClaims(store, context) : serviceClaims(store, context))),
    notProven("A model uses the skills as they intend", "Run `claude plugin eval` on the Kit's folder."),
  ];
  return { name, claims };
}

/** By its row or by its Plan, since either may be what is broken. */
async function findKit(repository: string, typed: string | undefined) {
  const { rows } = await readMarketplace(repository);
  const planned = await plannedNames(repository);
  const kits = [];
  for (const name of new Set([...rows.map((row) => row.name), ...planned])) {
    const listed = rows.find((row) => row.name === name)?.folder;
    const plan = planned.includes(name) ? await readPlan(repository, name).catch(() => undefined) : undefined;
    for (const place of new Set([listed, plan?.plan.folder])) {
      const kit =
        place && (await readKit(join(repository, place)).catch((error) => (plan ? Promise.reject(error) : "")));
      if (place && kit) kits.push({ folder: join(repository, place), kit, isListed: place === listed });
    }
  }
  const name = chooseName(
    typed,
    kits.map(({ kit }) => kit.name),
    "Kit",
  );
  return kits.filter(({ kit }) => kit.name === name).reduce((first) => first);
}

async function planClaims(repository: string, kit: Kit, context: Context): Promise<Claim[]> {
  if (!(await plannedNames(repository)).includes(kit.name)) return [];
  const essence = ({ group, hooks, store }: Pick<Kit, "group" | "hooks"> & { store: object }) => ({
    group,
    hooks,
    store: { ...store, id: undefined, serviceDir: undefined },
  });
  const claim = await check("The Kit is what its Plan describes", context, async () => {
    const plan = (await readPlan(repository, kit.name))?.plan;
    if (plan && isDeepStrictEqual(essence(plan), essence(kit))) return;
    throw new Failure("check-failed", "The Plan has changed since.", { remedy: "Emit the Kit again." });
  });
  return [claim];
}

async function contractClaims(folder: string, context: Context): Promise<Claim[]> {
  context.progress({ step: "Running the Kit's contract test" });
  return (await runContractTest(folder, context)).map(({ name, outcome, reason }) => {
    // The other tests have made-up homes, folders and hosts.
    const isReal = /^The (Kit|real service) /.test(name);
    const standing = ({ passed: isReal ? "proven" : "stand-in", skipped: "not-proven", failed: "failed" } as const)[
      outcome
    ];
    return { claim: name, standing, detail: reason };
  });
}

async function folderClaims(store: FolderStore, context: Context): Promise<Claim[]> {
  let folder = "";
  const found = await check("The real store is on this machine, and is the same store", context, async () => {
    folder = await findStore(store, coworkMounts(context.cwd, context), context);
    return folder;
  });
  const roundTrip = () =>
    withScratch(context, async (home) => {
      await proveRoundTrip({ store: folder }, context, createContext({ env: {}, home, cwd: home }));
      return undefined;
    });
  return [
    found,
    folder ? await check(FOLDER_TRIP, context, roundTrip) : notProven(FOLDER_TRIP, "The store was not found."),
    notProven("The folder syncs to each Teammate", "Have one of them pick up a hand-off of yours."),
  ];
}

async function serviceClaims({ url, registeredName, route }: ServiceStore, context: Context): Promise<Claim[]> {
  const answers = await check(`The real service answers as "${registeredName}"`, context, async () => {
    const { name } = await describeService(new URL(url), context);
    if (name === registeredName) return url;
    throw new Failure("check-failed", `${url} answers as "${name}".`, {
      remedy: "Set OVERTOYOU_SERVICE_NAME in the service's .env to the name in the Plan.",
    });
  });
  const reach = route === "org" ? "The organisation has the connector" : "Hosts can sign in to the declared service";
  return [
    answers,
    answers.standing === "proven"
      ? await check(SERVICE_TRIP, context, async () => void (await proveRoundTrip({ store: url }, context)))
      : notProven(SERVICE_TRIP, "The service comes first."),
    notProven(reach, "Have a Teammate ask what has been handed to them."),
  ];
}

const notProven = (claim: string, detail: string): Claim => ({ claim, standing: "not-proven", detail });

/** `prove` throws if the claim is false, and may return a detail to show. */
async function check(claim: string, context: Context, prove: () => Promise<string | undefined>): Promise<Claim> {
  context.progress({ step: claim });
  try {
    return { claim, standing: "proven", detail: await prove() };
  } catch (error) {
    const { code, message, remedy } = await explain(error, context);
    if (code === "interrupted") throw error;
    return { claim, standing: code === "not-signed-in" ? "not-proven" : "failed", detail: `${message}\n${remedy}` };
  }
}
