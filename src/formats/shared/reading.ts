// Steps that every format's reader takes.

import { asObject, asString, type Json, type JsonObject, type MaybeJson } from '../../json/value';
import { homeOf, hostAt, hostNameIn, serviceOf } from '../../providers';
import type { FormatName } from '../../providers/format-names';
import { remembering } from '../../support/remember';
import type { Item, Part, Reading } from '../../wire/block';
import type { Body } from '../../wire/body';
import type { Piece } from '../../wire/pieces';
import type { Destination, Head } from '../../wire/prompt';
import { type Section, type Stretch, sharedSection } from '../../wire/section';
import type { Endpoint } from '../format';
import { checkBlockCount } from './block-limit';
import { tidy } from './tidy';

type ItemReader = (piece: Piece) => Item;

export function itemsOf(pieces: Piece[], reader: ItemReader): Item[] {
  const items = new Array<Item>(pieces.length);
  for (let index = 0, blocks = 0; index < pieces.length; index++) {
    const item = (pieces[index] as Piece).readBy(reader);
    blocks += item.blocks.length || 1;
    checkBlockCount(blocks);
    items[index] = item;
  }
  return items;
}

export function stretchOf(body: Body, key: string, reader: ItemReader): Stretch {
  const member = body.prompt.get(key);
  return Array.isArray(member)
    ? { pointer: `/${key}`, first: 0, items: itemsOf(member, reader) }
    : { pointer: `/${key}`, first: undefined, items: member ? [member.readBy(reader)] : [] };
}

/** Splits off the system messages that open a history. */
export function splitOpening(stretch: Stretch): [opening: Stretch, rest: Stretch] {
  const { pointer, first, items } = stretch;
  const isOpening = (item: Item): boolean => item.blocks.every(({ role, events }) => role === 'system' && !events);
  const found = items.findIndex((item) => !isOpening(item));
  const count = found < 0 ? items.length : found;
  return [
    { pointer, first, items: items.slice(0, count) },
    { pointer, first: first === undefined ? first : first + count, items: count ? items.slice(count) : items },
  ];
}

/** For a server that keeps the tools and system messages that opened the history, but not a request's own. */
export function heldHead(own: Head, earlier: Head): Head {
  const kept = (name: keyof Head): Section =>
    sharedSection([...own[name].stretches.slice(0, 1), ...earlier[name].stretches.slice(1)]);
  return { tools: kept('tools'), system: kept('system') };
}

export function textPart(text: MaybeJson, role: Part['role'], path: string): Part {
  return { kind: 'text', role, path, value: { text, type: 'text' }, content: text };
}

/** Adds what the model reads of a message beside its content. */
export function withMessageFields(reading: Reading, fields: JsonObject): Reading {
  for (const part of reading.parts) part.value = { ...fields, ...asObject(part.value) };
  return reading;
}

/** `usual` are the roles that a block's own `role` stands for. A template writes any other by its name. */
export function withRoleName(reading: Reading, role: MaybeJson, usual: readonly MaybeJson[]): Reading {
  return usual.includes(role) ? reading : withMessageFields(reading, { role: role ?? null });
}

/** For a message with no block of its own, which would otherwise vanish from the comparison. */
export function orWhole(reading: Reading, value: Json, role: Part['role']): Reading {
  return reading.parts.length
    ? reading
    : { ...reading, parts: [{ kind: 'other', role, path: '', value: tidy(value) }] };
}

/** A log names few URLs and models, and repeats them on every line. */
const serviceAt = remembering((url) =>
  remembering((model) =>
    remembering((name) => {
      const format = name as FormatName;
      const host = url.includes('//') ? hostAt(url) : homeOf(format, model);
      return { cacheName: `${hostNameIn(url) || host.name} ${model} ${format}`, ...serviceOf(host, format, model) };
    }),
  ),
);

/** No reader opens an object with a spread: V8 then takes about a microsecond for each key that follows it. */
export function destinationOf({ fields }: Body, { format, url, model: inUrl }: Endpoint): Destination {
  const inBody = inUrl ? undefined : asString(fields.model);
  const model = inUrl || (inBody ?? asString(fields.modelId) ?? '');
  return { url, modelPointer: inBody ? '/model' : '', ...serviceAt(url ?? '')(model)(format) };
}

export function typeOf(value: MaybeJson): string | undefined {
  return asString(asObject(value).type);
}
