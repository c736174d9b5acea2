import { HOST_NAMES } from "../hosts/names.ts";

/** What `--resume` takes. Cowork shares Claude Code's format, but not its way of resuming. */
export const RESUME_TARGETS = [...HOST_NAMES, "cowork"] as const;
export type ResumeTarget = (typeof RESUME_TARGETS)[number];
