import type { Command } from "commander";
import { Failure } from "../engine/errors.ts";
import { actionOf } from "../engine/wiring/changes.ts";
import { planRewiring, type Rewiring } from "../engine/wiring/install.ts";
import { parseTarget, TARGETS } from "../engine/wiring/targets.ts";
import { count } from "../engine/wording.ts";
import { action } from "./action.ts";
import { thisPackage } from "./kit/package.ts";
import { confirm } from "./output/questions.ts";
import { notice } from "./output/terminal.ts";
import { dim, green, lines, paragraphs, type Text, table, yellow } from "./output/text.ts";

/** `install` and `uninstall` are one command, run in two directions. */
export function defineRewiring(command: Command, step: "install" | "uninstall"): void {
  command
    .argument("<host>", TARGETS.join(", "))
    .option("--dry-run", "show what would change, and change nothing")
    .option("--yes", "in a terminal, do not ask first");
  action<{ dryRun?: boolean; yes?: boolean }>(command, async ({ args, options, context, interactive }) => {
    const host = parseTarget(args[0] ?? "");
    const rewiring = await planRewiring({ step, target: host, source: thisPackage }, context);
    const { label, kept, nextSteps } = rewiring;
    const changes = listChanges(rewiring, step);
    const shown = changes.length > 0 && table(changes.map(({ action, path, holds }) => [action, path, dim(holds)]));
    const asks = interactive && shown && !options.yes && !options.dryRun;
    if (asks) {
      notice(shown);
      if (!(await confirm("Make these changes?", true))) throw new Failure("interrupted", "Nothing was changed.");
    }
    if (!options.dryRun) await rewiring.apply();

    const done = step === "install" ? `Installed for ${label}.` : `Removed from ${label}.`;
    const already = step === "install" ? `Already installed for ${label}.` : `Not installed for ${label}.`;
    const outcome: Text = !shown ? already : options.dryRun ? "Dry run: nothing was changed." : green(done);
    return {
      json: { host, dryRun: Boolean(options.dryRun), changes, kept, nextSteps },
      text: paragraphs(
        !asks && shown,
        lines(
          outcome,
          ...kept.map((path) => yellow(`${path} is your own, so it was kept and ours was left out.`)),
          ...(shown && !options.dryRun ? nextSteps : []),
        ),
      ),
    };
  });
}

function listChanges({ changes, copy }: Rewiring, step: "install" | "uninstall") {
  const isNew = copy.changes.every(({ before }) => !before);
  const ourCopy = {
    action: step === "uninstall" ? "remove" : isNew ? "create" : "update",
    path: copy.folder,
    holds: `the copy of overtoyou that hosts run: ${count(copy.changes.length, "file")}`,
  };
  return [
    ...changes.map((change) => ({ action: actionOf(change), path: change.path, holds: change.holds })),
    ...(copy.changes.length > 0 ? [ourCopy] : []),
  ];
}
