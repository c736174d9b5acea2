// written-by: overtoyou. `overtoyou install opencode` replaces this file, and `uninstall` removes it.
// OpenCode has plugins where other hosts have hooks, so this turns its events into calls of `overtoyou hook`.
import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";

const ENTRY = fileURLToPath("{{entryUrl}}");
const PATIENCE_MS = 30_000;

/** Resolves to what the hook printed. It never rejects: a hook must not break its host. */
const runHook = (payload) =>
  new Promise((resolve) => {
    // `process.execPath` is OpenCode itself.
    const options = { stdio: ["pipe", "pipe", "ignore"], timeout: PATIENCE_MS, windowsHide: true };
    const child = spawn("node", [ENTRY, "hook", "--host", "opencode"], options);
    const chunks = [];
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.on("error", () => resolve("")).on("close", () => resolve(Buffer.concat(chunks).toString().trim()));
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  });

const isFinished = ({ info }) => info.role === "user" || info.time?.completed;

export const Overtoyou = async ({ client, directory }) => {
  const sessions = new Map();
  const ask = (what, id, query) =>
    client.session[what]({ path: { id }, query }).then(
      (answer) => answer.data,
      () => undefined,
    );

  /** One session's steps run in order, and none runs for a subagent's session. */
  function enqueue(id, step) {
    if (!sessions.has(id)) sessions.set(id, { id, sent: new Set(), removed: [], queue: Promise.resolve() });
    const session = sessions.get(id);
    session.queue = session.queue
      .then(async () => {
        session.info ??= await ask("get", id);
        if (!session.info?.parentID) await step(session);
      })
      .catch(() => {});
    return session.queue.then(() => session);
  }

  const tell = (session, event, fields) =>
    runHook({ hook_event_name: event, session_id: session.id, cwd: directory, ...fields });

  /** Asks for more of the session's end until it reaches what was sent, so a turn's cost does not grow with it. */
  async function unsent(session) {
    for (let limit = 32; ; limit *= 8) {
      const messages = (await ask("messages", session.id, { limit })) ?? [];
      const fresh = messages.filter(({ info }) => !session.sent.has(info.id));
      if (fresh.length < limit) return fresh;
    }
  }

  const report = (event) => async (session) => {
    const messages = await unsent(session);
    session.info = (await ask("get", session.id)) ?? session.info;
    const news = { session: { title: session.info?.title, revert: session.info?.revert } };
    const hasNews = messages.length > 0 || news.session.revert;
    await tell(session, event, { records: [...session.removed.splice(0), ...messages, ...(hasNews ? [news] : [])] });
    for (const { info } of messages.filter(isFinished)) session.sent.add(info.id);
  };

  const start = (source) => async (session) => {
    if (source === "startup" && session.started) return;
    session.started = true;
    session.checkpoint = (await tell(session, "SessionStart", { source })) || session.checkpoint;
  };

  return {
    async event({ event }) {
      if (event.type === "session.idle") await enqueue(event.properties.sessionID, report("Stop"));
      if (event.type === "message.removed") {
        const { sessionID, messageID } = event.properties;
        await enqueue(sessionID, (session) => session.removed.push({ removed: messageID }));
      }
      if (event.type === "session.compacted") await enqueue(event.properties.sessionID, start("compact"));
    },
    async "experimental.chat.system.transform"({ sessionID }, output) {
      const checkpoint = sessionID && (await enqueue(sessionID, start("startup"))).checkpoint;
      if (checkpoint) output.system.push(checkpoint);
    },
    async "experimental.session.compacting"({ sessionID }) {
      await enqueue(sessionID, report("PreCompact"));
    },
    async "shell.env"({ sessionID }, output) {
      if (sessionID) output.env.OPENCODE_SESSION_ID = sessionID;
    },
    async dispose() {
      await Promise.all([...sessions.keys()].map((id) => enqueue(id, report("SessionEnd"))));
    },
  };
};
