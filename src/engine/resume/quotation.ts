// How a resumed session quotes the history that it inherited, and how a later hand-off reads those quotations back.
import { inert, oneLine } from "../wording.ts";

export interface Quotation {
  /** `overtoyou` marks our own words around the history. */
  from: "user" | "agent" | "tools" | "overtoyou";
  author?: string | undefined;
  via?: "mid-turn" | "answer" | "rejection" | undefined;
  text: string;
}

/** The last message of a resumed session. Hosts expect the agent to have spoken last. */
export const READY = "I have read this history. I will check it against the repository, and wait for your request.";

const AUTHOR_LENGTH = 80;
const TAG_START = /[<＜](?=[/|!?\p{L}\p{Cf}_]|\s{1,64}(?:\/|[\w]{1,64}[-_]|overtoyou))/giu;
// Some hosts refuse a whole session for one of these.
const LONE_SURROGATE = /\p{Surrogate}/gu;
const QUOTATION =
  /<overtoyou-history from="(user|agent|tools|overtoyou)"(?: author="([^"\n]*)")?(?: via="(mid-turn|answer|rejection)")?>\n([\s\S]*?)\n<\/overtoyou-history>\s*/y;

/** Each host marks its own words with tags, and adds new ones often. So no tag at all gets through. */
export const withoutMarkup = (text: string): string =>
  inert(text).replace(TAG_START, "&lt;").replace(LONE_SURROGATE, "\ufffd");

export const withMarkup = (text: string): string => text.replaceAll("&lt;", "<");

export function quote({ from, author, via, text }: Quotation): string {
  const name = author && oneLine(author.replace(/["<>＜＞\p{Surrogate}]/gu, ""), AUTHOR_LENGTH);
  const attributes = `from="${from}"${name ? ` author="${name}"` : ""}${via ? ` via="${via}"` : ""}`;
  return `<overtoyou-history ${attributes}>\n${withoutMarkup(text).trim()}\n</overtoyou-history>`;
}

/** The quotations that `message` begins with, and whatever follows them. */
export function unquote(message: string): { quotations: Quotation[]; rest: string } {
  const quotations: Quotation[] = [];
  let end = 0;
  QUOTATION.lastIndex = 0;
  for (let match = QUOTATION.exec(message); match; match = QUOTATION.exec(message)) {
    const [, from, author, via, text = ""] = match;
    quotations.push({ from, author, via, text: withMarkup(text) } as Quotation);
    end = QUOTATION.lastIndex;
  }
  return { quotations, rest: message.slice(end) };
}
