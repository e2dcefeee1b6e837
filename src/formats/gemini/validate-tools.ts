// What generateContent refuses in `tools`. `parameters` is not JSON Schema but a message type of Google's own, so an
// unknown keyword is an unknown field. Sources: `Schema` in @google/genai 3.12.0, and the issues named below.

import { asArray, asObject, asString, type JsonObject, textOf } from '../../json/value';
import type { ToolDefinition } from '../../wire/block';
import type { Section } from '../../wire/section';
import { always, type Check, type Hit, never } from '../shared/checks';
import { duplicateTool, toolName } from '../shared/common-checks';
import { OBJECT_ROOT_IF_TYPED, type SchemaRule, schemaCheck, schemaFaults } from '../shared/schema-checks';

/** The API takes each field in camelCase or in snake_case. */
const camelCase = (key: string): string => key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());

const KEYWORDS =
  'anyOf default description enum example format items maxItems maxLength maxProperties maximum minItems minLength minProperties minimum nullable pattern properties propertyOrdering required title type'.split(
    ' ',
  );
const WIDER_KEYWORDS = ['additionalProperties', '$ref', '$defs', 'ref', 'defs'];
/** In no SDK's types, and yet not reliably reported as refused. */
const DISPUTED_KEYWORDS = ['oneOf', 'allOf', 'not', 'prefixItems'];
const LISTED_KEYWORDS = new Set([...KEYWORDS, ...WIDER_KEYWORDS, ...DISPUTED_KEYWORDS]);
const TYPE = /^(object|array|string|number|integer|boolean|null|type_unspecified)$/i;

const fix = 'Send the schema as parametersJsonSchema, in place of parameters.';
const typeIn = ({ type }: JsonObject): string | undefined => asString(type)?.toLowerCase();

function keywordRule(isRefused: (keyword: string) => boolean): SchemaRule {
  return {
    fix,
    fault(schema) {
      const keyword = Object.keys(schema).find((key) => schema[key] !== null && isRefused(camelCase(key)));
      return keyword && `uses ${keyword}, which Gemini's own schema type lacks`;
    },
  };
}

/** What fails already when the request is parsed, wherever a schema stands. */
const UNREADABLE: SchemaRule[] = [
  // github.com/zed-industries/zed/issues/44875
  keywordRule((keyword) => !LISTED_KEYWORDS.has(keyword)),
  // github.com/promptfoo/promptfoo/issues/6902
  { ...keywordRule((keyword) => WIDER_KEYWORDS.includes(keyword)), applies: ({ host }) => !host.quirks.widerSchemas },
  { ...keywordRule((keyword) => DISPUTED_KEYWORDS.includes(keyword)), certain: never },
  { fix, fault: ({ type }) => Array.isArray(type) && 'has a list of types' },
  {
    fix,
    fault: (schema) =>
      asArray(schema.enum).some((value) => typeof value !== 'string') && 'has an enum value that is no string',
  },
];

const PARAMETERS: SchemaRule[] = [
  ...UNREADABLE,
  {
    fix: 'Leave the empty value out.',
    fault: (schema) => asArray(schema.enum).includes('') && 'has an empty enum value',
  },
  {
    fix: 'Use one of object, array, string, number, integer and boolean, and give an array its items.',
    fault: ({ type }) => typeof type === 'string' && !TYPE.test(type) && 'has a type that Gemini lacks',
  },
  {
    fix: 'Give the array one schema as items, such as {"type": "string"}.',
    fault: (schema) =>
      typeIn(schema) === 'array' &&
      (!schema.items || Array.isArray(schema.items)) &&
      'has an array with no schema for its items',
  },
  // github.com/anomalyco/opencode/issues/11889
  {
    fix: 'Keep properties and required on objects only.',
    fault: (schema) =>
      (typeIn(schema) ?? 'object') !== 'object' &&
      Object.keys(asObject(schema.properties)).length > 0 &&
      'has properties on what is no object',
  },
  {
    fix: 'Require only the names that properties has.',
    fault({ required, properties }) {
      const name = properties && asArray(required).find((it) => !Object.hasOwn(asObject(properties), textOf(it)));
      return name != null && `requires ${textOf(name)}, which it does not define`;
    },
  },
  {
    rootOnly: true,
    fix: 'Give the schema the type object, with the arguments as its properties.',
    fault: (schema) => (typeIn(schema) ?? 'object') !== 'object' && 'is not of type object',
  },
];

export const responseSchemaFaults = (schema: JsonObject): Hit[] =>
  schemaFaults(
    UNREADABLE.map((rule) => ({ ...rule, cause: 'tool-schema', fix: 'Send the schema as responseJsonSchema.' })),
    schema,
    '',
    'the response',
  );

const parametersCheck = schemaCheck(PARAMETERS, always);
/** The SDK's types ask for an object here too. What else this field lacks is not stated. */
const jsonSchemaCheck = schemaCheck([{ ...OBJECT_ROOT_IF_TYPED, certain: never }], always);

export const definitionChecks: Check<ToolDefinition>[] = [
  {
    ...parametersCheck,
    find: (tool) => (tool.schemaPath.endsWith('/parameters') ? parametersCheck : jsonSchemaCheck).find(tool, 0),
  },
  {
    cause: 'conflicting-state',
    fix: 'Leave parameters out.',
    find: ({ name, entry, schemaPath }) =>
      entry.parameters != null &&
      (entry.parametersJsonSchema ?? entry.parameters_json_schema) != null && {
        pointer: schemaPath,
        message: `${name} has both parameters and parametersJsonSchema.`,
      },
  },
];

export const toolListChecks: Check<Section>[] = [
  toolName(/^[A-Za-z_][\w.:-]{0,127}$/, 'a letter or _, then up to 63 letters, digits, _ . or -'),
  {
    ...toolName(/^([^:]{0,64}|.{129,})$/s, 'on Vertex, 64 characters at most and no colon'),
    applies: ({ host }) => host.quirks.shortToolNames === true,
    certain: never,
  },
  { ...duplicateTool, certain: never },
];
