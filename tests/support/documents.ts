// Archives and documents made from their specifications, so that no binary file is committed.
import { buffer } from "node:stream/consumers";
import { deflateSync } from "node:zlib";
import { zipSync } from "fflate";
import { pack } from "tar-stream";

export const zip = (files, level = 6) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, data]) => [name, Buffer.from(data)])), { level }),
  );

export function tar(files) {
  const archive = pack();
  for (const [name, data] of Object.entries(files)) archive.entry({ name }, Buffer.from(data));
  archive.finalize();
  return buffer(archive);
}

export const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
export const image = (...chunks) =>
  Buffer.concat([
    Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"),
    Buffer.alloc(16),
    ...chunks.map((chunk) => Buffer.from(chunk)),
  ]);

const office = (root, body) =>
  `<?xml version="1.0"?>\n<${root} xmlns="http://schemas.openxmlformats.org/x">${body}</${root}>`;

/** Each paragraph is a list of runs. */
export function docx(...paragraphs) {
  const run = (text) => `<w:r><w:rPr><w:b/></w:rPr><w:t>${text}</w:t></w:r>`;
  return zip({
    "word/document.xml": office(
      "w:document",
      paragraphs.map((runs) => `<w:p>${runs.map(run).join("")}</w:p>`).join(""),
    ),
  });
}

/** Cells point into a table of strings that is in another order, and empty ones are left out. */
export function xlsx(...rows) {
  const strings = rows.flat().sort();
  const cell = (text, column) => text && `<c r="${"ABCDEF"[column]}1" t="s"><v>${strings.indexOf(text)}</v></c>`;
  return zip({
    "xl/worksheets/sheet1.xml": office("worksheet", rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("")),
    "xl/sharedStrings.xml": office("sst", strings.map((text) => `<si><t>${text}</t></si>`).join("")),
  });
}

/** One page, whose compressed text is drawn a fragment at a time. */
export function pdf(fragments, { trailer = "", left = 20, between = " 5 ", font = "/Subtype/Type1" } = {}) {
  const drawing = deflateSync(
    `BT /F 8 Tf ${left} 700 Td [${fragments.map((text) => `(${text})`).join(between)}] TJ ET`,
  );
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
    `<</Length ${drawing.length}/Filter/FlateDecode>>\nstream\n${drawing.toString("latin1")}\nendstream`,
    `<</Type/Font/BaseFont/Helvetica${font}>>`,
  ];
  let file = "%PDF-1.4\n";
  let table = "xref\n0 6\n0000000000 65535 f \n";
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(
    `${file}${table}trailer\n<</Size 6/Root 1 0 R${trailer}>>\nstartxref\n${file.length}\n%%EOF\n`,
    "latin1",
  );
}

const stream = (content, entries) => {
  const packed = deflateSync(content).toString("latin1");
  return `<<${entries}/Length ${packed.length}/Filter/FlateDecode>>\nstream\n${packed}\nendstream`;
};

/**
 * A one-page PDF whose catalogue, page and properties lie in a compressed stream, where only a reader of PDF sees them.
 * `attached` is the content of object 7, a file, and `file` is that object as it is stored.
 */
export function packedPdf({ catalogue = "", page = "", properties = "", attached = "", file: stored = undefined }) {
  const packed = [
    `<</Type/Catalog/Pages 2 0 R${catalogue}>>`,
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 6 0 R/Resources<</Font<</F 4 0 R>>>>${page}>>`,
    "<</Type/Font/BaseFont/Helvetica/Subtype/Type1>>",
    `<<${properties}>>`,
  ];
  const index = packed.map((_, at) => `${at + 1} ${packed.slice(0, at).join("").length} `).join("");
  const streams = [
    stream("BT /F 8 Tf 20 700 Td (Hello) Tj ET", ""),
    stored ?? stream(attached + " filler".repeat(50), "/Type/EmbeddedFile"),
    stream(index + packed.join(""), `/Type/ObjStm/N ${packed.length}/First ${index.length}`),
  ];
  const rows = [[0, 0, 0, 255], ...packed.map((_, at) => [2, 0, 8, at])];
  let file = "%PDF-1.7\n";
  for (const object of streams) {
    rows.push([1, file.length >> 8, file.length & 255, 0]);
    file += `${rows.length - 1} 0 obj\n${object}\nendobj\n`;
  }
  const table = stream(Buffer.from(rows.flat()), "/Type/XRef/W[1 2 1]/Size 9/Root 1 0 R/Info 5 0 R");
  return Buffer.from(`${file}9 0 obj\n${table}\nendobj\nstartxref\n${file.length}\n%%EOF\n`, "latin1");
}

export const notebook = (...source) => JSON.stringify({ cells: [{ cell_type: "code", source }], nbformat: 4 }, null, 1);
