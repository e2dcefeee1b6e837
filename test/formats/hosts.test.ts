import { describe, expect, test } from 'vitest';
import { routeOf } from '../../src/formats/endpoint';
import { check, simulate } from '../../src/index';
import { hostAt } from '../../src/providers';
import { HOSTS } from '../../src/providers/hosts';
import { findingsOf, lastBody, mixed, requestsOf, tool } from '../support/scenarios';

const MODELS: Record<string, string[]> = {
  openai: ['gpt-5'],
  azure: ['gpt-5'],
  google: ['gemini-3-flash-preview'],
  vertex: ['gemini-3-flash-preview'],
  bedrock: ['anthropic.claude-sonnet-4-6'],
  'bedrock responses': ['openai.gpt-oss-120b'],
  moonshot: ['kimi-k3'],
  openrouter: ['anthropic/claude-sonnet-4.6', 'qwen/qwen3-max', 'openai/gpt-5'],
  deepseek: ['deepseek-reasoner'],
};

const ROUTES = HOSTS.flatMap((host) =>
  Object.entries(host.routes).flatMap(([format, route]) =>
    (route.family === 'claude'
      ? ['claude-opus-5-5']
      : (MODELS[`${host.name} ${format}`] ?? MODELS[host.name] ?? ['own-model'])
    ).map((model) => ({
      host: host.name,
      format,
      model,
    })),
  ),
);

const LONG = 'Follow the policy of the shop, and be brief. '.repeat(600);

test.each(ROUTES)('$host takes $model in the format $format', async ({ host, format, model }) => {
  const steps = [
    ...(mixed().steps ?? []),
    { user: 'More.' },
    { thinking: 'Hm.', call: 'get_order', result: '' },
    { say: 'Bye.' },
  ];
  const requests = requestsOf(mixed({ instructions: LONG, targets: [{ model: `${host}:${model}`, format }], steps }));
  expect(new Set(requests.map(({ url }) => hostAt(url as string).name))).toEqual(new Set([host]));
  expect(routeOf(requests[0].url as string)?.format ?? 'anthropic').toBe(format);
  const content = requests.map(({ url, headers, body }) => JSON.stringify({ url, headers, body })).join('\n');
  const report = await check({ name: 'log.jsonl', content });
  expect(report.runs[0].requests).toHaveLength(requests.length);
  // A host with no reveal channel must add tools to the list.
  expect(findingsOf(report).filter((line) => !/prefix-break tool-added|^info/.test(line))).toEqual([]);
});

describe('what a host needs', () => {
  const markersIn = (value: unknown) => JSON.stringify(value).split('"cache_control"').length - 1;

  test.each([
    ['openrouter:anthropic/claude-sonnet-4.6', 2],
    ['openrouter:qwen/qwen3-max', 2],
    ['openrouter:openai/gpt-5', 0],
    ['qwen:qwen3-max', 0],
  ])('%s gets %i markers', (target, count) => {
    expect(markersIn(lastBody(mixed(), target))).toBe(count);
  });

  test('cache keys', () => {
    expect(lastBody(mixed(), 'openrouter:openai/gpt-5').session_id).toBe('wirecheck');
    expect(lastBody(mixed(), 'mistral:mistral-large-latest').prompt_cache_key).toBe('wirecheck');
    expect(requestsOf(mixed(), 'xai:grok-4')[0].headers?.['x-grok-conv-id']).toBe('wirecheck');
    expect(lastBody(mixed(), 'openai:gpt-5')).not.toHaveProperty('prompt_cache_key');
  });

  test('Mistral gets only the model after a result', () => {
    const { messages } = lastBody(mixed(), 'mistral:mistral-large-latest');
    expect(
      messages
        .slice(2)
        .map(({ role }) => role[0])
        .join(''),
    ).toBe('atatatat');
    expect(messages[7].content).toBe('Be fair.\n\nThese tools are now available: issue_refund.');
  });

  test('Vertex names Claude in the URL, and adds tools only by reference', () => {
    const { url, body, headers } = requestsOf(mixed(), 'vertex:claude-opus-5-5')[0];
    expect(url).toMatch(/publishers\/anthropic\/models\/claude-opus-5-5:rawPredict$/);
    expect([body.model, body.anthropic_version]).toEqual([undefined, 'vertex-2023-10-16']);
    expect(headers?.['anthropic-beta']).toMatch(/^mid-conversation-tool-changes/);
  });

  test.each(['qwen3:32b', 'mistral:7b'])('a local model may be called %s', (model) => {
    expect(lastBody(mixed({ targets: [{ model, format: 'chat', base_url: 'http://localhost/v1' }] })).model).toBe(
      model,
    );
  });
});

describe('a load of more tools than the host looks back over', () => {
  const load = (count: number, settings = {}) =>
    mixed({
      targets: [{ model: 'anthropic:claude-opus-4-8', settings }],
      instructions: LONG,
      tools: [],
      capabilities: [{ id: 'many', tools: Array.from({ length: count }, (_, i) => tool(`tool_${i}`)) }],
      steps: [{ user: 'Hi.' }, { load: 'many' }, { call: 'tool_0' }, { say: 'Done.' }],
    });
  const onFirstMessage = (file) => requestsOf(file).map(({ body }) => body.messages[0].content[0].cache_control);

  test.each([16, 17, 18, 19, 60])('of %i loses nothing', async (count) => {
    expect(findingsOf(await simulate(load(count)))).toEqual([]);
  });

  test('keeps a marker where the last request ended, for one request', () => {
    expect(onFirstMessage(load(30))).toEqual([undefined, { type: 'ephemeral' }, undefined]);
    expect(onFirstMessage(load(17))).toEqual([undefined, undefined, undefined]);
  });

  test("that marker follows the settings' own", () => {
    expect(onFirstMessage(load(30, { cache_control: { ttl: '1h' } }))[1]).toEqual({ type: 'ephemeral', ttl: '1h' });
    expect(onFirstMessage(load(30, { cache_control: null }))[1]).toBeUndefined();
  });
});
