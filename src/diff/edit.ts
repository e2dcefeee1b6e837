import { narrow } from '../check/compare/block-change';
import { sameValue } from '../check/compare/culprits';
import { isObject, type Json, type MaybeJson, stringify, textOf } from '../json/value';
import { hideCredentials } from '../wire/credentials';
import { compareTexts, excerptTexts, type Sides } from './words';

export interface ValueEdit {
  /** The keys that lead to the first difference. */
  keys: string[];
  /** The two are the same value, with keys in another order. */
  orderOnly: boolean;
  sides: Sides;
}

export function describeEdit(before: Json, after: Json, compare: typeof compareTexts = compareTexts): ValueEdit {
  const [whole, wholeAfter] = [hideCredentials(before), hideCredentials(after)];
  const [keys, a, b] = narrow(whole, wholeAfter, []);
  const keyList = (value: MaybeJson): string => Object.keys(value as object).join(', ');
  if (isObject(a) && isObject(b) && sameValue(whole, wholeAfter) && keyList(a) !== keyList(b)) {
    return { keys, orderOnly: true, sides: excerptTexts(keyList(a), keyList(b)) };
  }
  // Where the first difference is not the only one, a diff of the whole shows them all.
  const isOnlyEdit =
    typeof a === 'string' &&
    typeof b === 'string' &&
    stringify(whole).replace(stringify(a), () => stringify(b)) === stringify(wholeAfter);
  return {
    keys,
    orderOnly: false,
    sides: isOnlyEdit ? compare(a, b) : compare(textOf(whole), textOf(wholeAfter)),
  };
}
