// Stand-ins, references and other things that stand where a password could. Each stays, and none hides a password
// that merely begins or ends like it.
import { describe, expect, test } from "vitest";
import { isCredential, isPassword, isPlaceholder, isReference } from "../../src/engine/redact/judge/values.ts";
import { createRandom } from "../support/random.ts";

const filled = (template) => createRandom(1).fill(template).value;
const list = (lines) => lines.trim().split(/\s*\n\s*| {2,}/);
const [BEFORE, AFTER] = ["Xq7!", "~Xq7!k"];

/** Each list is named for how much of a value its entries must make up. */
function knowing(isKnown, { whole = "", start = "", end = "", anywhere = "" }) {
  const each = (...lists) => test.each(lists.flatMap(list).filter(Boolean).map(filled));
  each(whole, start, end, anywhere)("%s is one", (value) => expect(isKnown(value)).toBe(true));
  each(whole, start)("a password that ends in %s is none", (value) => expect(isKnown(BEFORE + value)).toBe(false));
  each(whole, end)("a password that starts with %s is none", (value) => expect(isKnown(value + AFTER)).toBe(false));
  each(anywhere)("%s is one amid other text", (value) => expect(isKnown(`app/${value}/db`)).toBe(true));
}

describe("a stand-in", () =>
  knowing(isPlaceholder, {
    whole: `<db password 2>  <|end▁of▁text|>  [not set]  (not set)  xxx  zzzz  __DB_PASSWORD__  @DB_PASSWORD@  yourpassword
      n/a  todo  sample`,
    end: "sk-000000000000  sk-____  token-here  token_here  changeme  app-dummy-db-secret  fake_secret  7EXAMPLEKEY",
    anywhere: "your-key  your_key",
  }));

test.each(["key here", "enter it", "app_enter_it"])("%j is a stand-in", (value) =>
  expect(isPlaceholder(value)).toBe(true),
);

test.each(["Xq7_", "center-stage7", "7put-up7", "put-a7", "put-42", "Xq7-here", "Xq7somewhere", "Xq7unfake-it"])(
  "%s is no stand-in",
  (value) => expect(isPlaceholder(value)).toBe(false),
);

describe("a template's variable", () =>
  knowing(isReference, {
    whole: `{config.db2}  $1  %s:%s  %s:%s@%s  $config{db2}  $user:$pass  $user:$pass@$host  %s  %-12.4f  %DB_PASS2%
      $(db2  $A1B2C3D4E5  @APP2027_KEY  $db->password  /opt2/amber/bison`,
    start: "${DB_  #{db  <?php  :ref:`db2`  $Config2::get(2)  $(cat db2)  $(db2)  `cat db2",
    anywhere: String.raw`{{ db2 }}  {% db2 %}  <%= db2 %>  %(db2)s  %{db2}  \(db2)  <DB_PASS>  <db_pass>  <AdminPassWord>`,
  }));

describe("a place", () =>
  knowing(isReference, {
    whole: `dana.reyes2@mail1.eu-2.example.test  dana@example.test  db2.yml  db2.yaml  db2.js  db2.mts  db2.tsx
      db2.example.com  db.internal:5432  10.0.0.12:8080`,
    start: String.raw`git+ssh://host2  secret:db2  secrets:db2  sha256:  ENC[  projects/app-2/  ./db2  ../db2  C:\db2
      unix:/db2  /run/db2/  A<U19>/20270104/`,
  }));

describe("another kind of thing", () => {
  knowing(isReference, {
    whole: `10.24  ^1.2.30  v1.2.x.4  2027-01-04  #fc0  #1a2b3c  0x<h40>  256-bit  300ms  #login-password  #password_new2
      [name=pass2]  input[name^=pass2]  text-gray-500  color-gray-500  mdi-lock  mdi-lock-open  98.5%  12/40  1.5k/20k
      150k-200k  min:12  0008_alter_user_name  tls1.3  TLSv1  oauth2  CVE-2027-4711  GHSA-x7q2-k9zp-4w3j  2fa-backup
      aes256  aes-256-gcm  sha256(input)  [parameters('db2').value]`,
    start: "1.2.3-beta.4  2027-01-04T12:00  //input[  RFC3339",
  });

  test.each(["Xq7<Zp>k9", "Xq7<K>k9", "Xq7<7Zp>k9", "Xq7<abcZ9>", "`oak7Xq"])("%s is none", (value) =>
    expect(isReference(value)).toBe(false),
  );
});

describe("a pattern", () =>
  knowing((value) => !isPassword(value), {
    whole: String.raw`\x00\x1f  \u00e9  \r\n`,
    start: String.raw`\b(word`,
    anywhere: String.raw`[\x00]  [0-9]  (?:oak)  \d+  (oak.*)  (oak.+?)`,
  }));

describe("a word for a password, or a variable's name", () =>
  knowing((value) => !isPassword(value), {
    whole: "pass  my-pass  db_pw  user_pwd  key  apikey  api_key  none  DB_PASS  APP_DB_PASS",
  }));

describe("quoted code", () =>
  knowing((value) => !isCredential(value, "password"), {
    whole: String.raw`hash(input)  hash(input))  mode=strict  required|string  required|string|max:64  \"strict\"`,
  }));

describe("a name with a generated part", () => {
  const isLeft = (value) => !isCredential(value, "hint");
  knowing(isLeft, {
    whole: "trace:<h32>  Linux-node20-deps-v2_<h32>",
    start: "2027-01-04_<h32>  build=<h32>  cache/deps/<h32>  .cache/deps/<h32>",
  });

  test.each(["k:<h32>", "cache/<h32>", "a/b/<h32>", "acme-<h32>", "acme-live-key-<h24>"])("%s is none", (template) =>
    expect(isLeft(filled(template))).toBe(false),
  );
});
