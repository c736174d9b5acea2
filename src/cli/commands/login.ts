import { type Command, Option } from "commander";
import type { Context } from "../../engine/context.ts";
import { login, loginStatus, logout, type SignedIn } from "../../engine/operations/login.ts";
import type { Challenge } from "../../engine/store/service-client/sign-in.ts";
import { tokenFromEnvironment } from "../../engine/store/service-client/tokens.ts";
import { action, examples, type Report } from "../action.ts";
import { notice } from "../output/terminal.ts";
import { bold, cyan, dim, lines, yellow } from "../output/text.ts";
import { type StoreFlags, settingsOptions, storeOption } from "../settings.ts";

export default function define(command: Command): void {
  storeOption(command)
    .option("--status", "only show who the service takes you for")
    .addOption(new Option("--forget", "sign out: delete this machine's tokens for the service").conflicts("status"));
  examples(command, "login --store https://hand-offs.example.com", "login --status", "login --forget");
  action<StoreFlags & { status?: boolean; forget?: boolean }>(command, async ({ options, context }) => {
    const settings = settingsOptions(options);
    if (options.status) return signedIn(await loginStatus(settings, context), context);
    if (!options.forget) return signedIn(await login({ ...settings, show }, context), context);
    const result = await logout(settings, context);
    const text = lines(
      `${result.wasSignedIn ? "Signed out of" : "You were not signed in to"} ${result.store}.`,
      result.wasSignedIn && !result.revoked && "The tokens are deleted here, but the provider did not revoke them.",
    );
    return { json: result, text };
  });
}

function show({ url, code }: Challenge): void {
  notice(
    lines(["Open ", cyan(url)], ["and enter or confirm the code ", bold(code)], dim("Waiting for you to sign in…")),
  );
}

function signedIn(result: SignedIn, context: Context): Report {
  const { service, store, you, emailVerified, tokenFrom } = result;
  const text = lines(
    [`Signed in to ${service} (${store}) as `, bold(you), tokenFrom === "login" ? "." : ", by OVERTOYOU_TOKEN."],
    !emailVerified &&
      yellow(`Your token carries no verified email address, so a hand-off reaches you only with --to ${you}.`),
    tokenFrom === "login" &&
      tokenFromEnvironment(context) !== undefined &&
      yellow("OVERTOYOU_TOKEN is set, and other commands use it in place of this sign-in."),
  );
  return { json: result, text };
}
