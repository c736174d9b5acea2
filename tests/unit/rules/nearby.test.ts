// Values that stand apart from their name. `Tulip2042!` looks like nothing but a password, and `tulip42` could be a name.
import { test } from "vitest";
import { expectMarked } from "../../support/marked.ts";

test.each([
  'type(find(password), "«Tulip2042!»")',
  "set(password) q{«Tulip2042!»}",
  "set(password) [[«Tulip2042!»]]",
  'fill(password).with(text = b"«Tulip2042!»")',
  'fill(password).with(v: "«Tulip2042!»")',
  'fill(password).with(owner = "Tulip2042!")',
  'fill(password).with(content_id = "Tulip2042!")',
  'fill(password, "optional").with("«Tulip2042!»")',
  'fill(password); greet("Tulip2042!")',
  'fill(password)\n\ngreet(text = "Tulip2042!")',
  'fill(password)\n  }\ngreet(text = "Tulip2042!")',
  '[{ a: f(password) }, { text: "Tulip2042!" }]',
  'fill(password)\n  .with("«Tulip2042!»")',
  'fill(password)\n.a()\n.with("Tulip2042!")',
  'fill(password) and then we greet("Tulip2042!")',
  `fill(password)${".next()".repeat(8)}.with("Tulip2042!")`,
  `fill(password)${".next()".repeat(8)}.with(text = "«Tulip2042!»")`,
  `fill(password)${".next()".repeat(22)}.with(text = "Tulip2042!")`,
  'fill(password).with("«<H16>»")',
  'fill(password).with("«tulip2042»")',
  'vault.read_secret_version("tulip2042")',
  'vault.getSecret("«Tulip2042!»")',
  'fill(PASSWORD_REPLICA).with("Tulip2042!")',
])("later in the statement: %j", expectMarked);

test.each([
  "$ pass show db/password --raw\n«Tulip2042!»",
  "Which password would you like?  \r\n\r\n```sh\r\n«Tulip2042!»  \r\n```",
  "**Password**\n  1→«Tulip2042!»",
  'Password\n"«Tulip2042!»"',
  "The password was rotated today\nTulip2042!",
  "It cost $ 5 to get the password back\nTulip2042!",
  "Which password?\nTulip2042! is the team",
  "Which password?\nBUILD=<h32>",
  "Which password?\ntulip42",
  "Which password?\nSha256::digest_4096_qzx",
])("alone on the next line: %j", expectMarked);

test.each([
  "password 如下 所示 «Tulip2042!»",
  "Passwort neu gesetzt  «Tulip2042!»  \r\nso on",
  "password before rotation today «Tulip2042!»",
  "password reset by Tulip2042!",
  "password reset build Tulip2042!",
  "password neu gesetzt tulip2042",
  "password neu gesetzt Tulip2042! and so on",
  "token neu gesetzt Tulip2042!",
  "Use `«Tulip2042!»` as your new staging password",
  "`«Tulip2042!»`, is a password",
  "tulip42 is the password",
  "Tulip2042! is the team, so ask for the password",
  "printf '%s' '«Tulip2042!»'>>~/.db/password",
  "echo -n «Tulip2042!» > password",
  "echo tulip42 > password",
  "{'value': '«tulip42»', 'key': 'password'}",
  '<add value="«tulip42»" name="password"/>',
  "- value: sunflower\n  name: password",
])("later or earlier on the line: %j", expectMarked);

test.each([
  "passwords:\n  dana: «Tulip2042!»\n  lee: «Raven2042!»",
  '"passwords": {\r\n  "dana": "«Tulip2042!»",\r\n  "lee": "«Raven2042!»"\r\n}',
  "[passwords]\ndana = «Tulip2042!»\nlee => «Raven2042!»",
  "passwords {\n  - dana: «Tulip2042!»\n  - lee: «Raven2042!»",
  "10→tokens:\n11→  billing: «<h32>»\n12→  search: «<h32>»",
  "tokens:\n  billing: «<h32>»\n  team: Tulip2042!",
  "tokens:\n  billing: «<h32>»\n  commit: <h32>\n  bucket: <h32>\n  search: «<h32>»",
  "tokens:\n  billing: «<h32>»\nother: <h32>",
  "[tokens]\nbilling = «<h32>»\n[other]\nsearch = <h32>",
  "password:\n  note: none\n  team: Tulip2042!",
  "passwords:\n  note: none\n  dana: Sha256::digest_4096_qzx",
])("the entries under a plural heading: %j", expectMarked);

const ENCODED = btoa("sunflower");

test.each([
  `apiVersion: v1\nkind: Secret\ndata:\n  db: «${ENCODED}»\n  host: ${ENCODED}\n  ca.crt: ${ENCODED}\n  mode: on`,
  "kind: Secret\nstringData:\r\n  db: «Tulip2042!»",
  `{\n  "data": {\n    "db": "«${ENCODED}»"\n  },\n  "kind": "Secret"\n}`,
  `kind: ConfigMap\ndata:\n  db: ${ENCODED}\n---\ndata:\n  db: «${ENCODED}»\nkind: Secret`,
  `data:\n  db: ${ENCODED}\nkind: ConfigMap\nso: on\nkind: Secret`,
  `data:\n  db: ${ENCODED}\napiVersion: v1\nkind: Secret`,
  `kind: Secret\ndata:\n  db: «${ENCODED}»\n---\ndata:\n  db: ${ENCODED}`,
  `- kind: Secret\n  data:\n    db: «${ENCODED}»\n- kind: ConfigMap\n  data:\n    db: ${ENCODED}`,
  `kind: Secret\nmetadata:\n  team: ${ENCODED}`,
  `kind: Secret\nmetadata:\n  annotations:\n    note: ${"so on ".repeat(250)}\ndata:\n  db: «${ENCODED}»`,
  `kind: Secret\ndata:\n${"  mode: on\n".repeat(50)}  db: «${ENCODED}»`,
  `kind: Secret\ndata:\n  ca.crt: |\n    so on\n  db: «${ENCODED}»`,
  `kind: Secret\ndata:\n  mode: on\n  # The database\n  db: «${ENCODED}»`,
  `kind: Secret\ndata:\n  mode: on\n\n  db: «${ENCODED}»`,
  `kind: Secret\ndata:\n  ca.crt: ${"QUJD".repeat(2500)}\n  db: «${ENCODED}»`,
  "kind: Secret\ndata:\n  db: «<h300>»",
  `data:\n  db: «${ENCODED}»\n  tls.crt: ${"QUJD".repeat(2500)}\nkind: Secret`,
  `kind: Secret\ndata:\n  db: «${ENCODED}»\nstringData:\n  mq: «Tulip2042!»\ntype: ${ENCODED}`,
  `"kind": "Secret",\n"type": "Opaque"\n}, {\n"kind": "ConfigMap",\n"data": {\n  "db": "${ENCODED}"`,
])("the data of a Kubernetes Secret: %j", expectMarked);

test.each([
  ...["wg genkey", "wg genpsk", "token_hex(16)", "token_urlsafe()", "pwgen 32", "randomBytes(16)"].map(
    (command) => `${command} # once\r\n«<h32>»\r\nso on`,
  ),
  "openssl rand -hex 16\n<h32> is the build",
  "docker secret create app \\\n  --value=«Tulip2042!»",
  'gcloud secrets create app --body "«Tulip2042!»"',
  "fly secrets set app \\\r\n  --from-literal 'db=«Tulip2042!»'",
  '{"Type": "SecureString",\n "Value":"«Tulip2042!»"}',
  "kubectl create secret generic app --from-literal=user=Tulip2042!",
  "kubectl create secret generic app\nother --value Tulip2042!",
  "docker secret create app --value «<h300>»",
])("a command that makes or stores a secret: %j", expectMarked);
