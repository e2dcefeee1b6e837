// Tool schemas that providers refuse. An MCP server may ship any JSON Schema, each vendor takes its own part of that,
// and one bad tool fails the whole request. So a vendor's demands are a list of rules, which every format can use.

import { asObject, asString, isObject, type JsonObject, type MaybeJson, pointerKeys, valueAt } from '../../json/value';
import type { ToolDefinition } from '../../wire/block';
import type { Prompt } from '../../wire/prompt';
import { type Check, type Hit, never, type Terms } from './checks';
import { allowsType, type Subschema, subschemas } from './schema-walk';

export interface SchemaRule extends Omit<Terms, 'cause'> {
  rootOnly?: boolean;
  /** What is wrong, to follow "The schema of NAME". */
  fault(schema: JsonObject, root: JsonObject): string | false | undefined;
}

/** The first place where a schema breaks each rule. */
export function schemaFaults(rules: (SchemaRule & Terms)[], root: JsonObject, pointer: string, owner: string): Hit[] {
  const places = subschemas(root, pointer);
  const hits: Hit[] = [];
  for (const terms of rules) {
    for (let index = 0; index < (terms.rootOnly ? 1 : places.length); index++) {
      const place = places[index] as Subschema;
      const fault = terms.fault(place.schema, root);
      if (!fault) continue;
      hits.push({ terms, pointer: place.pointer, message: `The schema of ${owner} ${fault}.` });
      break;
    }
  }
  return hits;
}

/** Checks each function tool. A rule holds where it and `applies` both say so. */
export function schemaCheck(rules: SchemaRule[], applies: (prompt: Prompt) => boolean): Check<ToolDefinition> {
  const table = rules.map((rule): SchemaRule & Terms => ({
    ...rule,
    cause: 'tool-schema',
    applies: (prompt) => applies(prompt) && (rule.applies?.(prompt) ?? true),
  }));
  const find = ({ kind, name, schema, schemaPath }: ToolDefinition): Hit[] =>
    kind === 'function' ? schemaFaults(table, asObject(schema), schemaPath, name) : [];
  return { cause: 'tool-schema', fix: 'Simplify the schema.', find };
}

const TYPES = new Set<MaybeJson>(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);
const isSchema = (value: MaybeJson): boolean => isObject(value) || typeof value === 'boolean';

/** Anthropic and OpenAI both check a schema against draft 2020-12: github.com/anthropics/claude-code/issues/63673. */
const VALID_JSON_SCHEMA: SchemaRule[] = [
  {
    fix: `Use one of ${[...TYPES].join(', ')}, and give an array its items.`,
    fault: (schema, root) =>
      schema !== root &&
      schema.type != null &&
      !(Array.isArray(schema.type) ? schema.type.every((type) => TYPES.has(type)) : TYPES.has(schema.type)) &&
      'has a type that JSON Schema lacks',
  },
  {
    fix: 'List the required names in the object that holds them.',
    fault: ({ required }) => required != null && !Array.isArray(required) && 'has a required that is no list',
  },
  {
    fix: 'Make properties an object with a schema for each name, or {} for none.',
    fault: ({ properties }) =>
      properties != null &&
      !(isObject(properties) && Object.values(properties).every(isSchema)) &&
      'has properties that are not schemas',
  },
  {
    fix: 'Put the bound itself in exclusiveMinimum or exclusiveMaximum.',
    fault: ({ exclusiveMinimum, exclusiveMaximum }) =>
      (typeof exclusiveMinimum === 'boolean' || typeof exclusiveMaximum === 'boolean') &&
      'has an exclusive bound in the style of draft 4',
  },
  {
    fix: 'Give items one schema. For a tuple, put the list in prefixItems beside it.',
    fault: ({ items }) => Array.isArray(items) && 'has a list for items',
  },
  {
    fix: 'Keep the definitions with the schema, or write them in place.',
    certain: never,
    fault({ $ref }, root) {
      const target = asString($ref);
      const isPlainPointer = target?.startsWith('#/') && !target.includes('%');
      return (
        target &&
        isPlainPointer &&
        valueAt(root, ...pointerKeys(target.slice(1))) === undefined &&
        'refers to a definition that it lacks'
      );
    },
  },
];

export const OBJECT_ROOT: SchemaRule = {
  rootOnly: true,
  fix: 'Give the schema "type": "object", with the arguments as its properties.',
  fault: ({ type }) => type !== 'object' && 'is not of type object',
};

export const OBJECT_ROOT_IF_TYPED: SchemaRule = {
  ...OBJECT_ROOT,
  fault: ({ type }) => type != null && type !== 'object' && 'is not of type object',
};

/** Both vendors' refusals are quoted in github.com/nspady/google-calendar-mcp/issues/39. */
function notAtRoot(...keywords: string[]): SchemaRule {
  return {
    rootOnly: true,
    fix: 'Make the root a plain object with all the properties, and say in the description which go together.',
    fault(schema) {
      const keyword = keywords.find((it) => schema[it] != null);
      return keyword && `has ${keyword} at its root`;
    },
  };
}

/** Claude's demands, beyond an object at the root. */
export const CLAUDE_SCHEMA: SchemaRule[] = [
  notAtRoot('anyOf', 'oneOf', 'allOf'),
  // github.com/anthropics/claude-code/issues/79418. Nested names are free.
  {
    rootOnly: true,
    fix: 'Rename the property: 1 to 64 letters, digits, _ . or -.',
    fault({ properties }) {
      const name = Object.keys(asObject(properties)).find((it) => !/^[\w.-]{1,64}$/.test(it));
      return name !== undefined && `has the property name "${name}"`;
    },
  },
  ...VALID_JSON_SCHEMA,
];

export const GPT_SCHEMA: SchemaRule[] = [
  OBJECT_ROOT_IF_TYPED,
  // An empty schema is accepted, and reports differ on one that only lacks its type.
  {
    ...OBJECT_ROOT,
    certain: never,
    fault: ({ type, properties }) => type == null && properties != null && 'has no type',
  },
  // github.com/karakeep-app/karakeep/issues/1696. Many clients send this for a tool with no arguments all the same.
  {
    rootOnly: true,
    certain: never,
    fix: 'Add "properties": {}.',
    fault: (schema) =>
      schema.type === 'object' &&
      ['properties', 'additionalProperties', 'anyOf', 'oneOf', 'allOf', '$ref'].every((it) => schema[it] == null) &&
      'has no properties',
  },
  notAtRoot('anyOf', 'oneOf', 'allOf', 'enum', 'not'),
  // github.com/PrefectHQ/fastmcp/issues/2464
  {
    fix: 'Give the array items, such as {"type": "string"}.',
    fault: (schema) => allowsType(schema, 'array') && schema.items == null && 'has an array with no items',
  },
  ...VALID_JSON_SCHEMA,
];
