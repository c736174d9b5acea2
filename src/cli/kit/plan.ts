// The Plan: the Operator's answers, as the front matter of a page that they can read and edit.
import { readdir } from "node:fs/promises";
import { join, posix, win32 } from "node:path";
import { parseDocument, stringify } from "yaml";
import { z } from "zod";
import { Failure } from "../../engine/errors.ts";
import { Redactor } from "../../engine/redact/redactor.ts";
import { serviceUrl } from "../../engine/store/service-client/address.ts";
import { decodeText } from "../../engine/text.ts";
import { readIfThere } from "../../engine/wiring/changes.ts";
import { oneLine } from "../../engine/wording.ts";
import { KIT_FORMAT, ROOTS, ROUTES, refuseNewerFormat } from "./description.ts";

const PLAN_NAME = /^continuity-plan\.([a-z0-9-]+)\.md$/;
const FRONT_MATTER = /^\s*---[ \t]*\n([\s\S]*?)\n---[ \t]*(?:\n|$)/;

export const planName = (kit: string): string => `continuity-plan.${kit}.md`;

/** A Kit's name as people type it: "Acme Handoff". */
export const kitName = (typed: string): string => oneLine(typed).toLowerCase().replace(/[ _]/g, "-");

const text = z.string("is missing").trim().min(1, "is empty").max(300, "is longer than 300 characters");
const singleLine = text.refine(
  (value) => oneLine(value) === value.replace(/ +/g, " "),
  "must be one line of plain text",
);
const oneOf = <const Words extends readonly [string, ...string[]]>(words: Words) =>
  text.toLowerCase().pipe(z.enum(words, `must be one of: ${words.join(", ")}`));
const withSlashes = (path: string) => posix.normalize(path.replaceAll("\\", "/")).replace(/(?<=.)\/$/, "");
const isAbsolute = (path: string) => posix.isAbsolute(path) || /^[a-z]:/i.test(path) || win32.isAbsolute(path);
const leavesItsRoot = (path: string) => isAbsolute(path) || /^(\.\.|~)(\/|$)/.test(withSlashes(path));

const folderStore = z
  .strictObject({ kind: z.literal("folder"), root: oneOf(ROOTS), path: singleLine })
  .refine(({ root, path }) => (root === "share" ? isAbsolute(path) : !leavesItsRoot(path)), {
    path: ["path"],
    error: "must lie within its root, and is absolute only for a share",
  })
  .transform((store) => (store.root === "share" ? store : { ...store, path: withSlashes(store.path) }));

const serviceStore = z
  .strictObject({
    kind: z.literal("service"),
    url: singleLine.transform((url) => serviceUrl(url).href),
    registeredName: text.regex(/^[A-Za-z0-9][\w -]{0,63}$/, "can hold only letters, digits, spaces, - and _"),
    route: oneOf(ROUTES),
    clientId: text.regex(/^[\w.:/@-]+$/, "can hold only letters, digits and . : / @ - _").optional(),
    serviceDir: singleLine,
  })
  .refine(({ route, clientId }) => route === "kit" || !clientId, {
    path: ["clientId"],
    error: "is for the kit route only",
  });

const planSchema = z.strictObject({
  format: z.literal(String(KIT_FORMAT), `must be ${KIT_FORMAT}`).transform(Number),
  name: text
    .transform(kitName)
    .refine((name) => /^[a-z0-9]+(-[a-z0-9]+)*$/.test(name) && name.length <= 50, "takes up to 50 of a-z, 0-9 and -")
    .refine((name) => name !== "overtoyou", "is taken by our own plugin"),
  group: text.transform((group) => oneLine(group)),
  folder: singleLine
    .transform(withSlashes)
    .refine(
      (folder) => !leavesItsRoot(folder) && !/(^|\/)\./.test(folder),
      "must be a folder within the repository, and not a hidden one",
    ),
  hooks: text.pipe(z.stringbool("must be true or false")),
  store: z.discriminatedUnion("kind", [folderStore, serviceStore], "must be one store, of kind folder or service"),
});

export type Plan = z.output<typeof planSchema>;

/** Object storage has no readers' list of its own, and every Teammate would need its key. */
export function refuseObjectStorage(store: string): void {
  const kind =
    /^(s3|minio)(?::|$)/i.exec(store.trim())?.[1] ??
    /^https?:\/\/(?:[^/]*\.)?(s3)[.-][^/]*amazonaws\.com/i.exec(store)?.[1];
  if (!kind) return;
  throw new Failure(
    "bad-plan",
    `${kind.toLowerCase()} is not a kind of store: each Teammate would hold its credential.`,
    {
      remedy:
        "Put the store service (`overtoyou serve`) in front of that storage, and give the service's URL as the store.",
    },
  );
}

/** `source` names the Plan in messages. */
export async function parsePlan(page: string, source: string): Promise<Plan> {
  const yaml = FRONT_MATTER.exec(page.replace(/\r\n?/g, "\n"))?.[1];
  if (yaml === undefined) throw new Failure("bad-plan", `${source} has no settings between two --- lines at its top.`);
  const [finding] = await new Redactor().find(yaml);
  if (finding) {
    throw new Failure("credential-found", `${source} holds a credential (${finding.rule}).`, {
      remedy: "Nothing was written. Take it out: every Teammate gets a copy of this repository.",
    });
  }
  // Every value is text, so that a group called "no" or "2024" keeps its name.
  const document = parseDocument(yaml, { schema: "failsafe", logLevel: "silent" });
  const [error] = document.errors;
  if (error)
    throw new Failure("bad-plan", `${source} is not valid YAML at line ${(error.linePos?.[0].line ?? 0) + 1}.`);
  const placeholder = /^[^#\n]*?(\{\{[^{}]*\}\})/m.exec(yaml)?.[1];
  if (placeholder)
    throw new Failure("bad-plan", `${source} has a placeholder that was never filled in: ${placeholder}.`);
  const fields = document.toJS() ?? {};
  refuseNewerFormat(fields, source);
  if (typeof fields.store?.kind === "string") fields.store.kind = fields.store.kind.toLowerCase();
  refuseObjectStorage(String(fields.store?.kind ?? fields.store));
  refuseObjectStorage(String(fields.store?.url));

  const parsed = planSchema.safeParse(fields);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) =>
    issue.code === "unrecognized_keys"
      ? `${issue.keys.map((key) => [...issue.path, key].join(".")).join(", ")} does not belong here`
      : `${issue.path.join(".")} ${issue.message}`,
  );
  throw new Failure("bad-plan", `In ${source}: ${faults.join("; ")}.`);
}

export async function readPlan(repository: string, name: string): Promise<{ plan: Plan; body: string } | undefined> {
  const bytes = await readIfThere(join(repository, planName(name)));
  if (!bytes) return undefined;
  const page = decodeText(bytes);
  const plan = await parsePlan(page, planName(name));
  if (plan.name === name) return { plan, body: page.replace(/\r\n?/g, "\n").replace(FRONT_MATTER, "") };
  throw new Failure("bad-plan", `${planName(name)} is the Plan of a Kit called ${plan.name}.`, {
    remedy: `Rename the file to ${planName(plan.name)}, or change the name in it back.`,
  });
}

export const planPage = (fields: object, body: string): string =>
  `---\n${stringify(fields, { lineWidth: 0 })}---\n${body}`;

export async function plannedNames(repository: string): Promise<string[]> {
  return (await readdir(repository)).flatMap((file) => PLAN_NAME.exec(file)?.[1] ?? []).sort();
}
