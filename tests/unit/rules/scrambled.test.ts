// Generated passwords whose punctuation reads as syntax.
import { expect, test } from "vitest";
import { Redactor } from "../../../src/engine/redact/redactor.ts";
import { expectMarked } from "../../support/marked.ts";
import { createRandom } from "../../support/random.ts";

test.each([
  "DB_PASSWORD=«(x7#Qk!_>h»\nDB_HOST=db",
  "DB_PASSWORD=«=x7#Qk!_>h»",
  "export DB_PASSWORD=«Zq4;xK=7)v»\r\n",
  "    12→  password: «{x7,Qk)_>h»",
  "+      - API_TOKEN=«|Y.n7:@Qk»",
  'password = "«#{x7;@Qbq&F»"',
  "SECRET_KEY=«(x7#q!_>h=k%»",
  "DB_PASSWORD=«Zq4xK7vQ»;HOST=db",
  "DB_PASSWORD=«Zq4xK7vQ»&&start",
  "- **Password:** «sunflower»",
  "- Password: `«Zq4xK7vQ»`.",
  "Password: **«Zq4xK7vQ»**",
  "**Password:** required",
  "  password: opts?.dbPassword,",
  "  password: t.a[0].pw,",
  "  password: qW3rt,",
  "  password: /^[A-Z]{2}\\d+[xz]$/,",
  "DB_PASSWORD=${PG_PW:-x}",
  "DB_PASSWORD=$(kC|jq-r)",
  "DB_PASSWORD=Qk7****xZ",
  "  key: x7(Qk)[_h]",
  "if (password == x7(Qk)[_h]) {",
])("%j", expectMarked);

test.each(["DB_PASSWORD=", "  password: "])(
  "after %j, under one in a hundred of 16 printable characters stays",
  async (label) => {
    const random = createRandom(1);
    const alphabet = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index)).filter(
      (character) => !"\"'`\\".includes(character),
    );
    const passwords = Array.from({ length: 1000 }, () =>
      Array.from({ length: 16 }, () => random.pick(alphabet)).join(""),
    );
    const lines = await Promise.all(passwords.map((password) => new Redactor().redact(label + password)));
    expect(lines.filter((line) => !/^[^[]*\[redacted:[\w#-]+\].?$/.test(line)).length).toBeLessThan(10);
  },
);

test.each([
  "password: `%`",
  "Password: **%**",
  "  password: %,",
  "Password=%;",
  "  --password=%\\",
  "password=%&id=42",
  "password: %<br>",
  "password: {noop}%",
])("the password in %j also goes where it stands without that syntax", async (line) => {
  const password = "Zq4#xK7vQ2";
  expect(await new Redactor().redact(`${line.replace("%", password)}\nI tried ${password} there.`)).not.toContain(
    password,
  );
});

test.each([
  "DB_PASSWORD=${X:-«<a9>42»}",
  'PASSWORD="${FIRST-«tulip42»}"',
  "DB_PASSWORD=${X:-postgres}",
  "DB_PASSWORD=${X:-$OTHER_2}",
  "password: <code>«<a9>42»</code>",
  "Password: <b>«tulip42»</b>",
  "Password: <b>required</b>",
  "Password: «<b>q<a3>7X<a3>Z» (change it at first login)</b>",
  'password="«${X:-a}q<a3>7X<a3>Z»"',
  "DB_PASSWORD=«${X:-tulip42}q<a3>7X<a3>Z»",
  "password: ${A:-${B:-«tulip42»}}",
  'DB_PASSWORD="${A:-"${B:-${C:=«tulip42»}}"}"',
  "DB_PASSWORD=${A:-'«tulip42»'}",
  "run ${DB_PASSWORD:-${B:-«tulip42»}}",
  "app --password ${A:-${B:-«tulip42»}}",
  "password: ${A:-${B:-$C_2}}",
  "password: ${A:-${B:?missing2}}",
  "Password: <strong><code>«sunflower»</code></strong>",
  'Password: <span class="x"><em> <code class="y">«tulip42»</code></em></span>',
  "<b>Password:</b> <strong><em><code>«tulip42»</code></em></strong>",
  "<tr><td><b><i>Password</i></b></td><td><strong><code>«tulip42»</code></strong></td>",
  "The password is <strong><code>«tulip42»</code></strong>.",
  "The password is <b>compulsory</b>.",
  "Password: <i>«tulip42»</i>",
  "Password: <i>compulsory</i>",
  "Password: <b>«Sunflower»</b>",
  "Password: <b>Note</b>",
  "Password: **Warning**",
  "Password: <b>«Notebook»</b>",
  "Password: <b>«StickyNote»</b>",
  "api_key: «*Dk7u);$R»",
  "password = «b^jE0]D$/=]I+*m&/;»",
  "password = «/b^jE0]D$/=]I+*m&;»",
  "password = «/bjE0]D$=]I+*m&/»",
  "password = /^[A-Z]x\\dQ/gi",
  "password = «uT)h87jr;»",
  "password: qZ?.xK7.jW",
  "api_key: «}8.%>Z1P/I»",
  "api_key: «N1Ufu$n&»",
  "api_key: «?y^7;+_.`?Ahx9Ea»",
  "password: {{.xK7.Qz}}",
  "password: «$(K7|Qz)>k»",
  "password: «(K$7|Qz>k)»",
  "password: «x${K7|Qz>k»",
  "DB_PASSWORD=${XQ_pw}!",
  "password: «#{{.xK7.Qz}}»",
  "password: «Zq4xK7vQ&&to»",
  "<b>Sign in.</b> Password: <i>compulsory</i>",
  'DB_PASSWORD=${DB_PASSWORD:-«"ab12cd"K<a9>42»}',
  'password is <b>«"h<a6>7"K<a5>4»</b>',
  '<password>«"h<a6>7"K<a5>4»</password>',
  'Password: <b>"«tulip42»" (for now)</b>',
  'password: <span class="user">«dana2024»</span> "«K<a9>42»"',
  '<li><a href="/r">API token</a></li></ul></nav><footer><p><code><h40></code></p>',
  "<thead><tr><th>User</th><th>Password</th></tr></thead><tbody><tr><td>dana2024</td>",
  "password: ${A:-«**ab12cd**K<a9>42»}",
  'password: ${A:-«"K<a9>42»} "',
  'password: ${A:-"«K<a4>}<a5>42»"}',
  "<password>**«tulip42»**</password>",
  'Password: <b>«"tulip42"!»</b>',
  "<td><b><i><u>Password</u></i></b></td><td>«tulip42»</td>",
  'publish --password «tulip42» "Release2024!"',
])("inside other syntax: %j", expectMarked);

test.each(["(%)", "[%]", "<%>", "*%*", "%!", "%;ls", "%|cat"])(
  "a short password that was written %s also goes where it stands bare",
  async (written) => {
    const password = createRandom(3).fill("q<a3>7X<a3>Z").value;
    const text = `password: ${written.replace("%", password)}\nI tried ${password} there.`;
    expect(await new Redactor().redact(text)).toMatch(/\nI tried \[redacted:secret#\d\] there\.$/);
  },
);

test.each([
  "mongosh --password '«Xm,Eo^Zk*Y!fUu»'\n«acme_<a40>»",
  'password="«az,6b9i^0z$id»" Created «acme_<a40>»',
  '$id = "acme_<a40>";',
  "**id**: acme_<a40>",
])("a piece of a password calls no later token an id: %j", expectMarked);

test("a short name for a secret still counts beside such punctuation", () =>
  expectMarked("cfg$pwd is now set to «Zq8<a21>»"));

test.each(["postgresql@123", "rabbitmq#2024", "keycloak24_secret"])(
  "the name that the password %s was made from stays",
  async (password) => {
    const line = `host ${password.split(/[@#_]/)[0]}.internal`;
    expect(await new Redactor().redact(`password: "${password}"\n${line}`)).toBe(
      `password: "[redacted:secret#1]"\n${line}`,
    );
  },
);
