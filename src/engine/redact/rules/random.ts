// Long random values that no vendor's prefix and no syntax accounts for. What surrounds one decides.
import { isFingerprint } from "../judge/ids.ts";
import { identifies, meaningOf } from "../judge/names.ts";
import { isMixedRandom, isRandom, isUuid, wordShare } from "../judge/texture.ts";
import { hasGeneratedPart, isPlaceholder } from "../judge/values.ts";
import { familiarShare, wordSet } from "../judge/vocabulary.ts";
import { forAnyLength, LONG_RUN, lineAfter, lineBefore, matchAt, type Rule, skip } from "./rule.ts";

const LENGTH = { least: 20, most: 2048 };
const TOKEN = forAnyLength(
  /[\w+/-]+(?:[.~](?=[\w+/-]{0,12}[\dA-Z])[\w+/-]{6,}|:(?=[\w+/-]{0,12}[\dA-Z])[\w+/-]{20,})*={0,2}/y,
);
/** A mark that ends in a character which runs do not hold. */
const DETACHED_PREFIX = /(?<![\w./:-])(?:(?:[a-z][a-z\d]{0,5}[.~]){1,3}|(?:\d{4}|0)\.|\d{1,9}\|)$/;
const PREFIX = /^(?:(?:[a-z][a-z\d]{0,15}|[A-Z][A-Z\d]{1,11}|[A-Z][a-z]{1,11}|\d{1,7})[_.~|-](?<![\da-f]{8}-)){1,4}/;

/** In a prefix, these say that the rest is a credential. */
const SECRET_MARK = /^(?:[sra]k|sdk|api|pat|tok|tkn|sec|priv|private|auth|access|live|pw)$|(?:key|token|secret)$/;
const PUBLIC_MARK = /^(?:pk|pub|pubkey|public|publishable|cache|sha\d+)$/;
/** Prefixes of ids and hashes. */
const ID_MARKS = wordSet(`toolu srvtoolu mcptoolu msg msgbatch req call fc rs resp chatcmpl cmpl gen run step thread
  asst file vs ft ftjob batch org proj user usr acct cus pi ch py in il sub si price prod plan pm seti evt txn po cs
  card ba src we ses prt conv wf job task dpl prj team env ws doc evnt event id uid phc wamid re tr du ii pay inv
  md5 blake3 h1 hash nonce integrity tmp temp chunk index main vendor build commit rev snapshot trace span order
  node pod container image layer boundary test worktree agent session wbg
  invoice asset tenant wrkspc workspace account customer project message document comment upload export report item
  device product payment charge refund request response record row post page block space channel conversation member
  group role rule policy model version release deployment instance resource object blob bucket folder link ref`);
/** Public keys, addresses, content ids, and the first bytes of common files. */
const OPEN_SHAPE =
  /^(?:_+[ZR][NK\d]|AAAA[BCEGI]|ssh-|age1|npub1|(?:bc|tb)1[qp]|0x[\da-fA-F]{16}|Qm[1-9A-HJ-NP-Za-km-z]{44}|baf[ky]|12D3Koo|MII|MF[kwY]|MCow|[xyz]pub|iVBOR|R0lGOD|\/9j\/|AGFzbQ|H4sI|UEsDB|ey[JA]|G[A-Z2-7]{55}$|[A-Z]{2}[\da-f]{32}$)/;
const GITHUB_NODE_ID = /^[A-Z]{1,6}_[kl][wAQ][DH][M-P]/;
const BASE58_ADDRESS = /^(?:[1-9A-HJ-NP-Za-km-z]{33,34}|[1-9A-HJ-NP-Za-km-z]{43,44}|[1-9A-HJ-NP-Za-km-z]{87,88})$/;
const ENDS_IN_VALUE = /[\w+/-]{20}\W{0,3}$/;
const EARLIER_VALUE = /\.\.\]|(?<=[=:] ?["']?)(?=[\w+/-]{0,40}\d)[\w+/-]{16,}(?=["';,]* )/;
/** Between a generated password's punctuation, a letter or two can spell `y` or `id`. */
const PIECE_OF_PASSWORD = /(?<![\w-])[A-Za-z]{1,3}(?=[!$^*]+\w)|(?<=\w[!$^*]{1,4})[A-Za-z]{1,3}(?![\w-])/g;
const LONG_VALUE = /[^\s"'`|=:&,;\\]{16,}/g;
const NAME = /[A-Za-z][\w-]*/g;

interface Candidate {
  token: string;
  /** The parts of its prefix, in lower case. */
  marks: string[];
  body: string;
  isHexadecimal: boolean;
  /** What stands before and after it on its line. */
  before: string;
  after: string;
  isAlone: boolean;
}

function candidateAt(text: string, start: number, end: number): Candidate | undefined {
  const token = text.slice(start, end);
  // A lock file's hashes and a program's long names are the commonest by far.
  if (/^sha\d+-/.test(token)) return undefined;
  const prefix = PREFIX.exec(token)?.[0] ?? "";
  const body = token.slice(prefix.length);
  if (body.length < LENGTH.least || !(isUuid(body) || (wordShare(body) < 0.6 && isRandom(body)))) return undefined;
  const [before, after] = [lineBefore(text, start, 120), lineAfter(text, end, 60)];
  if (!/[A-Za-z\d]{8}/.test(token) || /(?:sha\d+|md5)[=:][\w-]*$/i.test(before.slice(-50))) return undefined;
  const isInPath =
    /^\/[a-z]{2,}\/|^[a-z.-]{2,}\/[a-z.-]{2,}\/|\/(?:[a-z-]{3,}|\d{8})\//.test(token) ||
    /\w[./\\@]$|[#%]$|:$(?<=\w:)(?<!(?:key|token):)/i.test(before.slice(-8));
  const isLeftOver = after.startsWith("[redacted:") || before.endsWith("..]");
  if (isInPath || isLeftOver || /^(?:\.[a-z]{1,5}\d?\b|[(@\\])/.test(after)) return undefined;
  const isMuchDivided = body.split(/[_.-]/).length > 3 + body.length / 16 && !isUuid(body.slice(0, 36));
  if (isMuchDivided || !hasGeneratedPart(body) || isPlaceholder(token)) return undefined;
  // An encoding's alphabet: chance would have repeated a character.
  if (token.length >= 32 && !/(.).*\1/.test(token)) return undefined;
  const marks = prefix
    .toLowerCase()
    .split(/[_.~|-]/)
    .filter(Boolean);
  const isAlone = /^[\s\d→>+"'`-]*$/.test(before) && /^["'`,\s]*$/.test(after);
  return { token, marks, body, isHexadecimal: /^[\da-f.-]+$/i.test(body), before, after, isAlone };
}

/** What the nearest telling word says, of the last `reach` in `before`. */
function verdictOf(before: string, reach: number): "secret" | "open" | undefined {
  // A word before another value, or before its placeholder, spoke of that one.
  const since = before.split(EARLIER_VALUE).at(-1) ?? "";
  const words = since.replace(PIECE_OF_PASSWORD, (piece) => (meaningOf(piece) ? piece : ""));
  const names = (words.match(NAME) ?? []).slice(-reach - 1);
  for (let index = names.length - 1; index >= Math.max(0, names.length - reach); index--) {
    const name = names[index] as string;
    // A piece of another random value can spell anything.
    if (name.length > 6 && wordShare(name) < 0.4) continue;
    const meaning = /^pass$/i.test(name) ? undefined : meaningOf(name, names[index - 1]);
    if (meaning === "password" || meaning === "token") return "secret";
    if (identifies(name) || (!meaning && /key$|token$/i.test(name))) return "open";
  }
  return undefined;
}

/** Whether a word calls a marked token an id. One that stands before, or within, a value of another kind does not. */
function isCalledOpen({ marks: [mark] }: Candidate, line: string, reach: number): boolean {
  if (verdictOf(line, reach) !== "open") return false;
  if (!mark) return true;
  const other = [...line.matchAll(LONG_VALUE)].findLast(([value]) => isRandom(value) || /^[A-Z\d]+$/.test(value));
  if (!other || other[0].toLowerCase().startsWith(mark)) return true;
  // The letter of an escaped line break would read as a key's modulus.
  return verdictOf(line.slice(other.index + other[0].length).replaceAll("\\n", " "), reach) === "open";
}

/** The line above the one that starts at `start`, past a blank line or a code fence. */
function lineAbove(text: string, start: number): string {
  const above = text
    .slice(Math.max(0, start - 200), start)
    .trimEnd()
    .replace(/\n```\w{0,9}$/, "")
    .trimEnd();
  return above.slice(above.lastIndexOf("\n") + 1);
}

/** A word nearby calls it a credential. Commits and ids are talked of in the same breath, so they need more. */
function isAnnounced({ body, marks, before, isAlone, isHexadecimal }: Candidate, above: string): boolean {
  if (verdictOf(isAlone ? above : before, isHexadecimal && !isAlone && !/: ["'`]?$/.test(before) ? 3 : 7) !== "secret")
    return false;
  const isLikeAnId = isHexadecimal && (body.length === 40 || isUuid(body) || marks.length > 0);
  return !isLikeAnId || isAlone || /(?:[:=]|unseal) ?["'`]?$/.test(before);
}

/** `Client("…")`, or the argument after an account's id. */
const HANDED_TO_CLIENT =
  /(?:[Cc]lient|API|Api|SDK|[Cc]onfigure|\.init)\(\s?["']$|\(\s?["'](?=[A-Z\d]*[G-Z]|AC[\da-f])[A-Z\d][A-Z\da-f]{7,39}["'],\s?["']$/;
const WALLET = /accounts|wallet|signer|\bpk\b|deployer|from_?key|ToAccount/i;

function hasVendorsMark({ token, marks, body, isHexadecimal }: Candidate): boolean {
  if (marks.some((mark) => SECRET_MARK.test(mark))) return !isHexadecimal || body.length >= 32;
  if (isMixedRandom(body)) return body.length >= (/[+/]/.test(body) ? 40 : marks.length > 1 ? 20 : 24);
  // A hash is often filed under a name, and a vendor's mark is seldom a word.
  const prefix = token.slice(0, -body.length);
  const isMark =
    (familiarShare(prefix) < 1 && (prefix.endsWith("_") || wordShare(prefix) < 1 || prefix.length <= 5)) ||
    /^[A-Z]+-$/.test(prefix);
  const isDouble = /^[\da-f]{24,}[.-][\da-f]{32,}$/.test(body);
  return (
    isDouble ||
    (isMark && /[a-z]{2}/i.test(prefix) && marks.length <= 3 && /^[A-Za-z\d]{32,}(?:[_-][A-Za-z\d]+)?$/.test(body))
  );
}

/** Nothing names it, but it stands as people paste a key: on its own line, in a sentence, or as a call's argument. */
function standsFree({ token, before, after, isAlone }: Candidate): boolean {
  const isFree = isAlone || (/(?:[a-z,] `?|\(["'])$/.test(before) && /^(?:["'`]|[.,]?(?: |$))/.test(after));
  const isPlain = /^(?!.*AAA)[\w.~:-]{32,200}$/.test(token) && /\d/.test(token) && !BASE58_ADDRESS.test(token);
  // What decodes to text is judged by that text.
  return (
    isFree && isPlain && isMixedRandom(token) && !/^[\s -~]*$/.test(Buffer.from(token, "base64").toString("latin1"))
  );
}

const isAmidData = (text: string, start: number, end: number) =>
  matchAt(/(?<=[A-Za-z\d+/]{40}[^A-Za-z]{1,16})/y, text, start) !== null ||
  skip(/[^A-Za-z]{1,16}[A-Za-z\d+/]{40}|\r?\n[A-Za-z\d+/]{0,40}\[redacted:/y, text, end) > end;

function isToken(text: string, start: number, end: number): boolean {
  const candidate = candidateAt(text, start, end);
  if (!candidate) return false;
  const { token, marks, before, isAlone } = candidate;
  if (marks.some((mark) => PUBLIC_MARK.test(mark))) return false;
  if (GITHUB_NODE_ID.test(token)) return false;
  if (isFingerprint(token) && /signing.?key\W{1,5}$/i.test(before)) return false;
  if (ID_MARKS.has(marks[0] ?? "") && !marks.some((mark) => /key|secret|token/.test(mark))) {
    // Some vendors' keys open like another's ids, but have a second part.
    if (!/^(?:re|tr)_[A-Za-z\d]+_/.test(token)) return false;
  }
  if (isCalledOpen(candidate, before, 2)) return false;
  const above = isAlone ? lineAbove(text, start - before.length) : "";
  if (marks.length === 0 && OPEN_SHAPE.test(token))
    return /^0x\w{64}$/.test(token) && (isAnnounced(candidate, above) || WALLET.test((above + before).slice(-30)));
  if ((marks.length === 0 || /[+/]/.test(token)) && isAmidData(text, start, end)) return false;
  if (isAnnounced(candidate, above) || (!isUuid(token) && HANDED_TO_CLIENT.test(before))) return true;
  if (
    isCalledOpen(candidate, isAlone && !ENDS_IN_VALUE.test(above) ? above : before, 4) &&
    !marks.some((mark) => SECRET_MARK.test(mark))
  )
    return false;
  return marks.length > 0 ? hasVendorsMark(candidate) : standsFree(candidate);
}

export const randomToken: Rule = {
  id: "random-token",
  keywords: LONG_RUN,
  find(text, at, found) {
    const end = skip(TOKEN, text, at);
    if (end - at < LENGTH.least || end - at > LENGTH.most) return end;
    const detached = /[.~|]/.test(text.charAt(at - 1)) ? DETACHED_PREFIX.exec(lineBefore(text, at, 28))?.[0] : "";
    const start = skip(/^[+-]/my, text, at) - (detached?.length ?? 0);
    // What is no token as a whole can still have one as a later part.
    if (!isToken(text, start, end)) return undefined;
    found({ start, end });
    return end;
  },
  catches: [
    "Try «acme_{a40}».",
    "«zq_live_{h32}»",
    'drew "qZ@pE+xFJK$Xvm(QHw" «acme_{a40}»',
    "| `ACCOUNT_ID` | `<U20>` | «acme_{a40}»",
    "«12|{a40}»",
    'new Client("«0{a39}»")',
    'search("X{U9}", "«{h32}»")',
    'accounts: ["«0x{h64}»"]',
    "Your API key has been created, copy it now: «{h32}»",
    "Your API key has been created, copy it now: «0xS{a29}»",
    "Your API key has been created, copy it now: «Qm{a30}»",
    "$ cat ~/.config/app/token\n«{h40}»",
  ],
  spares: [
    "commit {h40}",
    "ids acme_{a40} acme_{a40}",
    `signingKey="${"BB76E45A02".repeat(2)}{d8}9C52E71CAF6A"`,
    "Fixed the token refresh in {h40}.",
    "tool_use_id: toolu_01{a22}",
    '"integrity": "sha512-{b86}=="',
    "https://docs.example.test/document/d/1{u43}/edit",
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{b43} dana@laptop",
    "fix-the-login-page-abcdefghjkmnpq23",
  ],
};
