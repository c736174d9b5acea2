// Bad bundles as data: how to make each one, and the failure that it must earn.
import { deflateRawSync } from "node:zlib";
import { description, requiredMembers } from "./bundles.ts";
import {
  BLOCK,
  base256,
  entry,
  gnuLongName,
  gzip,
  listedMembers,
  manifestText,
  member,
  pax,
  zeros,
} from "./raw-tar.ts";

const HIDDEN = "HIDDEN!!";
const NOTE = { name: "artifacts/note.txt", content: "a note\n" };
const END = zeros(2);

const withFiles = (...files) =>
  listedMembers(description("Good"), [...Object.entries(requiredMembers("Good")), ...files]);
const { manifest, members } = withFiles([NOTE.name, NOTE.content]);
const [manifestMember, noteMember, ...lastMembers] = members;
const tar = Buffer.concat([...members, END]);
export const GOOD_BUNDLE = gzip(tar);

const hiddenFile = entry("hidden.txt", HIDDEN);
/** Listed in the manifest with the right size and hash, so that only the name rules can refuse it. */
const listed = (...paths) => gzip(withFiles(...paths.map((path) => [path, "x\n"])).members, END);
const artifacts = (...names) => listed(...names.map((name) => `artifacts/${name}`));
const appended = (...parts) => gzip(members, ...parts, END);
const inPlaceOfNote = (...parts) => gzip(manifestMember, ...parts, lastMembers, END);
const noteWith = (fields, content = NOTE.content) => inPlaceOfNote(member({ name: NOTE.name, ...fields }, content));
const beforeNote = (...parts) => inPlaceOfNote(...parts, noteMember);
const manifestAs = (text, fields = {}) => gzip(entry("manifest.json", text, fields), members.slice(1), END);
const manifestWith = (fields) => manifestAs(manifestText({ ...manifest, ...fields }));
const noteListedAs = (fields) => manifestWith({ files: manifest.files.with(0, { ...manifest.files[0], ...fields }) });
const changed = (at, change) => Buffer.from(GOOD_BUNDLE.with(at, change(GOOD_BUNDLE.at(at))));
const gzipField = (flag, text) =>
  Buffer.concat([changed(3, () => flag).subarray(0, 10), Buffer.from(text), GOOD_BUNDLE.subarray(10)]);
const after = (bytes) => Buffer.concat([GOOD_BUNDLE, Buffer.from(bytes)]);
const BOMB = 16 << 20;

/** Each maker takes an absolute folder that the test owns: where a name or link would lead, were a guard to fail. */
const HOSTILE_BUNDLES = {
  "unsafe-name": {
    "a parent folder": () => listed("../escaped.txt"),
    "a parent folder further in": () => artifacts("a/../../../escaped.txt"),
    "an absolute path": (outside) => listed(`${outside}/escaped.txt`),
    backslashes: () => artifacts("..\\..\\escaped.txt"),
    "a drive": (outside) => listed(`C:${outside}/escaped.txt`.replaceAll("/", "\\")),
    "a UNC path": (outside) => listed(`//?/C:${outside}/escaped.txt`.replaceAll("/", "\\")),
    "an empty name": () => listed(""),
    "a dot segment": () => artifacts("./a.txt"),
    "a double slash": () => artifacts("a//b.txt"),
    "a trailing slash": () => artifacts("a/"),
    "control characters": () => artifacts("a\n\x1b[0m.txt"),
    "a NUL": () => artifacts("a.txt\0.md"),
    "a direction override": () => artifacts("a\u202etxt.md"),
    "a lone surrogate": () => artifacts("a\ud800.txt"),
    "a long segment": () => artifacts("a".repeat(256)),
    "a long path": () => artifacts(`${"d/".repeat(1100)}a.txt`),
    "a deep path": () => artifacts(`${"d/".repeat(40)}a.txt`),
    "git's folder": () => artifacts(".git/config"),
    "git's folder by its short name": () => artifacts("GIT~1/config"),
    "git's folder with a character that macOS ignores": () => artifacts(".g\u200cit/config"),
    "a device's name": () => artifacts("NUL"),
    "a device's name with an extension": () => artifacts("aux.txt"),
    "a data stream": () => artifacts("a.txt:stream"),
    "a trailing dot": () => artifacts("a.txt."),
    "a trailing space": () => artifacts("a.txt "),
    "a question mark": () => artifacts("a?.txt"),
    "a file at the top that a host would obey": () => listed("CLAUDE.md"),
    "a second manifest": () => listed("manifest.json"),
    "a file named as a folder of ours": () => listed("code"),
  },
  "name-collision": {
    "one name twice": () => artifacts("a.txt", "a.txt"),
    "letter case": () => artifacts("Clash.txt", "clash.txt"),
    "letter case in a folder": () => artifacts("Clash/a.txt", "clash/b.txt"),
    "Unicode forms": () => artifacts("caf\u00e9.txt", "cafe\u0301.txt"),
    "a file and a folder": () => artifacts("clash", "clash.txt", "clash/a.txt"),
  },
  "unsafe-member-type": {
    "a symbolic link": (outside) => noteWith({ type: "2", linkname: outside }, ""),
    "a link, then a file through it": (outside) =>
      appended(entry("link", "", { type: "2", linkname: outside }), entry("link/escaped.txt")),
    "a hard link": (outside) => noteWith({ type: "1", linkname: `${outside}/file.txt` }, ""),
    "a character device": () => noteWith({ type: "3" }),
    "a block device": () => noteWith({ type: "4" }),
    "a FIFO": () => noteWith({ type: "6" }),
    "a contiguous file": () => noteWith({ type: "7" }),
    "a sparse file": () => noteWith({ type: "S" }),
    "an unknown type": () => noteWith({ type: "Z" }),
    "a folder with a body, on which tar-stream hangs": () => noteWith({ type: "5" }, hiddenFile),
    "a global PAX path": () => beforeNote(pax({ path: "../escaped.txt" }, "g")),
    "a global PAX comment": () => appended(pax({ comment: HIDDEN }, "g")),
    "many global PAX headers": () => appended(Array(20_000).fill(pax({ comment: "a" }, "g"))),
    "a GNU long name": () => beforeNote(gnuLongName("../escaped.txt")),
    "a GNU long name against a PAX path": () => beforeNote(gnuLongName("gnu.txt"), pax({ path: "pax.txt" })),
    "a huge GNU long name": () => beforeNote(gnuLongName("a".repeat(5 << 20))),
    "a GNU long name that names nothing": () => appended(gnuLongName(HIDDEN)),
  },
  "unlisted-member": {
    "one more file": () => appended(hiddenFile),
    "a file twice": () => appended(lastMembers.at(-1)),
    "members out of order": () => gzip(manifestMember, lastMembers, noteMember, END),
    "a name that is not UTF-8": () => noteWith({ name: Buffer.from([0x61, 0xff, 0x62]) }),
    "a PAX path over a harmless name": () => beforeNote(pax({ path: "../escaped.txt" })),
    "a PAX path with a NUL": () => beforeNote(pax({ path: "a.txt\0.md" })),
    "a PAX size that swallows a member": () => beforeNote(pax({ size: 2 * BLOCK })),
    "a PAX size that reveals a member": () => beforeNote(pax({ size: 0 })),
    "a negative PAX size": () => beforeNote(pax({ size: -BLOCK })),
    "a PAX size that is no number": () => beforeNote(pax({ size: "abc" })),
    "an unknown PAX key": () => beforeNote(pax({ comment: HIDDEN })),
    "a malformed PAX record": () => beforeNote(member({ name: "PaxHeader", type: "x" }, `0 ${HIDDEN}`)),
    "an empty PAX header": () => beforeNote(member({ name: "PaxHeader", type: "x" })),
    "a huge PAX header": () => beforeNote(pax({ comment: "a".repeat(5 << 20) })),
    "a PAX header that names nothing": () => appended(pax({ comment: HIDDEN })),
    "a bomb": () => appended(entry("artifacts/zeros.bin", Buffer.alloc(BOMB))),
    "many files": () => appended(Array(20_000).fill(entry("artifacts/many", ""))),
  },
  "member-mismatch": {
    "other content": () => noteWith({}, NOTE.content.toUpperCase()),
    "a bomb in place of a small file": () => noteWith({}, Buffer.alloc(BOMB)),
    "a missing file": () => gzip(members.slice(0, -1), END),
    "a base-256 size": () => noteWith({ size: base256(NOTE.content.length) }),
    "a huge size": () => noteWith({ size: base256(2n ** 60n) }),
    "a negative size": () => noteWith({ size: base256(-BLOCK) }),
    "a size that is not octal": () => noteWith({ size: "zzzzzzzzzzz " }),
    "a malformed base-256 size, on which tar-stream hangs": () => noteWith({ size: Buffer.alloc(12, 0x81) }),
  },
  "not-canonical": {
    "a parent folder in the prefix": () => noteWith({ prefix: ".." }),
    "a set-user-id mode": () => noteWith({ mode: 0o4755 }),
    "a time": () => noteWith({ mtime: 1 }),
    "a wrong header checksum": () => noteWith({ checksum: 1 }),
    "no magic": () => noteWith({ magic: "", type: "2" }),
    "an owner's name": () => noteWith({ uname: HIDDEN }),
    "text after a NUL in a field": () => noteWith({ name: `${NOTE.name}\0${HIDDEN}` }),
    "text in the padding": () => inPlaceOfNote(member({ name: NOTE.name }, NOTE.content, HIDDEN)),
    "text in the manifest's padding": () =>
      gzip(member({ name: "manifest.json" }, manifestText(manifest), HIDDEN), members.slice(1), END),
    "a PAX path other than the listed one": () =>
      gzip(withFiles(["artifacts/é.txt", "x\n"]).members.with(1, entry("../../../é.txt".padEnd(15, "x"))), END),
    "a manifest that is a link": (outside) => manifestAs("", { type: "2", linkname: outside }),
    "a manifest of negative size": () => manifestAs("", { size: "-0000000001 " }),
    "a manifest whose size is no number": () => manifestAs("", { size: base256(-BLOCK) }),
    "an indented manifest": () => manifestAs(JSON.stringify(manifest, null, 2)),
    "a manifest with a byte-order mark": () => manifestAs(`\ufeff${manifestText(manifest)}`),
    "a manifest with a key twice": () => manifestAs(manifestText(manifest).replace("{", `{"allowed":["${HIDDEN}"],`)),
    "a manifest that lists files out of order": () => manifestWith({ files: manifest.files.toReversed() }),
    "a __proto__ key among the counts": () =>
      manifestAs(manifestText(manifest).replace('"skipped":{', `$&"__proto__":${"[".repeat(1e5)}${"]".repeat(1e5)}`)),
    "text in the end marker": () => gzip(members, Buffer.from(END).fill(HIDDEN, BLOCK + 148, BLOCK + 156)),
    "more zero blocks": () => gzip(tar, zeros(18)),
    "a bomb after the end marker": () => gzip(tar, Buffer.alloc(BOMB)),
    "a member after the end marker": () => gzip(tar, hiddenFile, END),
    "text after the end marker": () => gzip(tar, HIDDEN),
    "a gzip extra field": () => gzipField(4, `\x0c\0RT\x08\0${HIDDEN}`),
    "a gzip name": () => gzipField(8, `${HIDDEN}\0`),
    "a gzip comment": () => gzipField(16, `${HIDDEN}\0`),
    "a gzip time": () => changed(7, () => 1),
    "text after the gzip member": () => after(HIDDEN),
    "a NUL and text after the gzip member": () => after(`\0${HIDDEN}`),
    "a second gzip member": () => after(gzip(hiddenFile, END)),
    "one tar split over two gzip members": () =>
      Buffer.concat([gzip(tar.subarray(0, BLOCK)), gzip(tar.subarray(BLOCK))]),
  },
  "damaged-bundle": {
    "a tar cut in a header": () => gzip(manifestMember, noteMember.subarray(0, 100)),
    "a tar cut in a body": () => gzip(manifestMember, noteMember.subarray(0, BLOCK + 3)),
    "a tar cut between members": () => gzip(members.slice(0, -1)),
    "no end marker": () => gzip(members),
    "half an end marker": () => gzip(members, zeros(1)),
    "an empty file": () => Buffer.alloc(0),
    "an empty tar": () => gzip(),
    "a plain tar": () => tar,
    "raw deflate": () => deflateRawSync(tar),
    "a cut gzip": () => GOOD_BUNDLE.subarray(0, GOOD_BUNDLE.length >> 1),
    "a cut gzip trailer": () => GOOD_BUNDLE.subarray(0, -4),
    "a wrong gzip checksum": () => changed(-8, (byte) => byte ^ 1),
    "a wrong gzip length": () => changed(-1, (byte) => byte ^ 1),
    "an invalid deflate block": () => changed(10, () => 0xff),
  },
  "bad-manifest": {
    "gzip twice": () => gzip(gzip(tar, Buffer.from(tar.map((_, at) => (at * at) % 251)))),
    "no manifest": () => gzip(members.slice(1), END),
    "an empty manifest": () => manifestAs(""),
    "a manifest that is not JSON": () => manifestAs("{files"),
    "a manifest that is null": () => manifestAs("null\n"),
    "a deeply nested manifest": () => manifestAs(`${"[".repeat(200_000)}${"]".repeat(200_000)}`),
    "an unknown key": () => manifestWith({ comment: HIDDEN }),
    "an unknown key on a file": () => noteListedAs({ mode: 0o777 }),
    "a __proto__ key": () => manifestAs(manifestText(manifest).replace("{", `{"__proto__":"${HIDDEN}",`)),
    "an older format": () => manifestWith({ format: 0 }),
    "a negative size in the list": () => noteListedAs({ size: -1 }),
    "a fractional size": () => noteListedAs({ size: 0.5 }),
    "a hash that is too long": () => noteListedAs({ sha256: "a".repeat(65) }),
    "no Digest": () => manifestWith({ files: manifest.files.filter(({ path }) => path !== "digest.md") }),
    "no transcript": () => manifestWith({ files: manifest.files.slice(0, -1) }),
  },
  "bundle-past-limit": {
    "a manifest of 17 MiB": () => manifestAs("", { size: 17 << 20 }),
    "a manifest of two million empty objects": () => manifestAs(`[${"{},".repeat(2e6)}{}]`),
    "5 GiB listed": () => noteListedAs({ size: 5 * 2 ** 30 }),
    "10,001 files listed": () =>
      manifestWith({ files: Array.from({ length: 10_001 }, (_, n) => ({ ...manifest.files[0], path: `code/${n}` })) }),
    "a long Digest": () => noteListedAs({ path: "digest.md", size: 16_001 }),
  },
  "newer-format": {
    "a later format, with keys that we do not know": () => manifestWith({ format: 2, signatures: [] }),
  },
};

export const hostileCases = Object.entries(HOSTILE_BUNDLES).flatMap(([code, makers]) =>
  Object.entries(makers).map(([name, make]) => ({ name, code, make })),
);
