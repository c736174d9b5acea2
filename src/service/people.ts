import { sha256 } from "../engine/bundle/hashing.ts";
import { oneLine } from "../engine/wording.ts";

/** Someone whose token was verified. Keys are hashes, so nothing that a token says can shape an object's key. */
export interface Person {
  /** Their verified email address, or else `id:SUBJECT`. */
  name: string;
  subject: string;
  emailVerified: boolean;
  /** From issuer and subject alone: an address can pass to someone else, and ownership must not pass with it. */
  owner: string;
  /** One for each name under which they can be a reader. */
  keys: string[];
}

export function keyOf(name: string, issuer: string): string {
  const scope = name.startsWith("id:") ? issuer : "email";
  return sha256(JSON.stringify([scope, name])).slice(0, 32);
}

/** An address that reads as an id would borrow that subject's key, and one with unseen characters another's look. */
const isOwnName = (email: string) =>
  email.includes("@") &&
  !email.startsWith("id:") &&
  !/\p{Default_Ignorable_Code_Point}/u.test(email) &&
  oneLine(email) === email;

export function person(issuer: string, subject: string, verifiedEmail?: string): Person {
  const id = `id:${subject}`;
  const owner = keyOf(id, issuer);
  const email = verifiedEmail && isOwnName(verifiedEmail) ? verifiedEmail : undefined;
  const keys = email ? [owner, keyOf(email, issuer)] : [owner];
  return { name: email ?? id, subject, emailVerified: email !== undefined, owner, keys };
}
