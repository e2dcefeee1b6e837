/** The value at `key`, which is made and stored first if there is none. */
export function ensure<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => NoInfer<V>,
): V {
  const known = map.get(key);
  if (known !== undefined) return known;
  const value = make();
  map.set(key, value);
  return value;
}

export const emptyList = (): never[] => [];

/** Adds `value`, and says whether it was new. */
export function addIfNew<T>(set: Set<T>, value: T): boolean {
  if (set.has(value)) return false;
  set.add(value);
  return true;
}

export function groupBy<T, K>(items: readonly T[], keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function sumOf<T>(items: readonly T[], amountOf: (item: T) => number | null | undefined): number {
  return items.reduce((sum, item) => sum + (amountOf(item) ?? 0), 0);
}

export interface Pairing<T> {
  pairs: [before: T, after: T][];
  onlyBefore: T[];
  onlyAfter: T[];
}

/** Pairs items with equal keys, in order. What one key leaves over, the next may pair. `undefined` equals no key. */
export function pairUp<T>(before: T[], after: T[], keys: ((item: T, isBefore: boolean) => unknown)[]): Pairing<T> {
  const pairs: [T, T][] = [];
  let [onlyBefore, onlyAfter] = [before, after];
  for (const keyOf of keys) {
    if (!onlyBefore.length || !onlyAfter.length) break;
    const waiting = groupBy(onlyBefore.toReversed(), (item) => keyOf(item, true));
    waiting.delete(undefined);
    for (const item of onlyAfter) {
      const counterpart = waiting.get(keyOf(item, false))?.pop();
      if (counterpart !== undefined) pairs.push([counterpart, item]);
    }
    const paired = new Set<T>(pairs.flat());
    onlyBefore = onlyBefore.filter((item) => !paired.has(item));
    onlyAfter = onlyAfter.filter((item) => !paired.has(item));
  }
  return { pairs, onlyBefore, onlyAfter };
}

/** How many elements two lists start with alike. */
export function sharedLength<T>(a: readonly T[], b: readonly T[]): number {
  const most = Math.min(a.length, b.length);
  let length = 0;
  while (length < most && a[length] === b[length]) length++;
  return length;
}

/** Takes `value` out of the list at `key`, and the list out of the map once it is empty. */
export function unlist<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key);
  const index = values?.indexOf(value) ?? -1;
  if (index >= 0) values?.splice(index, 1);
  if (values?.length === 0) map.delete(key);
}
