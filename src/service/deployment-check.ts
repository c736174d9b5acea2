import { spawn } from "node:child_process";
import { once } from "node:events";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Context } from "../engine/context.ts";
import { Failure, type FailureCode, ifMissing } from "../engine/errors.ts";
import { exchange } from "../engine/store/service-client/http.ts";
import { describeService } from "../engine/store/service-client/metadata.ts";
import { ENV_FILE, PROGRAM } from "./deployment.ts";
import { HEALTH_PATH } from "./endpoints.ts";

type Started = { ok: true; url: string; listening: string };
type Failed = { ok: false; error: { code: FailureCode; message: string; remedy: string } };

export interface Checked {
  name: string;
  url: string;
  issuer: string;
  /** Whether `login` can work, as opposed to only a host's own sign-in. */
  hasLoginClient: boolean;
}

/** Runs the folder's own program from the folder's own `.env`, on a free loopback port, and asks it who it is. */
export async function checkDeployment(
  { folder, name }: { folder: string; name?: string | undefined },
  context: Context,
): Promise<Checked> {
  const [program, settings] = [join(folder, PROGRAM), join(folder, ENV_FILE)];
  await requireFile(program, "Write the folder with `overtoyou serve init`.");
  await requireFile(settings, "Copy .env.example to .env there, and fill it in.");

  // Our own variables would hide a gap in the file.
  const env = Object.fromEntries(Object.entries(context.env).filter(([key]) => !key.startsWith("OVERTOYOU_")));
  const flags = ["--env", settings, "--host", "127.0.0.1", "--port", "0", "--json"];
  const server = spawn(process.execPath, [program, "serve", ...flags], { env, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "close");
  try {
    const { value: line } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    if (!line) throw new Failure("check-failed", `${program} ended without a word.`, { remedy: "Write it again." });
    const result: Started | Failed = JSON.parse(line);
    if (!result.ok) throw new Failure(result.error.code, result.error.message, result.error);
    return await question(new URL(result.url), result.listening, name, context);
  } finally {
    server.kill();
    await ended;
  }
}

async function question(url: URL, listening: string, expected: string | undefined, context: Context): Promise<Checked> {
  const copy = new URL(url.pathname, listening);
  const health = await exchange(new URL(HEALTH_PATH, copy), {}, context);
  const anonymous = await exchange(copy, { method: "POST" }, context);
  if (!health.ok || anonymous.status !== 401) {
    const seen = `HTTP ${health.status} for its health and ${anonymous.status} for a call with no token`;
    throw new Failure("check-failed", `The service started, but gave ${seen}.`, { remedy: "Write the folder again." });
  }
  const { name, issuer, clientId } = await describeService(url, context, copy);
  if (expected !== undefined && name !== expected) {
    throw new Failure("check-failed", `The service answers to "${name}", not to "${expected}".`, {
      remedy: "Set OVERTOYOU_SERVICE_NAME in .env to the name in the Plan.",
    });
  }
  return { name, url: url.href, issuer: issuer.href, hasLoginClient: clientId !== undefined };
}

async function requireFile(file: string, remedy: string): Promise<void> {
  if (!(await stat(file).catch(ifMissing))) throw new Failure("file-not-found", `${file} is not there.`, { remedy });
}
