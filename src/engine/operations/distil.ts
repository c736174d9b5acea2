// The one path from a session to what may leave the machine: read, inspect, redact, Digest.
import { stat } from "node:fs/promises";
import { isAbsolute } from "node:path";
import { emptyInspection, type Inspection } from "../artifacts/inspection.ts";
import { MEMBER } from "../bundle/manifest.ts";
import type { Staging } from "../bundle/staging.ts";
import { beginCapture } from "../code/capture.ts";
import type { Context } from "../context.ts";
import { FactCollector, type Facts } from "../digest/facts.ts";
import { type DigestSource, renderDigest } from "../digest/markdown.ts";
import { Failure } from "../errors.ts";
import type { OpenSession } from "../hosts/host.ts";
import { projectRoot } from "../project.ts";
import type { Redacted, Redactor } from "../redact/redactor.ts";
import { senderRedactor } from "../redact/sender.ts";
import { type ScannedSession, scanSession } from "../redact/session.ts";
import type { RedactionSettings } from "../settings.ts";
import type { Event } from "../transcript/events.ts";
import { type Skipped, Transcriber } from "../transcript/transcriber.ts";
import { transcriptChunks } from "../transcript/writing.ts";
import { oneLine, size } from "../wording.ts";

export interface ContentOptions {
  /** Files and folders that travel byte for byte. */
  artifacts?: string[] | undefined;
  note?: string | undefined;
  /** Leaves tool calls, their results and subagents out of the transcript. */
  digestOnly?: boolean | undefined;
  /** False describes the repository and sends none of it. */
  code?: boolean | undefined;
  include?: string[] | undefined;
  exclude?: string[] | undefined;
  allow?: string[] | undefined;
  /** The number of the last event to send. */
  until?: number | undefined;
}

export interface DistilOptions extends ContentOptions {
  session: OpenSession;
  purpose: DigestSource["purpose"];
  redaction: RedactionSettings;
  /** Where the session's repository is, if not in the folder that the session names. */
  project?: string | undefined;
}

export interface Distilled {
  source: DigestSource;
  redactor: Redactor;
  artifacts: Inspection;
  code: Inspection;
  skipped: Skipped;
  /** How many events were read, which is what `until` counts. */
  events: number;
}

const TITLE_LENGTH = 80;

/** Stages the artifacts, the code and, for a hand-off, the transcript. */
export async function distil(options: DistilOptions, staging: Staging, context: Context): Promise<Distilled> {
  const { session, include = [], exclude = [], allow = [] } = options;
  const typedNote = checkedNote(options.note, context);
  const folder = await existingFolder(options.project ?? session.cwd);
  const send = options.code !== false;
  const [redactor, capture] = await Promise.all([
    senderRedactor(options.redaction, await projectRoot(folder ?? context.cwd, context), context),
    folder ? beginCapture({ folder, send, include, exclude, allow }, context) : undefined,
  ]);

  // Pass one learns every value, from all sources, before pass two removes any.
  const transcriber = new Transcriber(session, options.until);
  const scanned = await scanSession(
    transcriber.items((event) => capture?.observe(event)),
    redactor,
    staging.folder,
    context,
    session.bytes,
  );
  const { title, branch } = transcriber.info;
  for (const text of [typedNote, title, branch]) if (text) await redactor.learn(text);
  const artifacts = await stageArtifacts(options.artifacts ?? [], allow, redactor, staging, context);
  const code = await capture?.finish(redactor, staging);

  const collector = new FactCollector();
  const events = collected(scanned, collector, options.digestOnly === true);
  if (options.purpose === "hand-off") await staging.add(MEMBER.transcript, transcriptChunks(events));
  else for (const _ of events);
  const facts = collector.finish();

  const note = typedNote && (await redactor.redact(transcriber.paths.text(typedNote), "note"));
  const info = {
    ...transcriber.info,
    title: await titleOf(title, facts, redactor),
    ...(branch && { branch: await redactor.redact(branch, "branch") }),
    digestOnly: options.digestOnly === true,
  };
  const absent =
    send && !folder && session.cwd ? ["No code travels: the session's folder is not on this machine."] : [];
  return {
    source: {
      facts,
      session: info,
      git: code?.state,
      note,
      artifacts: staging.members.flatMap(({ path }) => /^artifacts\/(.+)/s.exec(path)?.[1] ?? []).sort(),
      redactions: redactor.redactions(),
      allowed: [...artifacts.allowed, ...(code?.allowed ?? [])],
      unscanned: [...artifacts.unscanned, ...(code?.unscanned ?? [])],
      purpose: options.purpose,
    },
    redactor,
    artifacts,
    code: code ?? { ...emptyInspection(), notices: absent },
    skipped: transcriber.skipped,
    events: info.events,
  };
}

/** The Digest cuts and joins redacted text, and two clean halves can make a key, so it is scanned once more. */
export async function redactedDigest(source: DigestSource, redactor: Redactor, budget: number): Promise<Redacted> {
  for (let room = budget; ;) {
    const digest = await redactor.redact(renderDigest(source, room), "Digest");
    const excess = Buffer.byteLength(digest) - budget;
    if (excess <= 0) return digest;
    room -= excess;
    if (room <= 0) throw new Failure("past-limit", `The Digest does not fit in ${size(budget)}.`);
  }
}

function checkedNote(note: string | undefined, { limits }: Context): string | undefined {
  if (note && Buffer.byteLength(note) > limits.noteBytes) {
    throw new Failure("past-limit", `The note is longer than ${size(limits.noteBytes)}.`, {
      remedy: "Shorten it, and send the long text as an artifact.",
    });
  }
  return note?.replace(/\r\n?/g, "\n").trim() || undefined;
}

async function existingFolder(path: string | undefined): Promise<string | undefined> {
  const stats = path && isAbsolute(path) ? await stat(path).catch(() => undefined) : undefined;
  return stats?.isDirectory() ? path : undefined;
}

async function stageArtifacts(
  paths: string[],
  allow: string[],
  redactor: Redactor,
  staging: Staging,
  context: Context,
) {
  if (paths.length === 0) return emptyInspection();
  const { collectArtifacts } = await import("../artifacts/collect.ts");
  return collectArtifacts({ paths, allow }, redactor, staging, context);
}

const isToolTraffic = (event: Event) =>
  event.type === "call" || event.type === "result" || event.subagent !== undefined;

/** The events that travel. The collector sees them all. */
function* collected(scanned: ScannedSession, collector: FactCollector, digestOnly: boolean) {
  for (const event of scanned.events()) {
    collector.add(event);
    if (!(digestOnly && isToolTraffic(event))) yield event;
  }
}

/** The host's title, else the goal's first heading, else its opening words. */
async function titleOf(hostTitle: string, facts: Facts, redactor: Redactor): Promise<string> {
  const whole = hostTitle ? await redactor.redact(hostTitle, "title") : (facts.goal?.text ?? "");
  const heading = /^(?:[^\n]{0,80}\n+)?#{1,3} +(?:Plan: )?([^\n]+)/.exec(whole)?.[1];
  const line = await redactor.redact(oneLine(heading ?? whole, 4 * TITLE_LENGTH), "title");
  if (line.length <= TITLE_LENGTH) return line || "Untitled session";
  const cut = oneLine(line, TITLE_LENGTH);
  // Half a word can be another word, and half a number is another number.
  return /^.{20,}?(?=[.?!] )/.exec(cut)?.[0] ?? cut.replace(/(?: \S{0,30}|\[[^\]]*)…$/, "…");
}
