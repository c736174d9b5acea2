// From the names after `--to` to the keys that a bundle is encrypted to.
import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import type { Settings } from "../settings.ts";
import { count, oneLine } from "../wording.ts";
import { isUsableKey } from "./age.ts";
import { readIdentity } from "./identity.ts";
import { type Enrolment, enrol, enrolments, fingerprintOf, foldName } from "./keys.ts";
import { pin, pinnedKeys } from "./pins.ts";
import type { Access, Audience } from "./store.ts";

const NAME_LENGTH = 60;
const NAMES_SHOWN = 20;

export interface Readers {
  shown: Access["readers"];
  /** Pins the keys that were shown, and gives them together with this machine's own. */
  accept(): Promise<string[]>;
}

interface Reader {
  name: string;
  keys: string[];
  /** Absent for a key that the sender typed, and before a name's first use. */
  pinned?: string[] | undefined;
}

/** Text that holds a key is never looked up as a name, under which anyone could have filed a key of their own. */
const isKey = (reader: string) => /age1[02-9ac-hj-np-z]{20}/.test(asKey(reader));

/** Pasting adds quotes, a full stop, line breaks and unseen marks. */
const asKey = (reader: string) => foldName(reader).replace(/[^0-9a-z]/g, "");

/** Changes nothing until `accept`, so that a dry run pins no key. */
export async function findReaders(audience: Audience, settings: Settings, context: Context): Promise<Readers> {
  const store = settings.store.value;
  if (audience.readers.some((reader) => /AGE-SECRET-KEY/i.test(reader))) {
    throw new Failure("unknown-reader", "--to was given a secret key. It takes a name, or a public age1... key.");
  }
  const enrolled = await enrolments(store, context);
  const wanted = new Map(audience.readers.map((reader) => [foldName(reader), reader.trim()]));
  wanted.delete(foldName(settings.name.value));
  const others = await Promise.all(
    [...wanted.values()].map((name) => (isKey(name) ? typedKey(name) : person(name, enrolled, store, context))),
  );
  const readers = [...others, await sender(settings, enrolled, context)];
  if (!audience.acceptKeys) refuseNewKeys(readers);
  return {
    shown: readers.map(({ name, keys }) => ({ name, fingerprints: keys.map(fingerprintOf) })),
    async accept() {
      const own = await enrol(settings, context);
      for (const { name, keys } of readers) if (!isKey(name)) await pin(store, name, keys, context);
      return [...new Set([...readers.flatMap(({ keys }) => keys), own.key])];
    },
  };
}

async function typedKey(typed: string): Promise<Reader> {
  const key = asKey(typed);
  if (await isUsableKey(key)) return { name: key, keys: [key] };
  throw new Failure("unknown-reader", `${oneLine(key, NAME_LENGTH + 2)} is not a valid age key.`, {
    remedy: "Copy the whole key again, and give --to one key and nothing else.",
  });
}

async function keysUnder(name: string, enrolled: Enrolment[]): Promise<string[]> {
  const keys = new Set(enrolled.filter((each) => foldName(each.name) === foldName(name)).map(({ key }) => key));
  for (const key of keys) if (!(await isUsableKey(key))) keys.delete(key);
  return [...keys].sort();
}

async function person(name: string, enrolled: Enrolment[], store: string, context: Context): Promise<Reader> {
  const keys = await keysUnder(name, enrolled);
  if (keys.length > 0) return { name, keys, pinned: await pinnedKeys(store, name, context) };
  const known = [...new Set(enrolled.map((each) => oneLine(each.name, NAME_LENGTH)))].sort().slice(0, NAMES_SHOWN);
  const hint = known.length > 0 ? ` It has keys for: ${known.join(", ")}.` : "";
  throw new Failure("unknown-reader", `The store has no key for "${name}".${hint}`, {
    remedy: /[,;]/.test(name) ? "Give --to once for each person." : undefined,
  });
}

/** The sender's name has no first use on trust: any key but this machine's has to be accepted. */
async function sender({ name, store }: Settings, enrolled: Enrolment[], context: Context): Promise<Reader> {
  const identity = await readIdentity(context);
  const own = identity ? [identity.key] : [];
  return {
    name: name.value,
    keys: [...new Set([...own, ...(await keysUnder(name.value, enrolled))])],
    pinned: [...own, ...((await pinnedKeys(store.value, name.value, context)) ?? [])],
  };
}

function refuseNewKeys(readers: Reader[]): void {
  const changes = readers
    .map(({ name, keys, pinned = keys }) => ({
      name,
      fingerprints: keys.filter((key) => !pinned.includes(key)).map(fingerprintOf),
    }))
    .filter(({ fingerprints }) => fingerprints.length > 0);
  if (changes.length === 0) return;
  const lines = changes.map(
    ({ name, fingerprints }) =>
      `The store has ${count(fingerprints.length, "key")} for ${name} that you have not accepted: ${fingerprints.join(", ")}.`,
  );
  throw new Failure("key-changed", lines.join("\n"), {
    remedy:
      "Nothing was sent. It may be a new machine, or someone else. " +
      "If `overtoyou doctor` shows that fingerprint on their machine, add --accept-key.",
    details: { changes },
  });
}
