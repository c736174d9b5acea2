import { isUtf8 } from "node:buffer";
import type { Context } from "../context.ts";
import { Allowance, encrypted, type OpenContainer, type Part, Unreadable } from "./containers/container.ts";
import { credentialFileObjection } from "./credential-files.ts";
import { type Container, endsInPdf, holdsCompressed, recognise } from "./formats.ts";
import { isText, isUtf16, mailAttachments, mailText, notebookCells, readableRuns, textPieces } from "./texts.ts";

/** `within` leads from the file to a place inside it: `["logs.zip", "app.log"]`. */
export type Layer = { within: string[] } & (
  | {
      text: Iterable<string>;
      /** Whether its lines are lines that a person could look up. */
      numbered: boolean;
      /** A second reading of the same bytes, which is not needed once the first has found something. */
      again?: true;
    }
  | { rule: string; reason: string }
  | { unscanned: true }
);

const OPENERS: Record<Container, () => Promise<{ default: OpenContainer }>> = {
  zip: () => import("./containers/zip.ts"),
  gzip: () => import("./containers/gzip.ts"),
  tar: () => import("./containers/tar.ts"),
  pdf: () => import("./containers/pdf.ts"),
};

interface Position {
  within: string[];
  /** The containers around these bytes, outermost first. */
  around: Container[];
  allowance: Allowance;
}

/** Every text that a file holds, and every reason why some of it cannot be read or must not travel. */
export const unfold = (bytes: Buffer, context: Context): AsyncGenerator<Layer> =>
  layers(bytes, { within: [], around: [], allowance: new Allowance(context.limits) }, context);

async function* layers(bytes: Buffer, position: Position, context: Context): AsyncGenerator<Layer> {
  context.signal?.throwIfAborted();
  const { within } = position;
  const known = recognise(bytes);
  if (!known) {
    yield* plainLayers(bytes, position, context);
    if (endsInPdf(bytes)) yield* latePdfLayers(bytes, position, context);
    return;
  }
  switch (known.format) {
    case "key-store":
      return yield { within, rule: "key-store", reason: `is ${known.name}` };
    case "encrypted":
      return yield { within, rule: "encrypted", reason: encrypted().message };
    case "other-archive":
      return yield { within, rule: "unreadable", reason: `is an archive that the scanner cannot open (${known.name})` };
    default:
      yield* containerLayers(bytes, known.format, known.name, position, context);
      // Headers, comments, padding and whatever follows the end travel too.
      yield { within, text: readableRuns(bytes), numbered: false, again: true };
  }
}

async function* plainLayers(bytes: Buffer, position: Position, context: Context): AsyncGenerator<Layer> {
  const { within } = position;
  if (!isText(bytes)) {
    yield { within, unscanned: true };
    yield { within, text: readableRuns(bytes), numbered: false };
    return;
  }
  yield { within, text: textPieces(bytes), numbered: true };
  if (holdsCompressed(bytes)) yield { within, unscanned: true };
  // Appending to a file on Windows can mix UTF-16 with UTF-8.
  if (isUtf16(bytes) || bytes.includes(0)) yield { within, text: readableRuns(bytes), numbered: false, again: true };
  if (bytes.includes("quoted-printable")) yield { within, text: mailText(bytes), numbered: false, again: true };
  for (const [index, cell] of notebookCells(bytes).entries()) {
    yield { within: [...within, `cell ${index + 1}`], text: [cell], numbered: false, again: true };
  }
  let number = 0;
  for (const attachment of mailAttachments(bytes)) {
    yield* layers(attachment, { ...position, within: [...within, `attachment ${++number}`] }, context);
  }
}

async function* latePdfLayers(bytes: Buffer, position: Position, context: Context): AsyncGenerator<Layer> {
  const { within } = position;
  for await (const layer of containerLayers(bytes, "pdf", "PDF", position, context)) {
    // A log can quote pieces of a PDF, and all its text has been read.
    const isQuote = "rule" in layer && layer.rule === "unreadable" && layer.within === within && isUtf8(bytes);
    yield isQuote ? { within, unscanned: true } : layer;
  }
}

/** A tar in a gzip is one archive. */
const depthOf = (containers: Container[]): number =>
  containers.filter((format, index) => format !== "tar" || containers[index - 1] !== "gzip").length;

async function* containerLayers(
  bytes: Buffer,
  format: Container,
  formatName: string,
  { within, around: outer, allowance }: Position,
  context: Context,
): AsyncGenerator<Layer> {
  const around = [...outer, format];
  const deepest = context.limits.archiveDepth;
  if (depthOf(around) > deepest) {
    return yield { within, rule: "archive-past-limit", reason: `is nested more than ${deepest} archives deep` };
  }
  const open = (await OPENERS[format]()).default;
  for await (const part of orUnreadable(open(bytes, allowance), formatName)) {
    if (part instanceof Unreadable) return yield { within, rule: part.rule, reason: part.message };
    const inner = part.name === undefined ? within : [...within, part.name];
    if ("text" in part) yield { within: inner, text: [part.text], numbered: false };
    else if ("picture" in part) yield { within: inner, unscanned: true };
    else {
      const objection = credentialFileObjection(part.name ?? "");
      if (objection) yield { ...objection, within: inner };
      yield* layers(part.bytes, { within: inner, around, allowance }, context);
    }
  }
}

/** A parser's own message is dropped, since it can quote the file. */
async function* orUnreadable(parts: AsyncIterable<Part>, formatName: string): AsyncGenerator<Part | Unreadable> {
  try {
    yield* parts;
  } catch (error) {
    yield error instanceof Unreadable
      ? error
      : new Unreadable("unreadable", `is a ${formatName} that cannot be read to its end`);
  }
}
