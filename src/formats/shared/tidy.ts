// Takes out of a block the differences that providers ignore.

import { asObject, asString, isObject, type Json, type JsonObject, type MaybeJson } from '../../json/value';
import type { Marker } from '../../wire/block';
import { VERBATIM_KEYS } from '../../wire/verbatim-keys';
import { blockList } from './block-limit';

/** Cache markers, what client libraries add to a replayed response, and the credentials of remote servers. */
const NEVER_RENDERED = new Set([
  'cache_control',
  'prompt_cache_breakpoint',
  'annotations',
  'logprobs',
  'parsed',
  'parsed_arguments',
  'parsed_output',
  'authorization',
  'headers',
]);

/** Sorts keys and drops nulls and unrendered fields, outside schemas and tool inputs. */
export function tidy(value: Json): Json {
  return Array.isArray(value) ? value.map(tidy) : isObject(value) ? tidyWith(value, NO_CHANGES) : value;
}

const NO_CHANGES: JsonObject = {};

/** `sort` sets up a kilobyte of working memory, which for a block's few keys costs more than all the rest. */
const FEW_KEYS = 16;

function sortedKeys(value: JsonObject): string[] {
  const keys = Object.keys(value);
  if (keys.length > FEW_KEYS) return keys.sort();
  for (let count = 1; count < keys.length; count++) {
    const key = keys[count] as string;
    let at = count;
    for (; at > 0 && (keys[at - 1] as string) > key; at--) keys[at] = keys[at - 1] as string;
    keys[at] = key;
  }
  return keys;
}

/** Tidies `value` as if its keys had the values in `changes`. Keys that it lacks are not added. */
export function tidyWith(value: JsonObject, changes: JsonObject): JsonObject {
  const keys = sortedKeys(value);
  const tidied: JsonObject = {};
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i] as string;
    const member = changes !== NO_CHANGES && Object.hasOwn(changes, key) ? changes[key] : value[key];
    if (member == null || NEVER_RENDERED.has(key)) continue;
    // Assigning to `__proto__` would set no key.
    tidied[key === '__proto__' ? ' __proto__' : key] =
      typeof member !== 'object' || VERBATIM_KEYS.has(key) ? member : tidy(member);
  }
  return tidied;
}

/** `undefined` for a value that equals leaving the field out. */
export function unless(value: MaybeJson, defaultValue: Json): MaybeJson {
  return value === defaultValue ? undefined : value;
}

function addMarker(marker: MaybeJson, path: string, key: string, covers: number, markers: Marker[]): void {
  if (isObject(marker)) markers.push({ covers, ttl: asString(marker.ttl), path: `${path}/${key}` });
}

/** Adds the markers on a block, and on the parts of its own content, to `markers`. */
export function markersOn(block: JsonObject, path: string, covers: number, markers: Marker[] = []): Marker[] {
  const parts = block.content ?? block.output;
  for (let index = 0; Array.isArray(parts) && index < parts.length; index++) {
    markersOn(asObject(parts[index]), `${path}/${block.content ? 'content' : 'output'}/${index}`, covers, markers);
  }
  addMarker(block.cache_control, path, 'cache_control', covers, markers);
  addMarker(block.prompt_cache_breakpoint, path, 'prompt_cache_breakpoint', covers, markers);
  return markers;
}

const blockOf = (element: Json): JsonObject => (isObject(element) ? element : { type: 'text', text: element });

/** A string stands for one text block. So does any other value that a lenient host takes in a block's place. */
export function blocksOf(content: MaybeJson): JsonObject[] {
  return Array.isArray(content) ? blockList(content).map(blockOf) : content == null ? [] : [blockOf(content)];
}

/** The text of a result, where it is all text. */
export function plainContent(content: MaybeJson): MaybeJson {
  if (!Array.isArray(content)) return content ?? '';
  const texts = blocksOf(content).map((block) => block.text);
  return texts.every((text) => typeof text === 'string') ? texts.join('\n') : content;
}
