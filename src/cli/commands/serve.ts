import type { Command } from "commander";
import type { Context } from "../../engine/context.ts";
import { Failure } from "../../engine/errors.ts";
import { typedPath } from "../../engine/settings.ts";
import { count } from "../../engine/wording.ts";
import { action, examples } from "../action.ts";
import { thisPackage } from "../kit/package.ts";
import { askText, choose } from "../output/questions.ts";
import { bold, cyan, lines, yellow } from "../output/text.ts";

interface InitFlags {
  vendor?: string;
  url?: string;
  registeredName: string;
  bucket: string;
  repo?: string;
}

const ENV_OPTION = ["--env <file>", "also read settings from this file; the environment wins"] as const;

const loadService = () =>
  import("../../service/index.ts").catch((error) => {
    if (error.code !== "ENOENT") throw error;
    throw new Failure("usage", "This copy of overtoyou has no store service: a Kit never carries it.", {
      remedy: "Run this from the overtoyou package.",
    });
  });

export default function define(command: Command): void {
  // Or the flags that `serve` shares with its subcommands would never reach them.
  command.parent?.enablePositionalOptions();
  command
    .enablePositionalOptions()
    .option(...ENV_OPTION)
    .option("--host <address>", "listen here (default: 127.0.0.1)")
    .option("--port <number>", "listen on this port (default: 8787)");
  examples(
    command,
    "serve init ~/hand-off-service --vendor aws --url https://hand-offs.example.com",
    "serve check ~/hand-off-service",
    "serve --env ~/hand-off-service/.env",
  );
  action<{ env?: string; host?: string; port?: string }>(command, async ({ options, context }) => {
    const { startService } = await loadService();
    const flags = { OVERTOYOU_HOST: options.host, OVERTOYOU_PORT: options.port };
    const writeLog = (line: string) => process.stderr.write(line);
    const { stop, ...running } = await startService(writeLog, await withSettings(context, options.env, flags));
    // With these gone, a second signal ends the process at once.
    const stopOnce = () => {
      process.off("SIGINT", stopOnce).off("SIGTERM", stopOnce);
      void stop();
    };
    process.on("SIGINT", stopOnce).on("SIGTERM", stopOnce);
    return {
      json: running,
      text: [bold(running.name), ` is listening on ${running.listening}, as `, cyan(running.url)],
    };
  });
  defineInit(command.command("init <folder>").description("Write a deployment folder, or upgrade one"));
  defineCheck(command.command("check <folder>").description("Start that folder's service from its .env, and ask it"));
  definePrune(command.command("prune").description("Delete everyone's expired and abandoned bundles"));
}

async function withSettings(context: Context, file?: string, flags: Context["env"] = {}): Promise<Context> {
  const fromFile = file ? await (await loadService()).readEnvFile(typedPath(file, context)) : {};
  const layers = [fromFile, context.env, flags].flatMap((layer) => Object.entries(layer));
  return { ...context, env: Object.fromEntries(layers.filter(([, value]) => value)) };
}

function defineInit(command: Command): void {
  command
    .option("--vendor <name>", "the storage: aws, r2, minio, seaweedfs or other")
    .option("--url <url>", "the https:// address that Teammates will use")
    .option("--registered-name <name>", "the name that the service answers to", "overtoyou")
    .option("--bucket <name>", "the bucket that the policy is for", "hand-offs")
    .option("--repo <folder>", "the plugin repository, which the folder must stay out of");
  action<InitFlags>(command, async ({ args: [typed = ""], options, context, interactive }) => {
    const { VENDORS, writeDeployment } = await loadService();
    if (!interactive && !(options.vendor && options.url)) throw new Failure("usage", "Give --vendor and --url.");
    const vendors = Object.entries(VENDORS).map(([value, { label }]) => ({ value, label }));
    const vendor = options.vendor ?? (await choose("Which storage will hold the hand-offs?", vendors));
    const url = options.url ?? (await askText("At which https:// address will Teammates reach the service?", ""));
    const folder = typedPath(typed, context);
    const repository = options.repo && typedPath(options.repo, context);
    const deployment = { folder, vendor, url, name: options.registeredName, bucket: options.bucket, repository };
    const { files, kept } = await writeDeployment(deployment, thisPackage);
    const text = lines(
      `Wrote ${files.join(", ")} in ${folder}.`,
      kept.length > 0 &&
        yellow(`Kept your ${kept.join(", ")}. To have one written afresh, delete it and run this again.`),
      "Its README.md lists what is left to do.",
    );
    return { json: { folder, files, kept }, text };
  });
}

function defineCheck(command: Command): void {
  command.option("--registered-name <name>", "the name that it must answer to");
  action<{ registeredName?: string }>(command, async ({ args: [typed = ""], options, context }) => {
    const { checkDeployment } = await loadService();
    const checked = await checkDeployment({ folder: typedPath(typed, context), name: options.registeredName }, context);
    const text = lines(
      ["The service started on this machine and answers to ", bold(checked.name), "."],
      `It found the provider ${checked.issuer}, the bucket passed its checks, and a call with no token was refused.`,
      !checked.hasLoginClient && yellow("OVERTOYOU_CLIENT_ID is not set, so `overtoyou login` will not work."),
      `Not tried: ${checked.url} itself, and signing in. Once it is deployed, run \`overtoyou doctor\` against it.`,
    );
    return { json: checked, text };
  });
}

function definePrune(command: Command): void {
  command.option(...ENV_OPTION).option("--dry-run", "count what would be deleted, and delete nothing");
  action<{ env?: string; dryRun?: boolean }>(command, async ({ options: { env, dryRun = false }, context }) => {
    const { Bucket, prune, serviceSettings } = await loadService();
    const bucket = new Bucket(serviceSettings((await withSettings(context, env)).env).bucket, context);
    const { expired, leftovers } = await prune(bucket, { dryRun }, context);
    const found = `${count(expired.length, "expired bundle")} and ${count(leftovers, "leftover")}`;
    return {
      json: { dryRun, expired: expired.length, leftovers },
      text: `${dryRun ? "Would delete" : "Deleted"} ${found}.`,
    };
  });
}
