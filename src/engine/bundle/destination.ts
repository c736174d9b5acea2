// Moving a verified bundle to where the receiver wants it, without replacing anything of theirs.
import { randomUUID } from "node:crypto";
import { cp, lstat, mkdir, readdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Failure, ifMissing, systemCode } from "../errors.ts";
import { renamePatiently } from "../rename.ts";
import { isRunning, removingAfterwards } from "../scratch.ts";
import { lentChunks, measure, sameContent, sha256 } from "./hashing.ts";
import { encodeManifest, type ListedFile, type Manifest, MEMBER } from "./manifest.ts";

const TEMPORARY = /^\.overtoyou-(?<pid>\d+)-[0-9a-f-]{36}$/;
const temporaryName = () => `.overtoyou-${process.pid}-${randomUUID()}`;
/** What a file manager leaves in a folder that its owner would call empty. */
const LITTER = /^(?:\.DS_Store|desktop\.ini|Thumbs\.db)$/i;
/** The manifest goes last: with it, a folder is whole. */
const TOP_LEVEL: string[] = ["artifacts", "code", MEMBER.digest, MEMBER.transcript, MEMBER.manifest];

const notEmpty = (message: string) => new Failure("output-not-empty", `${message} Nothing was written there.`);

/** The names in `folder`, or `undefined` if it does not exist. Refuses one that can hold no bundle. */
export async function checkDestination(folder: string): Promise<string[] | undefined> {
  if (!(await lstat(folder).catch(ifMissing))) return undefined;
  if (!(await stat(folder).catch(ifMissing))?.isDirectory()) throw notEmpty(`${folder} is not a folder.`);
  const names = await readdir(folder);
  const isForeign = (name: string) => !TOP_LEVEL.includes(name) && !TEMPORARY.test(name) && !LITTER.test(name);
  if (!names.includes(MEMBER.manifest) && names.some(isForeign)) throw notEmpty(`${folder} is not empty.`);
  return names;
}

/** Afterwards `folder` holds every member as listed. It may be new, empty, or hold all or part of this same bundle. */
export async function moveIntoPlace(unpacked: string, manifest: Manifest, folder: string): Promise<void> {
  if (!(await checkDestination(folder))) {
    await mkdir(dirname(folder), { recursive: true });
    if (await moveUnlessTaken(unpacked, folder)) return;
  }
  // A folder that exists is filled and not replaced: it may be a mount point, or a shell's working directory.
  const present = (await checkDestination(folder)) ?? [];
  const incoming = await readdir(unpacked);
  for (const name of TOP_LEVEL.filter((name) => present.includes(name)).reverse()) {
    await expectSame(name, manifest, folder);
  }
  for (const name of TOP_LEVEL.filter((name) => incoming.includes(name) && !present.includes(name))) {
    if (!(await moveUnlessTaken(join(unpacked, name), join(folder, name)))) await expectSame(name, manifest, folder);
  }
}

async function expectSame(name: string, manifest: Manifest, folder: string): Promise<void> {
  const encoded = encodeManifest(manifest);
  const members = [{ path: MEMBER.manifest, size: encoded.length, sha256: sha256(encoded) }, ...manifest.files];
  const expected = members.filter(({ path }) => path.split("/")[0] === name);
  if (expected.length === 0) throw notEmpty(`${join(folder, name)} is not part of this hand-off.`);
  for (const member of expected) {
    if (!(await holds(folder, member))) throw notEmpty(`${join(folder, member.path)} differs from this hand-off's.`);
  }
}

async function holds(folder: string, member: ListedFile): Promise<boolean> {
  const file = join(folder, member.path);
  const found = await lstat(file).catch(ifMissing);
  if (!found?.isFile() || found.size !== member.size) return false;
  return sameContent(await measure(lentChunks(file, member.size)), member);
}

/** False if something else, such as a second pick-up, got there first. */
async function moveUnlessTaken(from: string, to: string): Promise<boolean> {
  try {
    return await renamePatiently(from, to);
  } catch (error) {
    if (systemCode(error) !== "EXDEV") throw error;
  }
  // Another file system: copy beside the target, so that the last step is still a rename.
  await sweep(dirname(to));
  const temporary = join(dirname(to), temporaryName());
  return removingAfterwards(temporary, async () => {
    await cp(from, temporary, { recursive: true });
    return renamePatiently(temporary, to);
  });
}

/** Removes the copies that killed pick-ups left. */
async function sweep(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const pid = TEMPORARY.exec(name)?.groups?.pid;
    if (pid && !isRunning(Number(pid))) await rm(join(folder, name), { recursive: true, force: true });
  }
}
