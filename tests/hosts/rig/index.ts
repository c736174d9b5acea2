// Runs a real client against a scripted model, with a throwaway home, a bare environment and a dummy key.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import * as toml from "smol-toml";
import { onTestFinished } from "vitest";
import { isObject } from "../../../src/engine/transcript/lines.ts";
import { shellWord } from "../../../src/engine/wording.ts";
import { ENTRY } from "../../support/sandbox.ts";
import { CLIENTS } from "./clients.ts";
import { ScriptedModel } from "./model.ts";
import { openTerminal } from "./terminal.ts";

export const REAL_HOSTS = Object.keys(CLIENTS);
const CLIENT_TIMEOUT_MS = 300_000;

const commandLine = (words) => words.map((word) => shellWord(word, process.platform)).join(" ");

function merged(base, added) {
  if (!isObject(base) || !isObject(added)) return added;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(added).map(([key, value]) => [key, merged(base[key], value)])),
  };
}

function requireLoopbackOnly() {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.some(({ internal }) => !internal)) {
    throw new Error("Real clients run only where there is no network. Use `npm run test:hosts`.");
  }
}

/**
 * A person from `sandbox()` who uses `host`, in a small git project and with a model of their own. Their PATH has that
 * client, `overtoyou`, and as `node` the Node that runs the tests.
 */
export async function userOf(host, box, name, variables = {}) {
  requireLoopbackOnly();
  const client = CLIENTS[host];
  const programs = { [host]: client.program(), node: [process.execPath], overtoyou: [process.execPath, ENTRY] };
  for (const [command, words] of Object.entries(programs)) {
    chmodSync(box.write(`${name}-bin/${command}`, `#!/bin/sh\nexec ${commandLine(words)} "$@"\n`), 0o755);
  }
  const model = await new ScriptedModel(box.folder(name, "project")).listen();
  onTestFinished(() => model.close());

  const person = box.person(name, {
    PATH: `${box.folder(`${name}-bin`)}:/usr/bin:/bin`,
    TMPDIR: box.folder(`${name}-tmp`),
    LANG: "C.UTF-8",
    TERM: "xterm-256color",
    SHELL: "/bin/bash",
    // A stray request then fails at once.
    HTTPS_PROXY: model.url,
    NO_PROXY: "127.0.0.1,localhost",
    ...client.env(model.url),
    ...variables,
  });
  const { home, project: cwd, env } = person;
  let terminals = 0;

  /** Merges settings into a JSON or TOML file under the home. */
  function configure(path, settings) {
    const format = path.endsWith(".toml") ? toml : JSON;
    const present = existsSync(join(home, path)) ? format.parse(readFileSync(join(home, path), "utf8")) : {};
    box.write(join(name, path), format.stringify(merged(present, settings)));
  }

  /** Runs the client with these arguments. It throws unless the client succeeds or `mayFail` is set. */
  async function runClient(args, { input = "", mayFail = false, ...options } = {}) {
    const child = spawn(host, args, { cwd, timeout: CLIENT_TIMEOUT_MS, ...options, env: { ...env, ...options.env } });
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    if (status !== 0 && !mayFail) throw new Error(`${host} ${args.join(" ")} exited ${status}:\n${stdout}\n${stderr}`);
    return { status, stdout, stderr };
  }

  const user = {
    ...person,
    host,
    model,
    configure,
    client: runClient,
    /** One turn. `session` is an id or "latest"; without it a new session starts. */
    say(prompt, { session, permissive = true, flags = [], ...options } = {}) {
      const { args, input } = client.prompt(prompt, [...(permissive ? client.permissive : []), ...flags], session);
      return runClient(args, { input, ...options });
    },
    compact: () => client.compact(user),
    terminal: (command) => openTerminal(command, { socket: join(box.root, `${name}-${++terminals}.sock`), cwd, env }),
  };

  for (const [path, settings] of Object.entries(client.files(model.url, cwd))) configure(path, settings);
  // Codex runs commands in a login shell, which resets the PATH.
  box.write(`${name}/.profile`, `PATH=${commandLine([env.PATH])}\n`);
  box.write(`${name}/project/README.md`, "# Lantern shop\n");
  box.write(`${name}/project/price.js`, "export const rate = 0.19;\n");
  person.git("init", "--quiet", "--initial-branch=main");
  person.git("add", ".");
  person.git("commit", "--quiet", "--message=Open the shop");
  return user;
}
