import canonicalJson from "fast-json-stable-stringify";

/** Fields that we fill ourselves. Any other is scanned, so a new one cannot be forgotten. */
const OURS = new Set(["type", "turn", "at", "id", "call", "subagent", "kind", "status", "via"]);
/** A tool's arguments, whose keys are the tool's own: they label values, and can hold one. */
const FREE_FORM = "input";

/** A copy of an event with each text changed and its keys sorted. */
export function mapTexts(value: unknown, change: (text: string, isJson: boolean) => unknown): unknown {
  if (typeof value === "string") return change(value, false);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (typeof value !== "object" || value === null) return value;
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(value).sort()) {
    const field = (value as Record<string, unknown>)[key];
    if (field === undefined) continue;
    if (OURS.has(key)) copy[key] = field;
    else copy[key] = key === FREE_FORM ? change(canonicalJson(field), true) : mapTexts(field, change);
  }
  return copy;
}
