import { expect, test } from 'vitest';
import { check, simulate } from '../../src/index';
import { findingsOf, mixed } from '../support/scenarios';

const PRICES = { '*': { input: 10, cache_read: 1 } };
const scenario = (rest: object) => mixed({ instructions: 'Follow the policy of the shop. '.repeat(400), ...rest });
const causesOf = (report) => report.runs.flatMap(({ findings }) => findings).map(({ cause }) => cause);

test('a budget holds at the figure itself, and fails just past it', async () => {
  const [{ requests, bill }] = (await simulate(scenario({}))).runs;
  const largest = requests.at(-1).tokens.input;
  const budgets = (slack: number) => ({
    max_prompt_tokens: largest + slack,
    min_cached: bill.read / bill.input - slack / 1000,
    max_usd_per_1000: 1000 * bill.usd + slack / 1000,
  });
  expect(findingsOf(await simulate(scenario({ expect: [budgets(0)] })))).toEqual([]);
  expect(findingsOf(await simulate(scenario({ expect: [budgets(-1)] })))).toEqual([
    `error expectation-failed max_prompt_tokens #${requests.length}`,
    'error expectation-failed min_cached',
    'error expectation-failed max_usd_per_1000',
  ]);
});

test('a budget in dollars fails where there is no price, until one is given', async () => {
  const unpriced = { targets: ['openai-compatible:gpt-5.6'], expect: [{ max_usd_per_1000: 1e6 }] };
  const { runs } = await simulate(scenario(unpriced));
  expect(runs[0].findings.at(-1)).toMatchObject({
    severity: 'error',
    message: expect.stringMatching(/cannot be judged/),
  });
  expect((await simulate(scenario({ ...unpriced, prices: PRICES }))).ok).toBe(true);
});

test('a budget binds only its targets, and can be allowed', async () => {
  const { runs, ok } = await simulate(
    scenario({
      targets: ['openai:gpt-5.6', 'azure:gpt-5.6'],
      expect: [{ targets: ['azure:*'], max_prompt_tokens: 1 }],
      allow: [{ rule: 'expectation-failed', cause: 'max_prompt_tokens', reason: 'For now.' }],
    }),
  );
  expect([ok, ...runs.map(({ findings }) => findings.length)]).toEqual([true, 0, 1]);
});

test('a share is not a percentage', async () => {
  await expect(simulate(scenario({ expect: [{ min_cached: 80 }] }))).rejects.toThrow('such as 0.8 for 80%');
});

test("a log's files share one budget, by the provider's figures and for each conversation", async () => {
  const turn = (topic: string, second: number, cached_tokens: number, ...more: object[]) =>
    JSON.stringify({
      url: 'https://api.openai.com/v1/chat/completions',
      time: `2027-01-01T00:00:0${second}Z`,
      body: { model: 'gpt-4o', messages: [{ role: 'user', content: `Tell me all about ${topic}.` }, ...more] },
      response: { usage: { prompt_tokens: 2000, prompt_tokens_details: { cached_tokens } } },
    });
  const more = (topic: string) => [
    { role: 'assistant', content: `There is much to say about ${topic}.` },
    { role: 'user', content: 'Go on.' },
  ];
  const files = [
    { name: 'a.jsonl', content: `${turn('wheels', 1, 0)}\n${turn('brakes', 2, 0)}` },
    {
      name: 'b.jsonl',
      content: `${turn('wheels', 3, 2000, ...more('wheels'))}\n${turn('brakes', 4, 2000, ...more('brakes'))}`,
    },
  ];
  const judged = async (budgets: object) =>
    causesOf(await check(files, { scenario: { prices: PRICES, expect: [budgets] } }));
  // Each conversation has 2,000 tokens at $10 a million, and 2,000 at $1.
  expect(await judged({ max_prompt_tokens: 2000, min_cached: 0.5, max_usd_per_1000: 22 })).toEqual([]);
  expect(await judged({ max_prompt_tokens: 1999, min_cached: 0.51, max_usd_per_1000: 21.9 })).toHaveLength(3);
});

test('a budget gives the dollars as the table rounds them, unless that hides the overrun', async () => {
  const [{ bill }] = (await simulate(scenario({}))).runs;
  const input = 8991 / bill.input;
  const messageAt = async (max_usd_per_1000: number) => {
    const prices = { '*': { input, cache_read: input, cache_write: input } };
    return (await simulate(scenario({ prices, expect: [{ max_usd_per_1000 }] }))).runs[0].findings.at(-1).message;
  };
  expect(await messageAt(6)).toContain('costs $8.99,');
  expect(await messageAt(8.99)).toContain('costs $9.00,');
});
