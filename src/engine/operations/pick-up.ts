import { readDigest } from "../bundle/read.ts";
import type { Applied, ApplyOptions } from "../code/apply.ts";
import type { Comparison } from "../code/compare.ts";
import type { Context } from "../context.ts";
import { showDigest } from "../digest/show.ts";
import { Failure } from "../errors.ts";
import type { ResumeTarget } from "../resume/targets.ts";
import { type Received, type ReceiveOptions, receive } from "./receive.ts";
import type { Resumed } from "./resume.ts";

export interface PickUpOptions extends ReceiveOptions, Partial<ApplyOptions> {
  /** Brings the working tree around the working directory to the sender's state. */
  apply?: boolean | undefined;
  /** Writes a session for this host; `true` chooses the host. */
  resume?: ResumeTarget | boolean | undefined;
}

export interface PickUp extends Received, Comparison {
  /** As it is shown, with the handle and the sender. It is another person's text: frame it before a model reads it. */
  digest: string;
  applied: Applied | undefined;
  resumed: Resumed | undefined;
}

export async function pickUp(options: PickUpOptions, context: Context): Promise<PickUp> {
  const { trust = [], confirm } = options;
  if (trust.length > 0 && !options.apply)
    throw new Failure("usage", "--trust goes with --apply.", { remedy: "Add --apply." });
  const received = await receive(options, context);
  const digest = showDigest(await readDigest(received), received);
  const applied = options.apply
    ? await (await import("../code/apply.ts")).applyCode(received, { trust, confirm }, context)
    : undefined;
  const comparison =
    received.manifest.git && !applied
      ? await (await import("../code/compare.ts")).compareCheckout(received, context)
      : { differences: [], canApply: false };
  const host = typeof options.resume === "string" ? options.resume : undefined;
  const resumed = options.resume ? await (await import("./resume.ts")).resume(received, { host }, context) : undefined;
  return { ...received, ...comparison, digest, applied, resumed };
}
