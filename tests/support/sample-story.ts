import { Story } from "./story.ts";

const TEST = "npm test -- upload.spec.ts";
const HEAD = "9c41e7d".padEnd(40, "0");

/** An invented session that uses every part of a Digest. The README's screenshot shows it. */
export function sampleStory() {
  const story = new Story().user("Uploads over 2 GB arrive corrupted about one time in ten. Find out why and fix it.");
  story.read("src/upload.ts", "export async function upload(file) {\n  const parts = split(file);\n}");
  story.shell(TEST, "FAIL checksum of a 3 GB file", 1).say("I can reproduce it with the 3 GB fixture.");
  story.user("Keep the part size at 8 MB: the mobile client depends on it.");
  story.say("First try: send the parts one at a time.").edit("src/upload.ts", "concurrency: 6", "concurrency: 1");
  story.shell(TEST, "FAIL checksum of a 3 GB file", 1);
  story.say("It still fails with one connection, so this is no race between parts.").shell("git restore src/upload.ts");
  story.user("Staging is fine to test against, with token [redacted:bearer-token#1].");
  story.say("The cause: `offset | 0` wraps at 2³¹, so a retried part past 2 GB is read from the wrong place.");
  story.edit(
    "src/parts.ts",
    "const start = offset | 0;\nreturn file.slice(start, start + size);",
    "const start = Math.trunc(offset);\nreturn file.slice(start, start + size);",
  );
  story.shell("npm run lint");
  story
    .add("question", { text: "Repair the files that are already stored?" })
    .user("Only list them", { via: "answer" });
  const items = [
    { text: "Fix the offset", status: "done" },
    { text: "List stored files with a wrong checksum", status: "pending" },
  ];
  story.add("todos", { items });
  story.shell(
    TEST,
    "FAIL resumes after a restart\n  expected offset 2155872256, got -2139095040\n14 passed, 1 failed",
    1,
  );
  story.say("New uploads are intact. Next: widen the 32-bit offset column in `src/resume.ts`.");

  const changes = [{ path: "src/parts.ts", status: "modified", uncommitted: true, sent: true }];
  const times = { startedAt: "2026-12-18T14:02:00Z", endedAt: "2026-12-18T15:40:00Z" };
  const title = "Large uploads arrive corrupted";
  const digest = story.digest({
    session: story.session({ title, ...times }),
    git: { head: HEAD, base: HEAD, branch: "fix/large-uploads", commits: [], changes },
    redactions: [{ placeholder: "[redacted:bearer-token#1]", rule: "bearer-token", count: 1, place: "turn 3" }],
  });
  return { story, digest, label: { handle: "large-uploads-arrive-corrupted-k4qzt7m2xw6hbn3a", sender: "ann", title } };
}
