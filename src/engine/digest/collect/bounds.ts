// What keeps the collector's memory flat, however long the session.

export const GAP = "[…]";

/** A slice keeps its whole parent alive in V8. A copy does not. */
export const copied = (text: string): string => Buffer.from(text).toString();

/** The start and the end of a long text. */
export function bounded(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.slice(0, length * 0.7).replace(/[\ud800-\udbff]$/, "");
  const end = text.slice(-length * 0.3).replace(/^[\udc00-\udfff]/, "");
  return copied(`${start} ${GAP} ${end}`);
}

/** The `amount` heaviest, in the order that they came. */
export function heaviest<Item>(items: Item[], amount: number, weigh: (item: Item) => number): Item[] {
  if (items.length <= amount) return items;
  const weights = items.map(weigh);
  const least = Float64Array.from(weights).sort().at(-amount) ?? 0;
  // Of those that only just qualify, the earliest go.
  let surplus = weights.filter((weight) => weight >= least).length - amount;
  return items.filter((_, index) => (weights[index] === least ? surplus-- <= 0 : (weights[index] ?? 0) > least));
}

/** Once a map holds twice `amount`, keeps the heaviest, or else the latest. */
export function thin<Key, Value>(map: Map<Key, Value>, amount: number, weigh: (value: Value) => number = () => 0) {
  if (map.size < 2 * amount) return;
  const kept = heaviest([...map], amount, ([, value]) => weigh(value));
  map.clear();
  for (const [key, value] of kept) map.set(key, value);
}

export function pushLatest<Item>(items: Item[], item: Item, amount: number): void {
  if (items.push(item) > amount) items.shift();
}
