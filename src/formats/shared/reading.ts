// Steps that every format's reader takes.

import { asObject, asString, type Json, type JsonObject, type MaybeJson, pointerSegment } from '../../json/value';
import { remembering } from '../../support/remember';
import type { Block, ItemReader, Part, Reading } from '../../wire/block';
import type { Body } from '../../wire/body';
import { sharedSection } from '../../wire/known-sections';
import type { Head } from '../../wire/prompt';
import { itemAt, type Section, type Stretch } from '../../wire/section';
import { tidy } from './tidy';

const pointerTo = remembering(pointerSegment);

export function stretchOf(body: Body, key: string, reader: ItemReader): Stretch {
  const member = body.prompt.get(key);
  const pointer = pointerTo(key);
  return Array.isArray(member)
    ? { pointer, first: 0, pieces: member, reader }
    : { pointer, first: undefined, pieces: member ? [member] : [], reader };
}

const isOpening = ({ role, events }: Block): boolean => role === 'system' && !events;

/** How many system messages open a history. */
export function openingLength(stretch: Stretch): number {
  let count = 0;
  while (count < stretch.pieces.length && itemAt(stretch, count).blocks.every(isOpening)) count++;
  return count;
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

export function typeOf(value: MaybeJson): string | undefined {
  return asString(asObject(value).type);
}
