// Long random values that no vendor's prefix and no syntax accounts for. What surrounds one decides.
import { identifies, meaningOf } from "../judge/names.ts";
import { isMixedRandom, isRandom, isUuid, wordShare } from "../judge/texture.ts";
import { hasGeneratedPart, isPlaceholder } from "../judge/values.ts";
import { familiarShare, wordSet } from "../judge/vocabulary.ts";
import { LONG_RUN, lineAfter, lineBefore, type Rule, skip } from "./rule.ts";

const MAX_LENGTH = 1024;
const TOKEN = /[\w+/-]+(?:[.~](?=[\w+/-]{0,12}[\dA-Z])[\w+/-]{6,})*={0,2}/y;
const DOTTED_PREFIX = /(?<![\w./-])(?:[a-z][a-z\d]{0,7}[.~]){1,3}$/;
const PREFIX = /^(?:(?:[a-z][a-z\d]{0,15}|[A-Z][A-Z\d]{1,11}|[A-Z][a-z]{1,11}|\d{1,2})[_.~-]){1,4}/;

/** In a prefix, these say that the rest is a credential. */
const SECRET_MARKS = wordSet("sk rk ak key api apikey pat token tok tkn secret sec priv private auth access live pw");
/** Prefixes of ids, hashes and keys that are meant to be seen. */
const OPEN_MARKS = wordSet(`toolu srvtoolu mcptoolu msg msgbatch req call fc rs resp chatcmpl cmpl gen run step thread
  asst file vs ft ftjob batch org proj user usr acct cus pi ch py in il sub si price prod plan pm seti evt txn tr po cs
  card ba src we dp ses prt conv wf job task dpl prj team env ws doc evnt event id uid pk pub public publishable phc
  sha1 sha224 sha256 sha384 sha512 md5 blake3 h1 hash nonce integrity tmp temp cache chunk index main vendor build
  commit rev snapshot trace span order item node pod container image layer boundary test worktree agent session`);
const OPEN_SHAPE =
  /^(?:AAAA[BCEGI]|ssh-|age1|npub1|bc1|tb1|0x|Qm|baf[ky]|12D3Koo|MII|MF[kwY]|MCow|[xyz]pub|iVBOR|R0lGOD|\/9j\/|AGFzbQ|H4sI|UEsDB|ey[JA]|G[A-Z2-7]{55}$|[A-Z]{1,4}_[kl][wA])/;
const BASE58 = /^[1-9A-HJ-NP-Za-km-z]+$/;
const NAME = /[A-Za-z][\w-]*/g;
const CALLED_SECRET = /^["'`]?,? (?:as|is|for) (?:the|my|our|your|an?) (?:\w+ ){0,3}?(?:password|token|secret|key)\b/i;

type Verdict = "secret" | "open" | undefined;

/** What the nearest telling word says, of the last `reach` in `before`. */
function verdictOf(before: string, reach: number): Verdict {
  const names = (before.match(NAME) ?? []).slice(-reach - 1);
  for (let index = names.length - 1; index >= Math.max(0, names.length - reach); index--) {
    const [name = "", ahead = ""] = [names[index], names[index - 1]];
    const meaning = meaningOf(name, ahead);
    if (meaning === "password" || meaning === "token") return "secret";
    if (identifies(name) || (!meaning && /key$|token$/i.test(name))) return "open";
  }
  return undefined;
}

/** The line above the one that starts at `start`, past a blank line or a code fence. */
function lineAbove(text: string, start: number): string {
  const above = text.slice(Math.max(0, start - 200), start).replace(/(?:\s|```\w{0,9}){0,12}$/, "");
  return above.slice(above.lastIndexOf("\n") + 1);
}

const ROW_OF_DATA = /[\w+/-]{40}/;

function isToken(text: string, start: number, end: number): boolean {
  const token = text.slice(start, end);
  const prefix = PREFIX.exec(token)?.[0] ?? "";
  const body = token.slice(prefix.length);
  const marks = prefix
    .toLowerCase()
    .split(/[_.~-]/, 4)
    .filter(Boolean);
  const [before, after] = [lineBefore(text, start, 120), lineAfter(text, end, 60)];
  const isPath = /^\/|^[a-z.-]{2,}\/[a-z.-]{2,}\/|\/[a-z-]{3,}\//.test(token) || /\w[./\\@]$|[#%]$/.test(before);
  if (isPath || /^(?:\.[a-z]{1,5}\d?\b|[(@\\])/.test(after) || !hasGeneratedPart(token) || isPlaceholder(token))
    return false;
  if (OPEN_MARKS.has(marks[0] ?? "") && !/_secret_/.test(token)) return false;
  if (marks.some((mark) => /^(?:pk|pub|public|publishable|sha\d+)$/.test(mark))) return false;

  const isAlone = /^[\s\d→>+"'`-]*$/.test(before) && /^["'`,\s]*$/.test(after);
  const above = isAlone ? lineAbove(text, start - before.length) : "";
  const isMixed = isMixedRandom(body);
  const isHashLike = !isMixed && /^[\da-f-]+$/i.test(body);
  const verdict = verdictOf(isAlone ? above : before, isHashLike && !isAlone ? 3 : 7);
  if (verdict === "open" && verdictOf(before, 2) === "open") return false;
  if (ROW_OF_DATA.test(above) && !marks.length) return false;

  const isBodyRandom = isRandom(body) && wordShare(body) < 0.55;
  if (isBodyRandom && body.length >= 20 && marks.some((mark) => SECRET_MARKS.has(mark))) {
    if (!isHashLike || body.length >= 32) return marks.every((mark) => mark.length <= 10) || isMixed;
  }
  if (!marks.length && OPEN_SHAPE.test(token))
    return verdict === "secret" && token.startsWith("0x") && token.length > 60;
  if (isBodyRandom && body.length >= 20 && (verdict === "secret" || CALLED_SECRET.test(after))) {
    const isCommitLike = isHashLike && (body.length === 40 || isUuid(body) || marks.length > 0);
    if (!isCommitLike || isAlone || /[:=] ?["'`]?$/.test(before)) return true;
  }
  if (!isBodyRandom || verdict === "open") return false;

  if (marks.length > 0 && prefix.length > 2) {
    if (isMixed) return body.length >= (/[+/]/.test(body) ? 40 : 24) && !isAmidData(text, start, end);
    // A hash is often filed under a name, and a vendor's mark is seldom a word.
    const isMark = familiarShare(prefix) < 1 && (prefix.endsWith("_") || wordShare(prefix) < 1 || prefix.length <= 5);
    return isMark && /^[A-Za-z\d]{32,}(?:[_-][A-Za-z\d]+)?$/.test(body) && marks.length <= 3;
  }
  const standsFree = isAlone || (/(?:[a-z,] `?|\(["'])$/.test(before) && /^(?:["'`]|[.,]?(?: |$))/.test(after));
  const isPlain = /^[\w.~-]{32,200}$/.test(token) && /\d/.test(token) && !(BASE58.test(token) && token.length <= 88);
  return standsFree && isMixed && isPlain && !isAmidData(text, start, end) && !isText(token);
}

const isAmidData = (text: string, start: number, end: number) =>
  /[\w+/]{40}\W{1,12}$/.test(text.slice(Math.max(0, start - 52), start)) ||
  skip(/\W{1,12}[A-Za-z\d+/]{40}/y, text, end) > end;

/** What decodes to text is judged by that text. */
const isText = (token: string) => /^[\s -~]*$/.test(Buffer.from(token, "base64").toString("latin1"));

export const randomToken: Rule = {
  id: "random-token",
  keywords: LONG_RUN,
  find(text, at, found) {
    const end = skip(TOKEN, text, at);
    if (end - at < 20 || end - at > MAX_LENGTH) return end;
    const dotted = /[.~]/.test(text.charAt(at - 1)) ? DOTTED_PREFIX.exec(lineBefore(text, at, 28))?.[0] : "";
    const start = skip(/[+-](?<=^.)/my, text, at) - (dotted?.length ?? 0);
    if (isToken(text, start, end)) found({ start, end });
    return end;
  },
  catches: [
    "Try «acme_{a40}».",
    "«zq_live_{h32}»",
    'new Client("«0{a39}»")',
    "Your API key has been created, copy it now: «{h32}»",
    "$ cat ~/.config/app/token\n«{h40}»",
    "Use «{h32}» as the API key.",
  ],
  spares: [
    "commit {h40}",
    "Fixed the token refresh in {h40}.",
    "tool_use_id: toolu_01{a22}",
    '"integrity": "sha512-{b86}=="',
    "https://docs.example.test/document/d/1{u43}/edit",
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{b43} dana@laptop",
    "fix-the-login-page-abcdefghjkmnpq23",
  ],
};
