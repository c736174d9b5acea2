import { HOST_NAMES, type HostName, PASTE_ONLY } from "../hosts/names.ts";

type PasteOnly = keyof typeof PASTE_ONLY;

/** What `--resume` takes. */
export type ResumeTarget = HostName | PasteOnly;
export const RESUME_TARGETS: readonly ResumeTarget[] = [...HOST_NAMES, ...(Object.keys(PASTE_ONLY) as PasteOnly[])];

export const isPasteOnly = (target: ResumeTarget): target is PasteOnly => Object.hasOwn(PASTE_ONLY, target);
