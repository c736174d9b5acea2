import { setTimeout as pass } from "node:timers/promises";
import { afterAll } from "vitest";
import { storeContract } from "../support/store-contract.ts";
import { addressOf, startRig } from "./harness.ts";

const rig = await startRig();
afterAll(rig.stop);

storeContract("service", () => ({ as: (name) => rig.storeFor(name), address: addressOf, pass }));
