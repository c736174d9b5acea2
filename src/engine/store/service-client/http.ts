// Every request of the client and of the service goes out through `request`.
import { setTimeout as pause } from "node:timers/promises";
import pRetry from "p-retry";
import type { Context } from "../../context.ts";
import { Failure } from "../../errors.ts";

const RETRIES = 4;
const LONGEST_RETRY_AFTER_MS = 30_000;
const REMEDY = "Check your network and the store's address (`overtoyou doctor` shows it), then run the command again.";

/** Names a party by its origin alone: the rest of an address can be a signature. */
export const unreachable = (url: URL, cause: string): Failure =>
  new Failure("store-unreachable", `${url.origin} ${cause}.`, { remedy: REMEDY });

/** A fault that may be gone on the next try. */
export class PassingFault extends Failure {
  readonly retryAfterMs: number;

  constructor(url: URL, cause: string, retryAfterMs = 0) {
    super("store-unreachable", `${url.origin} ${cause}.`, { remedy: REMEDY });
    this.retryAfterMs = Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS);
  }
}

export function retrying<T>(attempt: () => Promise<T>, { limits, signal }: Context): Promise<T> {
  return pRetry(attempt, {
    retries: RETRIES,
    minTimeout: limits.serviceRetryMs,
    randomize: true,
    signal,
    shouldRetry: ({ error }) => error instanceof PassingFault && pause(error.retryAfterMs, true, { signal }),
  });
}

export interface Outgoing {
  method?: string | undefined;
  headers?: RequestInit["headers"];
  body?: RequestInit["body"];
  /** A body too large to hold. */
  stream?: AsyncIterable<Uint8Array>;
}

/**
 * Sends one request and hands the answer to `read`. It follows no redirect, and gives up when nothing has moved for a
 * while, however long the whole may take.
 */
export async function request<T>(
  url: URL,
  { method, headers, body, stream }: Outgoing,
  read: (response: Response, body: AsyncIterable<Uint8Array>) => Promise<T>,
  context: Context,
): Promise<T> {
  const stop = new AbortController();
  const stall = setTimeout(() => stop.abort(), context.limits.storeStallMs);
  const signal = AbortSignal.any(context.signal ? [stop.signal, context.signal] : [stop.signal]);

  function fault(error: unknown): never {
    context.signal?.throwIfAborted();
    throw stop.signal.aborted ? new PassingFault(url, "stopped answering") : networkFault(url, error);
  }

  async function* watched(chunks: AsyncIterable<Uint8Array> | null): AsyncIterable<Uint8Array> {
    try {
      for await (const chunk of chunks ?? []) {
        stall.refresh();
        yield chunk;
      }
    } catch (error) {
      fault(error);
    }
  }

  try {
    // With any other `redirect` or `window`, fetch keeps a copy of the body for sending again.
    const guarded = { redirect: "error", window: null, duplex: "half", signal } as const;
    const response = await fetch(url, { method, headers, body: stream ? watched(stream) : body, ...guarded }).catch(
      fault,
    );
    if (response.status === 408 || response.status === 429 || response.status >= 500) {
      const cause = response.status === 429 ? "asked us to slow down" : `is failing (HTTP ${response.status})`;
      throw new PassingFault(url, cause, Number(response.headers.get("retry-after")) * 1000 || 0);
    }
    return await read(response, watched(response.body));
  } finally {
    clearTimeout(stall);
    stop.abort();
  }
}

function networkFault(url: URL, error: unknown): Failure {
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : undefined;
  if (cause?.message === "unexpected redirect")
    return unreachable(url, "answered with a redirect, which is never followed");
  const code = cause && "code" in cause ? ` (${cause.code})` : "";
  if (!/CERT|LEAF_SIGNATURE/.test(code)) return new PassingFault(url, `could not be reached${code}`);
  return new Failure("store-unreachable", `${url.origin} has a certificate that this machine does not accept${code}.`, {
    remedy: "If your organisation issues its own, set NODE_EXTRA_CA_CERTS to its root. Otherwise tell the Operator.",
  });
}

/** Like `fetch`, for an answer that is small enough to hold. */
export function exchange(url: URL, outgoing: Outgoing, context: Context): Promise<Response> {
  return request(
    url,
    outgoing,
    async ({ status, headers }, body) => {
      const chunks = [];
      let size = 0;
      for await (const chunk of body) {
        size += chunk.length;
        if (size > context.limits.serviceAnswerBytes) throw unreachable(url, "gave an answer that is too long");
        chunks.push(chunk);
      }
      return new Response(size > 0 ? Buffer.concat(chunks) : null, { status, headers });
    },
    context,
  );
}

/** Finds our own failure inside the error of a library that called `exchange` for us. */
export function ownFailure(error: unknown): Failure | undefined {
  if (error instanceof Failure) return error;
  return error instanceof Error ? ownFailure(error.cause) : undefined;
}
