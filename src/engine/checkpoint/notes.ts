import type { Context } from "../context.ts";
import { Failure } from "../errors.ts";
import { size } from "../wording.ts";
import type { Checkpoint } from "./shelf.ts";

/** What only the agent or the user can know. */
export interface Notes {
  goal?: string | undefined;
  decisions?: string[] | undefined;
  failedApproaches?: string[] | undefined;
  nextSteps?: string[] | undefined;
  openQuestions?: string[] | undefined;
  /** Markdown in any form. */
  note?: string | undefined;
}

const NOTES_HEADING = /^# Notes written .*\n+/;
const END_OF_NOTES = "<!-- end of notes -->";

const bullets = (items: string[] = []) =>
  items
    .filter((item) => item.trim())
    .map((item) => `- ${item.trim().replaceAll("\n", "\n  ")}`)
    .join("\n");

/** The notes as Markdown, not yet redacted. Empty if nothing was written. */
export function writeNotes(notes: Notes, { limits }: Context): string {
  const sections = Object.entries({
    Goal: notes.goal?.trim(),
    "Next steps": bullets(notes.nextSteps),
    Decisions: bullets(notes.decisions),
    "Failed approaches": bullets(notes.failedApproaches),
    "Open questions": bullets(notes.openQuestions),
  }).flatMap(([heading, text]) => (text ? [`## ${heading}\n\n${text}`] : []));
  const text = [notes.note?.trim(), ...sections].filter(Boolean).join("\n\n").replace(/\r\n?/g, "\n");
  if (Buffer.byteLength(text) <= limits.noteBytes) return text;
  throw new Failure("past-limit", `The notes are longer than ${size(limits.noteBytes)}.`, {
    remedy: "Shorten them, or keep the details in a file of the project and name that file in the notes.",
  });
}

/** The goal, if the notes state one under a heading or a label. */
export const goalIn = (notes: string): string | undefined =>
  /^(?:#{1,6} +goal:? *\n+|\**goal\**:\** *)(?!#)(.+(?:\n[^\n#].*){0,8})/im.exec(notes)?.[1];

/** A time as headings give it: "2027-01-02 19:36 UTC". */
const utcMinute = (time: string): string => `${time.slice(0, 16).replace("T", " ")} UTC`;

/** Notes open a checkpoint's body, closed off so that a later checkpoint can carry them on. */
export const notesSection = (notes: string, written: string): string =>
  `# Notes written ${utcMinute(written)}\n\n${notes.replaceAll(END_OF_NOTES, "").trim()}\n\n${END_OF_NOTES}`;

export const notesOf = ({ body }: Checkpoint): string =>
  (body.split(END_OF_NOTES)[0] ?? "").replace(NOTES_HEADING, "").trim();
