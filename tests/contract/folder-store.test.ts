import { machine } from "../support/folder-store.ts";
import { storeContract } from "../support/store-contract.ts";

storeContract("folder", (space) => {
  let ahead = 0;
  const now = () => new Date(Date.now() + ahead);
  return {
    as: async (name) => (await machine(space, name, { now, enrolled: true })).store,
    pass: (ms) => {
      ahead += ms;
    },
  };
});
