// A host's records are read field by field: one of the wrong type counts as absent, and the rest of the record stands.
import { isObject, type JsonObject } from "../transcript/lines.ts";

export const asText = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asObjects = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);
export const asInteger = (value: unknown): number | undefined =>
  Number.isSafeInteger(value) ? Number(value) : undefined;

/** The arguments that are left once the neutral fields have taken theirs, if there are any. */
export function otherArguments(input: JsonObject, ...taken: string[]): JsonObject | undefined {
  const rest = Object.keys(input).filter((name) => !taken.includes(name));
  return rest.length > 0 ? Object.fromEntries(rest.map((name) => [name, input[name]])) : undefined;
}

/** Every string in a JSON value as one text to learn from, each beside its key. */
export function stringsOf(value: unknown, key = ""): string {
  if (typeof value === "string") return key && !value.includes("\n") ? `${key}: ${value}` : value;
  if (typeof value !== "object" || value === null) return "";
  return Object.entries(value)
    .map(([name, child]) => stringsOf(child, Array.isArray(value) ? key : name))
    .filter(Boolean)
    .join("\n");
}

/** Stands where an inline image was. */
export const IMAGE_NOTE = "[image left out]";
