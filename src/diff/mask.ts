import { isObject, type Json, objectOf } from '../json/value';

/** Takes what a scenario's `snapshot.mask` matches out of every string in a value. */
export function masked(value: Json, masks: RegExp[]): Json {
  if (!masks.length) return value;
  if (typeof value === 'string') return masks.reduce((text, mask) => text.replace(mask, ''), value);
  if (Array.isArray(value)) return value.map((element) => masked(element, masks));
  if (!isObject(value)) return value;
  return objectOf(Object.entries(value).map(([key, member]) => [key, member && masked(member, masks)]));
}
