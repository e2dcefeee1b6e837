// Steps that every format's reader takes.
import type { Item, Part, Reading } from '../../wire/block';
import { type Body, piecesOf } from '../../wire/body';
import { asObject, asString, type Json, type MaybeJson, pointerKeys, stringify, valueAt } from '../../wire/json';
import type { Piece } from '../../wire/pieces';
import type { SectionName, Setting } from '../../wire/prompt';
import type { Stretch } from '../../wire/section';
import { tidy } from './tidy';

export function stretchOf(body: Body, key: string, reader: (piece: Piece) => Item): Stretch {
  const items = piecesOf(body, key).map((piece) => piece.readBy(reader));
  return { pointer: `/${key}`, first: Array.isArray(body.prompt.get(key)) ? 0 : undefined, items };
}

/** Splits off the system messages that open a history. */
export function splitOpening(stretch: Stretch): [opening: Stretch, rest: Stretch] {
  const { pointer, first, items } = stretch;
  const isOpening = (item: Item): boolean => item.blocks.every(({ role, events }) => role === 'system' && !events);
  const found = items.findIndex((item) => !isOpening(item));
  const count = found < 0 ? items.length : found;
  return [
    { pointer, first, items: items.slice(0, count) },
    { pointer, first: first === undefined ? first : count, items: items.slice(count) },
  ];
}

export function textPart(text: MaybeJson, role: Part['role'], path: string): Part {
  return { kind: 'text', role, path, value: { text, type: 'text' }, content: text };
}

/** For a message with no block of its own, which would otherwise vanish from the comparison. */
export function orWhole(reading: Reading, value: Json, role: Part['role']): Reading {
  return reading.parts.length
    ? reading
    : { ...reading, parts: [{ kind: 'other', role, path: '', value: tidy(value) }] };
}

export function toolContent(name: MaybeJson, description: MaybeJson, parameters: MaybeJson): Json {
  return { name, description: description ?? undefined, parameters: parameters ?? undefined };
}

export function hostOf(url: string | undefined): string {
  return /^\w+:\/\/([^/?]*)/.exec(url ?? '')?.[1]?.toLowerCase() ?? '';
}

export interface SettingRule {
  pointer: string;
  loses: SectionName;
  certain: boolean;
  /** Values that equal leaving the field out, as canonical JSON. */
  defaults?: string[];
  /** Values that are the default on some models. */
  likelyDefaults?: string[];
}

export function readSetting(rule: SettingRule, found: MaybeJson, documented = true): Setting {
  const text = found == null ? undefined : stringify(tidy(found));
  return {
    pointer: rule.pointer,
    name: rule.pointer.slice(1).replaceAll('/', '.'),
    value: text !== undefined && rule.defaults?.includes(text) ? undefined : text,
    loses: rule.loses,
    certain: rule.certain && documented,
    mayBeDefault: text !== undefined && rule.likelyDefaults?.includes(text),
  };
}

/** Returns a reader of these settings. It lists only those that are set. */
export function settingsReader(rules: SettingRule[]): (body: Body, documented: boolean) => Setting[] {
  const paths = rules.map(({ pointer }) => pointerKeys(pointer));
  return (body, documented) => {
    const settings: Setting[] = [];
    paths.forEach((path, index) => {
      const found = body.fields[path[0] as string] === undefined ? undefined : valueAt(body.fields, ...path);
      if (found != null) settings.push(readSetting(rules[index] as SettingRule, found, documented));
    });
    return settings;
  };
}

export function modelOf(body: Body, modelInUrl: string | undefined): { model: string; modelPointer: string } {
  const inBody = asString(body.fields.model);
  if (modelInUrl) return { model: modelInUrl, modelPointer: '' };
  return { model: inBody ?? asString(body.fields.modelId) ?? '', modelPointer: inBody ? '/model' : '' };
}

export function typeOf(value: MaybeJson): string | undefined {
  return asString(asObject(value).type);
}
