// Loaded before the command. Sends the process SIGNAL just before its STEP-th change to the file system.
import fs from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";

let stepsLeft = Number(process.env.STEP);

for (const name of ["mkdir", "open", "writeFile", "rename", "rm"]) {
  const original = fs[name];
  fs[name] = async (...args) => {
    const onlyReads = name === "open" && !String(args[1]).includes("w");
    if (!onlyReads && --stepsLeft === 0) {
      process.kill(process.pid, process.env.SIGNAL);
      await sleep(10_000);
    }
    return original(...args);
  };
}
syncBuiltinESMExports();
