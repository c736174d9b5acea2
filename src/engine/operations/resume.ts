import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { pathInside } from "../artifacts/walk.ts";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { readers } from "../hosts/index.ts";
import { HOST_NAMES, type HostName, PASTE_ONLY } from "../hosts/names.ts";
import { findProgram } from "../hosts/program.ts";
import { findSessions, inThisProject } from "../hosts/sessions.ts";
import { projectRoot } from "../project.ts";
import { asPrompt, historyOf } from "../resume/history.ts";
import { withoutMarkup } from "../resume/quotation.ts";
import { isPasteOnly, RESUME_TARGETS, type ResumeTarget } from "../resume/targets.ts";
import type { SessionWriter } from "../resume/writer.ts";
import { oneLine } from "../wording.ts";
import type { Received } from "./receive.ts";

export interface Resumed {
  host: HostName;
  /** The budget that the quoted turns were kept within. */
  tokens: number;
  /** The new session, and the command that continues it. */
  sessionId?: string;
  command?: string[];
  /** In their place, for a host that cannot take in a session: what to paste into it. */
  prompt?: string;
}

const TITLE = { prefix: "Picked up: ", length: 80 };
/** The folder is written out at each mention of the project. */
const LONGEST_FOLDER = 255;

/** Writes a new session of the receiver's own from what was picked up. */
export async function resume(
  received: Received,
  options: { host?: ResumeTarget | undefined },
  context: Context,
): Promise<Resumed> {
  if (options.host && !RESUME_TARGETS.includes(options.host)) {
    throw new Failure("usage", `--resume takes one of ${RESUME_TARGETS.join(", ")}.`);
  }
  const target = options.host ?? (await likelyHost(received, context));
  const host = isPasteOnly(target) ? PASTE_ONLY[target] : target;
  const tokens = context.limits.resumeTokens;
  const cwd = await realpath(context.cwd);
  const project = sendersFolderIn(await projectRoot(cwd, context), received);
  const messages = await historyOf(received, { project, tokens }, context);
  const title = oneLine(TITLE.prefix + received.manifest.session.title.replace(TITLE.prefix, ""), TITLE.length);
  const writer: SessionWriter = (await import(`../hosts/${host}/resume.ts`)).default;
  const written = target === host && (await writer.write({ title: withoutMarkup(title), cwd, messages }, context));
  return { host, tokens, ...(written || { prompt: asPrompt(messages) }) };
}

/** A session can begin below its repository's root. The folder is only quoted, and never becomes the working directory. */
function sendersFolderIn(root: string, { manifest }: Received): string {
  const folder = join(root, manifest.git?.folder ?? "");
  const inside = pathInside(root, folder);
  return inside && inside.length <= LONGEST_FOLDER ? folder : root;
}

/** The one that we run inside; else the last used, in this project first; else one that is installed. */
async function likelyHost({ manifest }: Received, context: Context): Promise<HostName> {
  const running = (await readers()).filter(({ reader }) => reader.running(context.env)).map(({ host }) => host);
  if (running.length === 1 && running[0]) return running[0];
  const sessions = (await findSessions({}, context)).filter(
    ({ host }) => running.length === 0 || running.includes(host),
  );
  const installed = HOST_NAMES.filter((host) => findProgram(host, context));
  const senders = HOST_NAMES.find((host) => host === manifest.session.host);
  const host =
    ((await inThisProject(sessions, context))[0] ?? sessions[0])?.host ??
    running[0] ??
    installed.find((each) => each === senders) ??
    installed[0];
  if (host) return host;
  throw new Failure("host-unavailable", "No host was found on this machine to resume in.", {
    remedy: `Name one after --resume: ${RESUME_TARGETS.join(", ")}.`,
  });
}
