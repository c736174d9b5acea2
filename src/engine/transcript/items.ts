import { z } from "zod";
import type { RawEvent } from "./events.ts";

/** Why part of a session is not in its transcript, as [one, several]. */
export const SKIP_REASONS = {
  malformed: ["line that is not a record", "lines that are not records"],
  oversized: ["record past the size or depth limit", "records past the size or depth limit"],
  unknown: ["record of an unknown kind", "records of unknown kinds"],
  rewound: ["rewound record", "rewound records"],
  image: ["image", "images"],
  "side-file": ["side file that could not be read", "side files that could not be read"],
} as const;
export type SkipReason = keyof typeof SKIP_REASONS;

/** What a session yields as it is read. */
export type Item =
  | { event: RawEvent }
  /** Text that the model saw or wrote and that does not travel. The redactor only learns values from it. */
  | { unsent: string }
  | { skipped: SkipReason }
  | { title: string }
  | { branch: string };

/** What a bundle says of its session as a whole. Its strings are redacted. */
export const sessionInfoSchema = z.strictObject({
  host: z.string(),
  title: z.string(),
  branch: z.string().optional(),
  startedAt: z.string().optional(),
  endedAt: z.string().optional(),
  events: z.int().nonnegative(),
  turns: z.int().nonnegative(),
  skipped: z.record(z.string(), z.int().positive()),
  /** True when tool calls and their results were left at home. */
  digestOnly: z.boolean(),
});
export type SessionInfo = z.infer<typeof sessionInfoSchema>;
