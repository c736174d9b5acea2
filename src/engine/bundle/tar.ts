// The one tar that a list of files makes. A bundle's id is the hash of these bytes, so no library's release may
// change them; and since the manifest fixes every one of them, unpacking compares headers and never parses them.

export const BLOCK = 512;
export const END_OF_TAR = Buffer.alloc(2 * BLOCK);
export const TYPE = { file: "0", longName: "x" } as const;

/** The [start, end] of the ustar fields that are not left empty. */
const FIELD = {
  name: [0, 100],
  mode: [100, 108],
  uid: [108, 116],
  gid: [116, 124],
  size: [124, 136],
  mtime: [136, 148],
  checksum: [148, 156],
  type: [156, 157],
  magic: [257, 265],
  devmajor: [329, 337],
  devminor: [337, 345],
} as const;
type Field = keyof typeof FIELD;

const octal = (value: number, digits = 6) => `${value.toString(8).padStart(digits, "0")} `;

function headerBlock(name: string, size: number, type: string): Buffer {
  const block = Buffer.alloc(BLOCK);
  const fields: Record<Field, string> = {
    name,
    mode: octal(0o644),
    uid: octal(0),
    gid: octal(0),
    size: octal(size, 11),
    mtime: octal(0, 11),
    checksum: " ".repeat(8),
    type,
    magic: "ustar\x0000",
    devmajor: octal(0),
    devminor: octal(0),
  };
  for (const [field, text] of Object.entries(fields)) block.write(text, FIELD[field as Field][0]);
  block.write(`${octal(block.reduce((sum, byte) => sum + byte))}\0`, FIELD.checksum[0]);
  return block;
}

/** A PAX record starts with its own length, those digits included. */
function paxRecord(path: string): Buffer {
  const rest = ` path=${path}\n`;
  const bytes = Buffer.byteLength(rest);
  return Buffer.from(`${bytes + String(bytes + String(bytes).length).length}${rest}`);
}

/** All that stands before a member's content. A name that is long or not ASCII goes in a PAX header. */
export function headerOf({ path, size }: { path: string; size: number }): Buffer {
  if (/^[ -~]{1,100}$/.test(path)) return headerBlock(path, size, TYPE.file);
  const record = paxRecord(path);
  return Buffer.concat([
    headerBlock("PaxHeader", record.length, TYPE.longName),
    record,
    paddingAfter(record.length),
    headerBlock("PaxHeader", size, TYPE.file),
  ]);
}

export const paddingAfter = (size: number): Buffer => END_OF_TAR.subarray(0, (BLOCK - (size % BLOCK)) % BLOCK);

/** The text of one field of a header block. */
export const fieldOf = (block: Buffer, field: Field): string =>
  block.toString("latin1", ...FIELD[field]).replace(/\0.*/s, "");
