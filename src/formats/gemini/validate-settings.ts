// Settings that generateContent refuses together. Sources: Google's pages on thinking, structured output and context
// caching (2026-08-22), and pydantic-ai's Google model.

import { asNumber, asObject, isObject, type JsonObject, type MaybeJson } from '../../json/value';
import { memberValue } from '../../wire/body';
import type { PromptFrame } from '../../wire/prompt';
import { type Check, type Hit, never } from '../shared/checks';
import { undeclaredChoice } from '../shared/common-checks';
import { spelling } from './read';
import { responseSchemaFaults } from './validate-tools';

export const usesCache = ({ body }: PromptFrame): boolean => Boolean(body.fields[spelling(body, 'cachedContent')]);

const generationConfig = ({ body: { fields } }: PromptFrame): MaybeJson =>
  fields.generationConfig ?? fields.generation_config;
const hasFunctions = ({ tools }: PromptFrame): boolean => tools.blocks.some(({ type }) => type === 'function');

function thinkingFault(prompt: PromptFrame): Hit | undefined {
  const { thinkingConfig, thinking_config } = asObject(generationConfig(prompt));
  const config = asObject(thinkingConfig ?? thinking_config);
  const [budget, level] = [
    config.thinkingBudget ?? config.thinking_budget,
    config.thinkingLevel ?? config.thinking_level,
  ];
  const { model, facts, body } = prompt;
  const hit = (message: string, fix?: string): Hit => ({
    pointer: `/${spelling(body, 'generationConfig')}`,
    subject: 'thinkingConfig',
    message,
    terms: fix ? { cause: 'unsupported-on-model', fix } : undefined,
  });
  if (budget != null && level != null) return hit('thinkingBudget cannot go with thinkingLevel.');
  if (level != null && !facts.thinkingLevels) return hit(`${model} takes no thinkingLevel.`, 'Use thinkingBudget.');
  if (asNumber(budget) === 0 && facts.thinkingOff === 'never')
    return hit(`${model} cannot turn thinking off.`, 'Raise thinkingBudget to 128.');
  return undefined;
}

/** Requests share the value of a field that they repeat, so a long schema is walked once. */
const responseSchemaHits = new WeakMap<JsonObject, Hit[]>();

const responseSchemaCheck: Check<PromptFrame> = {
  cause: 'tool-schema',
  fix: 'Send the schema as responseJsonSchema.',
  find(prompt) {
    const config = asObject(generationConfig(prompt));
    const key = config.responseSchema ? 'responseSchema' : 'response_schema';
    const schema = config[key];
    if (!isObject(schema)) return undefined;
    const hits = responseSchemaHits.get(schema) ?? responseSchemaFaults(schema);
    responseSchemaHits.set(schema, hits);
    const pointer = `/${spelling(prompt.body, 'generationConfig')}/${key}`;
    return hits.map((hit) => ({ ...hit, pointer: pointer + hit.pointer, subject: 'responseSchema' }));
  },
};

export const settingChecks: Check<PromptFrame>[] = [
  {
    cause: 'conflicting-state',
    fix: 'Put the system instruction, tools and tool config into the cached content.',
    find(prompt) {
      const { body, tools, system } = prompt;
      if (!usesCache(prompt)) return undefined;
      const hasConfig = Object.keys(asObject(memberValue(body, spelling(body, 'toolConfig')))).length > 0;
      return (
        (tools.blocks.length > 0 || system.blocks.length > 0 || hasConfig) && {
          pointer: `/${spelling(body, 'cachedContent')}`,
          message: 'cachedContent cannot go with systemInstruction, tools or toolConfig.',
        }
      );
    },
  },
  { cause: 'conflicting-state', fix: 'Leave thinkingLevel out.', find: thinkingFault },
  responseSchemaCheck,
  {
    cause: 'conflicting-state',
    fix: 'Ask for the JSON in a request with no tools, or use Gemini 3 or later.',
    find(prompt) {
      const { responseMimeType, response_mime_type } = asObject(generationConfig(prompt));
      return (
        !prompt.facts.mixesTools &&
        (responseMimeType ?? response_mime_type) === 'application/json' &&
        hasFunctions(prompt) && {
          pointer: `/${spelling(prompt.body, 'generationConfig')}`,
          subject: 'responseMimeType',
          message: `${prompt.model} takes no function tools beside a JSON response.`,
        }
      );
    },
  },
  {
    cause: 'conflicting-state',
    fix: "Use Google's own tools in a request of their own.",
    // Which of Google's tools are refused differs by model and host.
    certain: never,
    find(prompt) {
      const { facts, tools, model } = prompt;
      const index = facts.mixesTools ? -1 : tools.blocks.findIndex(({ type }) => type === 'hosted');
      const subject = tools.blocks[index]?.name;
      return (
        index >= 0 &&
        hasFunctions(prompt) && {
          pointer: tools.pointer(index),
          subject,
          message: `${model} takes no function tools beside ${subject}.`,
        }
      );
    },
  },
  undeclaredChoice(({ allowedTools = [] }) => allowedTools, '/toolConfig'),
];
