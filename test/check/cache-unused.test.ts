import { expect, test } from 'vitest';
import {
  anthropic,
  assistant,
  chat,
  checkEntries,
  type Fields,
  findingsOf,
  LONG_TEXT,
  MARKER,
  type Request,
  responses,
  system,
  text,
  turns,
  user,
} from '../support/traffic';

const talk = turns('My chain slips.', 'Which gear?', 'The third.', 'Adjust the cable.', 'How?');
const onClaude = (history: unknown[], more: Fields = {}) => anthropic.request(history, { system: LONG_TEXT, ...more });
const onOpenAi = (history: unknown[], more: Fields = {}) =>
  responses.request(history, { instructions: LONG_TEXT, ...more });
const growing = (build: typeof onClaude, more?: Fields) =>
  [1, 3, 5].map((length) => build(talk.slice(0, length), more));
const at = (requests: Request[], ...times: unknown[]) => times.map((time, index) => ({ ...requests[index], time }));
const reporting = (requests: Request[], ...usages: Fields[]) =>
  usages.map((usage, index) => ({ ...requests[index], response: { usage } }));
const read = (cached_tokens: number) => ({ input_tokens: 5000, input_tokens_details: { cached_tokens } });

const onHost =
  (base: string, model: string) =>
  (history: unknown[], more: Fields = {}) => ({
    ...chat.request([system(LONG_TEXT), ...history], { model, ...more }),
    url: `https://${base}/chat/completions`,
  });
const onMistral = onHost('api.mistral.ai/v1', 'mistral-large-latest');
const onRouter = onHost('openrouter.ai/api/v1', 'openai/gpt-5');
const answering = (requests: Request[], ...answers: Fields[]) =>
  answers.map((response, index) => ({ ...requests[index], response }));
const chatMiss = { usage: { prompt_tokens: 5000, prompt_tokens_details: { cached_tokens: 0 } } };
const claudeMiss = { usage: { input_tokens: 3, cache_read_input_tokens: 0, cache_creation_input_tokens: 6000 } };

const texts = (count: number) => Array.from({ length: count }, (_, i) => text(`Part ${i}.`));
const ids = Array.from({ length: 30 }, (_, i) => `toolu_000${i}`);
const after = (...added: unknown[]) => [onClaude([user('Hi')], MARKER), onClaude([user('Hi'), ...added], MARKER)];
const thought = [
  user('Hi'),
  assistant([{ type: 'thinking', thinking: 'Hm.', signature: 's' }, text('Yes?')]),
  user('Go'),
];
const [TEN, TEN_PAST] = ['2027-01-02T10:00:00Z', '2027-01-02T10:10:00Z'];

test.each([
  ['a marker that moves', growing(onClaude, MARKER), []],
  ['no marker, once a conversation', growing(onClaude), ['2 warning cache-unused no-marker /messages/2/content']],
  ['no marker where the provider needs none', growing(onOpenAi), []],
  [
    'no marker in explicit mode',
    growing(onOpenAi, { prompt_cache_options: { mode: 'explicit' } }),
    ['2 warning cache-unused no-marker /input/2/content'],
  ],
  [
    'no marker, yet a reported hit',
    reporting(growing(onClaude), { input_tokens: 6000 }, { input_tokens: 9, cache_read_input_tokens: 6000 }),
    [],
  ],
  [
    'a marker left behind',
    growing(onClaude, { system: [text(LONG_TEXT, MARKER)] }),
    ['2 warning cache-unused marker-behind /messages/0/content'],
  ],
  ['19 new blocks', after(assistant(texts(18)), user('Go')), []],
  [
    '20 new blocks',
    after(assistant(texts(19)), user('Go')),
    ['2 warning cache-unused lookback-exceeded /messages/2/content'],
  ],
  [
    'a run of calls, which is one position',
    after(assistant(ids.map((id) => anthropic.call(id))), user(ids.map((id) => anthropic.result(id)))),
    [],
  ],
  ['a pause of ten minutes', at(growing(onClaude, MARKER), TEN, TEN_PAST), ['2 warning cache-unused expired']],
  ['the same in seconds', at(growing(onClaude, MARKER), 1798884000, '1798884600'), ['2 warning cache-unused expired']],
  [
    "the same in Python's log format",
    at(growing(onClaude, MARKER), '2027-01-02 10:00:00,123', '2027-01-02 10:10:00,456'),
    ['2 warning cache-unused expired'],
  ],
  [
    'the same under a lifetime of an hour',
    at(growing(onClaude, { cache_control: { type: 'ephemeral', ttl: '1h' } }), TEN, TEN_PAST),
    [],
  ],
  [
    "the same on another vendor's model",
    at(growing(onClaude, { model: 'deepseek-v4' }), TEN, TEN_PAST).map((it) => ({
      ...it,
      url: 'https://api.deepseek.com/anthropic/v1/messages',
    })),
    [],
  ],
  [
    'a pause of an hour on OpenAI',
    at(growing(onOpenAi), TEN, '2027-01-02T11:00:00Z'),
    ['2 warning cache-unused expired'],
  ],
  ['a small prompt, once a conversation', growing(anthropic.request), ['2 info cache-unused below-minimum']],
  [
    'thinking that the model discards',
    [thought, [...thought, ...talk.slice(1, 3)]].map((it) => onClaude(it, { ...MARKER, model: 'claude-haiku-4-5' })),
    ['2 info cache-unused thinking-stripped /messages/1/content/0'],
  ],
  [
    "a provider's own miss",
    reporting(growing(onOpenAi), read(0), read(4992), read(0)),
    ['3 info cache-unused provider-miss'],
  ],
  [
    'a miss after a pause, where no lifetime is promised',
    at(answering(growing(onHost('api.openai.com/v1', 'gpt-4o')), chatMiss, chatMiss), TEN, TEN_PAST),
    ['2 info cache-unused expired'],
  ],
  [
    'a pause longer than any lifetime',
    at(growing(onClaude, MARKER), TEN, '2027-01-02T12:00:00Z'),
    ['2 info cache-unused expired'],
  ],
  ['no key where the host needs one', growing(onMistral), ['2 warning cache-unused no-cache-key']],
  [
    'the same in a batch of single requests',
    ['Brakes?', 'Tyres?'].map((it) => onMistral([user(it)])),
    ['2 warning cache-unused no-cache-key'],
  ],
  ['that key', growing(onMistral, { prompt_cache_key: 'shop' }), []],
  ['no session id on a router, with no miss to show', growing(onRouter), []],
  ['the same with a miss', answering(growing(onRouter), chatMiss, chatMiss), ['2 warning cache-unused no-cache-key']],
  [
    'a router that changes its upstream',
    answering(growing(onRouter), { ...chatMiss, provider: 'OpenAI' }, { ...chatMiss, provider: 'Azure' }),
    ['2 warning cache-unused upstream-changed /provider'],
  ],
  [
    'an edit by the server',
    answering(growing(onClaude, MARKER), claudeMiss, {
      ...claudeMiss,
      context_management: { applied_edits: [{ type: 'clear_tool_uses_20250919' }] },
    }),
    ['2 info cache-unused server-edit /context_management'],
  ],
  [
    'a change that only the provider saw',
    answering(growing(onClaude, MARKER), claudeMiss, {
      ...claudeMiss,
      diagnostics: { cache_miss_reason: { type: 'tools_changed' } },
    }),
    ['2 warning cache-unused changed-on-the-way'],
  ],
])('%s', async (_, entries, findings) => {
  expect(findingsOf(await checkEntries(entries), { withMinimum: true })).toEqual(findings);
});

test.each([
  [growing(onClaude, MARKER), '"ttl": "1h" in each cache_control'],
  [growing(onOpenAi), '"ttl": "12h" in prompt_cache_options'],
  [growing(onHost('api.openai.com/v1', 'gpt-5.6')), 'repeat the request'],
])('the fix for an expiry suits the host (%#)', async (requests, words) => {
  const { runs } = await checkEntries(at(requests, TEN, '2027-01-02T10:40:00Z'));
  expect(runs[0].findings).toMatchObject([{ cause: 'expired', fix: expect.stringContaining(words) }]);
});

test('what a break loses is counted from reported tokens where there are any', async () => {
  const pair = [onOpenAi(talk.slice(0, 1)), onOpenAi(talk.slice(0, 3), { model: 'gpt-6-sol' })];
  const lostIn = async (entries: unknown[]) => (await checkEntries(entries)).runs[0]?.findings[0]?.lost;
  expect(await lostIn(reporting(pair, { input_tokens: 4321 }, {}))).toEqual({ tokens: 4321, share: 1 });
  const { runs } = await checkEntries(pair);
  expect(await lostIn(pair)).toEqual({ tokens: runs[0]?.requests[0]?.tokens?.input, share: 1 });
});

test('a host whose cache needs a key reads nothing without one, and the finding has that cost', async () => {
  const [bare] = (await checkEntries(growing(onMistral))).runs;
  const [keyed] = (await checkEntries(growing(onMistral, { prompt_cache_key: 'shop' }))).runs;
  expect(bare.bill.read).toBe(0);
  expect(keyed.bill.read).toBeGreaterThan(1000);
  expect(bare.findings[0].lost.tokens).toBe(keyed.bill.read);
});

test("what the provider's own search fetched is no part of what could have been read", async () => {
  const hit = { input_tokens: 30_000, input_tokens_details: { cached_tokens: 5000 } };
  const findingsWith = async (tools: unknown[]) =>
    findingsOf(await checkEntries(answering(growing(onOpenAi, { tools }), { usage: hit }, { usage: hit })));
  expect(await findingsWith([{ type: 'web_search' }])).toEqual([]);
  expect(await findingsWith([])).toEqual(['2 info cache-unused provider-miss']);
});

test("a compaction's own prompt is billed", async () => {
  const iterations = [
    { type: 'compaction', input_tokens: 150_000, cache_read_input_tokens: 30_000 },
    { type: 'message', input_tokens: 3000 },
  ];
  const usage = { input_tokens: 3000, cache_read_input_tokens: 0, iterations };
  const { bill } = (await checkEntries(answering(growing(onClaude, MARKER), { usage }))).runs[0];
  expect(bill).toMatchObject({ input: 183_000, read: 30_000, basis: 'reported' });
});

test.each([
  ['a greeting', 'Hi', []],
  ['a document', 'Here is the manual of my bicycle. '.repeat(100), ['3 warning cache-unused expired']],
])('where others kept the system text alive, the expiry of %s', async (_, opening, findings) => {
  const ask = (...texts: string[]) => onClaude(turns(...texts), { ...MARKER, system: [text(LONG_TEXT, MARKER)] });
  const entries = [ask(opening), ask('Do you sell tyres?'), ask(opening, 'Hello.', 'Brakes?')];
  const report = await checkEntries(at(entries, TEN, '2027-01-02T10:04:00Z', '2027-01-02T10:08:00Z'));
  expect(findingsOf(report)).toEqual(findings);
});
