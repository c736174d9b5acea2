import type { SessionWriter } from "../../resume/writer.ts";

/** Cursor resumes from private databases, and has no way to import into them. */
export default { write: async () => undefined } satisfies SessionWriter;
