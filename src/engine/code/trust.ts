import { join, posix } from "node:path";
import { pathInside } from "../artifacts/walk.ts";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { count, inert, shellWord } from "../wording.ts";
import type { FileChange } from "./diff.ts";
import { namesPath } from "./disk.ts";
import { shownName } from "./names.ts";
import { findObeyed } from "./obeyed.ts";
import type { Plan } from "./plan.ts";
import type { Repository } from "./repository.ts";
import { MODE } from "./status.ts";
import { TreeView } from "./tree-view.ts";
import type { Workbench } from "./workbench.ts";

export interface TrustOptions {
  /** The files whose change the receiver has read and accepts. */
  trust: string[];
  /** Asks a person about each of the others. `diff` opens with a line that says why. */
  confirm?: ((path: string, diff: string) => Promise<boolean>) | undefined;
}

/** The most content that the changes are shown from. */
const SHOWN_BYTES = 4 << 20;
/** Means the same to every shell, even if a quote were lost on the way to the screen. */
const SAFE_TO_PASTE = /^[\p{L}\p{M}\p{N} _@+./-]+$/u;

/** The next program to write to such a link would write where no patch may. */
function escapes(path: string, view: TreeView, { root, gitFolder, commonFolder }: Repository): boolean {
  const target = view.newLinks.get(path)?.replaceAll("\\", "/");
  if (target === undefined) return false;
  const leads = posix.join(posix.dirname(path), target).split("/");
  if (/^(?:\/|[a-z]:)/i.test(target) || leads.some((part) => /^\.(?:\.|git)$/i.test(part))) return true;
  // `..` after a name passes whatever link is put there later.
  if (/(?:^|\/)\.\.(?:\/|$)/.test(target.replace(/^(?:\.\.?(?:\/+|$))*/, ""))) return true;
  const { end } = view.follow(join(root, path));
  const isIn = (folder: string) => pathInside(folder, end) !== undefined;
  return !isIn(root) || [gitFolder, commonFolder].some((folder) => pathInside(root, folder) && isIn(folder));
}

/** A terminal would drop these, and a model would read them. */
const spelledOut = (text: string): string =>
  text.replace(/\r(?!\n)|[^\t\r\n -~]/gu, (character) =>
    inert(character) === character && !/\p{Default_Ignorable_Code_Point}/u.test(character)
      ? character
      : `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`,
  );

async function hunksOf(bench: Workbench, { before, after }: FileChange): Promise<string> {
  const empty = String(await bench.run(["hash-object", "-w", "--stdin"])).trim();
  // As text whatever it holds, or one NUL would hide a script.
  const patch = String(await bench.run(["diff", "--text", before?.blob ?? empty, after?.blob ?? empty]));
  return patch.includes("\n@@ ") ? patch.slice(patch.indexOf("\n@@ ") + 1) : "";
}

function headingOf({ path, before, after }: FileChange, why: string): string {
  const name = spelledOut(path).replaceAll("\n", "<U+000A>");
  const kind = (mode?: string) => Object.entries(MODE).find(([, each]) => each === mode)?.[0] ?? "absent";
  return `${name} is ${why}:\n--- ${name} (${kind(before?.mode)})\n+++ ${name} (${kind(after?.mode)})\n`;
}

/** Asks of the tree as it is and as it would be: a new link or a new import makes an ordinary file an obeyed one. */
async function reasonsFor(bench: Workbench, { changes, tracked }: Plan, context: Context) {
  const { repository } = bench;
  const future = await TreeView.after(changes, bench);
  const obeyedNow = await findObeyed(repository, tracked, await TreeView.after([], bench), context);
  const obeyedThen = await findObeyed(repository, tracked, future, context);
  return (path: string) =>
    escapes(path, future, repository)
      ? "a link that leads out of the working tree"
      : (obeyedNow(path) ?? obeyedThen(path));
}

/** Returns only when the receiver has said yes to each change that something would execute or obey. */
export async function requireTrust(
  bench: Workbench,
  plan: Plan,
  options: TrustOptions,
  context: Context,
): Promise<void> {
  const reasonFor = await reasonsFor(bench, plan, context);
  const isTrusted = namesPath(options.trust, bench.repository, context);
  const untrusted: Shown[] = [];
  let room = SHOWN_BYTES;
  for (const change of plan.changes.filter(({ path }) => !isTrusted(path))) {
    const { path, before, after } = change;
    const why = reasonFor(path);
    if (!why) continue;
    const sizes = await bench.sizes([before?.blob ?? [], after?.blob ?? []].flat());
    const bytes = sizes.reduce((sum, each) => sum + each, 0);
    const whole = bytes <= room;
    if (whole) room -= bytes;
    const diff = headingOf(change, why) + (whole ? spelledOut(await hunksOf(bench, change)) : TOO_LONG);
    if (!options.confirm) untrusted.push({ path, diff, whole });
    else if (!(await options.confirm(path, diff))) {
      const remedy = "Nothing was changed. To take the rest, apply the patches under code/ with `git apply --exclude`.";
      throw new Failure("needs-trust", `You did not accept the change to ${shownName(path)}.`, { remedy });
    }
  }
  if (untrusted.length > 0) throw await needsTrust(untrusted, context);
}

interface Shown {
  path: string;
  diff: string;
  whole: boolean;
}

const TOO_LONG = "It is too long to show. Read it in the patches under code/.\n";

/** The flags are offered for pasting only when all that they would accept is on the screen. */
async function needsTrust(untrusted: Shown[], { platform }: Context): Promise<Failure> {
  const paths = untrusted.map(({ path }) => path);
  const opening = `The code changes ${count(paths.length, "file")} that would be executed or obeyed.\n`;
  const message = [opening, ...untrusted.map(({ diff }) => diff)].join("\n");
  // Every error is redacted, so a command that is dressed as a key would be shown as a placeholder.
  const { Redactor } = await import("../redact/redactor.ts");
  const isHidden = untrusted.some(({ whole }) => !whole) || (await new Redactor().find(message)).length > 0;
  const flags = paths.every((path) => SAFE_TO_PASTE.test(path))
    ? paths.map((path) => `--trust ${shellWord(path, platform)}`).join(" ")
    : "--trust PATH for each. A name holds signs that a shell could run, so do not paste it.";
  const remedy = isHidden
    ? "Part of the change is not shown above, and could be anything. Pick it up without --apply and read the " +
      "patches under code/. If you accept them, add --trust PATH for each file."
    : `If you accept what is shown above, add ${flags}`;
  return new Failure("needs-trust", message, { remedy: `Nothing was changed. ${remedy}`, details: { paths } });
}
