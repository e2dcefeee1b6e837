// What Responses and Chat Completions have in common. Source: OpenAI's prompt caching guide and openai 7.83.0.

import { asArray, asObject, asString, type JsonObject, type MaybeJson, valueAt } from '../../json/value';
import { isRouted } from '../../providers/models';
import type { Marker, Part, Reading, Role } from '../../wire/block';
import type { Body } from '../../wire/body';
import { secondsOf } from '../../wire/lifetime';
import type { CacheRules, Destination, Prompt, Setting } from '../../wire/prompt';
import type { Check, Hit } from './checks';
import { type SettingRule, settingsReader, textPart } from './reading';
import { isOpenObject, optionalProperties, subschemas } from './schema-walk';
import { blocksOf, markersOn, tidy } from './tidy';

export function roleOf(role: MaybeJson): Role {
  return role === 'assistant' ? 'model' : role === 'system' || role === 'developer' ? 'system' : 'user';
}

const TEXT_TYPES = new Set<MaybeJson>(['text', 'input_text', 'output_text']);

/** The `content` of a message. */
export function readContent(content: MaybeJson, role: Role): Required<Reading> {
  const shorthand = typeof content === 'string';
  const parts: Part[] = [];
  const markers: Marker[] = [];
  blocksOf(content).forEach((block, index) => {
    const path = shorthand ? '/content' : `/content/${index}`;
    const kind = role === 'model' ? 'other' : 'media';
    parts.push(
      TEXT_TYPES.has(block.type) ? textPart(block.text, role, path) : { kind, role, path, value: tidy(block) },
    );
    markersOn(block, path, index + 1, markers);
  });
  return { parts, shorthand, markers };
}

/** A result's content, alike whether it is a string or one text part. */
export function resultContent(content: MaybeJson): MaybeJson {
  if (!Array.isArray(content) && typeof content !== 'string') return content;
  return blocksOf(content).map((block) => (TEXT_TYPES.has(block.type) ? { type: 'text', text: block.text } : block));
}

/** Returns a reader of OpenAI's settings, and of a format's `others`. */
export function openAiSettings(
  pointers: { format: string; verbosity: string; effort: string },
  others: SettingRule[],
): (body: Body, destination: Destination) => Setting[] {
  const whole = { loses: 'tools', certain: true } as const;
  const readRendered = settingsReader([
    { ...whole, pointer: '/parallel_tool_calls', defaults: ['true'] },
    { ...whole, pointer: pointers.format, defaults: ['{"type":"text"}'] },
    { ...whole, pointer: pointers.verbosity, defaults: ['"medium"'] },
    { ...whole, pointer: pointers.effort, likelyDefaults: ['"medium"', '"none"'] },
  ]);
  const readRest = settingsReader([
    { ...whole, pointer: '/service_tier', defaults: ['"auto"'], likelyDefaults: ['"default"'] },
    { ...whole, pointer: '/prompt_cache_key' },
    ...others,
  ]);
  return (body, { model, facts, firstParty }) => {
    // What the model reads changes behind a proxy too. A router that takes `vendor/model` translates settings.
    const rendered = firstParty || (facts.family === 'gpt' && !isRouted(model));
    return readRendered(body, rendered).concat(readRest(body, firstParty));
  };
}

export function openAiCache({ fields }: Body, { cacheTerms }: Destination): CacheRules {
  const options = asObject(fields.prompt_cache_options);
  // `in_memory` lasts 5 to 10 idle minutes as a rule, and an hour at most.
  const retention = fields.prompt_cache_retention === 'in_memory' ? '1h' : fields.prompt_cache_retention;
  return {
    ...cacheTerms,
    order: ['tools', 'system', 'history'],
    writes: options.mode === 'explicit' ? 'at-markers' : cacheTerms.writes,
    automaticMarker: fields.cache_control ? { ttl: asString(valueAt(fields.cache_control, 'ttl')) } : undefined,
    lifetime: secondsOf(options.ttl) ?? secondsOf(retention) ?? cacheTerms.lifetime,
    // A model that caches at markers is behind a gateway, which translates and merges the messages.
    messageEndsCount: cacheTerms.writes !== 'at-markers',
  };
}

/** `tool_choice` can hold tools back without changing `tools`. Chat Completions nests it one level deeper. */
export function allowedTools({ fields }: Body): string[] | undefined {
  const choice = asObject(fields.tool_choice);
  if (choice.type !== 'allowed_tools') return undefined;
  const entries = asArray(valueAt(choice, 'allowed_tools', 'tools') ?? choice.tools).map(asObject);
  return entries.flatMap((entry) => asString(valueAt(entry, 'function', 'name') ?? entry.name ?? entry.type) ?? []);
}

function strictSchemaFault(root: MaybeJson, pointer: string): Hit | undefined {
  const fault = (at: string, reason: string): Hit => ({ pointer: at, message: `A strict schema ${reason}.` });
  const { type, anyOf, $ref } = asObject(root);
  if (anyOf || (type !== 'object' && !$ref)) return fault(pointer, 'must have an object at its root');
  let properties = 0;
  let enumValues = 0;
  for (const { schema, pointer: at, depth } of subschemas(root, pointer)) {
    const [optional] = optionalProperties(schema);
    if (isOpenObject(schema)) return fault(at, 'must set additionalProperties to false on every object');
    if (optional !== undefined) return fault(at, `must require every property, and ${optional} is optional`);
    if (depth > 10) return fault(at, 'can nest 10 levels at most');
    properties += Object.keys(asObject(schema.properties)).length;
    enumValues += asArray(schema.enum).length;
  }
  return properties > 5000 || enumValues > 1000
    ? fault(pointer, 'can have 5,000 properties and 1,000 enum values')
    : undefined;
}

// Other hosts were seen accepting what this refuses. On Azure a deployment's name may hide whose model it is.
const STRICT_SCHEMA = {
  cause: 'strict-schema',
  fix: 'Close every object and require every property (make optional ones nullable), or set strict to false.',
  applies: ({ host }: Prompt): boolean => host.quirks.strictSchemas === true,
};

function strictFaultAt(root: MaybeJson, path: string[], schemaKey: string): Hit | undefined {
  const { strict, [schemaKey]: schema } = asObject(valueAt(root, ...path));
  if (strict !== true || !Object.keys(asObject(schema)).length) return undefined;
  return strictSchemaFault(schema, ['', ...path, schemaKey].join('/'));
}

/** `path` leads from a tool entry to its function. */
export function strictSchema(...path: string[]): Check<JsonObject> {
  return { ...STRICT_SCHEMA, find: (entry) => strictFaultAt(entry, path, 'parameters') };
}

/** `path` leads from the body to the format of a structured output. */
export function strictOutput(...path: string[]): Check<Prompt> {
  return { ...STRICT_SCHEMA, find: ({ body }) => strictFaultAt(body.fields, path, 'schema') };
}

/** Local servers and small hosts render an unpaired call or result without complaint. */
export function demandsPairing({ url, host, facts }: Prompt): boolean {
  return !url || host.quirks.demandsPairing === true || facts.demandsResults;
}
