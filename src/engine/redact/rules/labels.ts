import { withoutRemoved } from "../judge/marks.ts";
import { asSecretName, NAME_KEYWORDS } from "../judge/names.ts";
import { isStriking } from "../judge/values.ts";
import type { Span } from "../spans.ts";
import { firstValueInFields, joinsAfter, lineOfLabel, valueOfLabel } from "./joins.ts";
import { type Name, nameAt, startOfName, wordBefore } from "./naming.ts";
import { valueNear, valuesInSection } from "./nearby.ts";
import { endsInlineTag, type Label } from "./readers.ts";
import { inFull, valueAt } from "./reading.ts";
import { lineAfter, lineBefore, type Match, matchAt, type Rule } from "./rule.ts";
import { valuesBelow } from "./tables.ts";

function meansSomethingElse(text: string, start: number, name: string): boolean {
  // A test's verdict, the system's list of users, and two letters amid packed data.
  if (name === "PASS") {
    const isLogin =
      lineBefore(text, start, 3) === "> " ||
      /USER \S+\s+(?:[^\n]{0,50}\n)?(?:> )?$/.test(text.slice(Math.max(0, start - 120), start));
    return !isLogin && !/^["']? ?=/.test(lineAfter(text, start + name.length, 3));
  }
  if (name === "passwd") return text[start - 1] === "/";
  return name === "Pw" && /\S/.test(text.charAt(start - 1));
}

const OTHER_VALUE = /["']? (?:[-=]>|\|\||\?\?|(?: {0,8}# |\()?or) /y;
const ONLY_CLOSES = /^(?:`|\*\*)[.,;]?$/;
const NEXT_ITEM = /["']?,\s{0,40}(?=["'])|\r?\n[ \t]{0,40}- /y;

function labelAt(text: string, { start, end, name }: Name): Label | undefined {
  const known = asSecretName(name, wordBefore(text, start));
  if (!known || meansSomethingElse(text, start, name)) return undefined;
  const { meaning, isEveryday, isPlural, mayHeadColumn } = known;
  return { start, end, name, meaning, isEveryday, isPlural, mayHeadColumn };
}

/** Reports all that `label` names, and returns the stretch of the values that are joined to it. */
function readLabel(text: string, label: Label, found: (match: Match) => void): Span | undefined {
  const joins = joinsAfter(text, label);
  let value = valueOfLabel(text, label, joins);
  // Either reading may be the password, so both are learned. Quotes or emphasis around all of it are no part of it.
  const line = lineOfLabel(text, label, joins);
  if (line && !(value?.quoted && value.start > line.start && ONLY_CLOSES.test(text.slice(value.end, line.end))))
    found(line);
  const first = firstValueInFields(text, label);
  if (first?.firstChoice) found(inFull(text, first.firstChoice));
  if (first && !(value && value.start < first.end && first.start < value.end)) found(inFull(text, first));
  if (!value) {
    valuesBelow(text, label, found);
    valuesInSection(text, label, found);
  }
  // What is set off in tags may be a user's name or a remark, with the password still to come.
  if (!value || endsInlineTag(text, value)) {
    const near = label.isEveryday ? undefined : valueNear(text, label);
    if (near) found(near);
  }
  if (!value) return undefined;
  if (value.firstChoice) found(inFull(text, value.firstChoice));
  const joined = { start: value.start, end: value.end };
  do {
    const span = inFull(text, value);
    found({ ...span, value: withoutRemoved(text.slice(span.start, span.end)) });
    // What seemed another value may be the next label.
    joined.end = label.isPlural || span.start === joined.start ? span.end : span.start;
    const comma = matchAt(label.isPlural ? NEXT_ITEM : OTHER_VALUE, text, span.end);
    value = comma ? valueAt(text, span.end + comma[0].length) : undefined;
  } while (value && isStriking(value.text, label.meaning));
  return joined;
}

function readLabelsIn(text: string, { start, end }: Span, found: (match: Match) => void): void {
  for (let at = start; at < end;) {
    const name = nameAt(text, at);
    const label = name.end > at ? labelAt(text, name) : undefined;
    if (label) readLabel(text, label, found);
    at = Math.max(at + 1, name.end);
  }
}

/** After a space, these give a value to the word before them. */
const GIVES_VALUE = / (?:[:="']|is )/y;

function endsInLabel(text: string, { start, end }: Span): boolean {
  if (text[end] !== " ") return /[:=]/.test(text.charAt(end));
  const last = startOfName(text, end);
  return last > start && (/[/&,;|:(]/.test(text.charAt(last - 1)) || matchAt(GIVES_VALUE, text, end) !== null);
}

export const labelledSecret: Rule = {
  id: "secret",
  keywords: NAME_KEYWORDS,
  find(text, at, found) {
    const name = nameAt(text, at);
    const label = labelAt(text, name);
    const joined = label && readLabel(text, label, found);
    if (!joined) return name.end;
    // A value's own words are no labels. Those on the way to it are, and its last can be.
    readLabelsIn(text, { start: name.end, end: joined.start }, found);
    if (endsInLabel(text, joined)) readLabelsIn(text, { start: joined.end - 1, end: joined.end }, found);
    return joined.end;
  },
  catches: [
    "DB_PASSWORD=«{a12}»\nDB_HOST=db",
    "POSTGRES_PASSWORD: «sunflower»",
    "passphrase = «amber bison cedar daisy»",
    '{"clientSecret": "«{u40}»", "clientId": "{u40}"}',
    'const apiKey: &str = "«{h32}»";',
    'var token = []byte("«{a32}»")',
    'password = os.getenv("DB_PASS") or "«{a12}»"',
    "password: ${DB_PASSWORD:-«{a12}»}",
    "define('DB_PASSWORD', '«{a12}»');",
    'builder.setPassword("«{a12}»")',
    'if (password === "«{a12}»") open();',
    "<password>«{a12}»</password>",
    "<key>ApiToken</key>\n<string>«{h32}»</string>",
    '<add key="SmtpPassword" value="«{a12}»" />',
    "- name: API_TOKEN\n  value: «{h32}»",
    'variable "db_password" {\n  type = string\n  default = "«{a12}»"\n}',
    "api_token: >-\n  «{h32}»",
    'API_KEYS = ["«{h32}»", "«{h32}»"]',
    "Server=db;Password=«{a12}»;Initial Catalog=shop",
    "GET /items?api_key=«{h32}»&limit=20",
    "Authorization: Bearer «{h32}»",
    "Cookie: theme=dark; sessionid=«{l32}»; lang=en",
    "deploy --api-token «{h32}» --verbose",
    "gh secret set DEPLOY_TOKEN --body «{h32}»",
    "ENV DB_PASSWORD «{a12}»",
    "machine git.example.test login deploy password «{a12}»",
    "| `SMTP_PASS` | `«{a12}»` |",
    "user,password,role\ndana,«{a12}»,admin\nlee,«{a12}»,reader",
    'system,password,note\rdb,«K{a9}42»,"two\nlines"\r\rci,«K{a9}42»,,',
    "The password for staging is «{a12}».",
    "Das Passwort lautet «{a12}»",
    "Mot de passe : «{a12}»",
    "await page.getByLabel('Password').fill('«K{a9}42»');",
    "$ printenv DB_PASSWORD\n«K{a9}42»",
    "«K{a9}42» is the password",
    "echo «{h32}» > ~/.config/app/token",
    "api_keys:\n  billing: «{h32}»\n  region: eu-west-1",
    "DB_PASSWORD_REPLICA=«K{a9}42»",
    "DefaultPassword    REG_SZ    «K{a9}42»",
    "<param-name>password</param-name>\n<param-value>«{a12}»</param-value>",
    'PASSWORD="«my_dog_has_fleas»"',
    'token = login(password="«{a12}»") or "«{a32}»"',
    "- name: API_TOKEN\n  description: password is «K{a9}42»\n  value: «{a32}»",
    "key for db: «{U16}/password»: «{a12}»",
    "key for db: «{U16}/password» is «K{a9}42»",
    "Token=«{a24};Password» = «K{a9}42»;Server=db",
    "token: «{a24},password» is «K{a9}42»",
    'api_key=«{a24}#password» "«K{a9}42»"',
    'DB_PASSWORD=«K{a9}42» # or "«K{a9}42»"',
    'password: «K{a9}42» (or "«K{a9}42»" locally)',
    'password = "«K{a9}42»" or "«K{a9}42»"',
    'password = "«K{a9}42»" || "«K{a9}42»"',
    "password: «K{a9}42»  # or «K{a9}42»",
    'password=«K{a9}42» or «Admin2Password!»: "«K{a9}42»"',
    "- name: DB_PASSWORD\n  description: For orders (rw), (ro) for stock\n  value: «K{a9}42»",
    "user,password\ndana,«K{a9}42»\nlee,uses token\nkim,«K{a9}42»\nsam,same as SIM PIN\nali,«sunflower»",
    '- name: DB_PASSWORD\n  description: For orders ("rw"), ("ro") for stock\n  value: «K{a9}42»',
    '<input name="password" type="password" data-toggle-type="button" value="«sunflower»">',
    'secret: «K{a9}42» # or "wildcard-tls-2027"',
    'secret: orders-tls-2026 # or "«K{a9}42»"',
    'password = db_password or "«K{a9}42»"',
    '- name: DB_PASSWORD\n  description: For orders, and stock\n  value: «K{a9}42»  # this or "«K{a9}42»"',
    "@password: type=text value=«K{a9}42» id=a name=other value=none",
    "deploy --api-token «{a5000}» --verbose",
    "docker run -e DB_PASSWORD=«{w9}-secret-pw» mysql:8.0",
    "mysql --password=«K{a5}7!password» Orders2024",
    "<input name='password' type='text' value='«sunflower»'><input name='city' value=''>",
    'name=DB_PASSWORD type=string "id"="a" value=«sunflower»',
    '- name: DB_PASSWORD\n  description: For orders, and ("stock")\n  value: «sunflower»',
    "password type=text value=«K{a9}42» id=a name=other value=none",
    '- name: DB_PASSWORD\n  description: For orders (type: "postgres")\n  value: «K{a9}42»',
    'const mapsKey: string = "«qzxkvjwpfhgybmdncrlt»";',
    "- value: «K{a9}42»\n  name: DB_PASSWORD",
    "- value: «iupb7xuci{d2}»\n  name: DB_PASSWORD",
    "- value: «sunflower»\n  key: DB_PASSWORD",
    '{"value":"«K{a9}42»","name":"DB_PASSWORD"}',
    'say \\" then "- value: «K{a9}42»\\n  name: DB_PASSWORD"',
    '{"line":"POSTGRES_PASSWORD: «sunflower»","n":1}',
    "lines = ['  password: «sunflower»']",
    '"db password: «sunflower»"',
    'password: "«K{a4}...{a5}7»"',
    "DB_PASSWORD=«Wait...{d4}!x»",
    'vault.getSecret("orders2024", "«K{a9}42»")',
    'password = "«K{a9}42»" -> "«K{a9}42»"',
    "the password is\n«K{a9}42»\nplease log in",
    'password: "«K{a4}***{a5}7»"',
    "DB_PASSWORD=«Summer${x}{d4}»",
    'encrypt = "«{b43}=»"',
    "password=[redacted:jwt#1]«X»",
    'password: "«K{a9}42»[redacted:jwt#1]"',
    "password: «hunter2***»",
    'password: "«{d4}-sunflower»"',
    "the wifi key is «K{a9}42»",
    "password: «!WINTER{d4}»",
    "Пароль: «{a12}»",
    "数据库密码是«{a12}»，请保密",
  ],
  spares: [
    "interface Login { password: string; token?: Token }",
    "const token = await auth.refreshToken(session);",
    "self.password = password",
    'url = "api_key=" + key + "&page=2"',
    'if (apiKey == "") return;',
    "API_KEY=<MY_TOKEN>",
    "TOKEN=$(gh auth token)",
    "password: ${{ secrets.DB_PASSWORD }}",
    "client_secret: {a3}7****{a4}",
    "password: ab1...f9",
    "password: loading...done",
    "password: sk-{a6}...{a4}",
    "password: hash(...args2)",
    'errors.New("password: mismatch")',
    'add("--password", type=str); add("--model", default="resnet50v2")',
    "#define OBJ_smartcard_login          1L,3L,6L,1L,4L,1L,311L,20L,2L,2L",
    '{ value: typed, name: "password" }',
    '{ name: "password", id: "login" }, { name: "city", value: "Leeds2024" }',
    "- name: HOST\n  value: db01prod42\n- name: DB_PASSWORD",
    '<input name="save_password" type="checkbox" checked value="remember">',
    '<input name="save_password" type="checkbox" value="remember">',
    'fields = [("password", type="str"), ("city", default="Leeds")]',
    'vault.getSecret("orders2024")',
    'secret = client.get_secret("orders2024")',
    "secret: whsec_{a4}***{a4}",
    'secret: "${release}-tls-2027"',
    "password=[redacted:secret#1]&page=2",
    "password: '#login-password',",
    'secret = b"\\x00" * 32',
    '<li key="{h24}">',
    "restored from key: Linux-pip-{h64}",
    "password: ***not-available-here***",
    "fastcgi_pass php-fpm:9000;\nproxy_pass backend:8080;",
    "auth: 10.0.0.12:8080",
    "pass: 98.5%\ntokens: 150k-200k",
    "password: 'min:8'",
    "token: 'text-gray-500'",
    "token: IERC721Metadata,",
    "auth: 0008_alter_user_username_max_length",
    "hardcoded password: CWE-259",
    "password: pbkdf2_sha256",
    `password: "[parameters('adminPassword1')]"`,
    'ERR_INVALID_TOKEN = "AUTH_002"',
    "imagePullSecret: ghcr-login-01",
    'storageKey: "app-settings-v2024"',
    'encryptionKey: "alias/app-key-2024"',
    'key: "{h32}.jpg"',
    "max_tokens: 4096",
    'type = masked ? "password" : "tel";',
    "/netrc|pgpass|htpasswd2|pypirc/",
    '"showPassword": "Anzeigen"',
    "secret: wildcard-tls-2027",
    "token hash: {h64}",
    "--- PASS: TestLogin/case_2_(empty)",
    "Session: {h8}-{h4}-{h4}-{h4}-{h12}",
    "restored from key: build-linux-x64-{h40}",
    "password: 'required|min:8'",
    "PASSWORD_FILE=/run/secrets/db",
    "PublicKey = {b43}=",
    "Password: must contain at least twelve characters.",
    "The token is invalid because the clock drifted.",
    "  --password  Password for the database user",
  ],
};
