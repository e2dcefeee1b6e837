// Takes out of a block the differences that providers ignore.
import type { Marker } from '../../wire/block';
import { asArray, asObject, asString, isObject, type Json, type JsonObject, type MaybeJson } from '../../wire/json';

/** Providers render these as they are written, so key order counts inside them. */
const RENDERED_AS_WRITTEN = new Set([
  'parameters',
  'parametersJsonSchema',
  'parameters_json_schema',
  'input_schema',
  'input_examples',
  'schema',
  'json',
  'input',
  'args',
  'arguments',
  'response',
]);

const MARKER_KEYS = ['cache_control', 'prompt_cache_breakpoint'];

/** Cache markers, what client libraries add to a replayed response, and the credentials of remote servers. */
const NEVER_RENDERED = new Set([
  ...MARKER_KEYS,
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
  if (Array.isArray(value)) return value.map(tidy);
  if (!isObject(value)) return value;
  const keys = Object.keys(value).sort();
  const tidied: JsonObject = {};
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i] as string;
    const member = value[key];
    if (member == null || NEVER_RENDERED.has(key)) continue;
    // Assigning to `__proto__` would set no key.
    tidied[key === '__proto__' ? ' __proto__' : key] =
      typeof member !== 'object' || RENDERED_AS_WRITTEN.has(key) ? member : tidy(member);
  }
  return tidied;
}

/** `undefined` for a value that equals leaving the field out. */
export function unless(value: MaybeJson, defaultValue: Json): MaybeJson {
  return value === defaultValue ? undefined : value;
}

/** The markers on a block, and on the parts of its own content. */
export function markersOn(block: JsonObject, path: string, covers: number): Marker[] {
  const markers: Marker[] = [];
  for (const contentKey of ['content', 'output']) {
    asArray(block[contentKey]).forEach((part, index) => {
      markers.push(...markersOn(asObject(part), `${path}/${contentKey}/${index}`, covers));
    });
  }
  for (const key of MARKER_KEYS) {
    const marker = block[key];
    if (isObject(marker)) markers.push({ covers, ttl: asString(marker.ttl), path: `${path}/${key}` });
  }
  return markers;
}

/** A string stands for one text block. */
export function blocksOf(content: MaybeJson): JsonObject[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : asArray(content).map(asObject);
}

/** The text of a result, where it is all text. */
export function plainContent(content: MaybeJson): MaybeJson {
  const texts = blocksOf(content).map((block) => block.text);
  return texts.every((text) => typeof text === 'string') ? texts.join('\n') : content;
}
