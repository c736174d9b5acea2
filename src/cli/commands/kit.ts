import { relative } from "node:path";
import type { Command } from "commander";
import type { Context } from "../../engine/context.ts";
import { Failure } from "../../engine/errors.ts";
import { findSyncFolders } from "../../engine/store/sync-folders.ts";
import { actionOf } from "../../engine/wiring/changes.ts";
import { count, shellWord } from "../../engine/wording.ts";
import { action, examples, type Report } from "../action.ts";
import { ENGINE_FOLDER } from "../kit/description.ts";
import { type Answers, defaultsFor, knownNames, makePlan } from "../kit/draft.ts";
import { type Emission, prepareEmit } from "../kit/emit.ts";
import { interview } from "../kit/interview.ts";
import { thisPackage as source } from "../kit/package.ts";
import { pathWithin } from "../kit/paths.ts";
import { ROOT_NAMES } from "../kit/place.ts";
import type { Plan } from "../kit/plan.ts";
import { openRepository } from "../kit/repository.ts";
import { type Claim, verifyKit } from "../kit/verify.ts";
import { confirm } from "../output/questions.ts";
import { notice } from "../output/terminal.ts";
import { bold, dim, green, lines, paragraphs, red, type Text, table, yellow } from "../output/text.ts";

interface Flags {
  repo: string;
  name?: string;
}

export default function define(command: Command): void {
  examples(
    command,
    "kit plan --repo team-plugins",
    "kit plan --repo team-plugins --name acme-handoff --store ~/Dropbox/Hand-offs --group 'the Acme team'",
    "kit emit --repo team-plugins",
    "kit verify --repo team-plugins",
  );
  const step = (name: string, description: string) =>
    command
      .command(name)
      .description(description)
      .option("--repo <folder>", "the team's plugin repository", ".")
      .option("--name <kit>", "the Kit's name");
  definePlan(step("plan", "Ask a few questions and write the Plan, and nothing else"));
  defineEmit(step("emit", "Write the Kit from its Plan, all or nothing"));
  defineVerify(step("verify", "Test a Kit and its real store, and say what is proven"));
}

function definePlan(command: Command): void {
  command
    .option("--group <who>", "who it is for, in words that Teammates will read")
    .option("--store <folder|url>", "where hand-offs go: a shared folder, or the store service")
    .option("--registered-name <name>", "the name that the service answers to")
    .option("--route <org|kit>", "org: a connector for the organisation; kit: the Kit declares the service")
    .option("--client-id <id>", "on the kit route, the public client that Teammates sign in with")
    .option("--service-dir <folder>", "the service's deployment folder, outside the repository")
    .option("--hooks", "include the continuity hooks (the default for a new Kit)")
    .option("--no-hooks", "leave them out")
    .option("--survey", "only show the Kits and synced folders that were found");
  action<Flags & Answers & { survey?: boolean }>(command, async ({ options, context, interactive }) => {
    const repository = await openRepository(options.repo, context);
    if (options.survey) return survey(repository, context);
    const answers = interactive ? await interview(repository, options, context) : options;
    const { file, plan, notices } = await makePlan({ repository, answers, source }, context);
    return {
      json: { path: file, plan, notices },
      text: paragraphs(
        summary(plan),
        notices.length > 0 && yellow(lines(...notices)),
        lines(`The Plan is in ${file}. Read it, edit it if you like, then run:`, next("emit", plan, options, context)),
      ),
    };
  });
}

function defineEmit(command: Command): void {
  command
    .option("--dry-run", "show what would change, and change nothing")
    .option("--yes", "approve without being asked")
    .option("--store <folder>", "where the Plan's folder is on this machine, if that is in doubt");
  type EmitFlags = Flags & { dryRun?: boolean; yes?: boolean; store?: string };
  action<EmitFlags>(command, async ({ options, context, interactive }) => {
    const repository = await openRepository(options.repo, context);
    const emission = await prepareEmit({ ...options, repository, source }, context);
    const { plan, folder, version, marketplace } = emission;
    const changes = emission.changes.map((change) => ({ action: actionOf(change), path: change.path }));
    const json = { name: plan.name, path: folder, version, marketplace, dryRun: Boolean(options.dryRun), changes };
    if (changes.length === 0) return { json, text: `${plan.name} ${version} is up to date. Nothing was changed.` };

    const shown = paragraphs(summary(plan), changeTable(emission, repository));
    if (options.dryRun) return { json, text: paragraphs(shown, "Dry run: nothing was changed.") };
    if (!options.yes) {
      if (!interactive)
        return { json, text: shown, failure: new Failure("needs-approval", "Emitting needs your approval.") };
      notice(shown);
      if (!(await confirm("Write these?"))) throw new Failure("interrupted", "Nothing was changed.");
    }
    await emission.apply();
    const done = lines(
      [green(`Wrote ${plan.name} ${version}.`), " Nothing is committed: Teammates get it once you commit and push."],
      plan.store.kind === "service" &&
        "If the service is not running yet, `overtoyou serve init` writes its deployment folder.",
      "Check it first:",
      next("verify", plan, options, context),
    );
    return { json, text: paragraphs(options.yes && shown, done) };
  });
}

const STANDINGS: Record<Claim["standing"], Text> = {
  proven: green("proven"),
  "stand-in": green("proven against a stand-in"),
  "not-proven": yellow("not proven yet"),
  failed: red("FAILED"),
};

function defineVerify(command: Command): void {
  action<Flags>(command, async ({ options, context }) => {
    const repository = await openRepository(options.repo, context);
    const { name, claims } = await verifyKit({ repository, name: options.name }, context);
    const rows = claims.flatMap(({ standing, claim, detail }) => [
      [STANDINGS[standing], claim],
      ...(detail ? detail.split("\n").map((line) => ["", dim(`  ${line}`)]) : []),
    ]);
    const failed = claims.filter(({ standing }) => standing === "failed").length;
    return {
      json: { name, claims },
      text: lines(bold(name), table(rows)),
      failure: failed > 0 ? new Failure("check-failed", `${count(failed, "claim")} failed.`) : undefined,
    };
  });
}

async function survey(repository: string, context: Context): Promise<Report> {
  const kits = [];
  for (const name of await knownNames(repository)) {
    const { group, folder, hooks, store } = await defaultsFor(repository, name);
    kits.push({ name, group, folder, hooks, store });
  }
  const syncFolders = await findSyncFolders(context);
  const section = (title: string, rows: Text[][]) => lines(bold(title), rows.length > 0 ? table(rows, "  ") : "  none");
  return {
    json: { kits, syncFolders },
    text: paragraphs(
      section(
        "Kits",
        kits.map(({ name, group, store }) => [name, `for ${group}`, store && storeInWords(store)]),
      ),
      section(
        "Synced folders",
        syncFolders.map(({ label, root }) => [label, root]),
      ),
    ),
  };
}

const storeInWords = (store: Extract<Plan["store"], { kind: "folder" }> | { kind: "service"; url?: string }) =>
  store.kind === "folder" ? `${store.path}, in ${ROOT_NAMES[store.root]}` : `the service at ${store.url}`;

const summary = ({ name, group, store, hooks }: Plan): Text =>
  table([
    [dim("Kit"), name],
    [dim("For"), group],
    [dim("Store"), storeInWords(store)],
    [dim("Hooks"), hooks ? "included" : "left out"],
  ]);

/** The engine's many files, and the evals', take one row each. */
function changeTable({ changes, folder }: Emission, repository: string): Text {
  const rows = new Map<string, string[]>();
  for (const change of changes) {
    const top = pathWithin(folder, change.path)?.split("/")[0];
    const path = top === ENGINE_FOLDER || top === "evals" ? `${relative(repository, folder)}/${top}/` : change.path;
    const shown = path === change.path ? (pathWithin(repository, path) ?? path) : path;
    rows.getOrInsert(shown, []).push(actionOf(change));
  }
  return table(
    [...rows].map(([path, actions]) => [
      new Set(actions).size === 1 ? actions[0] : "update",
      [path, path.endsWith("/") && dim(` (${count(actions.length, "file")})`)],
    ]),
  );
}

const next = (step: string, { name }: Plan, { repo }: Flags, { platform }: Context): Text =>
  bold(`  overtoyou kit ${step} --repo ${shellWord(repo, platform)} --name ${name}`);
