import { diffArrays } from 'diff';

/** A stretch in which two lists differ: `before[beforeStart, beforeEnd)` became `after[afterStart, afterEnd)`. */
export interface Gap {
  beforeStart: number;
  beforeEnd: number;
  afterStart: number;
  afterEnd: number;
}

/** The search is quadratic in the number of edits. Past this many, all that lies between the ends is one gap. */
const MOST_EDITS = 1000;

export function gapsBetween<T>(before: T[], after: T[], equal: (a: T, b: T) => boolean = Object.is): Gap[] {
  let [start, beforeEnd, afterEnd] = [0, before.length, after.length];
  while (start < beforeEnd && start < afterEnd && equal(before[start] as T, after[start] as T)) start++;
  while (beforeEnd > start && afterEnd > start && equal(before[beforeEnd - 1] as T, after[afterEnd - 1] as T)) {
    beforeEnd--;
    afterEnd--;
  }
  if (start === beforeEnd && start === afterEnd) return [];
  const oneSided = start === beforeEnd || start === afterEnd;
  const edits = oneSided
    ? undefined
    : diffArrays(before.slice(start, beforeEnd), after.slice(start, afterEnd), {
        comparator: equal,
        maxEditLength: MOST_EDITS,
      });
  if (!edits) return [{ beforeStart: start, beforeEnd, afterStart: start, afterEnd }];

  const gaps: Gap[] = [];
  let [i, j] = [start, start];
  for (const { added, removed, count } of edits) {
    const last = gaps.at(-1);
    const gap =
      last?.beforeEnd === i && last.afterEnd === j
        ? last
        : { beforeStart: i, beforeEnd: i, afterStart: j, afterEnd: j };
    if (!added) i += count;
    if (!removed) j += count;
    if (!added && !removed) continue;
    Object.assign(gap, { beforeEnd: i, afterEnd: j });
    if (gap !== last) gaps.push(gap);
  }
  return gaps;
}
