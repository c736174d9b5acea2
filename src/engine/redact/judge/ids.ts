// Values that would be credentials under another name.
import { type Meaning, namesAKey } from "./names.ts";
import { isMixedRandom, isRandom } from "./texture.ts";
import { isPassphrase } from "./values.ts";

const HOLDS_UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
/** A document's id, or a hash filed under a few words as in a build's cache. */
const KEY_OF_ENTRY = /^[\da-f]{24}$|^(?:[A-Za-z][A-Za-z\d]{2,11}[:/-]){2,}[\da-f]{16,}$/;
/** Keys that as often tell one entry or file from another as they open something. */
const KEY_OF_ANYTHING = /(?:session|service|stream|storage|deploy|role|account|function|product)[_-]?key$/i;
const NAME_WITH_NUMBER = /^[a-z]+(?:[_:.-](?:[a-z]+|v?\d{1,4}))+$/;
const PATH_OF_WORDS = /^[a-z]{3,}(?:\/(?:[A-Za-z][a-z-]*|[A-Z]{2,}-)?\d{0,5})+$/;
const NAMES_A_STORED_SECRET = /(?:existing|pull|tls|cert)[_-]?secrets?$/i;
const NAMES_AN_ERROR = /(?:^|_)(?:ERR|ERROR|INVALID|EXPIRED|MISSING)_/;

function isNameOfSomething(value: string, name: string, meaning: Meaning): boolean {
  if (NAMES_AN_ERROR.test(name)) return /^[A-Z_-]{1,12}\d{1,6}$/.test(value);
  if (name === "proxy_pass") return /^[a-z][\w.-]*:\d{2,5}$/.test(value);
  if (NAMES_A_STORED_SECRET.test(name)) return /^[a-z]+\d{0,4}(?:[.-][a-z]*\d{0,4})*$/.test(value);
  if (KEY_OF_ANYTHING.test(name) && NAME_WITH_NUMBER.test(value)) return !isRandom(value);
  return meaning === "token" && PATH_OF_WORDS.test(value);
}

/** As GnuPG prints a key's id or fingerprint. */
export const isFingerprint = (value: string): boolean => /^(?:[\dA-F]{16}|[\dA-F]{40})$/.test(value);

/** Whether a value is, under this name, an id: of a session, a row, a public signing key, or the name itself. */
export function onlyIdentifies(value: string, name: string, meaning: Meaning): boolean {
  const lettersOf = (text: string) => text.toLowerCase().replace(/[\W_]/g, "");
  if (value.length <= name.length && lettersOf(name).endsWith(lettersOf(value)) && /[A-Z_-]/.test(value)) return true;
  if (isFingerprint(value)) return /signing.?key$|^keys?$/i.test(name);
  if (meaning === "hint" && /^[\da-f]{16}$/.test(value)) return true;
  if ((/^key$/i.test(name) && KEY_OF_ENTRY.test(value)) || isNameOfSomething(value, name, meaning)) return true;
  // Under the bare word, these are the name of a stored secret, a count, or the name of a coin or a scheme.
  if (/^secrets?$/.test(name) && /^[a-z]+(?:-[a-z]+)+(?:-v?\d{1,4})?$/.test(value)) return !isPassphrase(value);
  if (name === "pass" && /^\d+$/.test(value)) return true;
  if (/^(?:token|auth)$/.test(name) && value.length < 12) return /^[A-Z]{3}|_/.test(value) && !isMixedRandom(value);
  return (
    meaning === "hint" &&
    !/^token|login$/i.test(name) &&
    (!namesAKey(name) || /^keys?$/i.test(name)) &&
    HOLDS_UUID.test(value)
  );
}
