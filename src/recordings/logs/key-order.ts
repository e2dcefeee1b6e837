// Databases and some loggers sort keys, which hides a change of key order. Clients nearly never write a request and
// its tool in sorted order, so that is taken as the sign.
import { isObject, type Json } from '../../json/value';
import { type Body, piecesOf } from '../../wire/body';
import type { Piece } from '../../wire/pieces';

type Order = (a: string, b: string) => boolean;

const ORDERS: Order[] = [
  (a, b) => a < b,
  // PostgreSQL's jsonb and MySQL's JSON put shorter keys first.
  (a, b) => a.length < b.length || (a.length === b.length && a < b),
];

function areSorted(keys: readonly string[], precedes: Order): boolean {
  return keys.every((key, index) => index === 0 || precedes(keys[index - 1] as string, key));
}

function isSortedThroughout(value: Json | undefined, precedes: Order): boolean {
  if (isObject(value) && !areSorted(Object.keys(value), precedes)) return false;
  return (
    !(isObject(value) || Array.isArray(value)) || Object.values(value).every((it) => isSortedThroughout(it, precedes))
  );
}

const ordersOfTools = new WeakMap<Piece, Order[]>();

/** False without tools, since key order then means nothing to a cache. */
export function hasSortedKeys(body: Body, keys: readonly string[] = body.keys): boolean {
  const fitting = ORDERS.filter((order) => areSorted(keys, order));
  const tool = fitting.length ? (piecesOf(body, 'tools')[0] ?? piecesOf(body, 'toolConfig')[0]) : undefined;
  if (!tool) return false;
  const orders = ordersOfTools.get(tool) ?? ORDERS.filter((order) => isSortedThroughout(tool.value, order));
  ordersOfTools.set(tool, orders);
  return fitting.some((order) => orders.includes(order));
}
