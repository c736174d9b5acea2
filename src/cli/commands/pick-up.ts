import { once } from "node:events";
import type { Command } from "commander";
import type { Context } from "../../engine/context.ts";
import { Failure } from "../../engine/errors.ts";
import { frame } from "../../engine/frame.ts";
import { type PickUp, type PickUpOptions, pickUp } from "../../engine/operations/pick-up.ts";
import type { Resumed } from "../../engine/operations/resume.ts";
import { RESUME_TARGETS } from "../../engine/resume/targets.ts";
import { count, shellWord, someOf } from "../../engine/wording.ts";
import { action, examples, repeated } from "../action.ts";
import { styledDigest } from "../output/digest.ts";
import { confirm } from "../output/questions.ts";
import { notice } from "../output/terminal.ts";
import { bold, cyan, green, lines, paragraphs, type Text, yellow } from "../output/text.ts";
import { type StoreFlags, settingsOptions, storeOption } from "../settings.ts";

interface Flags extends StoreFlags {
  out?: string;
  wait?: string;
  apply?: boolean;
  trust?: string[];
  resume?: string | true;
}

export default function define(command: Command): void {
  command
    .usage("[options] <handle|path...>")
    .argument("[handle|path...]", "the line that you were sent, a publication's folder or a bundle")
    .option("--out <folder>", "unpack there (default: your own state folder)")
    .option("--wait <seconds>", "wait this long for it to arrive")
    .option("--apply", "bring this checkout's working tree to the sender's state")
    .option("--trust <path>", "with --apply, accept a change to a file that a host or git obeys (repeatable)", repeated)
    .option("--resume [host]", `write a session that continues it: ${RESUME_TARGETS.join(", ")}`);
  storeOption(command);
  examples(command, "pick-up HANDLE", "pick-up HANDLE --wait 120", "pick-up HANDLE --apply --resume codex");
  action<Flags>(command, async ({ args, options, context, interactive }) => {
    const { out, apply, trust, wait } = options;
    const request = {
      ...settingsOptions(options),
      ...targetAndHost(args, options.resume),
      out,
      apply,
      trust,
      waitSeconds: wait === undefined ? undefined : Number(wait),
      confirm: interactive ? askTrust : undefined,
    };
    const result = await pickUp(request, context);
    const { manifest, ...shown } = result;
    const toRun = result.resumed?.command;
    return {
      json: { ...shown, title: manifest.session.title, files: manifest.files.map(({ path }) => path) },
      text: pickUpText(result, context),
      afterwards: interactive && toRun ? () => offerToRun(toRun, context) : undefined,
    };
  });
}

function targetAndHost(args: string[], typed: Flags["resume"]): Pick<PickUpOptions, "target" | "resume"> {
  const word = typeof typed === "string" ? typed : undefined;
  const host = RESUME_TARGETS.find((name) => name === word?.trim().toLowerCase());
  if (word !== undefined && !host) {
    // In `pick-up --resume HANDLE` the flag, whose value is optional, has taken the handle.
    if (args.length === 0) return { target: word, resume: true };
    throw new Failure("usage", `"${word}" is not a host.`, {
      remedy: `Give --resume one of ${RESUME_TARGETS.join(", ")}, or nothing.`,
    });
  }
  if (args.length === 0) {
    throw new Failure("usage", "No hand-off was named.", {
      remedy: "Paste the line that the sender gave you, or take a handle from `overtoyou list`.",
    });
  }
  return { target: args.join(" "), resume: host ?? typed === true };
}

function askTrust(path: string, diff: string): Promise<boolean> {
  notice(diff);
  return confirm(`Apply this change to ${path}?`);
}

async function offerToRun(command: string[], context: Context): Promise<void> {
  const { findProgram, startProgram } = await import("../../engine/hosts/program.ts");
  const [name = ""] = command;
  if (!findProgram(name, context)) return notice(yellow(`First put \`${name}\` on the PATH: it is not there now.`));
  if (!(await confirm("Run it now?", true))) return;
  await once(startProgram(command, { stdio: "inherit" }, context), "exit");
}

function pickUpText(result: PickUp, context: Context): Text {
  const { digest, path, manifest, differences, canApply, applied, resumed, byPath } = result;
  const artifacts = manifest.files.flatMap((file) => (file.path.startsWith("artifacts/") ? file.path : []));
  return paragraphs(
    // What goes into a pipe is likely to be read by a model. A prompt to paste holds the Digest itself.
    !resumed?.prompt && (process.stdout.isTTY ? styledDigest(digest) : frame("hand-off", digest)),
    lines(
      [green("Verified"), ` and unpacked in ${path}`],
      byPath && "If it is not in your store, give `search` and `view` the path that you gave here, not the handle.",
      artifacts.length > 0 && `It holds ${someOf(artifacts)}.`,
      ...differences.map(({ message, remedy }) => [yellow(message), remedy && ` ${remedy}`]),
      canApply && "Add --apply to bring the sender's code into this checkout.",
      applied &&
        (applied.changed.length > 0
          ? [
              green("Applied"),
              ` ${count(applied.changed.length, "change")}, with no commit: ${someOf(applied.changed)}`,
            ]
          : "There was nothing to apply."),
      ...(applied?.notices ?? []).map(yellow),
    ),
    resumed && resumedText(resumed, context),
  );
}

function resumedText({ host, command, prompt, tokens }: Resumed, { platform }: Context): Text {
  if (!command) return lines(bold("This host cannot take in a session, so paste this prompt into it:"), "", prompt);
  return lines(
    `A new ${host} session holds the Digest and the latest turns, within ${count(tokens, "token")}. Continue it with:`,
    bold(cyan(command.map((word) => shellWord(word, platform)).join(" "))),
  );
}
