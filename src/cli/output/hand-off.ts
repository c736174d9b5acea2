import type { Contents, Destination, DryRun, HandOff } from "../../engine/operations/hand-off.ts";
import type { Redaction } from "../../engine/redact/redactor.ts";
import { age, count, size } from "../../engine/wording.ts";
import { bold, cyan, dim, green, lines, paragraphs, type Text, table, yellow } from "./text.ts";

function readership({ access, local, store }: Destination): Text {
  if (local)
    return yellow(
      `No store is set, so it stays on this machine only, in ${store}. Run \`overtoyou init\` to choose a shared one.`,
    );
  if (access.kind === "open-folder") return `Not encrypted: anyone who can open ${store} can read it.`;
  const readers = access.readers.map(({ name, fingerprints = [] }) => [name, dim(fingerprints.join(", "))]);
  if (readers.length === 0) return "Only you can read it, until you name others with `overtoyou share`.";
  return lines(
    access.kind === "encrypted" ? "Encrypted. Only these people can read it:" : "Only these people can read it:",
    table(readers, "  "),
  );
}

const KINDS_NAMED = 10;

function rotation(redactions: Redaction[]): Text {
  if (redactions.length === 0)
    return "Redaction found no credential. It matches shapes, labels and known values, and can miss one.";
  const perRule = new Map<string, number>();
  for (const { rule } of redactions) perRule.set(rule, (perRule.get(rule) ?? 0) + 1);
  const kinds = [...perRule]
    .sort(([, one], [, other]) => other - one)
    .map(([rule, amount]) => (amount > 1 ? `${rule} (${amount})` : rule));
  const unnamed = kinds.length - KINDS_NAMED;
  return [
    yellow(`Redacted ${count(redactions.length, "credential")}: `),
    kinds.slice(0, KINDS_NAMED).join(", "),
    unnamed > 0 && ` and ${count(unnamed, "more kind")}, which --dry-run lists`,
    "\nThe model saw them and your session file holds them, so rotate the real ones.",
  ];
}

function summary({ session, members }: Contents): string {
  const under = (folder: string) => members.filter(({ path }) => path.startsWith(folder)).length;
  const parts = [
    `${count(session.turns, "turn")} from ${session.host}`,
    under("code/") > 0 && count(under("code/"), "patch", "patches"),
    under("artifacts/") > 0 && count(under("artifacts/"), "artifact"),
    size(members.reduce((sum, member) => sum + member.size, 0)),
  ];
  return parts.filter(Boolean).join(", ");
}

export function handOffText(result: HandOff, now: Date): Text {
  const { alreadyPublished, expires, line, handle, title } = result;
  const expiry = expires ? `It expires ${age(expires, now).replace("just ", "")}.` : "It does not expire.";
  return paragraphs(
    lines(
      [green(alreadyPublished ? "Already handed off, unchanged: " : "Handed off: "), bold(title)],
      dim(summary(result)),
      alreadyPublished ? `The first expiry stands. ${expiry}` : expires && expiry,
    ),
    rotation(result.redactions),
    readership(result),
    line ? lines("Send your teammate this line:", bold(cyan(line))) : ["Its handle is ", cyan(handle)],
  );
}

export function dryRunText(result: DryRun, digest: Text, command: string | undefined): Text {
  const { members, redactions, out } = result;
  const places = redactions.map(({ placeholder, rule, place, count: times }) => [
    placeholder,
    rule,
    times > 1 ? `${place}, and ${count(times - 1, "more place")}` : place,
  ]);
  return paragraphs(
    digest,
    lines(
      bold(result.failure ? "What would travel, but for the refusals" : "What would travel"),
      table(
        members.map((member) => [member.path, dim(size(member.size))]),
        "  ",
      ),
    ),
    lines(bold("Redactions"), redactions.length > 0 ? table(places, "  ") : ["  ", rotation(redactions)]),
    readership(result),
    out && `The bundle's members are in ${out}.`,
    command && lines("This was a dry run, and nothing was sent. To send just what it showed:", bold(cyan(command))),
  );
}
