// Two people's clones, and the code's way from one to the other with no bundle in between.
import {
  chmodSync,
  cpSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { byPath } from "../../src/engine/bundle/names.ts";
import { Staging } from "../../src/engine/bundle/staging.ts";
import { applyCode } from "../../src/engine/code/apply.ts";
import { beginCapture } from "../../src/engine/code/capture.ts";
import { compareCheckout } from "../../src/engine/code/compare.ts";
import { gitStateSchema } from "../../src/engine/code/state.ts";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { sandbox } from "./sandbox.ts";

export const posix = process.platform !== "win32";
export const numbered = (count, word = "line") =>
  Array.from({ length: count }, (_, n) => `${word} ${n + 1}\n`).join("");

/** Each value is content, `{ link }`, `{ script }` for an executable, or `null` to remove the path. */
export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(root, path);
    rmSync(file, { recursive: true, force: true });
    if (content === null) continue;
    mkdirSync(dirname(file), { recursive: true });
    if (typeof content.link === "string") symlinkSync(content.link, file);
    else writeFileSync(file, content.script ?? content);
    if (content.script !== undefined) chmodSync(file, 0o755);
  }
}

/** Every file's kind and bytes, for comparing two working trees or one with its earlier self. */
export function treeOf(root, folder = "") {
  const entries = readdirSync(join(root, folder)).filter((name) => name !== ".git");
  return Object.assign(
    {},
    ...entries.map((name) => {
      const path = folder ? `${folder}/${name}` : name;
      const stats = lstatSync(join(root, path));
      if (stats.isDirectory()) return treeOf(root, path);
      if (stats.isSymbolicLink()) return { [path]: `-> ${readlinkSync(join(root, path))}` };
      return { [path]: (stats.mode & 0o100 ? "executable: " : "") + readFileSync(join(root, path), "latin1") };
    }),
  );
}

function checkout(box, name) {
  const person = box.person(name, { GIT_CONFIG_NOSYSTEM: "1" });
  const write = (files) => writeFiles(person.project, files);
  function commit(message, files = {}) {
    write(files);
    person.git("add", "--all");
    person.git("commit", "--quiet", "--allow-empty", "--message", message);
  }
  const read = (path) => readFileSync(join(person.project, path), "utf8");
  return { ...person, write, commit, read, tree: () => treeOf(person.project) };
}

/** Ana and Ben both have `files`, which count as pushed. With no `files`, each has an empty repository. */
export function checkouts(files, { whenDone, init = [] } = {}) {
  const box = sandbox(whenDone);
  const [ana, ben] = [checkout(box, "ana"), checkout(box, "ben")];
  ana.git("init", "--quiet", "--template=", "--initial-branch=main", ...init);
  const push = () => ana.git("update-ref", "refs/remotes/origin/main", "HEAD");
  if (files) {
    ana.commit("Start", files);
    ana.git("remote", "add", "origin", "https://git.example.invalid/team/app.git");
    push();
  }
  cpSync(ana.project, ben.project, { recursive: true, verbatimSymlinks: true });

  /** What a receiver would have unpacked, given the patches' bytes. */
  function delivered(state, patches) {
    const path = mkdtempSync(join(box.root, "received-"));
    writeFiles(path, patches);
    const listed = Object.entries(patches).map(([member, bytes]) => ({ path: member, size: bytes.length }));
    return { path, manifest: { git: gitStateSchema.parse(state), files: listed.sort(byPath) } };
  }

  async function send({ calls = [], events = [], redactor = new Redactor(), context, ...options } = {}) {
    const settings = { folder: ana.project, send: true, include: [], exclude: [], allow: [], ...options };
    const capture = await beginCapture(settings, ana.context(context));
    const shell = (call) => (typeof call === "string" ? { kind: "shell", command: call } : call);
    for (const event of events) capture.observe(event);
    for (const [id, call] of calls.entries()) capture.observe({ type: "call", id: `c${id}`, ...shell(call) });
    const staging = new Staging(mkdtempSync(join(box.root, "staging-")));
    const result = await capture.finish(redactor, staging);
    const patches = Object.fromEntries(staging.members.map(({ path, file }) => [path, readFileSync(file)]));
    const sent = result.state.changes.filter((change) => change.sent).map(({ path }) => path);
    return { ...result, ...delivered(result.state, patches), patches, sent, text: Object.values(patches).join("") };
  }

  const apply = (received, options) => applyCode(received, { trust: [], ...options }, ben.context());
  const compare = async (received) =>
    (await compareCheckout(received, ben.context())).differences.map(({ kind }) => kind);
  return { box, ana, ben, push, send, delivered, apply, compare };
}
