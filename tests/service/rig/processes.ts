import { once } from "node:events";
import { createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { setTimeout as pause } from "node:timers/promises";

export function requireLoopbackOnly() {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.some(({ internal }) => !internal)) throw new Error("Run this inside scripts/loopback.sh.");
}

/** Gives the server's address once it listens, and a way to stop it that waits for no connection. */
export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  function stop() {
    server.closeAllConnections?.();
    return once(server.close(), "close");
  }
  return { port, origin: `http://127.0.0.1:${port}`, stop };
}

export async function freePorts(count) {
  const held = await Promise.all(Array.from({ length: count }, () => listen(createServer())));
  await Promise.all(held.map(({ stop }) => stop()));
  return held.map(({ port }) => port);
}

export async function end(child, signal = "SIGKILL") {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, "close");
}

export async function eventually(what, attempt, seconds = 120) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await pause(50)) {
    const result = await attempt();
    if (result) return result;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
