import { getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { encrypted, type OpenContainer } from "./container.ts";

// Loaded here, so that a fault in loading it is not blamed on the file.
await getResolvedPDFJS();

/** PDF.js would print its warnings on stdout, and compile a file's own functions. */
const OPTIONS = { verbosity: 0, isEvalSupported: false, stopAtErrors: true };

interface Attachment {
  filename: string;
  content?: Uint8Array | null;
}

interface Annotation {
  file?: Attachment;
  fieldName?: string;
  fieldValue?: unknown;
  unsafeUrl?: string;
  contentsObj?: { str: string };
}

const annotationText = ({ fieldName, fieldValue, unsafeUrl, contentsObj }: Annotation): string =>
  [fieldValue && `${fieldName}: ${fieldValue}`, unsafeUrl, contentsObj?.str].filter(Boolean).join("\n");

const properties = (info: object): string =>
  Object.entries(info)
    .map(([key, value]) => (value && typeof value === "object" ? properties(value) : `${key}: ${value}`))
    .join("\n");

export default (async function* (bytes, allowance) {
  // PDF.js takes the bytes over, so it gets a copy.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), OPTIONS).catch((error) => {
    throw error?.name === "PasswordException" ? encrypted() : error;
  });
  try {
    const attachments: Attachment[] = Object.values((await pdf.getAttachments()) ?? {});
    for (let number = 1; number <= pdf.numPages; number++) {
      allowance.member();
      const page = await pdf.getPage(number);
      const { items } = await page.getTextContent();
      const text = items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
      const notes: Annotation[] = await page.getAnnotations({ intent: "any" });
      const name = `page ${number}`;
      allowance.inflate(text.length);
      if (!text.trim()) yield { name, picture: true };
      yield { name, text: [text, ...notes.map(annotationText)].join("\n") };
      attachments.push(...notes.flatMap(({ file }) => file ?? []));
      page.cleanup();
    }
    yield { name: "properties", text: properties((await pdf.getMetadata()).info) };
    for (const { filename, content } of attachments) {
      allowance.inflate(content?.length ?? 0);
      if (content) yield { name: filename, bytes: Buffer.from(content) };
    }
  } finally {
    await pdf.loadingTask.destroy();
  }
} satisfies OpenContainer);
