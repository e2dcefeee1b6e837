// Anthropic's 400 rules for `tools`. Sources: its pages on tool search and structured outputs (2026-08-22).

import { asNumber, asObject, asString, type JsonObject, type MaybeJson, valueAt } from '../../json/value';
import { partOf, type ToolDefinition } from '../../wire/block';
import type { Prompt, PromptFrame } from '../../wire/prompt';
import type { Section } from '../../wire/section';
import type { Check, Hit } from '../shared/checks';
import { onClaude } from '../shared/claude-checks';
import { duplicateTool, toolName } from '../shared/common-checks';
import { CLAUDE_SCHEMA, OBJECT_ROOT, schemaCheck } from '../shared/schema-checks';
import { isOpenObject, optionalProperties, subschemas } from '../shared/schema-walk';
import { BETAS } from './betas';

const BOUNDS = [
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
  'minLength',
  'maxLength',
  'maxItems',
];
const MOST_DEFERRED = 10_000;

/** The limits are unconfirmed from 5.6 on. */
const strictLimitsKnown = ({ firstParty, facts }: Prompt): boolean => firstParty && facts.strictLimitsKnown;

function isRecursive(root: MaybeJson): boolean {
  const references = subschemas(root, '#').flatMap(({ schema, pointer }) =>
    asString(schema.$ref) ? [[pointer, schema.$ref as string] as const] : [],
  );
  return references.some(([origin, first]) => {
    const reached = new Set([first]);
    for (const target of reached) {
      if (`${origin}/`.startsWith(`${target}/`)) return true;
      for (const [pointer, next] of references) if (`${pointer}/`.startsWith(`${target}/`)) reached.add(next);
    }
    return false;
  });
}

function strictSchemaFault(root: MaybeJson, rootPointer: string, owner: string): Hit | undefined {
  const fault = (pointer: string, reason: string): Hit => ({
    pointer,
    message: `The strict schema of ${owner} ${reason}.`,
  });
  for (const { schema, pointer } of subschemas(root, rootPointer)) {
    const bound = BOUNDS.find((keyword) => schema[keyword] !== undefined);
    if (isOpenObject(schema)) return fault(pointer, 'must set additionalProperties to false on every object');
    if (bound) return fault(`${pointer}/${bound}`, `cannot use ${bound}`);
    if ((asNumber(schema.minItems) ?? 0) > 1) return fault(`${pointer}/minItems`, 'cannot have minItems above 1');
  }
  return isRecursive(root) ? fault(rootPointer, 'cannot be recursive') : undefined;
}

function strictTotals({ blocks }: Section): Hit | undefined {
  const strictTools = blocks.filter((block) => block.strict && !block.deferred);
  const schemas = strictTools.flatMap((block) =>
    subschemas(asObject(partOf(block).value).input_schema, '').map(({ schema }) => schema),
  );
  const totals: [what: string, count: number, limit: number][] = [
    ['strict tools', strictTools.length, 20],
    ['optional parameters in strict tools', schemas.flatMap(optionalProperties).length, 24],
    ['union parameters in strict tools', schemas.filter(({ anyOf, type }) => anyOf || Array.isArray(type)).length, 16],
  ];
  const [what, count, limit] = totals.find(([, found, most]) => found > most) ?? [];
  return what ? { pointer: '/tools', message: `The request has ${count} ${what}; the limit is ${limit}.` } : undefined;
}

export const markedDeferredTool: Check<JsonObject> = {
  cause: 'deferred-tool-marked',
  fix: 'Put the marker on the last tool that is not deferred.',
  find: ({ defer_loading, cache_control, name }) =>
    defer_loading === true &&
    cache_control != null && {
      pointer: '/cache_control',
      message: `The deferred tool ${asString(name)} has cache_control.`,
    },
};

export const definitionChecks: Check<ToolDefinition>[] = [
  schemaCheck([OBJECT_ROOT, ...CLAUDE_SCHEMA], onClaude),
  {
    cause: 'strict-schema',
    fix: 'Simplify the schema, or drop strict.',
    certain: strictLimitsKnown,
    find: ({ name, strict, schema, schemaPath }) => strict && strictSchemaFault(schema, schemaPath, name),
  },
];

/** The schema of a structured output is always strict. */
export const strictOutput: Check<PromptFrame> = {
  cause: 'strict-schema',
  fix: 'Simplify the schema.',
  certain: strictLimitsKnown,
  find({ body }) {
    const schema = valueAt(body.fields.output_config, 'format', 'schema');
    return schema != null && strictSchemaFault(schema, '/output_config/format/schema', 'the output');
  },
};

export const toolListChecks: Check<Section>[] = [
  duplicateTool,
  toolName(/^[\w-]{1,128}$/, '1 to 128 letters, digits, _ or -'),
  { cause: 'strict-limits', fix: 'Drop strict from some tools.', certain: strictLimitsKnown, find: strictTotals },
  {
    cause: 'all-tools-deferred',
    fix: 'Keep at least one tool, such as the search tool, without defer_loading.',
    // Under the inline-tools beta such a list is described as accepted.
    certain: ({ firstParty, betas, facts }) =>
      firstParty && (betas ? !betas.includes(BETAS.inlineTools) : facts.systemRole !== 'yes'),
    find: ({ blocks }) =>
      blocks.length > 0 &&
      blocks.every(({ deferred }) => deferred) && { pointer: '/tools', message: 'Every tool is deferred.' },
  },
  {
    cause: 'too-many-tools',
    fix: 'Send fewer deferred tools.',
    find: ({ blocks }) =>
      blocks.filter(({ deferred }) => deferred).length > MOST_DEFERRED && {
        pointer: '/tools',
        message: 'More than 10,000 tools are deferred.',
      },
  },
];
