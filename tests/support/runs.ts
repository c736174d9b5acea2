/** Options for a property too slow for the default number of runs. `npm run fuzz` still multiplies them. */
export const runs = (quick) => ({ numRuns: quick * Number(process.env.FUZZ ?? 1) });
