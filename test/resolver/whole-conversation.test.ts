import { describe, expect, test } from 'vitest';
import { simulate } from '../../src/index';
import { findingsOf, lastBody, mixed, REFUNDS, requestsOf } from '../support/scenarios';

const OPUS = 'anthropic:claude-opus-4-8';
const GEMINI = 'google:gemini-3-flash-preview';
const user = { user: 'Hi.' };
const search = { search: 'weather', finds: ['get_weather'] };
const load = { load: 'refunds' };
const call = (name: string) => ({ call: name });
const playing = (steps: object[], rest: object = {}) => mixed({ steps: [user, ...steps], ...rest });

async function runOf(scenario: object, target?: string) {
  return (await simulate(scenario, { targets: target ? [target] : [] })).runs[0];
}

describe('reveals', () => {
  test.each([
    ['openai:gpt-5.6', 'additional_tools', 'extends'],
    ['openai-compatible:gpt-5.6', 'search_result', 'extends'],
    [OPUS, 'tool_addition', 'extends'],
    ['anthropic:claude-sonnet-4-6', 'search_result', 'extends'],
    ['moonshot:kimi-k3', 'message_tools', 'extends'],
    [GEMINI, 'tools', 'breaks'],
  ])('on %s go through %s', async (target, channel, prefix) => {
    const scenario = playing([{ call: 'get_order', reveals: ['get_weather'] }], { capabilities: [] });
    const { tools, requests } = await runOf(scenario, target);
    expect(tools).toMatchObject([{ name: 'get_weather', available: { step: 2, channel } }]);
    expect(requests[1]?.prefix).toBe(prefix);
  });
});

describe('switch', () => {
  const scenario = playing([
    search,
    { ...load, thinking: 'Hm.' },
    { switch: OPUS },
    call('issue_refund'),
    call('get_weather'),
  ]);

  test('is one expected cold start, and what follows is stable', async () => {
    const run = await runOf(scenario);
    expect(run.requests.map(({ model, prefix }) => `${model} ${prefix}`)).toEqual([
      'openai:gpt-5.6 first',
      `${OPUS} breaks`,
      `${OPUS} extends`,
      `${OPUS} extends`,
    ]);
    expect(findingsOf(run)).toEqual(['info prefix-break model-changed #2 /model']);
  });

  test("keeps a search a search and a load a load, and drops another provider's thinking", () => {
    expect(requestsOf(scenario)[1]?.body.messages.flatMap(({ content }) => content)).toMatchObject([
      { type: 'text' },
      { type: 'tool_use', name: 'search_tools' },
      { type: 'tool_result', content: [{ type: 'tool_reference', tool_name: 'get_weather' }] },
      { type: 'tool_use', name: 'load_capability' },
      { type: 'tool_result', content: [{ text: 'Be fair.' }] },
      { type: 'tool_addition', tool: { name: 'issue_refund' } },
    ]);
  });

  test('tells Gemini which calls it did not make', () => {
    const { contents } = lastBody(playing([load, { switch: GEMINI }, call('issue_refund')]));
    const [foreign, own] = contents.flatMap(({ parts }) => parts.flatMap((part) => part.thoughtSignature ?? []));
    expect(foreign).toBe('skip_thought_signature_validator');
    expect(atob(own)).toBe('wirecheck-signature-4_1');
  });

  test('right after a server-side search still sends a request to the new model', () => {
    const requests = requestsOf(playing([search, { switch: 'openai:gpt-6-sol' }, { say: 'Rain.' }]));
    expect(requests.map(({ step, body }) => [step, body.model, body.input.at(-1).type])).toEqual([
      [1, 'gpt-5.6', undefined],
      [3, 'gpt-6-sol', 'tool_search_output'],
    ]);
  });

  test('to the running model excuses no break', async () => {
    expect(findingsOf(await runOf(playing([load, { switch: GEMINI }]), GEMINI))).toEqual([
      'error prefix-break tool-added #2 /tools/0/functionDeclarations/2',
    ]);
  });

  test('to the same model on another provider is a cold start', async () => {
    const { requests } = await runOf(playing([load, { switch: 'azure:gpt-5.6' }]));
    expect(requests[1]).toMatchObject({ model: 'azure:gpt-5.6', prefix: 'breaks' });
  });

  test('to a listed target takes its settings', () => {
    const targets = ['openai:gpt-5.6', { name: 'cheap', model: 'openai:gpt-5', settings: { top_p: 0.5 } }];
    expect(lastBody(playing([load, { switch: 'Cheap' }], { targets }))).toMatchObject({ model: 'gpt-5', top_p: 0.5 });
  });
});

describe('compact', () => {
  const steps = [load, call('get_order'), { compact: 'Summary.' }, { user: 'More.' }, load];

  test('replaces the history and hides tools again, with one expected break', async () => {
    expect(requestsOf(playing(steps))[2]?.body.input).toEqual([
      { role: 'user', content: 'Summary.' },
      { role: 'user', content: 'More.' },
    ]);
    const run = await runOf(playing(steps));
    expect(run.tools[0]?.states.map(({ state }) => state)).toEqual(['callable', 'absent', 'callable']);
    expect(findingsOf(run)).toEqual(['info prefix-break history-edited #3 /input/0/content']);
  });

  test('gives no warning for the entries that lazy advertisement takes back', async () => {
    const targets = [{ model: OPUS, profile: { lazy_advertisement: true } }];
    expect((await simulate(playing(steps, { targets }), { failOn: 'warning' })).ok).toBe(true);
  });
});

describe('update', () => {
  test.each([
    [{ instructions: 'Be brief.' }, ['error prefix-break system-changed #2 /instructions']],
    [{ settings: { reasoning: { effort: 'high' } } }, ['error prefix-break setting-changed #2 /reasoning/effort']],
    [{ settings: { temperature: 0 } }, []],
    [{ settings: { anthropic: { speed: 'fast' } } }, []],
  ])('%j costs %j', async (update, findings) => {
    expect(findingsOf(await runOf(playing([load, { update }, call('issue_refund')])))).toEqual(findings);
  });

  test('right after a server-side search is in force for the next step', () => {
    const scenario = playing([search, { update: { settings: { top_p: 0.5 } } }, { say: 'Rain.' }]);
    expect(requestsOf(scenario).map(({ body }) => body.top_p)).toEqual([undefined, 0.5]);
  });
});

describe('settings', () => {
  const capabilities = [{ ...REFUNDS, settings: { reasoning: { effort: 'high' } } }];
  const effort = (value: string) => ({ update: { settings: { reasoning: { effort: value } } } });

  test('of a capability break the prefix at its load', async () => {
    expect(findingsOf(await runOf(mixed({ capabilities })))).toEqual([
      'error prefix-break setting-changed #3 /reasoning/effort',
    ]);
  });

  test('take effect in order, and a compaction ends those of a capability', () => {
    const order = call('get_order');
    const steps = [
      effort('low'),
      load,
      order,
      effort('medium'),
      order,
      { compact: 'S.' },
      load,
      order,
      { compact: 'T.' },
    ];
    const efforts = requestsOf(playing(steps, { capabilities })).map(({ body }) => body.reasoning.effort);
    expect(efforts).toEqual(['low', 'high', 'medium', 'medium', 'high', 'medium']);
  });

  test('under a provider win there, and null removes a key at any depth', () => {
    const settings = { top_p: 1, thinking: { display: 'omitted' }, Anthropic: { top_p: 0.5, cache_control: null } };
    const update = { settings: { thinking: { block_binding: null } } };
    const targets = [{ model: 'anthropic:claude-opus-5-5', settings }];
    const { tools, system, messages, ...rest } = lastBody(
      playing([{ ...load, thinking: 'Hm.' }, { update }], { targets }),
    );
    expect(rest).toEqual({
      model: 'claude-opus-5-5',
      max_tokens: 4096,
      top_p: 0.5,
      thinking: { type: 'adaptive', display: 'omitted' },
    });
  });
});

describe('a native tool of a capability', () => {
  const withNative = (definitions?: object) =>
    playing([load], { tools: [], capabilities: [{ id: 'refunds', tools: [{ native: 'web_search', definitions }] }] });

  test.each([
    ['openai:gpt-5.6', { type: 'web_search' }, '/tools/1'],
    [OPUS, { type: 'web_search_20250305', name: 'web_search' }, '/tools/1'],
    ['moonshot:kimi-k3', { type: 'builtin_function', function: { name: '$web_search' } }, '/tools/1'],
    [GEMINI, { googleSearch: {} }, '/tools/1/googleSearch'],
  ])('joins the tools of %s at the load, which breaks the prefix', async (target, entry, pointer) => {
    expect(requestsOf(withNative(), target).map(({ body }) => body.tools.slice(1))).toEqual([[], [entry]]);
    expect(findingsOf(await runOf(withNative(), target))).toEqual([`error prefix-break tool-added #2 ${pointer}`]);
  });

  test('arrives in the history where Anthropic takes definitions', async () => {
    const run = await runOf(withNative(), 'anthropic:claude-opus-5-5');
    expect(run.tools).toMatchObject([{ name: 'web_search', available: { request: 2, channel: 'tool_addition' } }]);
    expect(findingsOf(run)).toEqual([]);
  });

  test.each([
    [{ type: 'web_search_preview' }, [{ type: 'web_search_preview' }]],
    [null, []],
  ])('takes the definition %j', (entry, sent) => {
    expect(lastBody(withNative({ OpenAI: entry })).tools.slice(1)).toEqual(sent);
  });
});
