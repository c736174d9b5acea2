import { extractAttachments, getDocumentProxy, getMeta } from "unpdf";
import { encrypted, type OpenContainer } from "./container.ts";

interface Annotation {
  fieldName?: string;
  fieldValue?: unknown;
  unsafeUrl?: string;
  contentsObj?: { str: string };
}

const annotationText = ({ fieldName, fieldValue, unsafeUrl, contentsObj }: Annotation): string =>
  [fieldValue && `${fieldName}: ${fieldValue}`, unsafeUrl, contentsObj?.str].filter(Boolean).join("\n");

export default (async function* (bytes, allowance) {
  // PDF.js takes the bytes over, so it gets a copy. It would print its warnings on stdout.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, stopAtErrors: true }).catch((error) => {
    throw error?.name === "PasswordException" ? encrypted() : error;
  });
  try {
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
      page.cleanup();
    }
    const { Custom, ...properties } = (await getMeta(pdf)).info;
    const lines = [...Object.entries(properties), ...(Custom ?? [])].map(([key, value]) => `${key}: ${value}`);
    yield { name: "properties", text: lines.join("\n") };
    for (const { filename, data } of await extractAttachments(pdf)) {
      allowance.inflate(data.length);
      yield { name: filename, bytes: Buffer.from(data) };
    }
  } finally {
    await pdf.loadingTask.destroy();
  }
} satisfies OpenContainer);
