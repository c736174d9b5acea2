import { statSync } from "node:fs";
import { findCollision, nameFault } from "../bundle/names.ts";
import type { Staging } from "../bundle/staging.ts";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import type { Redactor } from "../redact/redactor.ts";
import { count, size } from "../wording.ts";
import { checkFiles } from "./check.ts";
import { learnFrom } from "./inspect.ts";
import { type Inspection, masked } from "./inspection.ts";
import { type NamedFile, refuseOversized, walk } from "./walk.ts";

export interface ArtifactOptions {
  /** Files and folders, as typed. */
  paths: string[];
  /** Files to let through after a false alarm. */
  allow: string[];
}

// macOS hands out decomposed names, and the id must not depend on the system.
const memberPath = (file: NamedFile): string => `artifacts/${file.name.normalize("NFC")}`;

/** Stages each named file from the one reading that was inspected. Returns every refusal; throws for bad input. */
export async function collectArtifacts(
  { paths, allow }: ArtifactOptions,
  redactor: Redactor,
  staging: Staging,
  context: Context,
): Promise<Inspection> {
  const named = walk(paths, context);
  if (paths.length > 0 && named.files.length === 0) named.notices.push("The named folders hold no files.");
  refusePastLimits(named.files, context);
  await refuseBadNames(named.files, redactor, context);

  async function onFile(file: NamedFile, bytes: Buffer, hasObjections: boolean): Promise<void> {
    if (hasObjections) await learnFrom(bytes, redactor, context);
    await staging.add(memberPath(file), [bytes]);
  }
  return checkFiles(named, { allow, recordedAs: memberPath, onFile }, redactor, context);
}

/** Before anything is read, so that a wrong folder is refused at once. */
function refusePastLimits(files: NamedFile[], context: Context): void {
  const { bundleMembers, bundleBytes } = context.limits;
  if (files.length > bundleMembers) {
    const message = `The artifacts are ${count(files.length, "file")}, and a bundle holds ${count(bundleMembers, "member")}.`;
    throw new Failure("past-limit", message, { remedy: "Name fewer files, or put them in a zip." });
  }
  let total = 0;
  for (const file of files) {
    const bytes = statSync(file.realPath).size;
    refuseOversized(file.path, bytes, context);
    total += bytes;
  }
  if (total > bundleBytes) {
    throw new Failure("past-limit", `The artifacts are ${size(total)}, and a bundle holds ${size(bundleBytes)}.`);
  }
}

async function refuseBadNames(files: NamedFile[], redactor: Redactor, { limits }: Context): Promise<void> {
  for (const file of files) {
    const fault = nameFault(memberPath(file), limits);
    if (fault) throw new Failure("bad-name", `The name ${await masked(file.path, redactor)} ${fault}.`);
  }
  const collision = findCollision(files.map(memberPath));
  if (!collision) return;
  const rivals = files.filter((file) => collision.includes(memberPath(file))).map(({ path }) => path);
  throw new Failure(
    "bad-name",
    await masked(`${rivals.join(" and ")} would have the same name on arrival.`, redactor),
    {
      remedy: "Rename one, or name a folder that holds both.",
    },
  );
}
