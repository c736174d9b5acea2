import * as fc from "fast-check";

// Seeded and quick by default. `npm run fuzz` sets FUZZ, which multiplies the runs and draws a new seed.
fc.configureGlobal(process.env.FUZZ ? { numRuns: 100 * Number(process.env.FUZZ) } : { numRuns: 100, seed: 20270102 });
