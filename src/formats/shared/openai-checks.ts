// 400 rules that Responses and Chat Completions share. Source: OpenAI's guide to structured outputs.

import { asArray, asObject, type JsonObject, type MaybeJson, valueAt } from '../../json/value';
import type { Prompt } from '../../wire/prompt';
import type { Check, Hit } from './checks';
import { isOpenObject, optionalProperties, subschemas } from './schema-walk';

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
  cause: 'strict-schema' as const,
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
