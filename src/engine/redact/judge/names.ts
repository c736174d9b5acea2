// The one idea of "a name that means secret".
import { smallHash } from "../grams.ts";
import { detached } from "../spans.ts";
import { oneOf, piecesOf } from "./texture.ts";
import { wordSet } from "./vocabulary.ts";

/**
 * What a name says of its value.
 * - `password`: a person may have chosen it, so even words count.
 * - `token`: a credential, unless it reads as words.
 * - `qualified`: a password's name with more after it, as in PASSWORD_REPLICA. The value must look like one.
 * - `hint`: a credential only if it looks generated.
 */
export type Meaning = "password" | "token" | "qualified" | "hint";

/** Each means a password wherever it ends a name, as in PGPASSWORD. */
const PASSWORD_ENDINGS = [
  ...wordSet(`password passwd passphrase passcode pswd pssw pword passwort kennwort wachtwoord motdepasse contraseña
    contrasena contrasenya senha lösenord losenord lösenordet passordet adgangskoden salasanani adgangskode passord salasana hasło haslo heslo jelszó jelszo şifre
    sifre parola parolă lozinka geslo slaptažodis katasandi matkhau пароль κωδικός סיסמה رمز المرور گذرواژه contrasinal pasahitza lykilorð zaporka parool şifresi şifrem parolası пароля паролем паролата лозинка पासवर्ड รหัสผ่าน
    密码 密碼 口令 パスワード 暗証番号 비밀번호 비번 암호 secret secreto secreta segredo segreto geheim geheimnis sekret секрет`),
];
const PASSWORD_WORDS = wordSet("pass pwd pw psw passe mdp clave sandi khẩu psk community");
const PASS_COMPOUND =
  /^(?:db|pg|my?sql|ssh|s?ftp|smtp|mail|ldap|redis|user|admin|root|bind|store|key|keystore|require|master|proxy|sudo|vnc|wifi|app|new|old|srcstore|deststore|rpc|auth)(?:pass|pwd?)$/;

const TOKEN_ENDINGS = [
  ...wordSet(`token credential apikey accesskey secretkey privatekey privkey authkey masterkey appkey authorization
    masterauth unseal jeton токен 令牌 密钥 密鑰 秘钥 金鑰 トークン シークレット 토큰 시크릿`),
];
const TOKEN_WORDS = wordSet("auth cred creds bearer jwt otp totp hmac tok pepper sas");

const KEY_ENDINGS = [
  ..."key schlüssel schluessel sleutel chave chiave llave klucz nyckel anahtar anahtarı ключ キー 키".split(" "),
];
const KEY_WORDS = wordSet("clé cle clef");
/** Before "key", these make it a credential. */
const SECRET_KEYS =
  wordSet(`api access authentication secret private priv auth master app application admin account client consumer
  encryption encrypt enc decryption crypto cipher aes signing sign hmac jwt session shared preshared license licence
  service server subscription storage deploy write root role unseal recovery webhook ingest integration stream
  function functions security validation registration activation product`);
/** Before "key", these make it one that a person may have chosen. */
const CHOSEN_KEYS = wordSet("pragma option secret shared preshared wifi wpa wep");
/** Before "key" or "token", these make it no secret at all. */
const OPEN_QUALIFIERS = wordSet(`public pub publishable site cache idempotency idempotence foreign partition sort row
  object dedupe dedup lookup index query translation host rsa dsa ecdsa eddsa gpg pgp recipient verify verifying page next
  continuation cursor pagination sync resume cancel cancellation change lock bos eos pad unk sep mask cls design recv`);

const HINT_WORDS = wordSet(`session sessionid sessid phpsessid jsessionid sid cookie sig salt seed license licence login
  authentication oauth ticket assertion verifier sk pat appid encrypt`);

/** After a secret word, these leave the meaning as it was: API_KEY_PROD. */
const VARIANTS = wordSet(`prod production live dev development test staging stage local old new current previous primary
  secondary backup value val string str text txt plain plaintext raw base b hex encoded data content default v confirm
  confirmation again repeat admin root ro rw wo`);
/** After a secret word, these say that the value only describes the secret: TOKEN_URL. */
const DESCRIPTORS = wordSet(`id ids name names file filename path dir url uri endpoint type kind length len size count
  limit ttl timeout expiry expires expiration lifetime at hash digest checksum sha fingerprint thumbprint arn ref version
  prefix suffix header field label pattern regex policy format method mode algorithm alg provider class hint address mint
  contract command cmd env var description message error user username`);

/** What the prefilter looks for. Every name with a meaning holds one of these. */
export const NAME_KEYWORDS = [
  ...["pass", "pwd", "psw", "pw\b", "pat\b", "pin\b", "psk", "mdp\b", "sig\b", "sid\b", "sas\b", "tok\b", "otp\b"],
  ...["auth", "cred", "bearer", "jwt", "hmac", "pepper", "sess", "cookie", "salt", "seed", "licen", "login", "ticket"],
  ...[
    "encrypt\b",
    "appid",
    "assertion",
    "verifier",
    "clave",
    "sandi",
    "khẩu",
    "community",
    "clé",
    "cle\b",
    "clef",
    "_sk\b",
  ],
  ...PASSWORD_ENDINGS,
  ...TOKEN_ENDINGS,
  ...KEY_ENDINGS,
];

/** A name in a script without spaces is the keyword alone. */
export const UNSPACED_NAME = new RegExp(NAME_KEYWORDS.filter((word) => word >= "\u0e00").join("|"), "y");

const endingIn = (endings: string[]) => new RegExp(`(?:${endings.join("|")})s?$`);
const ENDS = { password: endingIn(PASSWORD_ENDINGS), token: endingIn(TOKEN_ENDINGS), key: endingIn(KEY_ENDINGS) };
const NOT_A_KEY = /(?:mon|don|tur|hot|hoc|joc|whis|pub|public|host|site)keys?$/;
const OPEN_NAME = /PublicKeyToken$|ClientRequestToken$|WebSocket-Key$/i;
const NOT_A_PASS = wordSet(
  "first second last next single multi two render by low high all tests final one per compiler fastcgi uwsgi scgi grpc",
);

/** Before "password", these name a caption or an action, whose value is a word in some language. */
const CAPTIONS = wordSet(
  "show hide forgot forgotten reset change invalid incorrect enter require required weak toggle edit",
);
const PIN_OWNERS = wordSet("sim card user so hsm token pkcs admin security access key login");
const COMMUNITY_KINDS = wordSet("snmp server ro rw read write");

const wordsOf = (name: string): string[] =>
  (/^[ -~]*$/.test(name) ? piecesOf(name) : name.split(/[^\p{L}\p{M}]+/u))
    .filter((word) => /^\D/.test(word))
    .map((word) => word.toLowerCase());

function meaningOfWord(word: string, before: string): Meaning | undefined {
  if (word === "pass" && NOT_A_PASS.has(before)) return undefined;
  if (word === "community") return COMMUNITY_KINDS.has(before) ? "password" : undefined;
  if (ENDS.password.test(word) || PASSWORD_WORDS.has(word) || PASS_COMPOUND.test(word)) {
    return CAPTIONS.has(before) ? "token" : "password";
  }
  if (word === "pin") return PIN_OWNERS.has(before) ? "password" : undefined;
  if (ENDS.token.test(word) || TOKEN_WORDS.has(word)) return OPEN_QUALIFIERS.has(before) ? undefined : "token";
  if (!ENDS.key.test(word) && !KEY_WORDS.has(word)) return HINT_WORDS.has(word) ? "hint" : undefined;
  if (OPEN_QUALIFIERS.has(before) || NOT_A_KEY.test(word)) return undefined;
  if (CHOSEN_KEYS.has(before)) return "password";
  return SECRET_KEYS.has(before) ? "token" : "hint";
}

/** A form's label, in whichever language. */
export const isSecretWord = (text: string): boolean => PASSWORD_ENDINGS.includes(text.toLowerCase());

/** Written as variables of the environment are, and so no name in a program. */
export const namesASetting = (name: string): boolean => /^[A-Z\d]+_[A-Z\d_]+$/.test(name);

/** Of the names that only hint, these hint the most. */
export const namesAKey = (name: string): boolean =>
  ENDS.key.test(name.toLowerCase()) || KEY_WORDS.has(name.toLowerCase());

/** The only words that change the meaning of the next. */
const QUALIFIER = oneOf(
  [CHOSEN_KEYS, SECRET_KEYS, OPEN_QUALIFIERS, NOT_A_PASS, PIN_OWNERS, COMMUNITY_KINDS].flatMap((words) => [...words]),
);

/** What the rules ask of a name that has a meaning. */
export interface SecretName {
  meaning: Meaning;
  /** It so often means something else that only a value right beside it counts. */
  isEveryday: boolean;
  isPlural: boolean;
  mayHeadColumn: boolean;
}

function describe(name: string, meaning: Meaning): SecretName {
  const isFaint = meaning === "hint" && !namesAKey(name);
  return {
    meaning,
    isEveryday: meaning === "hint" ? isFaint : /^(?:pass|pwd|auth)$/i.test(name),
    isPlural: /s$/i.test(name),
    mayHeadColumn: !isFaint && !/\d/.test(name),
  };
}

const MAX_REMEMBERED = 20_000;
/** By a hash of the name and its qualifier. V8 interns each string that a map is asked about, which takes far longer. */
const remembered = new Map<number, { name: string; qualifier: string; known: SecretName | null }>();

/** `before` is the word ahead of the name, which counts in "API key" and "public key". */
export function asSecretName(name: string, before = ""): SecretName | null {
  const qualifier = before && QUALIFIER.test(before) ? before : "";
  const key = smallHash(name) ^ (smallHash(qualifier) >> 1);
  const earlier = remembered.get(key);
  if (earlier?.name === name && earlier.qualifier === qualifier) return earlier.known;
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  const meaning = readMeaning(name, qualifier);
  const known = meaning ? describe(name, meaning) : null;
  remembered.set(key, { name: detached(name), qualifier: detached(qualifier), known });
  return known;
}

export const meaningOf = (name: string, before = ""): Meaning | undefined => asSecretName(name, before)?.meaning;

function readMeaning(name: string, before: string): Meaning | undefined {
  const words = wordsOf(name);
  // Two or three letters spell something by chance in encoded data.
  if (/^(?=.*\d)(?=.*[a-z])[A-Za-z\d]*[A-Z][A-Za-z\d]*$/.test(name) && words.every(({ length }) => length < 4))
    return undefined;
  if (name === "keyMaterial") return "password";
  // Vault's AppRole calls its password an id.
  if (/^(?:vault_)?secret_id$/i.test(name)) return "token";
  // Other languages put the qualifier last.
  if (/^(?:clave|chave|chiave|llave|cl[eé]|klucz|token)[_-]?(?:de_)?(?:api|acc?es+o?)$/i.test(name)) return "token";
  if (OPEN_NAME.test(name)) return undefined;
  let diluted = false;
  for (let index = words.length - 1; index >= 0; index--) {
    const word = words[index] ?? "";
    const meaning = meaningOfWord(word, words[index - 1] ?? before.toLowerCase());
    if (meaning) return !diluted ? meaning : meaning === "password" && word !== "pass" ? "qualified" : "hint";
    if (DESCRIPTORS.has(word) || ENDS.key.test(word) || ENDS.token.test(word)) return undefined;
    diluted ||= !VARIANTS.has(word);
  }
  return undefined;
}

const IDENTIFYING = wordSet(`id ids uuid guid hash hashes digest checksum sum sha md commit rev revision etag integrity
  fingerprint thumbprint nonce public pub pubkey publickey publishable address addr cid oid sri signature cursor
  trace span request version ref name file path tx txid mint serial build state challenge cache idempotency site sitekey
  verification page next continuation modulus n x y kid iv recipient
  uid customer document order job container message tenant`);

/** Whether a name says that its value, however random, only identifies something. */
export const identifies = (name: string): boolean =>
  !meaningOf(name) &&
  wordsOf(name)
    .slice(-3)
    .some((word) => IDENTIFYING.has(word));
