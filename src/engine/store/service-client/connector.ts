// The route on which the host holds the token: the agent calls the service's tools, and we only move the bytes.

import { copyFile, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { z } from "zod";
import { unpack } from "../../bundle/unpack.ts";
import type { Context } from "../../context.ts";
import { Failure, ifMissing } from "../../errors.ts";
import { encodeStored, FORMAT, parseStored } from "../../formats.ts";
import { makePrivateFolder, OWNER_ONLY, withScratch } from "../../scratch.ts";
import { FILE, type Marker } from "../folder/marker.ts";
import { holdingFolder } from "../held.ts";
import type { Draft } from "../store.ts";
import { referredUrl } from "./address.ts";
import { openFirstTrueCopy } from "./copies.ts";
import { type Answer, type Offer, readAnswer, type ServedPublication, TOOLS, type ToolName } from "./protocol.ts";
import { offerOf, upload } from "./transfer.ts";

const OFFER_FILE = "offer.json";
const WHOLE = { recursive: true, force: true };
const heldSchema = z.object({ format: z.literal(FORMAT), offer: z.custom<Offer>(isOffer) });

/** The call for the agent to make. The host may have put a prefix before the tool's name. */
export interface ToolCall {
  tool: "overtoyou_publish";
  arguments: Offer;
}

export interface Relayed {
  /** The tool's answer, as the agent passed it on. */
  answer: string;
  /** The service's address, if it is set here. */
  service: URL | undefined;
}

/** Keeps a bundle until the agent brings a URL for it. Nothing is sent. */
export async function holdForConnector(draft: Draft, context: Context): Promise<ToolCall> {
  const offer = await offerOf(draft, context);
  await hold(offer.sha256, draft.file, OFFER_FILE, { offer }, context);
  return { tool: "overtoyou_publish", arguments: offer };
}

/** Acts on an answer of `overtoyou_publish`: gives the call that confirms the upload, or the finished publication. */
export async function uploadHeld(
  { answer: text, service }: Relayed,
  context: Context,
): Promise<{ next: ToolCall } | { publication: ServedPublication }> {
  const answer = understood("overtoyou_publish", text, "this hand-off");
  if (answer.status === "published") return { publication: answer.publication };
  const folder = join(holdingFolder(context), answer.sha256);
  const bytes = await readFile(join(folder, OFFER_FILE)).catch(ifMissing);
  const offer = bytes && parseStored(bytes, heldSchema, "The bundle that is being held")?.offer;
  if (!offer) {
    throw new Failure("file-not-found", "That answer is about a bundle that is not being held on this machine.", {
      remedy: "Nothing was sent. Start again from `overtoyou hand-off --connector`.",
    });
  }
  await upload(referredUrl(answer.url, service), join(folder, FILE.bundle), offer, context);
  return { next: { tool: "overtoyou_publish", arguments: offer } };
}

/** Acts on an answer of `overtoyou_fetch`: leaves a verified publication's folder, for `pick-up PATH`. */
export function downloadAnswered(
  { answer, service, handle }: Relayed & { handle: string },
  context: Context,
): Promise<{ publication: ServedPublication; path: string }> {
  const { copies } = understood("overtoyou_fetch", answer, handle);
  return withScratch(context, async (scratch) => {
    const [file, unpacked] = [join(scratch, FILE.bundle), join(scratch, "unpacked")];
    async function open(bundle: Readable) {
      await rm(unpacked, WHOLE);
      return unpack(bundle, await makePrivateFolder(unpacked), context);
    }
    const { copy } = await openFirstTrueCopy({ handle, copies, service, file }, open, context);
    const { publication, size, sha256 } = copy;
    const { id, title, published, sender, expires } = publication;
    const marker: Omit<Marker, "format"> = { id, title, size, sha256, published, sender, expires };
    return { publication, path: await hold(handle, file, FILE.marker, marker, context) };
  });
}

function understood<Tool extends ToolName>(tool: Tool, text: string, subject: string): Answer<Tool> {
  const answer = readAnswer(tool, text, subject);
  if (answer) return answer;
  throw new Failure("usage", `What came on standard input is not an answer of the tool ${tool}.`, {
    remedy: "Pass the JSON text that the tool gave, whole and unchanged.",
  });
}

function isOffer(value: unknown): boolean {
  return TOOLS.overtoyou_publish.input.safeParse(value).success;
}

/** Files a bundle and, last, what describes it. What was filed long ago goes. */
async function hold(name: string, bundle: string, file: string, content: object, context: Context): Promise<string> {
  const parent = await makePrivateFolder(holdingFolder(context));
  for (const held of await readdir(parent)) {
    const since = (await stat(join(parent, held)).catch(ifMissing))?.mtimeMs ?? 0;
    if (held === name || context.now().getTime() - since > context.limits.abandonedMs)
      await rm(join(parent, held), WHOLE);
  }
  const folder = await makePrivateFolder(join(parent, name));
  await copyFile(bundle, join(folder, FILE.bundle));
  await writeFile(join(folder, file), encodeStored(content), { mode: OWNER_ONLY.file });
  return folder;
}
