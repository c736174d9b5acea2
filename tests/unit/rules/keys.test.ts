// Key files, recovery phrases and codes, and tokens with a shape of their own.
import { wordlist } from "@scure/bip39/wordlists/english.js";
import { expect, test } from "vitest";
import { Redactor } from "../../../src/engine/redact/redactor.ts";
import { expectMarked } from "../../support/marked.ts";
import { createRandom } from "../../support/random.ts";

const [BEGIN, END] = ["BEGIN", "END"].map((edge) => `-----${edge} ${["RSA PRIVATE", "KEY"].join(" ")}-----`);
const ROW = "M<b63>";
const LONG_NAME = "readPrivateKeyFromTheConfigurationFolderOrFail";

test.each([
  `${BEGIN}\n«${ROW}\n${ROW}\n<a2>==»\n${END}`,
  `${BEGIN}\r\n«${ROW}\r\n${ROW}\r\n<a4>»\r\n${END}`,
  `${BEGIN}\n\n«${ROW}\n\n${ROW}\n\n<a4>»\n\n${END}`,
  `"${BEGIN}" +\n"«${ROW}" +\n"${ROW}" +\n"<a4>»" +\n"${END}"`,
  `+${BEGIN}\n+\n+«${ROW}\n+${ROW}»\n+${END}`,
  `id_rsa:1:${BEGIN}\nid_rsa:2:«${ROW}\nid_rsa:3:${ROW}\nid_rsa:4:<a4>»\nid_rsa:5:${END}`,
  `web log: ${BEGIN}\nweb log: «${ROW}\nweb log: ${ROW}\nweb log: ${ROW}»\nweb log: ${END}`,
  `${BEGIN}\nComment: ${LONG_NAME}\n«${ROW}\n${ROW}»\n${END}`,
  `${BEGIN}\nDEK-Info: AES-128-CBC,«<H32>\nComment: old\nComment: spare\n\n${ROW}\n${ROW}»\n${END}`,
  `${BEGIN}\n«${ROW}\n${ROW}»\n${END}\nso on\n<h64>`,
  `${BEGIN}\n«${ROW}\n${ROW}»\n${END}\n${BEGIN}\n«${ROW}\n${ROW}»\n${END}`,
  `${BEGIN.replaceAll("RSA PRIVATE KEY", "PGP SECRET KEY BLOCK")}\n\n«${ROW}\n${ROW}»`,
  `---- BEGIN SSH2 ENCRYPTED ${"private key".toUpperCase()} ----\n«${ROW}\n${ROW}»`,
  `${BEGIN}\nsee ${LONG_NAME}()\n${END}`,
  `${BEGIN}\nhere\n${END}`,
  "The private key is kept elsewhere.\nso on\n<h64>",
  `${BEGIN}\n«${ROW}\n${ROW}\n\n${ROW}\n\n${ROW}»\n${END}`,
  `${BEGIN}\n«${ROW}\n${ROW}\n+<b63>\n+7<a15>»\n${END}`,
  `${BEGIN}\nso\non\nand\non\nand\non\nand\n<h64>`,
  `${BEGIN}\nweb log: «<h32>\nweb log: <h32>»\nweb log: ${END}`,
  `${BEGIN} Comment: work «${ROW} <h32> <h32>» ${END}`,
  `${BEGIN}\nkey: «<h32>\n<h32>»`,
  `${BEGIN}\n«${ROW}\n${ROW}\nweb log: ${ROW}\nweb log: ${ROW}»`,
  `${BEGIN}\n«${ROW}\n${ROW}\nlemonjumbokoalapandaolive<a20>»\nso on`,
  `pem.startsWith("${BEGIN}"); GET /items?api_key=«<h32>»&limit=20&build=<h32>`,
  `pem.startsWith("${BEGIN}");\nconst build = <h32>;`,
  `lines = ["${BEGIN}", "«<h32>", "<h32>»"]`,
  `add("${BEGIN}");\nadd("«<h32>");\nadd("<h32>»");`,
  `echo "${BEGIN}"\necho «${ROW}»`,
  `${BEGIN}\n«${ROW}\n${ROW}\n${"A".repeat(64)}»\nso on`,
  `${BEGIN}\n«${ROW}\n${ROW}»\n1767225600000000 so on`,
  `${BEGIN} «${ROW} +Qz7<a12>» ${END}`,
  `${BEGIN}\n«${ROW}\n${ROW}\n>\n<a2>==»\n${END}`,
  `${BEGIN}\n«${ROW}\n${ROW}\nweb: 12 <h32>» so on`,
  `${BEGIN}\n«${ROW}\n${ROW}\n12:00:00Z <h32>»`,
  `${BEGIN}\n«${ROW}\n-END Q7x\n${ROW}»`,
  `${BEGIN}\n«${ROW}" and so on <h32>»`,
  `${BEGIN}\n«${ROW}\n${ROW}»\nhere\nfront-END here`,
  `${BEGIN}\n«${ROW}\n${ROW}»\nQ7x9<a4>\\q`,
  `$ id\nQ7x9<a4>\n${BEGIN}\n...`,
  `"${BEGIN}" +\n"\\n«<h32>" +\n"\\n<h32>" +\n"\\n<h32>»" +\n"\\n${END}"`,
  `echo "${BEGIN}" > ta.key\necho «<h32> >> ta.key\necho <h32>» >> ta.key`,
  `printf '%s\\n' '${BEGIN}' «<h32> <h32>» '${END}'`,
  `The file starts with "${BEGIN}" and then «M<a50>»`,
  `pem.startsWith("${BEGIN}"); GET /login?next=%2Fitems%3Fbuild%3D<h32>`,
  `${BEGIN}\n"so on" key=«<h32>»`,
  `echo "${BEGIN}" mode=raw\necho «<h32>»`,
  `echo "${BEGIN}"\nk=«<h32>»`,
])("a key between armour lines: %j", expectMarked);

test.each([
  `${BEGIN}\n«${ROW}\n${ROW}\nQ7x9<a4>»`,
  `${BEGIN}\n«${ROW}\n${ROW}\n${ROW}»\nbranch: Q7x<a9>`,
  `${BEGIN}\n«${ROW}\n${ROW}\n${ROW}»\nbuild=<h32>`,
  `${BEGIN}\n«${ROW}\n${ROW}»\nso\non\n<h64>`,
  `${BEGIN}\n«${ROW}\n${ROW}»\nQ7x9`,
  `«${ROW}\n${ROW}\n<a2>==»\n${END}`,
  `"«${ROW}",\r\n"${ROW}",\r\n"<a4>»",\r\n"${END}"`,
  `$ tail -2 id_rsa\n«Q7x<a21>»\n${END}`,
  `${LONG_NAME}\n«${ROW}\n${ROW}»\n${END}`,
  `so on Q7x9\n«${ROW}\n${ROW}»\n${END}`,
  `<h64>\n\n${END}`,
  `<h64>\nand\nso\non\n${END}`,
  `${BEGIN}\n«${ROW}\n${ROW}\n${ROW}\nQ7x9<a4>»`,
  `${BEGIN}\n«${ROW}\n${ROW}»\nbranch: Q7x<a9>`,
  `${BEGIN}\n«${ROW}\n${ROW}»\nid="<h32>"`,
  `${BEGIN}\n«${ROW}\n${ROW}»\nreadPrivateKeyFromFile2 was called`,
  `${BEGIN}\n«${ROW}\n${ROW}»\n----\nQ7x9\nso\non\nand\non\n${END}`,
  `configuration/development/certificates/private.pem: «Q7x<a37>»\n${END}`,
  `«${ROW}\\n\n${ROW}»\\n\n${END}`,
  `«${ROW}\n${ROW}»\nfront-BEGIN ${END}`,
  `«Q7x<a17>»\n${END}`,
  `«${ROW}\nQ7x<a13>\nQ7x<a13>\nQ7x<a13>»\n${END}`,
  `«${["M<b23>", ...Array(3).fill("Q7x<a21>")].join("\nconfiguration/development/certificates/private/server.pem:")}»\n${END}`,
  `${BEGIN}\n«${ROW}\n<a2>==»`,
])("a key that was cut off: %j", expectMarked);

const base64 = (hex) => Buffer.from(hex, "hex").toString("base64");

test.each([
  `so on\n+«${base64("308204a40201000282010100")}<b48>\n+${ROW}»`,
  `«${base64("3082013a020100024100c1d2")}<b48>\n${ROW}»`,
  `«${base64("308204bd020100300d06092a")}<b48>\n${ROW}»`,
  `«${base64("308187020100301306072a86")}<b48>\n${ROW}»`,
  `«${base64("30770201010420a1b2c3d4e5")}<b48>\n${ROW}»`,
  `«${base64("308209c10201033082098706")}<b48>\n${ROW}»`,
  `«${btoa("openssh-key-v1\0")}<b50>\n${ROW}»`,
  `Such keys open with ${base64("308204a40201000282010100")}.`,
  `The header is ${base64("308204a40201000282010100")}<b12>\n<h64>`,
  `«${base64("308204a40201000282010100")}<b32>»`,
])("a key without armour: %j", expectMarked);

test.each([
  '{"kty" : "RSA", "n": "<h64>", "p" : "«<h32>»", "dq":"«<h32>=»", "qi":"«<h32>»"}',
  "{ kty: 'oct', k: '«<h32>»' }",
  "<RSAKeyValue><Modulus><h64></Modulus><P>«<h32>»</P><DQ>«<h32>»</DQ></RSAKeyValue>",
  '{"note": "the kty member is missing", "d": "<h32>"}',
  `{"d": "<h32>"}${"\nso on".repeat(1000)}\n{"kty": "EC", "d": "«<h32>»"}`,
])("the private members of a JWK: %j", expectMarked);

test("a row of a key file also goes where it stands by itself, but its short last row does not", async () => {
  const { chars } = createRandom(1);
  const rows = [`M${chars("h", 63)}`, chars("h", 64), chars("h", 16), "finished42"];
  const redactor = new Redactor();
  await redactor.learn([BEGIN, ...rows, END].join("\n"));
  for (const row of rows.slice(0, -1))
    expect(await redactor.redact(`${row} finished42`)).toBe("[redacted:private-key#1] finished42");
});

const UNLISTED = "salsa bison cedar daisy fjord gecko hazel igloo jumbo koala quill amber";
const PHRASE = "zebra acid lemon cable yard baby noble wheat eagle olive panda mango";

test.each([
  `seed: «${PHRASE}»`,
  `助记词 «${PHRASE}»`,
  `Recovery:\n1. «${PHRASE.split(" ").reduce((list, word, index) => `${list}\n${index + 1}. ${word}`)}»`,
  `phrase = ["«${PHRASE.replaceAll(" ", '", "')}»"]`,
  `The wallet was restored from «${PHRASE}» and synced`,
  `mnemonic «${UNLISTED}»`,
  `My seed words «${UNLISTED}» and nothing more`,
  `recovery_phrase: «${UNLISTED}»`,
  `Backup words: «${UNLISTED}»`,
  `The wallet lists ${UNLISTED}`,
  `A mnemonic is stored. ${"So on. ".repeat(12)}Themes: ${UNLISTED}`,
  `seed: ${PHRASE.replace("noble", "and")}`,
  `mnemonic: ${"abandon ".repeat(11)}about`,
  `mnemonic list: ${wordlist.slice(0, 14).join(" ")}`,
  `Secret phrase: «${UNLISTED}»`,
  `Secret words: «${UNLISTED}»`,
  `seed:\n1 «${PHRASE.split(" ").reduce((list, word, index) => `${list}\n${index + 1}  ${word}`)}»`,
  `seedPhrase: «${UNLISTED}»`,
  `backupPhrase: «${UNLISTED}»`,
  `mnemonic: «${UNLISTED.replace("koala", "swords")}»`,
  `mnemonic: «${UNLISTED.replace("koala", "wordsy")}»`,
])("a recovery phrase: %j", expectMarked);

test.each([
  "Backup codes:\n1. «<d4> <d4>»\n2. «<d4> <d4>»",
  'recovery_codes = ["«<d8>»", "«<d8>»"]',
  "backup_codes:\n  - «7k<l3>-<l5>»\n  - «qzkxv-wjfpq»",
  "recoveryCodes: «7K<U3>9<U4>», «4Q<U3>2<U4>»",
  "backupCodes: «<d10>»",
  "recovery-codes.txt\n«<d10>»",
  "Your emergency scratch codes are:\n  «<d8>»\n  «<d8>»",
  "Recovery key: «<d6>-<d6>-<d6>-<d6>-<d6>-<d6>-<d6>-<d6>»",
  "Recovery codes: 2027 batch",
  "Recovery codes: download2 them",
  "Backup codes:\n 9.  «<d8>»\n10.  «<d8>»",
  "Backup codes: «amber-bison» «7cat-4dog»",
  "Backup codes: 2027editions",
  "Backup codes: «QKZX7<U6>»",
  "Backup codes: download2-them",
  "Backup codes: save-them2now",
])("recovery codes: %j", expectMarked);

test.each([
  "copy_«ghp_<h24>»",
  "file_hf_<h32>",
  "«hf_<h30>»",
  "hf_<h29>",
  "laughp_<h24>",
  "«dapi<h32>»",
  "«dose<h32>»",
  "data/dose<h32>",
  "dose<h32>+more",
  "dose<h16>AAAAAAAA<h16>",
  "keys/«npm_<h36>»",
  "«npm_<h16>AAAAAAAA<h16>»",
  "See «ya29.<h20>.Q<h20>».then",
  "«key-<h32>»-old.json",
  "«AstraCS:<h12>:<h32>»: so on",
  "«ATATT<h32>=<H8>» so on",
  "«fm2_<h20>/<h20>==» so on",
  "«glpat-<h20>.01.ab7<l6>»",
  "<id>«LTAI<h20>»</id> and/or so on",
  "«ATATT<h32>==<H8>» so on",
  "keys/«sk-ant-<h24>»",
  "keys/«ops_ey<h40>»",
])("a vendor's mark: %j", expectMarked);

const HEADER = btoa('{"alg":"HS256"}');

test.each([
  `«${HEADER}.e30.<h32>»`,
  `«${btoa('{ "alg": "HS256"}')}.e30=.<h32>=»`,
  `«${btoa('{\n  "alg": "HS256"}')}.e30.<h32>»`,
  `hon${HEADER}.e30.<h32>`,
  "«<a3>7Q~<h31>»",
  "«FwoGZXIvYXdz<h100>==»",
  "«<h52>JQQJ99<h26>==»",
  ...["+ACR", "+ASb", "+AEh", "+ABa", "+AMC", "ACDb", "AzCa", "AzSe", "AzFu", "AIoT"].map(
    (mark) => `id «<h33>${mark}<h5>=»`,
  ),
  ...["X", "Y", "Z"].map((mark) => `id «N<h23>.${mark}<h5>.<h27>»`),
  "«K10<h64>::node:<h32>»",
  "«2/1<d15>/1<d15>:<h32>»",
  "id «v2.public.<h64>»",
  "id «k4.secret.<h64>»",
  ...["ABIA", "ACCA"].map((mark) => `«${mark}<H16>»`),
  ...[..."0123456789abcdef"].map((digit) => `«SK${digit}<h31>»`),
  ...["2a$12", "2y$12", "argon2id$v=19", "apr1", "1", "5", "y$j9T", "scrypt", "pbkdf2"].map(
    (scheme) => `dana:«$${scheme}$<h8>$<h32>»`,
  ),
  `«${btoa('{"alg":"dir"}')}..<h16>.<h32>.<h22>»`,
  `${btoa('{"a, b, c')}.e30.<h32>`,
  '{"keyName":"key1","value":"«<L44>»"}',
  "id «pat.<h22>.<h24>.<h20>»",
  "id «pat<h14>.<h64>»",
  "id «FQoGZXIvYXdz<h100>»",
  "id «00D<h12>!AQ.<h64>»",
  "dana:$1$first.name$2$last.name$3$home.town",
  '{"keyName":"key1","permissions":"FULL","value":"«<a44>==»"}',
  "id «00D<h12>!A-<h64>»",
])("a shape: %j", expectMarked);

test.each([`header="${BEGIN}"\nfirst=«${ROW}\nsecond=${ROW}»`, `"${BEGIN}"\n"«<h32>"\nnext=<h32>»\n${END}`])(
  "a key's own rows go after a quoted armour line, also where they are assigned: %j",
  expectMarked,
);
