// Runs the built command as a user would: its own process, a throwaway home, a bare environment.
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { createContext } from "../../src/engine/context.ts";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const ENTRY = join(REPOSITORY, "dist", "overtoyou.mjs");
export const fixture = (...path) => join(REPOSITORY, "fixtures", ...path);

export const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();

export const textUnder = (folder) =>
  filesUnder(folder)
    .map((file) => readFileSync(file, "utf8"))
    .join("\n");

/** A scratch folder that goes when the test ends. Outside a test, pass `afterAll` or the like. */
export function sandbox(whenDone = onTestFinished) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "overtoyou-")));
  // A hook's detached job may still be writing there, which fails the removal.
  whenDone(() => vi.waitFor(() => rmSync(root, { recursive: true, force: true }), 30_000));

  function folder(...path) {
    mkdirSync(join(root, ...path), { recursive: true });
    return join(root, ...path);
  }

  function write(path, content) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
    return join(root, path);
  }

  const store = folder("store");

  /** Someone with a home and a project folder of their own, and the shared store set. */
  function person(name, variables = {}) {
    const home = folder(name);
    const project = folder(name, "project");
    const { PATH, SystemRoot } = process.env;
    const env = {
      PATH,
      SystemRoot,
      HOME: home,
      USERPROFILE: home,
      OVERTOYOU_NAME: name,
      OVERTOYOU_STORE: store,
      ...variables,
    };

    const run = (args, options = {}) =>
      new Promise((resolve) => {
        const settings = { cwd: project, maxBuffer: 1 << 28, ...options, env: { ...env, ...options.env } };
        const child = execFile(process.execPath, [options.entry ?? ENTRY, ...args], settings, (_, stdout, stderr) =>
          resolve({ status: child.exitCode, stdout, stderr }),
        );
        child.stdin.on("error", () => {}).end(options.input ?? "");
      });

    /** The `--json` result, with the exit code as `status`. */
    async function json(args, options) {
      const { status, stdout, stderr } = await run([...args, "--json"], options);
      if (!stdout) throw new Error(`${args[0]} exited ${status} with no result: ${stderr}`);
      return { status, ...JSON.parse(stdout) };
    }

    const identity = ["-c", `user.name=${name}`, "-c", `user.email=${name}@example.invalid`];
    const git = (...args) =>
      execFileSync("git", [...identity, ...args], { cwd: project, env, encoding: "utf8", stdio: "pipe" }).trim();
    const context = (options) => createContext({ env, cwd: project, ...options });
    return { name, home, project, env, run, json, git, context };
  }

  return { root, store, folder, write, person };
}
