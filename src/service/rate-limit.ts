import { LRUCache } from "lru-cache";

const MINUTE = 60_000;
const MOST_PEOPLE = 100_000;

/** Lets each person make a minute's requests at once, then at an even rate. Gives the seconds to wait, or 0. */
export function rateLimit(requestsPerMinute: number, now: () => Date): (person: string) => number {
  const cost = MINUTE / requestsPerMinute;
  const paidUpAt = new LRUCache<string, number>({ max: MOST_PEOPLE });
  return (person) => {
    const time = now().getTime();
    const owed = Math.max(0, (paidUpAt.get(person) ?? 0) - time) + cost;
    if (Math.round(owed) > MINUTE) return Math.ceil((owed - MINUTE) / 1000);
    paidUpAt.set(person, time + owed);
    return 0;
  };
}
