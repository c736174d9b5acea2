import { toBase32 } from "@exodus/bytes/base32.js";
import { Failure } from "../errors.ts";

/** Sixteen base-32 characters. */
const CODE_BYTES = 10;
const SLUG_LENGTH = 32;
const NO_TITLE = "session";
const HANDLE = /^(?<slug>[a-z0-9][a-z0-9-]{0,63}-)?(?<code>[a-z2-7]{16})(?<copy>-[1-9]\d{0,3})?$/;

/** The part of a handle that pins the content: the start of a SHA-256, given in hex. */
export const codeOf = (hash: string): string =>
  toBase32(Buffer.from(hash, "hex").subarray(0, CODE_BYTES)).toLowerCase();

/** A few words in lower-case ASCII, which every sync client and chat leaves alone. It can be empty. */
export function slugOf(text: string): string {
  const words = text
    .replace(/\[redacted:[^\]]*\]?/g, " ")
    .normalize("NFKD")
    .toUpperCase()
    .replace(/['’\p{M}]|(?![A-Z])\p{Script=Latin}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const slug = words?.join("-") ?? "";
  return slug.length <= SLUG_LENGTH ? slug : slug.slice(0, SLUG_LENGTH + 1).replace(/-[^-]*$|.$/, "");
}

export const makeHandle = (title: string, id: string): string => `${slugOf(title) || NO_TITLE}-${codeOf(id)}`;

export const isHandle = (text: string): boolean => HANDLE.test(text);

/** The handle that a folder is named after. A sync client may have added ` (1)` or ` (conflicted copy)`. */
export function handleOfFolder(name: string): string | undefined {
  const handle = name.replace(/ ?\(.*\)$| \d+$/, "");
  return isHandle(handle) ? handle : undefined;
}

/** Whether `hash`, a bundle's id or an encrypted file's hash, is the one that the handle was made from. */
export const handleMatches = (handle: string, hash: string): boolean =>
  HANDLE.exec(handle)?.groups?.code === codeOf(hash);

/** A handle without its slug, which is only there for people. */
export const withoutSlug = (handle: string): string => handle.replace(HANDLE, "$<code>$<copy>");

/** The name to file under when those before it are taken: the handle itself, then `<handle>-2`. */
export const nthCopy = (handle: string, copy: number): string => (copy === 1 ? handle : `${handle}-${copy}`);

/** The handles in text that has been through a chat, which adds quotes, capitals, other dashes and unseen marks. */
export function findHandles(pasted: string): string[] {
  const words = pasted
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\p{Pd}\u2212]/gu, (dash) => (dash === "—" ? " " : "-"))
    .replace(/\p{Cf}|\\(?=-)/gu, "")
    .match(/[a-z0-9]+(?:-[a-z0-9]+)*/g);
  // A word such as "responsibilities" has a handle's shape, so the likeliest kind that is present wins.
  const handles = (words ?? []).filter(isHandle);
  const kinds = [
    handles.filter((handle) => words?.[words.indexOf(handle) - 1] === "pick-up"),
    handles.filter((handle) => /[2-7]/.test(withoutSlug(handle))),
    handles.filter((handle) => handle.includes("-")),
    handles,
  ];
  return [...new Set(kinds.find((kind) => kind.length > 0))];
}

export function parseHandle(pasted: string): string {
  const [handle, ...others] = findHandles(pasted);
  if (!handle) throw new Failure("bad-handle", "That holds no handle. A handle ends in 16 letters and digits.");
  if (others.length > 0) {
    throw new Failure("bad-handle", `That holds several handles: ${[handle, ...others].join(", ")}.`, {
      remedy: "Give one at a time.",
    });
  }
  return handle;
}
