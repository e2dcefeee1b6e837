import { asArray, asObject, asString, isObject, type Json, type JsonObject, pointerSegment } from '../../json/value';
import { itemReader, type Part, type Reading, type Role } from '../../wire/block';
import { type Body, memberValue } from '../../wire/body';
import { historySection, sharedSection } from '../../wire/known-sections';
import type { Prompt } from '../../wire/prompt';
import type { Endpoint } from '../format';
import { blockList } from '../shared/block-limit';
import { settingsReader } from '../shared/fields';
import { cacheRulesOf, destinationOf, promptOf, SYSTEM_FIRST } from '../shared/prompt';
import { defineEvent, type ToolShape, toolPart } from '../shared/read-definition';
import { orWhole, stretchOf, textPart, withRoleName } from '../shared/reading';
import { tidy, tidyWith, unless } from '../shared/tidy';
import { FIELDS } from './fields';
import { field, keyIn, snakeCase } from './spelling';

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
  const value = tidyWith(part, { partMetadata: null, part_metadata: null, thought: unless(part.thought, false) });
  const base = { role, path, name: asString(name), callId: asString(id), value };
  if (call) return { kind: 'call', attributed: Boolean(signature), content: args, ...base };
  if (result) return { kind: 'result', failed: asObject(response).error != null, content: response, ...base };
  if (part.text !== undefined) return { kind: part.thought ? 'thinking' : 'text', content: part.text, ...base };
  return { kind: role === 'model' ? 'other' : 'media', ...base };
}

function readContent(value: Json, role: Role): Reading {
  if (typeof value === 'string') return { parts: [textPart(value, role, '')], shorthand: true };
  const { parts } = asObject(value);
  if (isObject(parts)) return { parts: [readPart(parts, role, '/parts')], shorthand: true };
  return {
    parts: blockList(parts).map((part, index) =>
      readPart(isObject(part) ? part : { text: part }, role, `/parts/${index}`),
    ),
  };
}

const toolItem = itemReader(readTool);
const systemItem = itemReader((value) => readContent(value, 'system'));
const contentItem = itemReader((value) => {
  const written = asObject(value).role || 'user';
  const role = written === 'model' ? 'model' : 'user';
  return withRoleName(orWhole(readContent(value, role), value, role), written, ['user', 'model']);
});

const readSettings = settingsReader(FIELDS, keyIn);

export function read(body: Body, endpoint: Endpoint): Prompt {
  const destination = destinationOf(body, endpoint);
  const calling = field(memberValue(body, spelling(body, 'toolConfig')), 'functionCallingConfig');
  const allowed = asArray(field(calling, 'allowedFunctionNames')).flatMap((name) => asString(name) ?? []);
  return promptOf(destination, {
    body,
    tools: sharedSection([stretchOf(body, 'tools', toolItem)]),
    system: sharedSection([stretchOf(body, spelling(body, 'systemInstruction'), systemItem)]),
    history: historySection(stretchOf(body, 'contents', contentItem)),
    settings: readSettings(body, destination),
    cache: cacheRulesOf(destination, {
      order: SYSTEM_FIRST,
      off: field(body.fields[spelling(body, 'cacheControl')], 'mode') === 'OFF' ? 'writes' : undefined,
      explicitCache: body.fields[spelling(body, 'cachedContent')],
    }),
    allowedTools: allowed.length ? allowed : undefined,
  });
}
