// Two real Syncthing instances that share one folder over loopback.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";

const FOLDER = "hand-offs";
const API_KEY = "for-this-test";
const OFF = ["globalAnnounceEnabled", "localAnnounceEnabled", "relaysEnabled", "natEnabled", "crashReportingEnabled"];

export const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 50 });

const config = (self, devices) => `<configuration version="37">
  <folder id="${FOLDER}" path="${self.folder}" fsWatcherEnabled="true" fsWatcherDelayS="1" rescanIntervalS="2">
    ${devices.map(({ id }) => `<device id="${id}"/>`).join("")}
  </folder>
  ${devices.map(({ id, port }) => `<device id="${id}"><address>tcp://127.0.0.1:${port}</address></device>`).join("")}
  <gui enabled="true"><address>127.0.0.1:${self.apiPort}</address><apikey>${API_KEY}</apikey></gui>
  <options>
    <listenAddress>tcp://127.0.0.1:${self.port}</listenAddress>
    ${OFF.map((option) => `<${option}>false</${option}>`).join("")}
    <urAccepted>-1</urAccepted><autoUpgradeIntervalH>0</autoUpgradeIntervalH><stunKeepaliveStartS>0</stunKeepaliveStartS>
    <startBrowser>false</startBrowser><reconnectionIntervalS>5</reconnectionIntervalS>
    <limitBandwidthInLan>true</limitBandwidthInLan>
  </options>
</configuration>`;

function prepare(person, index) {
  const [home, folder] = [join(person.home, "syncthing"), join(person.home, "Sync")];
  const env = { PATH: process.env.PATH, HOME: person.home, STNOUPGRADE: "1", STMONITORED: "1" };
  const output = execFileSync("sh", ["-c", 'syncthing generate --home "$0" 2>&1', home], { env, encoding: "utf8" });
  mkdirSync(join(folder, ".stfolder"), { recursive: true });
  const [id] = /(?:[A-Z2-7]{7}-){7}[A-Z2-7]{7}/.exec(output);
  return { home, folder, env, id, port: 22_000 + index, apiPort: 8384 + index };
}

function start(self, devices) {
  writeFileSync(join(self.home, "config.xml"), config(self, devices));
  const options = { env: self.env, stdio: "ignore" };
  const child = spawn("syncthing", ["serve", "--home", self.home, "--no-browser", "--no-restart"], options);
  const exited = once(child, "exit");
  onTestFinished(() => child.kill() && exited);
}

async function call({ apiPort }, method, path, body) {
  const request = { method, headers: { "X-API-Key": API_KEY }, body: body && JSON.stringify(body) };
  const response = await fetch(`http://127.0.0.1:${apiPort}/rest/${path}`, request);
  expect(response.status).toBe(200);
  return response.text();
}

/** Gives each of two people a store of their own, and starts syncing the two. */
export async function syncBetween(one, other) {
  const isAlone = Object.values(networkInterfaces()).every((addresses) => addresses.every(({ internal }) => internal));
  expect(isAlone, "Run this through `npm run test:sync`, which leaves Syncthing only loopback.").toBe(true);
  const devices = [one, other].map(prepare);
  const [first, second] = devices;
  for (const device of devices) start(device, devices);
  one.env.OVERTOYOU_STORE = first.folder;
  other.env.OVERTOYOU_STORE = second.folder;

  const connected = (wanted) =>
    eventually(async () => {
      expect(JSON.parse(await call(second, "GET", "system/connections")).connections[first.id].connected).toBe(wanted);
    });
  await connected(true);
  return {
    disconnect: () => call(second, "POST", `system/pause?device=${first.id}`).then(() => connected(false)),
    reconnect: () => call(second, "POST", `system/resume?device=${first.id}`).then(() => connected(true)),
    /** Slows what the second person receives; 0 lifts the limit. */
    throttle: (maxRecvKbps) => call(second, "PATCH", "config/options", { maxRecvKbps }),
  };
}
