// What the store service and its clients agree on. It lives here because none of the service ships in a Kit.
import { z } from "zod";
import { Failure } from "../../errors.ts";
import { sha256Schema } from "../../formats.ts";
import { LIMITS } from "../../limits.ts";
import { oneLine } from "../../wording.ts";
import { isHandle } from "../handle.ts";

const TITLE_LENGTH = 200;
export const PAGE_SIZE = { usual: 20, most: 250 };
/** The field of the protected-resource metadata that names the client for `login`. */
export const CLIENT_ID_FIELD = "overtoyou_client_id";

const NAME = /^(?:id:[!-~]{1,255}|[^\s\p{C}@,;<>"]{1,64}@[^\s\p{C}@,;<>"]{1,253})$/u;

/** Only ASCII is folded: Unicode's rules would make the Kelvin sign a `k`, and so two mailboxes one. */
export const foldEmail = (email: string): string => email.replace(/[A-Z]/g, (letter) => letter.toLowerCase());

/** Email addresses and `id:SUBJECT`s as people paste them: in quotes or angle brackets, or several with commas. */
export function readerNames(typed: string[]): string[] {
  const names = typed
    .flatMap((list) => list.replace(/(?:"[^"]*"|[^<>",;@])*<([^<>]*)>/g, "$1").split(/[,;]/))
    .map((name) => name.trim().replace(/^(["'])(.*)\1$/, "$2"))
    .filter(Boolean)
    .map((name) => (name.startsWith("id:") ? name : foldEmail(name).replace(/^mailto:/, "")));
  // An empty `--to "$READER"` must not pass for no readers.
  const wrong = names.length === 0 ? typed[0] : names.find((name) => !NAME.test(name));
  if (wrong !== undefined) throw refusal("unknown-reader", oneLine(wrong));
  const distinct = [...new Set(names)];
  if (distinct.length > LIMITS.readers) throw refusal("past-limit", "");
  return distinct;
}

const REFUSALS = {
  "handle-not-found": {
    message: (handle) => `The store service has no hand-off ${handle} that is yours to use in this way.`,
    remedy:
      "Check the handle. Its sender can name you with `overtoyou share`, and alone can share or withdraw it. " +
      "`overtoyou login --status` shows who the service takes you for.",
  },
  withdrawn: { message: (handle) => `${handle} was withdrawn by its sender.` },
  expired: { message: (handle) => `${handle} has expired.` },
  emptied: { message: (handle) => `The store service knows ${handle}, but its bundle is gone from the storage.` },
  "unknown-reader": {
    message: (name) => `"${name}" is not an email address, which is how a store service names a reader.`,
    remedy: "Nothing was changed. Use the address that they sign in with.",
  },
  "past-limit": {
    message: () =>
      `A publication has at most ${LIMITS.readers} readers, and the same content is filed at most ${LIMITS.filings} times.`,
    remedy: "Nothing was changed. Name fewer, or change the content, as with --note.",
  },
  "store-unreachable": {
    message: () => "The store service cannot use its storage just now.",
    remedy: "Try again shortly. If it goes on, tell the service's Operator.",
  },
} satisfies Record<string, { message(subject: string): string; remedy?: string }>;

type RefusalCode = keyof typeof REFUSALS;

/** Both sides word a refusal from its code, so a client never has to show a service's own words. */
export function refusal(code: RefusalCode, subject: string): Failure {
  const { message, ...options } = REFUSALS[code];
  return new Failure(code, message(subject), options);
}

const refusalSchema = z.object({ error: z.object({ code: z.enum(Object.keys(REFUSALS) as RefusalCode[]) }) });

const handle = z.string().refine(isHandle, "is not a handle");
const pastedHandle = z.string().max(1000).describe("The handle that the sender gave");
const sha256 = sha256Schema;
const size = z.int().positive().max(LIMITS.bundleBytes);
/** The format allows any number of decimals, enough to swell a reader's list past what a client takes. */
const time = z.iso.datetime().max(30);
const typedNames = z.array(z.string().max(400)).max(LIMITS.readers).default([]);
const shown = (length: number) => z.string().transform((text) => oneLine(text, length));
const name = shown(320);

const publication = z.object({
  handle,
  state: z.enum(["ready", "withdrawn", "expired"]),
  sender: name,
  published: time,
  expires: time.optional(),
  id: sha256.optional(),
  title: shown(TITLE_LENGTH).optional(),
  size: size.optional(),
  /** Told to the owner only. */
  readers: z.array(name).max(LIMITS.readers).optional(),
});

const copy = z.object({ publication, size, sha256, url: z.string() });

export type ServedPublication = z.infer<typeof publication>;
export type Copy = z.infer<typeof copy>;

/** Hosts put their own prefix before a tool's name, so these are told apart by how they end. */
export const TOOLS = {
  overtoyou_whoami: {
    input: z.object({}),
    output: z.object({ service: name, you: name, emailVerified: z.boolean() }),
  },
  overtoyou_publish: {
    input: z.object({
      handle,
      id: sha256,
      title: shown(TITLE_LENGTH),
      size,
      sha256,
      md5: z.string().regex(/^[0-9a-f]{32}$/),
      readers: typedNames,
      expires: time.optional(),
    }),
    output: z.discriminatedUnion("status", [
      z.object({ status: z.literal("upload"), sha256, url: z.string() }),
      z.object({ status: z.literal("published"), alreadyPublished: z.boolean(), publication }),
    ]),
  },
  overtoyou_fetch: {
    input: z.object({ handle: pastedHandle }),
    output: z.object({ copies: z.array(copy).min(1) }),
  },
  overtoyou_list: {
    input: z.object({
      limit: z.int().positive().max(PAGE_SIZE.most).default(PAGE_SIZE.usual),
      cursor: z.string().max(400).optional().describe("From the page before"),
    }),
    output: z.object({ publications: z.array(publication), cursor: z.string().optional() }),
  },
  overtoyou_share: {
    input: z.object({
      handle: pastedHandle,
      add: typedNames.describe("Email addresses"),
      remove: typedNames.describe("Email addresses"),
    }),
    output: z.object({ publication }),
  },
  overtoyou_withdraw: {
    input: z.object({
      handle: pastedHandle,
      discard: z.boolean().default(false).describe("For a test: do not even keep that it was withdrawn"),
    }),
    output: z.object({ publication }),
  },
  overtoyou_prune: {
    input: z.object({ dryRun: z.boolean().default(false) }),
    output: z.object({ publications: z.array(publication) }),
  },
};

export type ToolName = keyof typeof TOOLS;
export type Arguments<Tool extends ToolName> = z.input<(typeof TOOLS)[Tool]["input"]>;
export type ParsedArguments<Tool extends ToolName> = z.output<(typeof TOOLS)[Tool]["input"]>;
export type Answer<Tool extends ToolName> = z.output<(typeof TOOLS)[Tool]["output"]>;
export type Offer = ParsedArguments<"overtoyou_publish">;

export const TOOL_NAMES = Object.keys(TOOLS) as ToolName[];

/** A tool's answer, or the refusal that it holds about `subject`. It is `undefined` if it is neither. */
export function readAnswer<Tool extends ToolName>(tool: Tool, text: string, subject: string): Answer<Tool> | undefined {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    return undefined;
  }
  const refused = refusalSchema.safeParse(json);
  if (refused.success) throw refusal(refused.data.error.code, subject);
  return TOOLS[tool].output.safeParse(json).data as Answer<Tool> | undefined;
}

export type Guard = Record<string, string>;

/**
 * Some stores obey an `x-amz-copy-source` that was never signed, and so copy any object for whoever holds an upload
 * URL. Signing one of these prevents it, but no one of them suits every store.
 */
export const COPY_GUARDS: Guard[] = [{ "x-amz-copy-source": "none" }, { "x-amz-metadata-directive": "NONE" }];

/** The guard that the service signed into an upload's URL, if its store needs one. */
export function guardOf(url: URL): Guard {
  const signed = url.searchParams.get("X-Amz-SignedHeaders")?.split(";") ?? [];
  return COPY_GUARDS.find((guard) => Object.keys(guard).every((name) => signed.includes(name))) ?? {};
}

/** The headers that are signed into an upload's URL. No store enforces every one, but each enforces enough. */
export const uploadHeaders = (offer: Pick<Offer, "size" | "sha256" | "md5">, guard: Guard): Record<string, string> => ({
  ...guard,
  "content-length": String(offer.size),
  "content-md5": Buffer.from(offer.md5, "hex").toString("base64"),
  "x-amz-checksum-sha256": Buffer.from(offer.sha256, "hex").toString("base64"),
  "if-none-match": "*",
});
