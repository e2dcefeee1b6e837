import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { calcPrice, findProvider } from '@pydantic/genai-prices';
import { describe, expect, test } from 'vitest';
import table from '#price-table';
import { FREE_WRITES, NEWEST } from '../../scripts/price-table.mjs';
import { priceFor } from '../../src/check/prices';
import { type Service, serviceNamed, serviceOf } from '../../src/providers';
import { HOSTS, UNKNOWN_HOST } from '../../src/providers/hosts';
import { formatReport } from '../../src/report';
import type { Price } from '../../src/scenario/schema';
import { checked, finding, recording, report, run, SCENARIO } from '../report/samples';
import { folderWith, ROOT, wirecheck } from '../support/cli';
import { LONG_TEXT } from '../support/traffic';

const HOUR = 3600;

function priceOf(target: string, prices?: Record<string, Price>) {
  const [provider = '', ...name] = target.split(':');
  return priceFor(serviceNamed(provider, name.join(':')) as Service, prices);
}

function expectAgreement(provider: string, providerId: string, name: string) {
  const ours = priceOf(`${provider}:${name}`);
  for (const tokens of [1000, 200_000, 200_001, 900_000]) {
    const bill = (...kinds: string[]) =>
      calcPrice(Object.fromEntries(['input_tokens', ...kinds].map((kind) => [kind, tokens])), name, {
        providerId,
        timestamp: NEWEST,
      });
    const perMillion = (...kinds: string[]) => ((bill(...kinds)?.input_price ?? 0) / tokens) * 1e6;
    const theirs = bill();
    expect(ours?.priced_as, name).toBe(theirs?.model_price.cache_read_mtok === undefined ? undefined : theirs.model.id);
    if (!ours) return undefined;
    const { input, read, write } = ours.ratesAt(tokens);
    expect(input, name).toBeCloseTo(perMillion(), 4);
    expect(read, name).toBeCloseTo(perMillion('cache_read_tokens'), 4);
    expect(write(undefined), name).toBeCloseTo(FREE_WRITES.test(name) ? input : perMillion('cache_write_tokens'), 4);
  }
  return ours;
}

describe('the table', () => {
  test('has the catalogue of every host that names one', () => {
    expect(new Set(Object.keys(table))).toEqual(new Set(HOSTS.flatMap(({ prices }) => prices ?? [])));
  });

  test.each([
    ['openai', 'openai', 50],
    ['azure', 'azure', 50],
    ['anthropic', 'anthropic', 20],
    ['google', 'google', 30],
    ['bedrock', 'aws', 50],
    ['moonshot', 'moonshotai', 5],
    ['openrouter', 'openrouter', 50],
    ['deepseek', 'deepseek', 3],
    ['xai', 'x-ai', 10],
    ['mistral', 'mistral', 1],
    ['groq', 'groq', 1],
  ])('agrees with calcPrice on every %s model', (provider, providerId, atLeast) => {
    const listed: string[] = JSON.parse(table[providerId]).flatMap(([, names]) => names);
    const ids = findProvider({ providerId })?.models.map(({ id }) => id.replace(/^regional\./, 'us.')) ?? [];
    // An @ and a date mean Vertex AI.
    const names = [...listed, ...ids].filter((name) => providerId === 'google' || !name.includes('@'));
    expect(names.filter((name) => expectAgreement(provider, providerId, name)).length).toBeGreaterThan(atLeast);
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
    ['vertex', 'google', 'claude-sonnet-4-5@20250929'],
    ['openrouter', 'openrouter', 'anthropic/claude-sonnet-4.6'],
    ['xai', 'x-ai', 'grok-4'],
  ])('prices %s as %s does for %s', (provider, providerId, name) => {
    expect(expectAgreement(provider, providerId, name)).toBeDefined();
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
  ])("gives %s no other model's price", (model) => {
    expect(priceOf(model)).toBeUndefined();
  });
});

test('an unknown host has no price, whatever its format and model', () => {
  expect(priceOf('anthropic:claude-sonnet-4-6')).toBeDefined();
  expect(priceFor(serviceOf(UNKNOWN_HOST, 'anthropic', 'claude-sonnet-4-6'))).toBeUndefined();
});

test.each([
  ['anthropic:claude-sonnet-4-6', 300, 1.25],
  ['anthropic:claude-sonnet-4-6', HOUR, 2],
  ['openrouter:anthropic/claude-sonnet-4.6', HOUR, 2],
  ['openai:gpt-5.6', HOUR / 2, 1.25],
  ['openai:gpt-5.6', 12 * HOUR, 2.5],
  ['openai:gpt-5.4', 24 * HOUR, 1],
  ['openrouter:google/gemini-2.5-pro', undefined, 1],
])('on %s a write for %s seconds costs %d times the input price', (target, seconds, times) => {
  const rates = priceOf(target)?.ratesAt(1000);
  expect(rates?.write(seconds)).toBeCloseTo(times * (rates?.input as number));
});

describe("the scenario's prices", () => {
  const price = (input: number): Price => ({ input, cache_read: 1 });

  test('win over the table, by exact key and then in order', () => {
    const prices = { 'openai:*': price(3), '*': price(4), 'gpt-5': price(5) };
    expect(priceOf('openai:gpt-5', prices)).toMatchObject({ source: 'scenario', priced_as: 'gpt-5' });
    expect(priceOf('openai:gpt-5-mini', prices)?.priced_as).toBe('openai:*');
    expect(priceOf('openai-chat:gpt-5-mini', prices)?.priced_as).toBe('*');
    expect(priceOf('google:gemini-2.5-pro', { 'openai:*': price(3) })?.source).toBe('catalogue');
  });

  test('have a surcharge for writes only if they state one', () => {
    const writes = (written: Price) =>
      [300, HOUR].map((seconds) => priceOf('anthropic:claude-opus-4-8', { '*': written })?.ratesAt(1).write(seconds));
    expect(writes(price(4))).toEqual([4, 4]);
    expect(writes({ ...price(4), cache_write: 5 })).toEqual([5, 8]);
  });

  test('reach the report of a simulation', () => {
    const cwd = folderWith({
      'a.scenario.json': { ...SCENARIO, instructions: LONG_TEXT, prices: { 'openai-chat:*': price(1001) } },
    });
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
  const text = formatReport(await checked(recording([`One. ${LONG_TEXT}`, `Two. ${LONG_TEXT}`], 'home-made')));
  expect(text).toContain('billed in full again');
  expect(text).not.toContain('$');
});

test('the package itself is never loaded', () => {
  expect(readFileSync(join(ROOT, 'dist/cli.js'), 'utf8')).not.toMatch(/calcPrice|require\("@pydantic/);
});
