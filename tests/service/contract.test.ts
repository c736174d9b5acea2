import { setTimeout as pass } from "node:timers/promises";
import { afterAll, beforeAll } from "vitest";
import { storeContract } from "../support/store-contract.ts";
import { addressOf, startRig } from "./harness.ts";

let rig;
beforeAll(async () => {
  rig = await startRig();
});
afterAll(() => rig?.stop());

storeContract("service", () => ({ as: (name) => rig.storeFor(name), address: addressOf, pass }));
