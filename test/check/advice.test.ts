import { expect, test } from 'vitest';
import { check } from '../../src/index';
import { mixed, REFUNDS, requestsOf } from '../support/scenarios';

const AI_SDK = 'ai/6.0.347 ai-sdk/provider-utils/4.0.66';
const GATE = { capabilities: [{ id: 'refunds', tools: ['issue_refund'] }] };
const STEPS = [{ user: 'Hi.' }, { load: 'refunds' }, { say: 'Done.' }];

/** The fix for an agent that appends a gated tool at its load, or that sends it from the start. */
async function fixFor(model: string, fault: 'tool-added' | 'callable', userAgent = '', more: object[] = []) {
  const target = { model, profile: { tool_availability_delta: null, native_tool_search: false } };
  const requests = requestsOf(mixed({ targets: [target], tools: [], capabilities: [REFUNDS], steps: STEPS }));
  const { tools, toolConfig } = requests[1].body;
  const records = requests.map(({ url, headers, body }) => {
    const sent = fault === 'callable' ? { ...body, tools, toolConfig } : body;
    return {
      url,
      headers: { ...headers, 'user-agent': userAgent },
      body: { ...sent, tools: sent.tools && [...more, ...sent.tools] },
    };
  });
  const { runs } = await check(records, { scenario: GATE });
  return runs[0].findings.find(({ cause }) => cause === fault)?.fix;
}

test.each([
  ['openai-chat:gpt-5', 'allowed_tools'],
  ['google:gemini-3-pro-preview', 'allowedFunctionNames'],
  ['bedrock:us.anthropic.claude-sonnet-4-6', 'allow gated-tool-exposed'],
])('on %s, a late tool and an early one get the same way out: %s', async (model, way) => {
  for (const fault of ['tool-added', 'callable'] as const) expect(await fixFor(model, fault)).toContain(way);
});

test.each([
  [AI_SDK, 'anthropic:claude-opus-4-8', /toolChanges.*anthropicBeta from the first request/],
  [AI_SDK, 'anthropic:claude-sonnet-4-6', /"tool-reference", toolName\}\.$/],
  [AI_SDK, 'anthropic:claude-opus-4-1', /activeTools changes the list that is sent\.$/],
  [AI_SDK, 'openai-chat:gpt-5', /activeTools changes the list that is sent\.$/],
  ['Anthropic/JS 1.25.0', 'anthropic:claude-opus-5-5', /addTools.*inline-tools-2026-09-15 from the first request/],
  ['Anthropic/JS 1.25.0', 'anthropic:claude-opus-4-8', /a beta allow one\.$/],
  ['Anthropic/JS 1.25.0', 'vertex:claude-opus-5-5', /a beta allow one\.$/],
  ['Agents/JavaScript 0.14.3', 'openai:gpt-5', /isEnabled changes the list that is sent\.$/],
])('the advice for %s suits %s', async (userAgent, model, fix) => {
  expect(await fixFor(model, 'tool-added', userAgent)).toMatch(fix);
});

test('a gated tool is not simply deferred beside a server-side search', async () => {
  const search = { type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' };
  expect(await fixFor('anthropic:claude-opus-4-8', 'tool-added', '', [search])).toContain('search on the client');
});
