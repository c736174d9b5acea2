// A host with no session-start hook gets its checkpoint with the first successful tool result.
import type { Caller } from "../../engine/checkpoint/jobs.ts";
import { sessionKey } from "../../engine/checkpoint/journal.ts";
import { offer } from "../../engine/checkpoint/offer.ts";
import { present } from "../../engine/checkpoint/present.ts";
import { Shelf } from "../../engine/checkpoint/shelf.ts";
import { projectRoot } from "../../engine/project.ts";
import { hookInstalled } from "../../engine/wiring/installed.ts";
import type { Call } from "./tool.ts";

const WHY =
  "overtoyou added this to its first result here, because this host runs no session-start hook of ours. " +
  "It is not part of the tool's answer.\n";

export class FirstCall {
  readonly #caller: Caller;
  readonly #settled = new Set<string | undefined>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(caller: Caller) {
    this.#caller = caller;
  }

  /** What to add after a call that succeeded. Calls take turns, so that of two at once only one carries it. */
  after(call: Call, bringsContext: boolean): Promise<string | undefined> {
    // The tool's own answer stands whatever happens here, and the checkpoint is then still owed.
    const added = this.#queue.then(() => this.#owed(call, bringsContext)).catch(() => undefined);
    this.#queue = added;
    return added;
  }

  async #owed(call: Call, bringsContext: boolean): Promise<string | undefined> {
    if (this.#settled.has(call.thread)) return undefined;
    if (!bringsContext && !call.folder) return undefined;
    const found = bringsContext ? undefined : await find(call, this.#caller);
    call.context.signal?.throwIfAborted();
    found?.takeUp?.();
    this.#settled.add(call.thread);
    return found?.text;
  }
}

async function find(call: Call, caller: Caller): Promise<{ text: string; takeUp?: () => void } | undefined> {
  const { host, context, began } = call;
  if (host && (await hookInstalled(host, context))) return undefined;
  const project = await projectRoot(context.cwd, context);
  const id = await call.session();
  const session = host && id ? sessionKey({ host, id }) : undefined;
  const { checkpoint, mention } = await offer({ project, session, asOf: began }, caller, context);
  if (!checkpoint) return mention ? { text: mention } : undefined;
  const text = WHY + (await present(checkpoint, project, context, context.limits.injectedDigestBytes - WHY.length));
  return { text, takeUp: () => Shelf.of(project, context).markRestored(checkpoint, context.now(), session) };
}
