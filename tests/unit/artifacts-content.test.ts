import { createHash, generateKeyPairSync } from "node:crypto";
import { deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { CREDENTIAL_FILES, credentialFileObjection } from "../../src/engine/artifacts/credential-files.ts";
import { inspectBytes } from "../../src/engine/artifacts/inspect.ts";
import { createContext } from "../../src/engine/context.ts";
import { Redactor } from "../../src/engine/redact/redactor.ts";
import { fakeToken, seededText } from "../support/credentials.ts";
import { docx, image, notebook, packedPdf, pdf, tar, utf16, xlsx, zip } from "../support/documents.ts";

const TOKEN = fakeToken("artifact");
const fragments = (value) => value.match(/.{1,7}/g);
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, "latin1")));
const noise = (length) => createHash("shake256", { outputLength: length }).update("noise").digest();
const inspect = async (content, limits) =>
  inspectBytes(Buffer.from(await content), new Redactor(), createContext({ env: {}, limits }));
const rules = async (content, limits) => (await inspect(content, limits)).objections.map(({ rule }) => rule);

/** Makes a compressor do more than store the text. */
const FILLER = " filler".repeat(50);
const packed = (value) => gzipSync(value + FILLER);
const mail = (file) =>
  `Content-Transfer-Encoding: base64\r\nContent-ID: 1\r\n\r\n${file.toString("base64").replace(/.{76}/g, "$&\r\n")}\r\n--end--`;

const NOTES = "<</Type/Filespec/F(notes.txt)/EF<</F 7 0 R>>>>";
const attaching = (file) => `/Names<</EmbeddedFiles<</Names[(notes.txt) ${file}]>>>>`;
const annotated = (entries, attached) => packedPdf({ page: `/Annots[<</Rect[10 10 30 30]${entries}>>]`, attached });

const EMBEDDED = "/Type/EmbeddedFile";
const UNENDED = `9 0 obj\n<<${EMBEDDED}/Length 5>>\nstream\nhello\nendobj\n`;
const UNLISTED = { within: "unlisted file" };
const unlisted = (entries, data, comment = "") =>
  packedPdf({ file: `<<${entries}/Length ${data.length}>>${comment}\nstream\n${data.toString("latin1")}\nendstream` });
const deflated = (entries, text) => unlisted(`${entries}/Filter/FlateDecode`, deflateSync(text + FILLER));

test("a PDF's unlisted file is not refused for how it is stored, and is reported if it cannot be read", async () => {
  const inHex = unlisted(`${EMBEDDED}/Filter/ASCIIHexDecode`, Buffer.from("6869>"));
  expect(await inspect(inHex)).toEqual({ objections: [], unscanned: ["unlisted file"] });
  const opensLikeZlib = unlisted(EMBEDDED, Buffer.from("80,90,100\n"));
  const lacksChecksum = unlisted(`${EMBEDDED}/Filter/FlateDecode`, deflateSync(FILLER).subarray(0, -4));
  for (const file of [opensLikeZlib, lacksChecksum])
    expect(await inspect(file)).toEqual({ objections: [], unscanned: [] });
});

test.each([
  ["a PDF", pdf(["Harmless"]), "\n"],
  ["a gzip, before a bare carriage return", gzipSync(FILLER), "\r"],
])("a listed attachment that is stored as it is passes: %s", async (_, content, lineBreak) => {
  const data = Buffer.from(content, "latin1").toString("latin1");
  const file = `<<${EMBEDDED}/Length ${data.length}>>\nstream\n${data}${lineBreak}endstream`;
  expect(await inspect(packedPdf({ catalogue: attaching(NOTES), file }))).toEqual({ objections: [], unscanned: [] });
});

function withoutSignature(archive) {
  const header = archive.subarray(0, 512).fill(0, 257).fill(" ", 148, 156);
  header.write(`${header.reduce((sum, byte) => sum + byte, 0).toString(8)}\0`.padStart(7, "0"), 148);
  return archive;
}

function patched(buffer, signature, offset, change) {
  const copy = Buffer.from(buffer);
  change(copy, copy.lastIndexOf(signature, undefined, "latin1") + offset);
  return copy;
}

describe("a credential is found, and its harmless twin passes, in", () => {
  test.each([
    ["text", (value) => `one\r\ntwo\r\n${value}\r\n`, { line: 3 }],
    ["UTF-16", (value) => utf16(`één\r\n${value}`), { line: 2 }],
    ["big-endian UTF-16", (value) => utf16(`\n${value}`).swap16(), { line: 2 }],
    ["UTF-16 with no mark", (value) => utf16(value).subarray(2), {}],
    ["UTF-32", (value) => bytes("\xff\xfe\0\0", value.replace(/./g, "$&\0\0\0")), {}],
    ["UTF-8 appended to UTF-16", (value) => bytes(utf16("log\r\n"), value), {}],
    ["UTF-16 appended to UTF-8", (value) => bytes("log\n".repeat(9000), utf16(value), "\nlog".repeat(9000)), {}],
    ["Latin-1", (value) => bytes(`caf\xe9\n\xe9 ${value} \xe9`), { line: 2 }],
    ["the seam of two pieces", (value) => `${"a b\n".repeat(2 ** 18 - 3)}${value}\n`, { line: 2 ** 18 - 2 }],
    ["an image", (value) => image(noise(2 ** 20 - 50), `\0${value}\0`, noise(99)), {}],
    ["gzip", (value) => gzipSync(`\n${value}`), { line: 2 }],
    ["a second gzip member", (value) => bytes(gzipSync("a\n"), gzipSync(value)), { line: 2 }],
    ["a zlib stream", (value) => deflateSync(value), { line: 1 }],
    ["zip", (value) => zip({ "a.txt": "a", "logs/b.log": value }), { within: "logs/b.log", line: 1 }],
    ["a zip's names", (value) => zip({ [`${value}/`]: "" }), {}],
    ["a zip after an image", (value) => image(zip({ a: `${value} `.repeat(9) })), { within: "a" }],
    ["bytes after a zip", (value) => bytes(zip({ a: "a" }), `\n${value}`), {}],
    [
      "a zip in a tar.gz",
      async (value) => gzipSync(await tar({ "in.zip": zip({ "c.txt": utf16(value) }) })),
      { within: "in.zip > c.txt" },
    ],
    ["Word's runs", (value) => docx(["Title"], ["Use ", ...fragments(value)]), { within: "word/document.xml" }],
    ["PDF text", (value) => pdf(fragments(value)), { within: "page 1" }],
    ["PDF text that runs off the page", (value) => pdf([value], { left: 560 }), { within: "page 1" }],
    [
      "a narrow PDF column",
      (value) => pdf(value.match(/.{1,15}/g), { between: "] TJ 0 -10 Td [" }),
      { within: "page 1" },
    ],
    ["a PDF that starts late", (value) => bytes("HTTP/1.1 200 OK\r\n\r\n", pdf([value])), { within: "page 1" }],
    ["a PDF after pages of text", (value) => bytes("note\n".repeat(400), pdf([value])), { within: "page 1" }],
    [
      "a mail's attachment before a PDF",
      (value) => bytes("note\n".repeat(400), mail(packed(value)), pdf(["a"])),
      { within: "attachment 1" },
    ],
    ["a PDF's title", (value) => packedPdf({ properties: `/Title(${value})` }), { within: "properties" }],
    ["a PDF's own property", (value) => packedPdf({ properties: `/Deploy(${value})` }), { within: "properties" }],
    ["a note on a PDF", (value) => annotated(`/Subtype/Text/Contents(${value})`), { within: "page 1" }],
    ["a PDF's form", (value) => annotated(`/Subtype/Widget/FT/Tx/T(Field)/V(${value})`), { within: "page 1" }],
    [
      "a PDF's link",
      (value) => annotated(`/Subtype/Link/A<</S/URI/URI(https://a.test/?${value})>>`),
      { within: "page 1" },
    ],
    ["a PDF's attachment", (attached) => packedPdf({ catalogue: attaching(NOTES), attached }), { within: "notes.txt" }],
    [
      "a file pinned to a PDF",
      (value) => annotated(`/Subtype/FileAttachment/FS ${NOTES}`, value),
      { within: "notes.txt" },
    ],
    ["a file in a PDF that nothing lists", (attached) => packedPdf({ attached }), UNLISTED],
    ["the same, a gzip stored as it is", (value) => unlisted(EMBEDDED, packed(value)), UNLISTED],
    ["the same, of a type with `obj` in it", (value) => deflated(`${EMBEDDED}/Subtype/model#2Fobj`, value), UNLISTED],
    ["the same, after a comment", (value) => unlisted(EMBEDDED, packed(value), " % data"), UNLISTED],
    ["the same, of no type", (value) => deflated("/Own<</EF<</F 7 0 R>>>>", value), UNLISTED],
    [
      "the same, after one that never ends",
      (value) => bytes(deflated(EMBEDDED, value).toString("latin1").replace("7 0 obj", `${UNENDED}7 0 obj`)),
      UNLISTED,
    ],
    ["saved mail", (value) => `Content-Transfer-Encoding: quoted-printable\n\n${fragments(value).join("=\r\n")}`, {}],
    ["a mail's attachment", (value) => mail(docx(fragments(value))), { within: "attachment 1 > word/document.xml" }],
    ["a tar from before POSIX", (value) => tar({ "a.gz": packed(value) }).then(withoutSignature), { within: "a.gz" }],
    ["a gzip after a gzip's padding", (value) => bytes(gzipSync("a"), "\0\0", packed(value)), {}],
    ["a gzip after a zip", (value) => bytes(zip({ a: "a" }), packed(value)), {}],
    ["a zip after a PDF", (value) => bytes(pdf(["a"]), zip({ a: value + FILLER })), { within: "a" }],
    ["a notebook", (value) => notebook(...fragments(value)), { within: "cell 1" }],
  ])("%s", async (_, make, place) => {
    const { objections } = await inspect(make(TOKEN));
    expect(objections).toMatchObject([{ ...place, reason: "holds a credential" }]);
    expect(JSON.stringify(objections)).not.toContain(TOKEN);
    expect(await rules(make("nothing-to-see-here"))).toEqual([]);
  });

  test.each([
    ["beside", (label) => xlsx(["Host", "db.internal"], [label, seededText("cell", 14)], ["Owner", "Platform"])],
    ["under", (label) => xlsx(["Accounts"], ["Host", "User", label, "Notes"], ["db", "", seededText("cell", 14)])],
  ])("a spreadsheet, where the value is %s its label", async (_, sheet) => {
    expect((await inspect(sheet("Password"))).objections).toMatchObject([{ within: "xl/worksheets/sheet1.xml" }]);
    expect(await rules(sheet("Build"))).toEqual([]);
  });
});

test("a log that quotes pieces of a PDF is not refused", async () => {
  const log = `${"note\n".repeat(400)}%PDF-1.7\n...\nendstream\nendobj\nstartxref\n9\n%%EOF\n`;
  expect(await inspect(log)).toEqual({ objections: [], unscanned: [""] });
});

test("an attachment that a PDF names and does not give is listed as not scanned", async () => {
  const { unscanned } = await inspect(packedPdf({ catalogue: attaching("<</Type/Filespec/F(notes.txt)>>") }));
  expect(String(unscanned)).toContain("notes.txt");
});

describe("what cannot be checked is refused:", () => {
  const archive = zip({ "a.txt": `${"filler ".repeat(200)}${TOKEN}` });
  const directory = "PK\x01\x02";
  const key = (type, options, encoding) =>
    generateKeyPairSync(type, options).privateKey.export({ format: "der", ...encoding });
  const locked = `/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(${"o".repeat(32)})/U(${"u".repeat(32)})>>/ID[(a)(a)]`;

  test.each([
    ["a cut zip", archive.subarray(0, -30), "unreadable"],
    [
      "a zip that understates a size",
      patched(archive, directory, 24, (copy, at) => copy.writeUInt32LE(10, at)),
      "unreadable",
    ],
    [
      "a zip with an unlisted file",
      bytes(archive.subarray(0, archive.indexOf(directory)), zip({ b: "b" })),
      "unreadable",
    ],
    [
      "a zip in an unknown compression",
      patched(archive, directory, 10, (copy, at) => copy.writeUInt16LE(14, at)),
      "unreadable",
    ],
    ["an encrypted zip", patched(archive, directory, 8, (copy, at) => copy.writeUInt16LE(1, at)), "encrypted"],
    ["a cut gzip", gzipSync(noise(999)).subarray(0, -9), "unreadable"],
    ["a cut tar", tar({ a: noise(2000) }).then((whole) => whole.subarray(0, 1500)), "unreadable"],
    ["a broken PDF", "%PDF-1.7\nnothing", "unreadable"],
    ["a PDF whose files all overlap", packedPdf({ file: UNENDED.replace("/Length 5", "").repeat(100) }), "unreadable"],
    ["a PDF with a password", pdf(["text"], { trailer: locked }), "encrypted"],
    ["an Office file with a password", bytes("\xd0\xcf\x11\xe0", utf16("EncryptedPackage")), "encrypted"],
    ["7z", bytes("7z\xbc\xaf\x27\x1c", noise(99)), "unreadable"],
    ["a Java key store", bytes("\xfe\xed\xfe\xed", noise(99)), "key-store"],
    ["a PKCS #8 key", key("ed25519", {}, { type: "pkcs8" }), "key-store"],
    [
      "an encrypted key",
      key("ed25519", {}, { type: "pkcs8", cipher: "aes-128-cbc", passphrase: seededText(1, 9) }),
      "key-store",
    ],
    ["an EC key", key("ec", { namedCurve: "P-256" }, { type: "sec1" }), "key-store"],
    ["a credential file in an archive", zip({ "app/.env": "PORT=1" }), "credential-file"],
  ])("%s", async (_, content, rule) => {
    expect(await rules(content)).toEqual([rule]);
  });

  test("a PDF whose streams inflate past the limit, in one step or two, unless they are pictures", async () => {
    const once = deflateSync(Buffer.alloc(100_000));
    const withStream = (entries, data) =>
      bytes(pdf(["a"]), `9 0 obj\n<<${entries}>>\nstream\r\n`, data, "\nendstream\nendobj\n%%EOF\n");
    for (const data of [once, deflateSync(once)]) {
      expect(await rules(withStream("", data), { archiveInflatedBytes: 101_000 })).toEqual([]);
      expect(await rules(withStream("", data), { archiveInflatedBytes: 99_000 })).toEqual(["archive-past-limit"]);
    }
    expect(await rules(withStream("/Subtype /Image", once), { archiveInflatedBytes: 99_000 })).toEqual([]);
  });

  test("past each limit, and not at it", async () => {
    const threeDeep = gzipSync(await tar({ a: zip({ b: gzipSync("x") }) }));
    expect([await rules(threeDeep), await rules(zip({ threeDeep }))]).toEqual([[], ["archive-past-limit"]]);
    for (const inflating of [gzipSync("x".repeat(1000)), zip({ a: "x".repeat(500), b: "x".repeat(500) })]) {
      expect(await rules(inflating, { archiveInflatedBytes: 1000, archiveMembers: 2 })).toEqual([]);
      expect(await rules(inflating, { archiveInflatedBytes: 999 })).toEqual(["archive-past-limit"]);
    }
    expect(await rules(tar({ a: "a", b: "b" }), { archiveMembers: 1 })).toEqual(["archive-past-limit"]);
  });
});

test("a short label counts in a binary file's tables, but not where noise could have spelled it", async () => {
  const run = `\0pwd=${seededText("short", 10)}\0`;
  expect(await rules(image(Buffer.alloc(40), run, Buffer.alloc(40)))).toHaveLength(1);
  expect(await rules(image(noise(99), run, noise(999).subarray(-99)))).toEqual([]);
});

test("pictures are listed as not readable, wherever they are", async () => {
  expect(await inspect(image(noise(9999)))).toEqual({ objections: [], unscanned: [""] });
  expect((await inspect(zip({ "a.txt": "a", "media/1.png": image() }))).unscanned).toEqual(["media/1.png"]);
  expect((await inspect(image(zip({ "a.txt": "a" })))).unscanned).toEqual([""]);
  expect((await inspect(bytes("echo\n".repeat(2000), packed("a")))).unscanned).toEqual([""]);
  expect((await inspect(pdf([]))).unscanned).toEqual(["page 1"]);
  const descendant = "<</Subtype/CIDFontType0/FontDescriptor<</FontName/Mincho>>>>";
  const font = `/Subtype/Type0/Encoding/UniJIS-UCS2-H/DescendantFonts[${descendant}]`;
  expect((await inspect(pdf(["text"], { font }))).unscanned).toContainEqual(expect.stringContaining("East Asian"));
});

test.each(CREDENTIAL_FILES)("the names of $kind", ({ kind, catches, spares }) => {
  for (const name of catches) expect(credentialFileObjection(name)?.reason, name).toContain(kind);
  for (const name of spares) expect(credentialFileObjection(name), name).toBeUndefined();
});
