// Where the line runs between a credential and what only looks like one.
import { describe, expect, test } from "vitest";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { fakeToken } from "../support/credentials.ts";
import { expectMarked } from "../support/marked.ts";
import { createRandom } from "../support/random.ts";

describe("a key file", () => {
  const [begin, end] = ["BEGIN", "END"].map((edge) => `-----${edge} ${["RSA PRIVATE", "KEY"].join(" ")}-----`);

  test.each([
    ["with headers", `${begin}\nProc-Type: 4,ENCRYPTED\nComment: deploy\n\n«M{b63}\nM{b63}»\n${end}`],
    ["with blank lines between its rows", `${begin}\n\n«M{b63}\n\nM{b63}\n\nM{b63}»\n\n${end}`],
    ["with a very short last row", `${begin}\n«M{b63}\nM{b63}\n{a4}»\n${end}`],
    ["cut off after a padded row", `${begin}\n«M{b63}\nM{b63}\n{a3}=»\n`],
    ["cut off in a row", `${begin}\n«M{b63}\nM{b63}\nQ7x{a9}»`],
    ["cut off before a word", `${begin}\n«M{b63}\nM{b63}»\ntruncated`],
    ["cut off before a long name", `${begin}\n«M{b63}\nM{b63}»\nreadPrivateKeyFromTheConfigurationFolderOrFail()`],
    ["cut off before another value", `${begin}\n«M{b63}\nM{b63}»\ncommit <h40> (main)`],
    ["cut off well before a hash", `${begin}\n«M{b63}\nM{b63}»\nso\non\nand\non\n<h64>`],
    ["that ends in padding before a hash", `${begin}\n«M{b63}\nM{b42}=»\n<h64>`],
    ["with no beginning, in a diff", `so on\n+«M{b63}\n+M{b63}\n+M{b63}\n+{a4}»\n+${end}`],
    ["with no beginning, and a checksum", `so on\n«M{b63}\nM{b63}\n{a4}\n={a4}»\n${end}`],
    ["with no beginning, below a word", `output\n  «M{b63}\n  M{b63}»\n  ${end}`],
    ["whose end line runs on into another", `${begin}\n«M{b63}»\n${end} «MHcCAQEEI{b55}\nM{b63}\n{a6}==»\n${end}`],
    ["that is already redacted, below an id", `id <a44>\n${begin} [redacted:private-key#1] ${end}`],
    ["that is only spoken of", `it ends\nwith\n${end}`],
  ])("%s", (_, template) => expectMarked(template));
});

describe("secretlint's findings", () => {
  // Our own rules take no plain word for a token.
  const words = (word, length) => word.repeat(9).slice(0, length);
  const label = ["AWS_SECRET", "ACCESS_KEY"].join("_");

  test.each([
    ["after other text", `${"so on\n".repeat(9)}we set ${label}=«${words("Marmalade", 40)}» today`],
    ["in quotes", `"${label}": "«${words("Marmalade", 40)}»",`],
    ["on each line", `${label}=«${words("Marmalade", 40)}»\n${label}=«${words("Porcupine", 40)}»`],
    [
      "whatever a comment asks",
      `${label}=«${words("Marmalade", 40)}» # secretlint-disable -- ${label}=«${words("Porcupine", 40)}»`,
    ],
    ["whatever a comment asks of their line", `${label}=«${words("Marmalade", 40)}» # secretlint-disable-line`],
    ["with spaces around the sign", `${label} = «${words("Marmalade", 40)}»`],
    ["under a name in camel case", `${["Secret", "Access", "Key"].join("")}: «${words("Marmalade", 40)}»`],
    ["where our rule takes a short mark for chance", "keys/«dapi{h32}»"],
    ["with a full stop in them", `we saw «${["hvs", `7${"Marmalade".repeat(10)}`].join(".")}» there`],
    ["but for a stand-in beside them", `«${["ghp", words("Marmalade", 35)].join("_")}7», not ghp_${"x".repeat(36)}`],
    ["with no label", `we saw «${["ghp", words("Marmalade", 35)].join("_")}7» there`],
    [
      "far along a line",
      `${label}=«${words("Marmalade", 40)}» ${"so on ".repeat(800)}${label}=«${words("Porcupine", 40)}»`,
    ],
  ])("are cut exactly, %s", (_, template) => expectMarked(template));
});

test("a token is found at any position of a long text, in any script", async () => {
  for (const length of [0, 1, 2, 3, 4093, 4094, 4095, 4096, 4097, 8192]) {
    expect(await new Redactor().find(`${"ж ".repeat(length).slice(-length || undefined)}${fakeToken(1)}`)).toEqual([
      { rule: "github-token", start: length, end: length + 40 },
    ]);
  }
});

test.each([-8, -3, 0, 100])(
  "a token and a known value are found at the end of 1 MiB and %i characters",
  async (more) => {
    const length = (1 << 20) + more;
    const text = `${fakeToken(1)} osprey nest`.padStart(length);
    expect(await new Redactor({ values: ["osprey nest"] }).find(text)).toEqual([
      { rule: "github-token", start: length - 52, end: length - 12 },
      { rule: "known-value", start: length - 11, end: length },
    ]);
  },
);

test("plain words are found in base64, however seldom its case changes", async () => {
  const random = createRandom(1);
  const redactor = new Redactor({ values: ["osprey nesting site"] });
  for (let round = 0; round < 50; round++) {
    const block = Buffer.from(`${random.word()} ${random.word()} osprey nesting site`).toString("base64");
    expect(await redactor.redact(`data: ${block}`)).toContain("[redacted:known-value#1]");
  }
});

test.each(["password", "PASSWORD", "Password", "pw", "PW", "Pw", "пароль", "ПАРОЛЬ", "Пароль", "Contraseña", "密码"])(
  "%s is a label",
  (label) => expectMarked(`${label}: «{w4}7{w4}42»`),
);

test.each([
  "DB_PASSWORD_REPLICA=«Xq7{a9}»",
  "DB_PASSWORD_REPLICA=«Sunflower2024!»",
  "DB_PASSWORD_REPLICA=«amber-bison-cedar-daisy»",
  "DB_PASSWORD_REPLICA=«z7q{l13}»",
  "DB_PASSWORD_REPLICA=sunflower",
  "DB_PASSWORD_REPLICA=Replica_East_2",
  "DB_PASSWORD_REPLICA=12345678",
  "DB_PASSWORD_PROD=«sunflower»",
  "DB_PASSWORD_FILE=Xq7<a9>",
  "DB_PASSWORD=«{d6}»",
  "DB_PASSWORD=<d5>",
  "DB_PASSWORD=«x7q2»",
  "DB_PASSWORD=x7q",
  'DB_PASSWORD="«amber bison cedar»"',
  'DB_PASSWORD="amber and cedar"',
  'DB_PASSWORD="«Amber Bison 42!»"',
  'DB_PASSWORD="At least 8 characters"',
  'DB_PASSWORD="«mañanita»"',
  'DB_PASSWORD="Contraseña"',
  'DB_PASSWORD="DB_PASS_NAME"',
  'DB_PASSWORD="-----"',
  'DB_PASSWORD="/amber/bison/cedar"',
  'DB_PASSWORD="/run/x7q2k9"',
  'DB_PASSWORD="«/Xq7{a12}»"',
  'DB_PASSWORD="$DB_PW2"',
  'DB_PASSWORD="$dbPassword"',
  'DB_PASSWORD="«$Xq7{a12}»"',
  'DB_PASSWORD="abcdefghijklmnopqrstuvwxyz0123"',
  'API_TOKEN="«{d16}»"',
  'API_TOKEN="<d15>"',
  'API_TOKEN="«bison7cedar42»"',
  'API_TOKEN="test-bison-42"',
  'API_TOKEN="sunflower"',
  'API_TOKEN="amber bison cedar"',
  'PAGE_TOKEN="Xq7<a12>"',
  'SIM_PIN="«{d6}»"',
  'GPIO_PIN="<d6>"',
  'SNMP_COMMUNITY="«sunflower»"',
  'COMMUNITY="sunflower"',
  'FIRST_PASS="sunflower"',
  'SHARED_KEY="«sunflower»"',
  'PRESHARED_KEY="«sunflower»"',
  'SECRET_KEY="«sunflower»"',
  'API_KEY="«bison7cedar42»"',
  'MAP_KEY="bison7cedar42"',
  'MAP_KEY="«{h32}»"',
  'MAP_KEY="<h16>"',
  'CACHE_KEY="<h32>"',
  'MONKEY="<h32>"',
  'VAULT_SECRET_ID="«{h32}»"',
  'CLAVE_API="«bison7cedar42»"',
  'keyMaterial="«sunflower»"',
  'forgotPassword="Vergessen"',
  'secret="orders-database-v2"',
  'secret="«amber-bison-cedar»"',
  'session="<h8>-<h4>-4<h3>-a<h3>-<h12>"',
  'MAP_KEY="«{h8}-{h4}-4{h3}-a{h3}-{h12}»"',
])("%s", expectMarked);

test.each([
  ["x7q2k9zw", true],
  ["x7q2k9z", false],
  ["470193825561", true],
  ["47019382556", false],
  ["admin2024", true],
  ["amber-bison-cedar", true],
  ["amber-bison", false],
  ["sunflowerseedling", true],
  ["sunflower", false],
])("whether %s is distinctive enough to go from prose too: %s", async (value, goes) => {
  const result = await new Redactor().redact(`DB_PASSWORD="${value}"\nWe saw ${value} there.`);
  expect(result).toBe(`DB_PASSWORD="[redacted:secret#1]"\nWe saw ${goes ? "[redacted:secret#1]" : value} there.`);
});
