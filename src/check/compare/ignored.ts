// Names the ways in which two requests differ in bytes while the provider reads the same.

import { stringify } from '../../json/value';
import { sharedLength } from '../../support/collections';
import type { Item, Marker } from '../../wire/block';
import type { Body } from '../../wire/body';
import { sameValue } from './culprits';

export type Ignored =
  | 'cache-marker'
  | 'text-shorthand'
  | 'json-spelling'
  | 'key-order'
  | 'unrendered-fields'
  | 'message-grouping'
  | 'item-reference'
  | 'deferred-tools'
  | 'billing-block'
  | 'throwaway-tail';

export function sameMarkers(a: Marker[], b: Marker[]): boolean {
  return a.length === b.length && a.every(({ covers, ttl }, i) => covers === b[i]?.covers && ttl === b[i]?.ttl);
}

export function noteItemDifference(a: Item, b: Item, ignored: Set<Ignored>): void {
  const marked = !sameMarkers(a.markers, b.markers);
  if (!marked && a.piece.length === b.piece.length && a.piece.bytes.equals(b.piece.bytes)) return;
  if (marked) ignored.add('cache-marker');
  if (a.shorthand !== b.shorthand) ignored.add('text-shorthand');
  else if (a.blocks.length !== b.blocks.length) ignored.add('message-grouping');
  else if (!marked) {
    const [before, after] = [a.piece.value, b.piece.value];
    ignored.add(
      stringify(before) === stringify(after)
        ? 'json-spelling'
        : sameValue(before, after)
          ? 'key-order'
          : 'unrendered-fields',
    );
  }
}

export function noteBodyDifference(a: Body, b: Body, ignored: Set<Ignored>): void {
  if (a.spacing !== b.spacing) ignored.add('json-spelling');
  if (sharedLength(a.keys, b.keys) === a.keys.length) return;
  const promptKeys = ({ prompt }: Body, other: Body): string =>
    [...prompt.keys()].filter((key) => other.prompt.has(key)).join();
  if (promptKeys(a, b) !== promptKeys(b, a)) ignored.add('key-order');
}
