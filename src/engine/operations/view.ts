import { createWriteStream } from "node:fs";
import { rename, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { MEMBER } from "../bundle/manifest.ts";
import { readDigest, readTranscript } from "../bundle/read.ts";
import type { Context } from "../context.ts";
import { Failure, ifMissing } from "../errors.ts";
import { makePrivateFolder, OWNER_ONLY, removingAfterwards } from "../scratch.ts";
import { typedPath } from "../settings.ts";
import { type ReceiveOptions, receive } from "./receive.ts";

export interface ViewOptions extends Omit<ReceiveOptions, "out"> {
  /** A new file. Without it, the page goes in the user's state folder. */
  out?: string | undefined;
}

/** Writes a hand-off as one self-contained page. It does not open it. */
export async function view(
  options: ViewOptions,
  context: Context,
): Promise<{ handle: string; path: string; size: number }> {
  const out = options.out === undefined ? undefined : await newFile(typedPath(options.out, context));
  const received = await receive({ ...options, out: undefined }, context);
  const { handle, manifest } = received;
  const path = out ?? join(await makePrivateFolder(join(context.stateFolder, "pages")), `${handle}.html`);
  const { viewPage } = await import("../digest/pages/view-page.ts");
  const page = viewPage({
    digest: await readDigest(received),
    label: { ...received, title: manifest.session.title },
    events: readTranscript(received, context),
    transcript: {
      bytes: manifest.files.find((file) => file.path === MEMBER.transcript)?.size ?? 0,
      events: manifest.session.events,
    },
  });
  context.progress({ step: "Writing the page" });
  const partial = `${path}.${process.pid}.partial`;
  await removingAfterwards(partial, async () => {
    await pipeline(page, createWriteStream(partial, { flags: "wx", mode: OWNER_ONLY.file, highWaterMark: 1 << 20 }));
    await rename(partial, path);
  });
  return { handle, path, size: (await stat(path)).size };
}

async function newFile(path: string): Promise<string> {
  if (await stat(path).catch(ifMissing)) {
    throw new Failure("output-not-empty", `${path} is already there.`, { remedy: "Name a new file for --out." });
  }
  if (!(await stat(dirname(path)).catch(ifMissing)))
    throw new Failure("file-not-found", `There is no folder ${dirname(path)}.`);
  return path;
}
