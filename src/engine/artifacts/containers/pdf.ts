import { getDocumentProxy } from "unpdf";
import { sha256 } from "../../bundle/hashing.ts";
import { beside, encrypted, type OpenContainer } from "./container.ts";
import { storedFiles } from "./pdf-files.ts";
import { measureStreams } from "./pdf-streams.ts";
import { drawnText, type Pdf, rejoinedWords, shownText } from "./pdf-text.ts";

/** PDF.js would print its warnings on stdout. */
const OPTIONS = { verbosity: 0, useSystemFonts: false, useWorkerFetch: false };

const END_MARK = "%%EOF";

interface Attachment {
  filename: string;
}

interface Annotation {
  file?: Attachment;
  fileId?: string;
  fieldName?: string;
  fieldValue?: unknown;
  unsafeUrl?: string;
  contentsObj?: { str: string };
}

const annotationText = ({ fieldName, fieldValue, unsafeUrl, contentsObj }: Annotation): string =>
  [fieldValue && `${fieldName}: ${fieldValue}`, unsafeUrl, contentsObj?.str].filter(Boolean).join("\n");

const properties = (info: object): string =>
  (info instanceof Map ? [...info] : Object.entries(info))
    .map(([key, value]) => (value && typeof value === "object" ? properties(value) : `${key}: ${value}`))
    .join("\n");

const inkOf = (text: string): number => text.replace(/\s/g, "").length;

export default (async function* (bytes, allowance) {
  await measureStreams(bytes, allowance);
  let lacksCharacterMap = false;
  /** PDF.js asks this for the tables that it does not carry, and drops the text that needs one. */
  class BinaryDataFactory {
    async fetch({ kind }: { kind: string }): Promise<never> {
      lacksCharacterMap ||= kind === "cMapUrl";
      throw new Error("not carried");
    }
  }
  const opened: Pdf[] = [];
  async function open(options: object): Promise<Pdf> {
    // PDF.js takes the bytes over, so it gets a copy.
    const pdf = await getDocumentProxy(new Uint8Array(bytes), { ...OPTIONS, BinaryDataFactory, ...options }).catch(
      (error) => {
        throw error?.name === "PasswordException" ? encrypted() : error;
      },
    );
    opened.push(pdf);
    return pdf;
  }

  try {
    const pdf = await open({ stopAtErrors: true });
    // Drawing would decode every picture, and skipping one counts as an error.
    const withoutPictures = await open({ maxImageSize: 0 });
    const attachments = [...new Map<string, Attachment>(await pdf.getAttachments())];
    for (let number = 1; number <= pdf.numPages; number++) {
      allowance.member();
      const [page, drawing] = [await pdf.getPage(number), await withoutPictures.getPage(number)];
      const [text, drawn] = [await shownText(page), await drawnText(drawing)];
      const notes: Annotation[] = await page.getAnnotations({ intent: "any" });
      const name = `page ${number}`;
      allowance.inflate(text.length + drawn.length);
      if (!text.trim()) yield { name, picture: true };
      yield { name, text: [text, ...rejoinedWords(text), ...notes.map(annotationText)].join("\n") };
      if (inkOf(drawn) > inkOf(text)) yield { name, text: drawn };
      for (const { file, fileId = "" } of notes) if (file) attachments.push([fileId, file]);
      page.cleanup();
      drawing.cleanup();
    }
    if (lacksCharacterMap) yield { name: "text in an East Asian font that is not embedded", picture: true };
    yield { name: "properties", text: properties((await pdf.getMetadata()).info) };
    const listed = new Set<string>();
    for (const [id, { filename }] of attachments) {
      const content = await pdf.getAttachmentContent(id);
      allowance.inflate(content?.length ?? 0);
      if (content) listed.add(sha256(content));
      // One that only names a file elsewhere has no content, and neither has one that could not be read.
      yield content ? { name: filename, bytes: Buffer.from(content) } : { name: filename, picture: true };
    }
    // PDF.js gives one file for each name, and none that only a clip or an archiving profile refers to.
    const unmatched = new Set(listed);
    let undecoded = 0;
    for (const file of storedFiles(bytes)) {
      const hash = file && sha256(file);
      if (!file || !hash) undecoded++;
      else if (listed.has(hash)) unmatched.delete(hash);
      else yield { name: "unlisted file", bytes: file };
    }
    if (undecoded > unmatched.size) yield { name: "unlisted file", picture: true };
    const end = bytes.lastIndexOf(END_MARK);
    if (end >= 0) yield* beside(bytes.subarray(end + END_MARK.length));
  } finally {
    for (const pdf of opened) await pdf.loadingTask.destroy();
  }
} satisfies OpenContainer);
