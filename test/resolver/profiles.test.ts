import { expect, test } from 'vitest';
import { describeTarget } from '../../src/index';

test.each([
  ['openai:gpt-4o-mini', 'with_definitions', false],
  ['openai:o3', 'with_definitions', false],
  ['openai:gpt-5.2', 'with_definitions', false],
  ['openai:gpt-5.4', 'with_definitions', true],
  ['openai:gpt-5.10', 'with_definitions', true],
  ['openai:gpt-6.3-astra', 'with_definitions', true],
  ['openai:gpt-7', 'with_definitions', true],
  ['azure:gpt-5.6', 'with_definitions', true],
  ['azure:gpt-35-turbo', 'with_definitions', false],
  ['openai-compatible:openai/gpt-5.6', null, true],
  ['openai-chat:gpt-5.6', null, false],
  ['moonshot:kimi-k2.6', null, false],
  ['moonshot:kimi-k3', 'with_definitions', false],
  ['moonshot:kimi-k3.1-pro', 'with_definitions', false],
  ['anthropic:claude-3-5-haiku-20241022', null, false],
  ['anthropic:claude-sonnet-4-20250514', null, false],
  ['anthropic:claude-opus-4-1', null, false],
  ['anthropic:claude-haiku-4-5-20251001', null, true],
  ['anthropic:claude-opus-4-7', null, true],
  ['anthropic:claude-opus-4-8', 'by_reference', true],
  ['anthropic:claude-sonnet-5', null, true],
  ['anthropic:claude-opus-5', 'by_reference', true],
  ['anthropic:claude-fable-5', 'by_reference', true],
  ['anthropic:claude-opus-5-5', 'with_definitions', true],
  ['anthropic:claude-opus-5-6', null, true],
  ['anthropic:claude-fable-5-2', null, true],
  ['google:gemini-4-argon', null, false],
  ['bedrock:global.anthropic.claude-opus-4-8-v1:0', null, false],
])('%s reveals with %s, and native search is %s', (target, tool_availability_delta, native_tool_search) => {
  expect(describeTarget(target)).toMatchObject({
    target,
    profile: { tool_availability_delta, native_tool_search, lazy_advertisement: false },
    unknown_model: false,
  });
});

test.each([
  ['anthropic:claude-opsu-4-8', null],
  ['azure:my-deployment', 'with_definitions'],
])('%s is unknown, and gets only what its provider always has', (target, tool_availability_delta) => {
  expect(describeTarget(target)).toMatchObject({
    profile: { tool_availability_delta, native_tool_search: false },
    unknown_model: true,
  });
});

test("a provider's name may have capitals and spaces around it", () => {
  expect(describeTarget(' OpenAI : gpt-5.6')).toEqual(describeTarget('openai:gpt-5.6'));
});
