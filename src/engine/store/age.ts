// The age format, through typage. It is slow to load, so only a private hand-off imports this file.
import { Decrypter, Encrypter } from "age-encryption";
import { ByteReader } from "../bundle/byte-reader.ts";
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { badIdentity, readIdentity } from "./identity.ts";

/** Room for some 600 keys. typage would read a header of any length, and try each key in it. */
const HEADER_BYTES = 64 << 10;
const HEADER_END = "\n--- ";

/** It reads nothing ahead, and a pipe asks for a chunk only once it is done with the last. So chunks can be lent. */
const webStream = (chunks: AsyncIterable<Uint8Array>) => ReadableStream.from(chunks) as ReadableStream<Uint8Array>;

function encrypterFor(keys: string[]): Encrypter {
  const encrypter = new Encrypter();
  for (const key of keys) encrypter.addRecipient(key);
  return encrypter;
}

export const encrypt = (chunks: AsyncIterable<Uint8Array>, keys: string[]): Promise<AsyncIterable<Uint8Array>> =>
  encrypterFor(keys).encrypt(webStream(chunks));

export async function isUsableKey(key: string): Promise<boolean> {
  try {
    return Boolean(await encrypterFor([key]).encrypt(""));
  } catch {
    return false;
  }
}

async function ownDecrypter(context: Context): Promise<Decrypter> {
  const identity = await readIdentity(context);
  const decrypter = new Decrypter();
  try {
    if (identity) decrypter.addIdentity(identity.secret);
  } catch {
    throw badIdentity(context);
  }
  // Asked last, so only when no key of ours has opened the file.
  decrypter.addIdentity({
    unwrapFileKey() {
      throw new Failure("not-for-you", "This hand-off is encrypted, and not to a key that is on this machine.", {
        remedy: "Run `overtoyou init` here if you have not, then ask the sender to hand it off again --to your name.",
      });
    },
  });
  return decrypter;
}

const damaged = () => new Failure("damaged-bundle", "The encrypted bundle is corrupt or cut short.");

/** Plaintext comes before a cut is noticed, so act on it only once it has ended. */
export async function* decrypt(source: AsyncGenerator<Uint8Array>, context: Context): AsyncGenerator<Uint8Array> {
  const decrypter = await ownDecrypter(context);
  try {
    const input = new ByteReader(source);
    const start = Buffer.from((await input.next(HEADER_BYTES)) ?? []);
    if (!start.includes(HEADER_END)) throw damaged();
    input.putBack(start);
    yield* await decrypter.decrypt(webStream(input.rest()));
  } catch (error) {
    throw error instanceof Failure ? error : damaged();
  } finally {
    await source.return(undefined);
  }
}
