import { describeRefusal, masked, type Refusal } from "../artifacts/inspection.ts";
import { checkDestination } from "../bundle/destination.ts";
import { MEMBER } from "../bundle/manifest.ts";
import { type Packed, pack } from "../bundle/pack.ts";
import { Staging } from "../bundle/staging.ts";
import type { Context } from "../context.ts";
import { digestPage } from "../digest/page.ts";
import { FAILURES, Failure } from "../errors.ts";
import { chooseSession, type SessionChoice } from "../hosts/choose.ts";
import type { HostName } from "../hosts/names.ts";
import type { Redaction } from "../redact/redactor.ts";
import { withScratch } from "../scratch.ts";
import { loadSettings, type Settings, type SettingsOptions, typedPath } from "../settings.ts";
import { parseExpiry } from "../store/expiry.ts";
import { makeHandle } from "../store/handle.ts";
import { openStore } from "../store/open.ts";
import type { ToolCall } from "../store/service-client/connector.ts";
import type { Access, Draft } from "../store/store.ts";
import { describeSkipped, type Skipped } from "../transcript/transcriber.ts";
import { count } from "../wording.ts";
import { type ContentOptions, type Distilled, distil, redactedDigest } from "./distil.ts";

export interface HandOffOptions extends ContentOptions, SessionChoice, SettingsOptions {
  /** Who may read it. A folder store encrypts to them; a service keeps them as its reader list. */
  to?: string[] | undefined;
  acceptKey?: boolean | undefined;
  /** A span such as "14d". */
  expires?: string | undefined;
  /** Sends nothing unless the bundle's id begins with this. */
  expect?: string | undefined;
}

/** What a hand-off holds, whether or not it was sent. */
export interface Contents {
  id: string;
  title: string;
  session: { host: HostName; id: string; events: number; turns: number };
  digest: string;
  /** The sender's note as it travels. */
  note: string | undefined;
  members: { path: string; size: number }[];
  redactions: Redaction[];
  skipped: Skipped;
  allowed: string[];
  unscanned: string[];
  notices: string[];
}

export interface Destination {
  store: string;
  /** True when no store is set, so that nothing leaves this machine. */
  local: boolean;
  access: Access;
}

export interface HandOff extends Contents, Destination {
  handle: string;
  /** The publication's folder, or the service's URL. */
  path: string;
  alreadyPublished: boolean;
  expires: string | undefined;
  /** The line to send to the receiver. There is none for a store on this machine only. */
  line: string | undefined;
}

export interface DryRun extends Contents, Destination {
  /** An encrypted publication's handle is known only once it is encrypted. */
  handle: string | undefined;
  refusals: Refusal[];
  /** What the real run would fail with. */
  failure: Failure | undefined;
  /** Where the members were written. */
  out: string | undefined;
}

interface Prepared {
  contents: Contents;
  draft: Draft;
  refusals: Refusal[];
  failure: Failure | undefined;
}

export async function handOff(options: HandOffOptions, context: Context): Promise<HandOff> {
  const { settings, store, destination } = await reachStore(options, context);
  return withDraft(options, settings, context, async ({ contents, draft, failure }) => {
    if (failure) throw failure;
    context.progress({ step: "Filing it in the store" });
    const { publication, alreadyPublished } = await store.publish(draft);
    const { handle, path, expires } = publication;
    const line = destination.local ? undefined : `Over to you: overtoyou pick-up ${handle}`;
    // A service adds to the reader list of what is already there.
    const readers = publication.readers?.map((name) => ({ name })) ?? destination.access.readers;
    const access = { ...destination.access, readers };
    return { ...contents, ...destination, access, handle, path, alreadyPublished, expires, line };
  });
}

/** The hand-off without its last step. A refusal is returned beside the rest, so that all can be shown at once. */
export async function dryRun(
  options: HandOffOptions & { out?: string | undefined },
  context: Context,
): Promise<DryRun> {
  const { settings, destination } = await reachStore(options, context);
  const wanted = options.out && typedPath(options.out, context);
  if (wanted) await checkDestination(wanted);
  return withDraft(options, settings, context, async ({ contents, draft, refusals, failure }) => {
    const out =
      wanted && !failure
        ? (await (await import("./receive.ts")).unpackTo(draft.file, wanted, context)).path
        : undefined;
    const handle = destination.access.kind === "encrypted" ? undefined : draft.handle;
    return { ...contents, ...destination, handle, refusals, failure, out };
  });
}

/** For an agent that calls a store service's tools itself: packs the bundle, keeps it, and says which call is next. */
export async function handOffByConnector(
  options: HandOffOptions,
  context: Context,
): Promise<Contents & { next: ToolCall }> {
  const { holdForConnector } = await import("../store/service-client/connector.ts");
  return withDraft(options, await loadSettings(options, context), context, async ({ contents, draft, failure }) => {
    if (failure) throw failure;
    return { ...contents, next: await holdForConnector(draft, context) };
  });
}

const audienceOf = ({ to = [], acceptKey = false }: HandOffOptions) => ({ readers: to, acceptKeys: acceptKey });

async function reachStore(options: HandOffOptions, context: Context) {
  const settings = await loadSettings(options, context);
  const store = await openStore(settings, context);
  const access = await store.check(audienceOf(options));
  return {
    settings,
    store,
    destination: { store: store.location, local: settings.store.source === "default", access },
  };
}

/** Packs the bundle in a private folder, and lends it to `use`. */
async function withDraft<T>(
  options: HandOffOptions,
  settings: Settings,
  context: Context,
  use: (prepared: Prepared) => Promise<T>,
): Promise<T> {
  const expires = options.expires === undefined ? undefined : parseExpiry(options.expires, context.now());
  if (options.until !== undefined && !(Number.isInteger(options.until) && options.until > 0)) {
    throw new Failure("usage", "--until takes the number of an event, from 1.", { remedy: "A dry run prints it." });
  }
  const session = await chooseSession(options, context);
  return withScratch(context, async (scratch) => {
    const staging = new Staging(scratch);
    const distilled = await distil(
      { ...options, session, purpose: "hand-off", redaction: settings.redaction },
      staging,
      context,
    );
    const { source, redactor, events, skipped } = distilled;
    if (events === 0) {
      throw new Failure("session-not-understood", "The session holds no conversation yet.", {
        remedy: FAILURES["session-not-found"].remedy,
      });
    }
    const digest = await redactedDigest(source, redactor, context.limits.digestBytes);
    await staging.add(MEMBER.digest, [Buffer.from(digest)]);
    const { session: info, git, redactions, allowed, unscanned, note } = source;
    const packed = await pack(staging, { session: info, git, redactions, allowed, unscanned }, context);
    staging.discardCopies();

    const { id, file, size, sha256 } = packed;
    const { title, turns } = info;
    const sender = await masked(settings.name.value, redactor);
    const page = async (handle: string) => digestPage(digest, { handle, sender, title });
    const draft = {
      id,
      file,
      size,
      sha256,
      title,
      handle: makeHandle(title, id),
      page,
      sender,
      expires,
      audience: audienceOf(options),
    };
    const contents = {
      id,
      title,
      session: { host: session.host, id: await masked(session.id, redactor), events, turns },
      digest,
      note,
      members: packed.manifest.files.map(({ path, size }) => ({ path, size })),
      redactions,
      skipped,
      allowed,
      unscanned,
      notices: noticesOf(distilled),
    };
    const refusals = [...distilled.artifacts.refusals, ...distilled.code.refusals];
    return use({ contents, draft, refusals, failure: refusalOf(distilled) ?? surpriseOf(packed, options.expect) });
  });
}

function noticesOf({ artifacts, code, skipped, source }: Distilled): string[] {
  const { allowed, unscanned } = source;
  return [
    describeSkipped(skipped) && `Left out of the transcript: ${describeSkipped(skipped)}.`,
    unscanned.length > 0 && `Not readable by the scanner, so look for yourself: ${unscanned.join(", ")}`,
    allowed.length > 0 && `Let through by --allow: ${allowed.join(", ")}`,
    ...artifacts.notices,
    ...code.notices,
  ].filter((notice) => typeof notice === "string" && notice !== "") as string[];
}

function refusalOf({ artifacts, code }: Distilled): Failure | undefined {
  const refusals = [...artifacts.refusals, ...code.refusals];
  if (refusals.length === 0) return undefined;
  const files = count(new Set(refusals.map(({ path }) => path)).size, "file was", "files were");
  const message = `${files} refused:\n  ${[...new Set(refusals.map(describeRefusal))].join("\n  ")}`;
  const forArtifacts = artifacts.refusals.length > 0 ? " A refused --artifact must be left out as well." : "";
  const remedy =
    code.refusals.length > 0 ? FAILURES["code-refused"].remedy + forArtifacts : FAILURES["artifact-refused"].remedy;
  return new Failure(artifacts.refusals.length > 0 ? "artifact-refused" : "code-refused", message, {
    remedy,
    details: { refusals },
  });
}

function surpriseOf({ id }: Packed, expected = ""): Failure | undefined {
  if (id.startsWith(expected.trim().toLowerCase())) return undefined;
  return new Failure(
    "changed-since-dry-run",
    "The session, the code or an artifact is no longer what the dry run showed.",
  );
}
