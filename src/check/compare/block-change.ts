// Says where inside a block two versions differ, and shows both sides.

import {
  isObject,
  type Json,
  type MaybeJson,
  pointerKeys,
  pointerSegment,
  SpelledNumber,
  stringify,
  textOf,
  valueAt,
} from '../../json/value';
import { labelAttachments } from '../../wire/attachments';
import { type Block, partOf } from '../../wire/block';
import { hideCredentials } from '../../wire/credentials';
import { type Culprit, findCulprit, firstDifference, sameValue } from './culprits';

const LEAD = 32;
const LENGTH = 160;

export interface BlockChange {
  /** A JSON Pointer from the block. */
  path: string;
  before: string;
  after: string;
  /** The value is the same, and only this differs. */
  only?: 'key-order' | 'number-spelling';
  culprit?: Culprit;
}

export function excerpt(text: string, at = 0): string {
  const start = at > LEAD + 8 ? at - LEAD : 0;
  const cut = `${start ? '…' : ''}${text.slice(start, start + LENGTH)}${text.length > start + LENGTH ? '…' : ''}`;
  // A copy: a slice would keep the whole prompt alive, and could end in half a surrogate pair.
  return Buffer.from(cut).toString();
}

/** A block's value as it may be shown. */
function shownValue(block: Block): Json {
  return hideCredentials(labelAttachments(partOf(block).value).value);
}

export function preview(block: Block): string {
  const { kind, content } = partOf(block);
  return excerpt(kind === 'text' ? textOf(content) : stringify(shownValue(block)));
}

function writtenAlike(a: MaybeJson, b: MaybeJson): boolean {
  return typeof a === 'object' && typeof b === 'object' ? stringify(a) === stringify(b) : a === b;
}

/** Descends to the smallest value that holds the first difference. */
export function narrow(a: MaybeJson, b: MaybeJson, path: string[]): [path: string[], a: MaybeJson, b: MaybeJson] {
  const comparable = (Array.isArray(a) && Array.isArray(b)) || (isObject(a) && isObject(b));
  if (!comparable) return [path, a, b];
  const [keysA, keysB] = [Object.keys(a), Object.keys(b)];
  const reordered =
    keysA.length === keysB.length &&
    keysA.some((key, i) => key !== keysB[i]) &&
    keysA.every((key) => Object.hasOwn(b, key));
  const key = reordered ? undefined : [...keysB, ...keysA].find((it) => !writtenAlike(valueAt(a, it), valueAt(b, it)));
  return key === undefined ? [path, a, b] : narrow(valueAt(a, key), valueAt(b, key), [...path, key]);
}

/** A block's value is tidied, so a path into it holds in the body only as far as the body has those keys. */
function pathOnWire(keys: string[], ...blocks: Block[]): string {
  const onWire = blocks.map(({ item, path }) => valueAt(item.piece.value, ...pointerKeys(path)));
  let length = keys.length;
  while (length && onWire.every((value) => valueAt(value, ...keys.slice(0, length)) === undefined)) length--;
  return keys.slice(0, length).map(pointerSegment).join('');
}

export function describeChange(earlier: Block, later: Block): BlockChange {
  const [whole, wholeAfter] = [shownValue(earlier), shownValue(later)];
  const [keys, a, b] = narrow(whole, wholeAfter, []);
  const isNumber = (value: MaybeJson): boolean => typeof value === 'number' || value instanceof SpelledNumber;
  const [before, after] =
    typeof a === typeof b ? [textOf(a), textOf(b)] : [a, b].map((it) => (it === undefined ? '' : stringify(it)));
  const at = firstDifference(before as string, after as string);
  // Long integers that differ in their last digits round to one double.
  const respelled = isNumber(a) && isNumber(b) && !/\d{16}/.test(`${before} ${after}`);
  const same = typeof a !== 'string' && stringify(whole) !== stringify(wholeAfter) && sameValue(whole, wholeAfter);
  return {
    path: pathOnWire(keys, later, ...(b === undefined ? [earlier] : [])),
    before: excerpt(before as string, at),
    after: excerpt(after as string, at),
    only: !same ? undefined : isObject(a) ? 'key-order' : respelled ? 'number-spelling' : undefined,
    culprit: typeof a === 'string' && typeof b === 'string' ? findCulprit(a, b) : undefined,
  };
}
