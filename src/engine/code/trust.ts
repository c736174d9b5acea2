import { posix } from "node:path";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { count, inert, shellWord } from "../wording.ts";
import type { FileChange } from "./diff.ts";
import { namesPath } from "./disk.ts";
import { findObeyed } from "./obeyed.ts";
import type { Plan } from "./plan.ts";
import { MODE } from "./status.ts";
import type { Workbench } from "./workbench.ts";

export interface TrustOptions {
  /** The files whose change the receiver has read and accepts. */
  trust: string[];
  /** Asks a person about each of the others. `diff` opens with a line that says why. */
  confirm?: ((path: string, diff: string) => Promise<boolean>) | undefined;
}

/** The next program to write to such a link would write where no patch may. `..` after a name could pass another link. */
async function escapingLinks(bench: Workbench, changes: FileChange[]): Promise<Set<string>> {
  const links = changes.flatMap(({ path, after }) => (after?.mode === MODE.link ? { path, blob: after.blob } : []));
  const escaping = new Set<string>();
  let index = 0;
  for await (const bytes of bench.blobs(links.map(({ blob }) => blob))) {
    const path = links[index++]?.path ?? "";
    const target = bytes.toString().replaceAll("\\", "/");
    const leads = posix.join(posix.dirname(path), target).split("/");
    const winds = target
      .replace(/^(?:\.\.?(?:\/+|$))*/, "")
      .split("/")
      .includes("..");
    if (winds || /^(?:\/|[a-z]:)/i.test(target) || leads.some((part) => /^\.(?:\.|git)$/i.test(part)))
      escaping.add(path);
  }
  return escaping;
}

/** A terminal would drop these, and a model would read them. */
const spelledOut = (text: string): string =>
  text.replace(/\r(?!\n)|[^\t\r\n -~]/gu, (character) =>
    inert(character) === character && !/\p{Default_Ignorable_Code_Point}/u.test(character)
      ? character
      : `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`,
  );

async function diffOf(bench: Workbench, { path, before, after }: FileChange): Promise<string> {
  const empty = String(await bench.run(["hash-object", "-w", "--stdin"])).trim();
  // As text whatever it holds, or one NUL would hide a script.
  const patch = String(await bench.run(["diff", "--text", before?.blob ?? empty, after?.blob ?? empty]));
  const kind = (mode?: string) => Object.entries(MODE).find(([, each]) => each === mode)?.[0] ?? "absent";
  const hunks = patch.includes("\n@@ ") ? patch.slice(patch.indexOf("\n@@ ") + 1) : "";
  return spelledOut(`--- ${path} (${kind(before?.mode)})\n+++ ${path} (${kind(after?.mode)})\n${hunks}`);
}

/** Returns only when the receiver has said yes to each change that something would execute or obey. */
export async function requireTrust(
  bench: Workbench,
  plan: Plan,
  options: TrustOptions,
  context: Context,
): Promise<void> {
  const obeyed = findObeyed(bench.repository, plan.tracked, context);
  const escaping = await escapingLinks(bench, plan.changes);
  const isTrusted = namesPath(options.trust, bench.repository, context);
  const untrusted: { path: string; diff: string }[] = [];
  for (const change of plan.changes.filter(({ path }) => !isTrusted(path))) {
    const { path } = change;
    const why = escaping.has(path) ? "a link that leads out of the working tree" : obeyed(path);
    if (!why) continue;
    const diff = `${spelledOut(path)} is ${why}:\n${await diffOf(bench, change)}`;
    if (!options.confirm) untrusted.push({ path, diff });
    else if (!(await options.confirm(path, diff))) {
      const remedy = "Nothing was changed. To take the rest, apply the patches under code/ with `git apply --exclude`.";
      throw new Failure("needs-trust", `You did not accept the change to ${path}.`, { remedy });
    }
  }
  if (untrusted.length === 0) return;
  const paths = untrusted.map(({ path }) => path);
  const flags = paths.map((path) => `--trust ${shellWord(path, context.platform)}`).join(" ");
  const message = `The code changes ${count(paths.length, "file")} that would be executed or obeyed.`;
  throw new Failure("needs-trust", [`${message}\n`, ...untrusted.map(({ diff }) => diff)].join("\n"), {
    remedy: `Nothing was changed. If you accept what is shown above, add ${flags}`,
    details: { paths },
  });
}
