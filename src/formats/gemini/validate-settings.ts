// Settings that generateContent refuses together. Sources: Google's pages on thinking, structured output and context
// caching (2026-08-22), and pydantic-ai's Google model.

import { asObject, type MaybeJson } from '../../json/value';
import { memberValue } from '../../wire/body';
import type { Prompt } from '../../wire/prompt';
import { type Check, never } from '../shared/checks';
import { undeclaredChoice } from '../shared/common-checks';
import { spelling } from './read';

export const usesCache = ({ body }: Prompt): boolean => Boolean(body.fields[spelling(body, 'cachedContent')]);

const generationConfig = ({ body: { fields } }: Prompt): MaybeJson =>
  fields.generationConfig ?? fields.generation_config;
const hasFunctions = ({ tools }: Prompt): boolean => tools.blocks.some(({ type }) => type === 'function');

export const settingChecks: Check<Prompt>[] = [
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
  {
    cause: 'conflicting-state',
    fix: 'Leave thinkingLevel out.',
    find(prompt) {
      const { thinkingConfig, thinking_config } = asObject(generationConfig(prompt));
      const { thinkingBudget, thinking_budget, thinkingLevel, thinking_level } = asObject(
        thinkingConfig ?? thinking_config,
      );
      return (
        (thinkingBudget ?? thinking_budget) != null &&
        (thinkingLevel ?? thinking_level) != null && {
          pointer: `/${spelling(prompt.body, 'generationConfig')}`,
          subject: 'thinkingConfig',
          message: 'thinkingBudget cannot go with thinkingLevel.',
        }
      );
    },
  },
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
