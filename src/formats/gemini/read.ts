import {
  asArray,
  asObject,
  asString,
  isObject,
  type Json,
  type JsonObject,
  type MaybeJson,
  pointerSegment,
} from '../../json/value';
import { itemReader, type Part, type Reading, type Role } from '../../wire/block';
import { type Body, memberValue } from '../../wire/body';
import type { Prompt, Setting } from '../../wire/prompt';
import { historySection, sharedSection } from '../../wire/section';
import type { Endpoint } from '../format';
import { blockList } from '../shared/block-limit';
import { defineEvent, type ToolShape, toolPart } from '../shared/read-definition';
import { destinationOf, orWhole, readSetting, stretchOf, textPart } from '../shared/reading';
import { tidy } from '../shared/tidy';

// The API takes each field in camelCase or in snake_case.
const snakeCase = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const field = (value: MaybeJson, key: string): MaybeJson => asObject(value)[key] ?? asObject(value)[snakeCase(key)];
export const spelling = (body: Body, key: string): string =>
  body.keys.includes(snakeCase(key)) ? snakeCase(key) : key;

const PARAMETER_KEYS = ['parameters', 'parametersJsonSchema', 'parameters_json_schema'];

function readFunction(entry: JsonObject, path: string): Part {
  const key = PARAMETER_KEYS.find((it) => entry[it] != null) ?? 'parameters';
  const name = asString(entry.name) ?? '';
  const shape: ToolShape = { name, kind: 'function', entry, schema: entry[key], schemaPath: `/${key}` };
  return toolPart(defineEvent(shape, 'tools', path), tidy(entry));
}

/** Its key is its name. Most hold an object of options, and `mcpServers` a list. */
function readHosted(name: string, options: Json): Part {
  const entry = isObject(options) ? options : { [name]: options };
  const shape: ToolShape = { name, kind: 'hosted', entry, schema: undefined, schemaPath: '' };
  return toolPart(defineEvent(shape, 'tools', pointerSegment(name)), tidy({ [name]: options }));
}

function readTool(value: Json): Reading {
  const parts = Object.entries(asObject(value)).flatMap(([key, member]) => {
    if (member == null) return [];
    if (snakeCase(key) !== 'function_declarations') return readHosted(key, member);
    return blockList(member).map((entry, index) => readFunction(asObject(entry), `/${key}/${index}`));
  });
  return { parts };
}

function readPart(part: JsonObject, role: Role, path: string): Part {
  const call = field(part, 'functionCall');
  const result = field(part, 'functionResponse');
  const signature = field(part, 'thoughtSignature');
  if (typeof part.text === 'string' && !part.thought && !signature) return textPart(part.text, role, path);
  const { name, id, args, response } = asObject(call ?? result);
  const base = { role, path, name: asString(name), callId: asString(id), value: tidy(part) };
  if (call) return { ...base, kind: 'call', attributed: Boolean(signature), content: args };
  if (result) return { ...base, kind: 'result', failed: asObject(response).error != null, content: response };
  if (part.text !== undefined) return { ...base, kind: part.thought ? 'thinking' : 'text', content: part.text };
  return { ...base, kind: role === 'model' ? 'other' : 'media' };
}

function readContent(value: Json, role: Role): Reading {
  if (typeof value === 'string') return { parts: [textPart(value, role, '')], shorthand: true };
  const { parts } = asObject(value);
  if (isObject(parts)) return { parts: [readPart(parts, role, '/parts')], shorthand: true };
  return { parts: blockList(parts).map((part, index) => readPart(asObject(part), role, `/parts/${index}`)) };
}

const toolItem = itemReader(readTool);
const systemItem = itemReader((value) => readContent(value, 'system'));
const contentItem = itemReader((value) => {
  const role = asObject(value).role === 'model' ? 'model' : 'user';
  return orWhole(readContent(value, role), value, role);
});

/** Google does not say what these do to the cache, apart from the explicit cache's own name. */
function readSettings(body: Body): Setting[] {
  const configKey = spelling(body, 'generationConfig');
  const cacheKey = spelling(body, 'cachedContent');
  const generation = Object.entries(asObject(body.fields[configKey]))
    .filter(([key]) => /^(thinking_config|response_(json_)?schema)$/.test(snakeCase(key)))
    .map(([key, value]) => readSetting({ pointer: `/${configKey}/${key}`, loses: 'history', certain: false }, value));
  return [
    readSetting({ pointer: `/${cacheKey}`, loses: 'system', certain: false }, body.fields[cacheKey]),
    ...generation,
  ];
}

export function read(body: Body, endpoint: Endpoint): Prompt {
  const destination = destinationOf(body, endpoint);
  const calling = field(memberValue(body, spelling(body, 'toolConfig')), 'functionCallingConfig');
  const allowed = asArray(field(calling, 'allowedFunctionNames')).flatMap((name) => asString(name) ?? []);
  return {
    ...destination,
    body,
    tools: sharedSection([stretchOf(body, 'tools', toolItem)]),
    system: sharedSection([stretchOf(body, spelling(body, 'systemInstruction'), systemItem)]),
    history: historySection(stretchOf(body, 'contents', contentItem)),
    settings: readSettings(body),
    cache: {
      ...destination.cacheTerms,
      order: ['system', 'tools', 'history'],
      minimumTokens: body.fields[spelling(body, 'cachedContent')] ? undefined : destination.cacheTerms.minimumTokens,
      messageEndsCount: false,
    },
    allowedTools: allowed.length ? allowed : undefined,
  };
}
