// Loaded before the command. Sends the process SIGNAL just before its STEP-th change to the file system.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";

let stepsLeft = Number(process.env.STEP);

function signalsAt(name, [, flags]) {
  const onlyReads = name === "open" && !String(flags).includes("w");
  return !onlyReads && --stepsLeft === 0 && process.kill(process.pid, process.env.SIGNAL);
}

for (const name of ["mkdir", "open", "writeFile", "rename", "rm"]) {
  const [original, originalSync] = [fs.promises[name], fs[`${name}Sync`]];
  fs.promises[name] = async (...args) => {
    if (signalsAt(name, args)) await sleep(10_000);
    return original(...args);
  };
  fs[`${name}Sync`] = (...args) => {
    signalsAt(name, args);
    return originalSync(...args);
  };
}
syncBuiltinESMExports();
