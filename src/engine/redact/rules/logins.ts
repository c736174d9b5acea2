// A password that is known by standing next to a user's name, and cookies.
import { identifies } from "../judge/names.ts";
import { isCredential, isPassword, isStriking } from "../judge/values.ts";
import { isCode } from "./reading.ts";
import { byPattern, lineAfter, matchAt, type Rule } from "./rule.ts";

const CALL =
  /(?:wifi\.|jwt\.|aes\.|store\.|new )?\w{0,24}(?: ?[=:] ?[([]|\()((?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|Some\(|\.toCharArray\(\)|[^"'()[\]]){1,400})[)\]]/diy;
const LATER_STRING = /(?:,\s*(?:Some\()?|^(?=["'][\w+/=-]{32}|b["'][\w+/=-]{16}))b?(?:"([^"\n]*)"|'([^'\n]*)')/dg;
const USER_THEN_PASSWORD = /^\s*(["'])[\w.@\\-]+\1,\s*(["'])[^\n"']+\2\s*$/;
const NAMES_A_THING =
  /^[\w.-]+:\d+(?:\/|$)|^[\w-]+(?:[./:][\w-]+)+$|^[a-z]+(?:[_-][a-z]+){0,2}[_-]?\d?$|^[A-Z]{2,5}-?\d{1,3}$|^(?:sha|aes|utf|base)-?\d|[\s=]/;
const TRACKING_COOKIE = /^_(?:g|fb|hj|cl|uet|pk)|^(?:ajs|amp|mp)_|consent/i;

const isLoosePassword = (value: string) => isCredential(value, "password", "loose") && !isCode(value);

export const LOGIN_RULES: Rule[] = [
  {
    id: "password",
    keywords: [
      "auth",
      "login",
      "signin",
      "sign_in",
      "credential",
      "connect",
      "mysqli",
      "new PDO",
      "bind_s",
      "logon",
      "wifi.begin",
      "jwt.",
      "hmac",
      "fernet",
      "aes.",
      "cipheriv",
      "store.load(",
      "wallet(",
    ],
    find(text, at, found) {
      const call = matchAt(CALL, text, at);
      const [list, offset] = [call?.[1], call?.indices?.[1]?.[0] ?? 0];
      if (!call || !list || /^author(?!i)/i.test(call[0])) return undefined;
      const isPair = /^(?:auth|login|credentials?)\W/i.test(call[0]) && USER_THEN_PASSWORD.test(list);
      for (const { indices } of list.matchAll(LATER_STRING)) {
        const [start, end] = indices?.[1] ?? indices?.[2] ?? [0, 0];
        const value = list.slice(start, end);
        const isTelling =
          isCredential(value, "password", "loose") && (!NAMES_A_THING.test(value) || isStriking(value, "password"));
        if (isTelling || (isPair && isCredential(value, "password")))
          found({ start: offset + start, end: offset + end });
      }
      return undefined;
    },
    catches: [
      'requests.get(url, auth=("dana", "«{a12}»"))',
      'DriverManager.getConnection(url, "app", "«{a12}»");',
      "AES.new(b'«K{a13}42»', AES.MODE_GCM)",
      "crypto.createCipheriv('aes-256-cbc', '«{a32}»', iv)",
      "smtp.login('dana@example.test', '«sunflower»')",
    ],
    spares: [
      'socket.connect(8080, "db1.example.test")',
      "login(user, password)",
      "createCipheriv('chacha20-poly1305', key, iv)",
    ],
  },
  {
    id: "password",
    keywords: ["create_user(", "create_superuser("],
    find: byPattern(/\w{11,16}\([^()\n]{0,80}@[\w.-]{1,80}["'], ?["'](?<secret>[^\s"']{6,128})["']\)/diy, (value) =>
      isCredential(value, "password", "loose"),
    ),
    catches: ["User.objects.create_user('dana', 'dana@example.test', '«K{a9}42»')"],
    spares: ["create_user('dana@example.test', 'Dana')"],
  },
  {
    id: "password",
    keywords: ["bcrypt.", "argon2.", "password_hash(", "password_verify(", "Hash::make(", "encoder.encode("],
    find: byPattern(
      /(?!(?<!password)encoder)[\w.:]{8,40}\((?:\[\]byte\(|b)?(["'])(?<secret>[^\s"']{6,128})\1/diy,
      (value) => isCredential(value, "password", "loose"),
    ),
    catches: ["bcrypt.hashSync('«K{a9}42»', 10)", 'passwordEncoder.encode("«K{a9}42»")'],
    spares: ["bcrypt.hash(password, 10)", "Hash::make('password')", 'encoder.encode("chunk-01")'],
  },
  {
    id: "password",
    keywords: [":543", ":6432:", ":*:"],
    find: byPattern(
      /(?<=(?:^|[\s"'→])[\w.*-]{1,200}):(?:\d{4}|\*):[\w*-]{1,64}:[\w.@*-]{1,64}:(?<secret>[^\s"']{3,200}(?: [a-z]+){0,8})(?=["'\r]|$)/dmy,
      isPassword,
    ),
    catches: ["db.example.test:5432:orders:app:«{a12}»"],
    spares: ["hostname:5432:database:username:password"],
  },
  {
    id: "password",
    keywords: ["login", "log in", "sign in", "cred", "account:", "zugang", "user/pass", "user:pass", "userpwd", "auth"],
    find: byPattern(
      /(?!author)[a-z/: ]{4,18}?(?: (?:with|as|are|is|using|for \w{1,20}))?(?:["']? ?[:=,] ?| )["'`]?[\w.@-]{2,60}(?:`? \/ `?|:|\/)(?!\/)(?<secret>[^\s"'`/:]{5,100}[^\s"'`/:.,;)])(?![\w/:]|\.\w)/diy,
      (value) => /[A-Za-z]/.test(value) && !NAMES_A_THING.test(value) && isLoosePassword(value),
    ),
    catches: ["Log in with admin / «K{a8}42!»", "The creds are dana / «K{a8}42»"],
    spares: ["login with GitHub / Google", "auth: src/login.ts"],
  },
  {
    id: "password",
    keywords: ["@"],
    find: byPattern(
      /(?<=(?:^|[\s"'`(])[\w.+-]{2,64})@[a-z][a-z\d.-]{0,60}\.[a-z]{2,12}`?(?::| \/ | and )`?(?<secret>[^\s"'`/:]{7,100}[^\s"'`/:.,;)])(?![\w/:])/dmy,
      (value) => isStriking(value, "password") && !/^[\da-f]{32,}$/.test(value),
    ),
    catches: ["Sign in as dana@example.test / «K{a8}42»", "dana@example.test:«K{a8}42»"],
    spares: ["git@git.example.test:team2024/app.git", "Ask dana@example.test and lee@example.test."],
  },
  {
    id: "password",
    keywords: [":25 ", ":465 ", ":587 "],
    find: byPattern(/:\d+ {1,20}[\w.+@-]{2,80}:(?<secret>\S{4,128})(?=\r?\n|$)/dy, isLoosePassword),
    catches: ["[smtp.example.test]:587 mailer:«K{a8}42»"],
    spares: ["relay.example.test:25 status:deferred"],
  },
  {
    id: "password",
    keywords: ["WIFI:", "user "],
    find: byPattern(
      /(?:WIFI:[^\n]{0,100}?\bP:|user \S{1,40} on (?:[~&+]\S{1,40} ){0,6}>)(?<secret>[^\s;"']{4,128})/diy,
      isPassword,
    ),
    catches: ["WIFI:T:WPA;S:Home;P:«{a12}»;;", "ACL SETUSER app on >«{a12}» ~* +@all"],
    spares: ["user default on nopass ~* +@all"],
  },
  {
    id: "password",
    keywords: ["Key Content", "-server host "],
    find: byPattern(
      /(?:Key Content {1,40}: |-server host [^\n]{0,80}? key (?:[067] )?)(?<secret>\S{4,128})/dy,
      isPassword,
    ),
    catches: [
      "Key Content            : «{a12}»",
      "radius-server host 10.0.0.1 key «{a12}»",
      '{"line":"Key Content : «{a12}»","n":1}',
      'Key Content : «{a12}"»',
    ],
    spares: ["Key Content : <hidden>"],
  },
  {
    id: "password",
    keywords: ['] "auth" ', "BUNDLE_"],
    find: byPattern(
      /(?:\] "AUTH" (?:"\w{1,40}" )?"|BUNDLE_\w{1,80}__\w{1,20}(?:: "?|=)[\w.@-]{1,64}:(?!\/))(?<secret>[^\s"]{4,128})/diy,
      isPassword,
    ),
    catches: ['[0 127.0.0.1:5] "AUTH" "«{a12}»"', 'BUNDLE_GEMS__EXAMPLE__TEST: "dana:«{a12}»"'],
    spares: ['BUNDLE_MIRROR__ALL: "https://gems.example.test"'],
  },
  {
    id: "basic-auth",
    keywords: ["basic ", "auth plain "],
    find: byPattern(/[a-z ]{5,10} (?<secret>[A-Za-z\d+/]{8,}={0,2})/diy, (value) => {
      const password = /^\0?[!-~]*?[:\0]([ -~]*)\n?$/.exec(Buffer.from(value, "base64").toString("latin1"))?.[1];
      return password !== undefined && (password === "" || isPassword(password));
    }),
    catches: [`header.set(name, "Basic «${btoa("dana:sunflower")}»")`],
    spares: ["Basic authentication is off."],
  },
  {
    id: "cookie",
    keywords: ["cookie", " -b "],
    find(text, at, found) {
      const lead = matchAt(/(?:cookie["']?\]?(?: ?[:=,]| )| -b) ?["']?(?=[\w.-]{1,80}=)/iy, text, at);
      if (!lead) return undefined;
      const from = at + lead[0].length;
      const line = lineAfter(text, from, 8192);
      let done = 0;
      for (const { 0: pair, 1: name = "", 2: value = "", index } of line.matchAll(
        /([\w.-]+)="?([^\s;"'\\]*)"?(?:; ?|(?=.)|$)/gy,
      )) {
        const start = from + index + pair.indexOf(value, name.length);
        const isOpen = TRACKING_COOKIE.test(name) || (identifies(name) && !/sess|auth/i.test(name));
        if (!isOpen && isCredential(value, "hint")) found({ start, end: start + value.length });
        done = index + pair.length;
      }
      return from + done;
    },
    catches: ["Cookie: theme=dark; remember_me=«{u40}»; lang=en", "curl -b 'app=«{h32}»' https://example.test"],
    spares: ["Set-Cookie: theme=dark; Path=/; Max-Age=31536000"],
  },
  {
    id: "cookie",
    keywords: ["\tTRUE\t", "\tFALSE\t"],
    find: byPattern(/\t[A-Z]+\t\d{1,12}\t[\w.-]{1,80}\t(?<secret>\S{16,})/dy, (value) => isCredential(value, "hint")),
    catches: ["example.test\tFALSE\t/\tTRUE\t0\tapp\t«{u40}»"],
    spares: ["example.test\tFALSE\t/\tTRUE\t0\ttheme\tdark"],
  },
];
