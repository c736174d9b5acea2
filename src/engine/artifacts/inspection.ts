import type { Redactor } from "../redact/redactor.ts";

/** Why a file cannot travel. It never holds the value. */
export interface Refusal {
  /** As `--allow` takes it. */
  path: string;
  /** The place inside an archive or a document, or which version of a changed file. */
  within?: string;
  line?: number;
  rule: string;
  /** The end of a sentence that starts with the path. */
  reason: string;
}

export type Objection = Omit<Refusal, "path">;

export interface Inspection {
  refusals: Refusal[];
  /** Files that were refused and that `--allow` let through. */
  allowed: string[];
  /** Files that travel although the scanner cannot read what they show, such as images. */
  unscanned: string[];
  notices: string[];
}

export const emptyInspection = (): Inspection => ({ refusals: [], allowed: [], unscanned: [], notices: [] });

/** `.env:3 holds a credential [github-token]`, or `logs.zip (app.log, line 3) holds ...`. */
export function describeRefusal({ path, within, line, rule, reason }: Refusal): string {
  const place = within ? `${path} (${within}${line ? `, line ${line}` : ""})` : `${path}${line ? `:${line}` : ""}`;
  return `${place} ${reason} [${rule}]`;
}

/** A name fit to show. Unlike `redact`, this adds nothing to the hand-off's count of redactions. */
export async function masked(name: string, redactor: Redactor): Promise<string> {
  const findings = await redactor.find(name);
  return findings.reduceRight((text, { start, end }) => `${text.slice(0, start)}[redacted]${text.slice(end)}`, name);
}
