/** The least that Claude Code takes for a session: one prompt and its reply. */
export function sampleSession(prompt: string, reply: string): string {
  const records = [
    { type: "user", uuid: "1", parentUuid: null, message: { role: "user", content: prompt } },
    { type: "assistant", uuid: "2", parentUuid: "1", message: { role: "assistant", content: reply } },
  ];
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}
