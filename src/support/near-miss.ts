// Tells a slip of the keyboard from another name: `issue_refunds` is a near miss of `issue_refund`, but `set_price` is
// none of `get_price`, nor `report_2` of `report_1`.

/** `getOrder-v2` as `get`, `order`, `v`, `2`. */
export function wordsIn(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** One letter is added, dropped or replaced, or two are swapped. Words that start differently are mostly other words. */
export function isTypo(a: string, b: string): boolean {
  if (a === b || Math.max(a.length, b.length) < 3 || /\d/.test(a + b)) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  const restsAreEqual = (skipA: number, skipB: number): boolean => a.slice(at + skipA) === b.slice(at + skipB);
  if (a[at] === b[at + 1] && a[at + 1] === b[at] && restsAreEqual(2, 2)) return true;
  return at > 0 && (restsAreEqual(1, 0) || restsAreEqual(0, 1) || (a.length > 3 && restsAreEqual(1, 1)));
}

/** The same words in another case or with other separators, or with a typo in one of them. */
export function isNearMiss(a: string, b: string): boolean {
  const [words, others] = [wordsIn(a), wordsIn(b)];
  if (a === b || !words.length) return false;
  if (words.join('') === others.join('')) return true;
  const differing = words.flatMap((word, i) => (word === others[i] ? [] : isTypo(word, others[i] ?? '')));
  return words.length === others.length && differing.length === 1 && differing[0] === true;
}
