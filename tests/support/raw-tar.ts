// Takes a tar apart and writes one back byte for byte, checking nothing. It shares no code with the product.
import { createHash } from "node:crypto";
import { gunzipSync, gzipSync } from "node:zlib";
import canonicalJson from "fast-json-stable-stringify";

export const BLOCK = 512;
export const zeros = (blocks) => Buffer.alloc(blocks * BLOCK);
export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** [offset, length] */
const FIELDS = {
  name: [0, 100],
  mode: [100, 8],
  uid: [108, 8],
  gid: [116, 8],
  size: [124, 12],
  mtime: [136, 12],
  checksum: [148, 8],
  type: [156, 1],
  linkname: [157, 100],
  magic: [257, 8],
  uname: [265, 32],
  devmajor: [329, 8],
  devminor: [337, 8],
  prefix: [345, 155],
};
const USUAL = { mode: 0o644, uid: 0, gid: 0, mtime: 0, type: "0", magic: "ustar\x0000", devmajor: 0, devminor: 0 };

function header(fields) {
  const block = zeros(1);
  const put = (key, value) => {
    const [offset, length] = FIELDS[key];
    const raw = typeof value === "number" ? `${value.toString(8).padStart(length === 12 ? 11 : 6, "0")} ` : value;
    Buffer.from(raw).copy(block.fill(0, offset, offset + length), offset, 0, length);
  };
  for (const [key, value] of Object.entries({ ...USUAL, ...fields, checksum: " ".repeat(8) })) put(key, value);
  put("checksum", fields.checksum ?? block.reduce((sum, byte) => sum + byte));
  return block;
}

/** One header with its body. `fields.size` may disagree with the body on purpose. */
export function member(fields, content = "", padding = "") {
  const body = Buffer.from(content);
  const room = (BLOCK - (body.length % BLOCK)) % BLOCK;
  return Buffer.concat([header({ size: body.length, ...fields }), body, Buffer.concat([Buffer.from(padding)], room)]);
}

export function pax(records, type = "x") {
  const lines = Object.entries(records).map(([key, value]) => {
    const rest = ` ${key}=${value}\n`;
    let length = 0;
    while (length !== Buffer.byteLength(length + rest)) length = Buffer.byteLength(length + rest);
    return length + rest;
  });
  return member({ name: "PaxHeader", type }, lines.join(""));
}

export const gnuLongName = (name) => member({ name: "././@LongLink", type: "L", magic: "ustar  \0" }, `${name}\0`);

/** A file, behind a PAX header if its name needs one. */
export const entry = (name, content = "x\n", fields = {}) =>
  /^[ -~]{0,100}$/.test(name)
    ? member({ name, ...fields }, content)
    : Buffer.concat([pax({ path: name }), member({ name: "PaxHeader", ...fields }, content)]);

export function base256(value) {
  const bytes = Buffer.from(BigInt.asUintN(96, BigInt(value)).toString(16).padStart(24, "0"), "hex");
  bytes[0] |= 0x80;
  return bytes;
}

export const gzip = (...parts) => gzipSync(Buffer.concat(parts.flat().map((part) => Buffer.from(part))), { level: 1 });
export const idOf = (bundle) => sha256(gunzipSync(bundle));

export const manifestText = (manifest) => `${canonicalJson(manifest)}\n`;

/** The raw members of a bundle whose manifest truthfully lists `files` ([path, content] pairs), however bad. */
export function listedMembers(description, files) {
  const sorted = files.toSorted(([one], [other]) => Buffer.compare(Buffer.from(one), Buffer.from(other)));
  const listed = sorted.map(([path, content]) => ({ path, size: Buffer.byteLength(content), sha256: sha256(content) }));
  const manifest = { ...description, format: 1, files: listed };
  return {
    manifest,
    members: [entry("manifest.json", manifestText(manifest)), ...sorted.map((file) => entry(...file))],
  };
}
