import { execFileSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { onTestFinished, vi } from "vitest";

const WAIT = { timeout: 120_000, interval: 250 };
// A client takes keys that arrive together for a paste.
const KEY_GAP_MS = 700;

/** Runs a shell command in a terminal of its own: a private tmux server that ends with the test. */
export function openTerminal(command, { socket, cwd, env }) {
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", socket, ...args], { cwd, env, encoding: "utf8" });
  tmux("new-session", "-d", "-x", "160", "-y", "50", `${command}; echo "[exited $?]"; sleep 600`);
  let isOpen = true;
  function close() {
    if (isOpen) tmux("kill-server");
    isOpen = false;
  }
  onTestFinished(close);

  const screen = () => tmux("capture-pane", "-p", "-J", "-S", "-2000");

  async function press(...keys) {
    for (const key of keys) {
      await setTimeout(KEY_GAP_MS);
      tmux("send-keys", key);
    }
  }

  return {
    screen,
    press,
    close,
    enter(text) {
      tmux("send-keys", "-l", text);
      return press("Enter");
    },
    /** Sends a prompt until `isHeard`. A client that is still starting drops keys, and a busy one takes Enter for a paste. */
    submit: (text, isHeard) =>
      vi.waitFor(
        () => {
          if (isHeard()) return;
          if (screen().includes(text)) tmux("send-keys", "Enter");
          else tmux("send-keys", "C-u", ";", "send-keys", "-l", text);
          throw new Error(`The client never took the prompt:\n${screen().trimEnd()}`);
        },
        { ...WAIT, interval: 3 * KEY_GAP_MS },
      ),
    /** Waits until the screen matches, and returns it. */
    shows: (pattern) =>
      vi.waitFor(() => {
        const shown = screen();
        if (typeof pattern === "string" ? shown.includes(pattern) : pattern.test(shown)) return shown;
        throw new Error(`The terminal never showed ${pattern}:\n${shown.trimEnd()}`);
      }, WAIT),
  };
}
