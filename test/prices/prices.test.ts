import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { calcPrice, findProvider } from '@pydantic/genai-prices';
import { describe, expect, test, vi } from 'vitest';
import table from '#price-table';
import { NEWEST } from '../../scripts/price-table.mjs';
import { priceBreaks } from '../../src/check/costs';
import { formatReport } from '../../src/report';
import type { Price } from '../../src/scenario/schema';
import { checked, finding, recording, report, run, SCENARIO } from '../report/samples';
import { folderWith, ROOT, wirecheck } from '../support/cli';

const TOKENS = 1000;

async function costOf(model: string, prices?: Record<string, Price>) {
  const broken = finding({ lost: { tokens: TOKENS, share: 1 } });
  await priceBreaks([{ requests: [{ request: 2, model }], findings: [broken] }], prices);
  return broken.cost;
}

/** What the package says that 1,000 requests cost more when their tokens are written to the cache than when read. */
function packageCost(name: string, providerId: string) {
  const price = (kind: string) =>
    calcPrice({ input_tokens: TOKENS, [kind]: TOKENS }, name, { providerId, timestamp: NEWEST });
  const [written, read] = [price('cache_write_tokens'), price('cache_read_tokens')];
  if (!written || read?.model_price.cache_read_mtok === undefined) return undefined;
  return { dollars: 1000 * Math.max(0, written.input_price - read.input_price), id: read.model.id };
}

async function expectAgreement(provider: string, providerId: string, name: string) {
  const [ours, theirs] = [await costOf(`${provider}:${name}`), packageCost(name, providerId)];
  expect(ours?.priced_as, name).toBe(theirs?.id);
  if (theirs) expect(ours?.usd_per_1000_conversations, name).toBeCloseTo(theirs.dollars, 4);
  return ours;
}

describe('the table', () => {
  test.each([
    ['openai', 'openai', 50],
    ['azure', 'azure', 50],
    ['anthropic', 'anthropic', 20],
    ['google', 'google', 30],
    ['bedrock', 'aws', 50],
    ['moonshot', 'moonshotai', 5],
  ])('agrees with calcPrice on every %s model', async (provider, providerId, atLeast) => {
    const listed: string[] = JSON.parse(table[providerId]).flatMap(([, names]) => names);
    const ids = findProvider({ providerId })?.models.map(({ id }) => id.replace(/^regional\./, 'us.')) ?? [];
    // In Anthropic's format, an @ means Vertex AI.
    const names = [...listed, ...ids].filter((name) => provider !== 'anthropic' || !name.includes('@'));
    let priced = 0;
    for (const name of names) if (await expectAgreement(provider, providerId, name)) priced++;
    expect(priced).toBeGreaterThan(atLeast);
  });

  test.each([
    ['openai-chat', 'openai', 'GPT-5.6'],
    ['openai', 'openai', 'gpt-5.6-sol-2026-07-09'],
    ['azure', 'azure', 'gpt-5.4-mini'],
    ['anthropic', 'anthropic', 'claude-sonnet-4-20250514'],
    ['anthropic', 'anthropic', 'claude-haiku-4-5-20251001'],
    ['anthropic', 'anthropic', 'claude-3-5-sonnet-20240620'],
    ['anthropic', 'google', 'claude-sonnet-4-5@20250929'],
    ['anthropic', 'aws', 'us.anthropic.claude-sonnet-4-5-20250929-v1:0'],
    ['bedrock', 'aws', 'eu.anthropic.claude-opus-4-8'],
    ['bedrock', 'aws', 'global.anthropic.claude-opus-4-8-v1:0'],
    ['bedrock', 'aws', 'us.amazon.nova-micro-v1:0'],
    ['google', 'google', 'gemini-2.5-flash'],
  ])('prices %s as %s does for %s', async (provider, providerId, name) => {
    expect(await expectAgreement(provider, providerId, name)).toBeDefined();
  });

  test.each([
    'anthropic:claude-opus-4-10',
    'anthropic:claude-opus-5-6',
    'google:gemini-3.6-flash-lite',
    'moonshot:kimi-k2.5-turbo',
    'azure:my-o4-mini-finetune',
    'openai:gpt-4o-2024-05-13',
    'openai-compatible:gpt-5',
    'openai-chat:anthropic/claude-sonnet-4.6',
    'openai:constructor',
  ])("gives %s no other model's price", async (model) => {
    expect(await costOf(model)).toBeUndefined();
  });
});

describe("the scenario's prices", () => {
  const price = (input: number): Price => ({ input, cache_read: 1 });

  test('win over the table, by exact key and then in order', async () => {
    const prices = { 'openai:*': price(3), '*': price(4), 'gpt-5': price(5) };
    expect(await costOf('openai:gpt-5', prices)).toEqual({
      usd_per_1000_conversations: 4,
      source: 'scenario',
      priced_as: 'gpt-5',
    });
    expect((await costOf('openai:gpt-5-mini', prices))?.priced_as).toBe('openai:*');
    expect((await costOf('google:gemini-2.5-pro', { 'openai:*': price(3) }))?.source).toBe('catalogue');
  });

  test('use the write price where there is one, and never give a negative cost', async () => {
    expect((await costOf('a:b', { '*': { ...price(3), cache_write: 7 } }))?.usd_per_1000_conversations).toBe(6);
    expect((await costOf('a:b', { '*': price(0) }))?.usd_per_1000_conversations).toBe(0);
  });

  test('reach the report of a simulation', () => {
    const cwd = folderWith({ 'a.scenario.json': { ...SCENARIO, prices: { 'openai-chat:*': price(1001) } } });
    const { runs } = JSON.parse(wirecheck(['simulate', 'a.scenario.json', '--format', 'json'], { cwd }).stdout);
    const { lost, cost } = runs[1].findings.find(({ rule }) => rule === 'prefix-break');
    expect(lost.tokens).toBeGreaterThan(0);
    expect(cost.usd_per_1000_conversations).toBe(lost.tokens);
  });
});

test.each([
  [0.004, 'under $0.01'],
  [0.137, '$0.14'],
  [3.14, '$3.10'],
  [12_345, '$12,000'],
])('%d dollars reads as %s', (usd_per_1000_conversations, shown) => {
  const cost = { usd_per_1000_conversations, source: 'scenario' as const, priced_as: '*' };
  expect(formatReport(report([run({ findings: [finding({ cost })] })]))).toContain(
    `Estimate: ${shown} per 1,000 conversations, at the scenario's prices.`,
  );
});

test('a model with no known price shows tokens only', async () => {
  const text = formatReport(await checked(recording(['One.', 'Two.'], 'home-made')));
  expect(text).toContain('billed in full again');
  expect(text).not.toContain('$');
});

test('the table is loaded only for a break', async () => {
  const load = vi.fn(() => ({ default: table }));
  vi.resetModules();
  vi.doMock('#price-table', load);
  const { check } = await import('../../src/api/check');
  await check({ name: 'clean.jsonl', content: recording(['One.', 'One.']) });
  expect(load).not.toHaveBeenCalled();
  await check({ name: 'broken.jsonl', content: recording(['One.', 'Two.']) });
  expect(load).toHaveBeenCalledOnce();
});

test('the package itself is never loaded', () => {
  expect(readFileSync(join(ROOT, 'dist/cli-all.js'), 'utf8')).not.toMatch(/calcPrice|require\("@pydantic/);
});
