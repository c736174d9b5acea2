import type { Context } from "../context.ts";
import type { Finding, Redactor } from "../redact/redactor.ts";
import { count } from "../wording.ts";
import { credentialFileObjection } from "./credential-files.ts";
import { type Inspection, masked, type Objection } from "./inspection.ts";
import { type Layer, unfold } from "./unfold.ts";

/** What the scanner makes of one file. */
export interface Verdict {
  objections: Objection[];
  /** The places in it that cannot be read as text. The file as a whole is `""`. */
  unscanned: string[];
}

/** Whether a finding in the file's own text is among the lines that travel. */
export type Travels = (finding: Finding & { line: number }) => boolean;

/** One file is refused as surely by a hundred findings as by a million. */
const LISTED = { objections: 100, unscanned: 5 };

/** What the scanner holds against a file's name. `realPath` counts too, since a link can hide the name. */
export async function inspectName(name: string, redactor: Redactor, realPath = name): Promise<Objection[]> {
  const named = credentialFileObjection(name) ?? credentialFileObjection(realPath);
  const findings = await redactor.find(name);
  return [...(named ? [named] : []), ...findings.map(({ rule }) => ({ rule, reason: "has a credential in its name" }))];
}

export async function inspectBytes(
  bytes: Buffer,
  redactor: Redactor,
  context: Context,
  travels?: Travels,
): Promise<Verdict> {
  const objections = new Map<string, Objection>();
  const refusedPlaces = new Set<string>();
  const unscanned: string[] = [];
  for await (const layer of unfold(bytes, context)) {
    const place = layer.within.join(" > ");
    if ("unscanned" in layer) unscanned.push(place);
    if ("again" in layer ? objections.size > 0 : "text" in layer && refusedPlaces.has(place)) continue;
    for await (const found of objectionsTo(layer, redactor, travels)) {
      refusedPlaces.add(place);
      const objection = place ? { within: await masked(place, redactor), ...found } : found;
      objections.set(JSON.stringify(objection), objection);
      if (objections.size >= LISTED.objections) return { objections: [...objections.values()], unscanned: [] };
    }
  }
  const listed = await Promise.all(unscanned.slice(0, LISTED.unscanned).map((place) => masked(place, redactor)));
  if (unscanned.length > listed.length) listed.push(count(unscanned.length - listed.length, "more part"));
  return { objections: [...objections.values()], unscanned: listed };
}

async function* objectionsTo(layer: Layer, redactor: Redactor, travels?: Travels): AsyncGenerator<Objection> {
  if ("rule" in layer) yield { rule: layer.rule, reason: layer.reason };
  if (!("text" in layer)) return;
  for await (const finding of redactor.findInStream(layer.text)) {
    if (layer.numbered && layer.within.length === 0 && travels?.(finding) === false) continue;
    yield { ...(layer.numbered && { line: finding.line }), rule: finding.rule, reason: "holds a credential" };
  }
}

/** Teaches the redactor a file's credentials, so that they leave the transcript even if the file is let through. */
export async function learnFrom(bytes: Buffer, redactor: Redactor, context: Context): Promise<void> {
  for await (const layer of unfold(bytes, context)) {
    if (!("text" in layer)) continue;
    let tail = "";
    for (const piece of layer.text) {
      await redactor.learn(tail + piece);
      tail = piece.slice(piece.lastIndexOf("\n") + 1);
      if (tail.length === piece.length) tail = "";
    }
  }
}

/** Enters one file's verdict. `path` is what the sender would pass to `--allow`; `recordedAs` goes in the manifest. */
export async function record(
  inspection: Inspection,
  file: { path: string; recordedAs: string; allowed: boolean },
  { objections, unscanned }: Verdict,
  redactor: Redactor,
): Promise<void> {
  if (objections.length + unscanned.length === 0) return;
  const [path, name] = [await masked(file.path, redactor), await masked(file.recordedAs, redactor)];
  if (!file.allowed) inspection.refusals.push(...objections.map((objection) => ({ path, ...objection })));
  else if (objections.length > 0) inspection.allowed.push(name);
  inspection.unscanned.push(...unscanned.map((place) => (place ? `${name} (${place})` : name)));
}
