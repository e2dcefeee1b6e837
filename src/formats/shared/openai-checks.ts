// 400 rules that Responses and Chat Completions share. Sources: OpenAI's guides to structured outputs and to
// reasoning, @ai-sdk/openai 4.0.145, and the refusals quoted in public issues.

import { asArray, asNumber, asObject, asString, type MaybeJson, valueAt } from '../../json/value';
import type { ToolDefinition } from '../../wire/block';
import type { Prompt, PromptFrame } from '../../wire/prompt';
import type { Check, Hit } from './checks';
import { refusedEffort } from './field-checks';
import { GPT_SCHEMA, schemaCheck } from './schema-checks';
import { isOpenObject, optionalProperties, subschemas } from './schema-walk';

const NOT_IN_STRICT = ['allOf', 'oneOf', 'not', 'if', 'dependentRequired', 'dependentSchemas'];

function strictSchemaFault(root: MaybeJson, pointer: string, owner: string): Hit | undefined {
  const fault = (at: string, reason: string): Hit => ({
    pointer: at,
    message: `The strict schema of ${owner} ${reason}.`,
  });
  let properties = 0;
  let enumValues = 0;
  for (const { schema, pointer: at, depth } of subschemas(root, pointer)) {
    const [optional] = optionalProperties(schema);
    if (isOpenObject(schema)) return fault(at, 'must set additionalProperties to false on every object');
    if (optional !== undefined) return fault(at, `must require every property, and ${optional} is optional`);
    const keyword = NOT_IN_STRICT.find((it) => schema[it] != null);
    if (keyword) return fault(at, `cannot use ${keyword}`);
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
  fix: 'Close every object, require every property (make optional ones nullable) and combine only with anyOf, or set strict to false.',
  applies: ({ host }: Prompt): boolean => host.quirks.strictSchemas === true,
};

const isEmpty = (schema: MaybeJson): boolean => !Object.keys(asObject(schema)).length;

/** A router may pass a schema on as it is, so there the general rules warn. */
export const gptDefinitionChecks: Check<ToolDefinition>[] = [
  schemaCheck(GPT_SCHEMA, ({ firstParty, facts }) => firstParty || facts.family === 'gpt'),
  {
    ...STRICT_SCHEMA,
    find: ({ name, strict, schema, schemaPath }) =>
      strict && !isEmpty(schema) && strictSchemaFault(schema, schemaPath, name),
  },
];

/** `path` leads from the body to the format of a structured output. */
export function strictOutput(...path: string[]): Check<PromptFrame> {
  return {
    ...STRICT_SCHEMA,
    find({ body }) {
      const { strict, schema } = asObject(valueAt(body.fields, ...path));
      if (strict !== true || isEmpty(schema)) return undefined;
      const pointer = `/${path.join('/')}/schema`;
      const { type, anyOf, $ref } = asObject(schema);
      if (anyOf || (type !== 'object' && !$ref))
        return { pointer, message: 'The strict schema of the output must have an object at its root.' };
      return strictSchemaFault(schema, pointer, 'the output');
    },
  };
}

/** Local servers and small hosts render an unpaired call or result without complaint. */
export function demandsPairing({ url, host, facts }: Prompt): boolean {
  return !url || host.quirks.demandsPairing === true || facts.demandsResults;
}

/** Routers and proxies drop or translate the settings that a model lacks. */
export const onGpt = ({ firstParty, facts }: Prompt): boolean => firstParty && facts.family === 'gpt';

function mentionsJson({ system, history }: Prompt): boolean {
  return [system, history].some(({ stretches }) =>
    stretches.some(({ pieces }) => pieces.some(({ bytes }) => /json/i.test(bytes.toString('latin1')))),
  );
}

/** Each path leads from the body to a setting. */
export function gptSettingChecks(paths: { effort: string[]; format: string[] }): Check<PromptFrame>[] {
  const effortOf = ({ body }: PromptFrame): MaybeJson => valueAt(body.fields, ...paths.effort);
  return [
    refusedEffort(`/${paths.effort.join('/')}`, effortOf),
    {
      cause: 'unsupported-on-model',
      fix: 'Leave temperature and top_p out.',
      applies: onGpt,
      find(prompt) {
        const { model, facts, body } = prompt;
        if (facts.sampling === 'any') return undefined;
        const key = ['temperature', 'top_p'].find((it) => (asNumber(body.fields[it]) ?? 1) !== 1);
        // Some of these models do not reason unless asked, so only a stated effort decides.
        const refused = facts.sampling === 'defaults' || (effortOf(prompt) ?? 'none') !== 'none';
        return (
          key !== undefined && refused && { pointer: `/${key}`, message: `${model} takes no ${key} while it reasons.` }
        );
      },
    },
    {
      cause: 'unsupported-on-model',
      fix: 'Leave the effort out.',
      applies: onGpt,
      find: (prompt) =>
        !prompt.facts.reasons &&
        effortOf(prompt) != null && {
          pointer: `/${paths.effort.join('/')}`,
          message: `${prompt.model} takes no reasoning effort.`,
        },
    },
    {
      cause: 'setting-value',
      fix: 'Send a hash of it.',
      applies: onGpt,
      find: ({ body }) =>
        (asString(body.fields.prompt_cache_key)?.length ?? 0) > 64 && {
          pointer: '/prompt_cache_key',
          message: 'prompt_cache_key has more than 64 characters.',
        },
    },
    {
      cause: 'conflicting-state',
      fix: 'Ask for JSON in a message, or use a json_schema format.',
      applies: (prompt) => onGpt(prompt) && !mentionsJson(prompt),
      find: ({ body, held }) =>
        valueAt(body.fields, ...paths.format, 'type') === 'json_object' &&
        !held &&
        body.fields.prompt == null && {
          pointer: `/${paths.format.join('/')}`,
          message: 'The format is json_object, but no message has the word JSON.',
        },
    },
  ];
}
