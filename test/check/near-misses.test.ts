// Faults that hide behind thin evidence, a proxy, or a part of the request that was judged before.
import { describe, expect, test } from 'vitest';
import {
  anthropic,
  assistant,
  chat,
  checkEntries,
  converse,
  type Fields,
  findingsOf,
  gemini,
  MARKER,
  responses,
  SCHEMA,
  system,
  text,
  turns,
  user,
} from '../support/traffic';
import { closed, refusalsOf, sentTo, testRefusals } from '../support/traffic-refusals';

const findings = async (...entries: unknown[]) => findingsOf(await checkEntries(entries));
const talk = turns('My chain slips.', 'That is mostly a stretched cable, or a bent derailleur hanger.', 'Which?');

describe('a link without call ids is sure', () => {
  test('when retrieved passages fill most of the system text of a toolless chat', async () => {
    const ask = (passage: string, history: unknown[]) =>
      chat.request([system(`Answer only from the passages below, and cite each of them.\n${passage}`), ...history]);
    expect(
      await findings(
        ask(
          'Chains stretch with wear; measure twelve links, then replace anything past one percent.',
          talk.slice(0, 1),
        ),
        ask('Hangers bend easily in a fall. Sight along both pulleys before touching any limit screw.', talk),
      ),
    ).toEqual(['2 error prefix-break system-changed /messages/0/content']);
  });

  test('when the newest result becomes a stub', async () => {
    const opening = [gemini.user({ text: 'Look.' }), gemini.model(gemini.call('look'))];
    const result = gemini.user(gemini.result('look'));
    const stub = gemini.user({ functionResponse: { name: 'look', response: { output: '[pruned]' } } });
    const later = [...opening, stub, gemini.model({ text: 'Done.' }), gemini.user({ text: 'Good.' })];
    expect(
      await findings(...[opening.slice(0, 1), [...opening, result], later].map((it) => gemini.request(it))),
    ).toEqual(['3 error prefix-break history-edited /contents/2/parts/0/functionResponse/response/output']);
  });

  test('when a picture becomes a placeholder', async () => {
    const picture = { type: 'image_url', image_url: { url: 'https://example.com/chain.png' } };
    expect(
      await findings(
        chat.request([user([text('Is it worn?'), picture])]),
        chat.request([user([text('Is it worn?'), text('[image]')]), ...talk.slice(1)]),
      ),
    ).toEqual(['2 error prefix-break history-dropped /messages/0/content/1']);
  });

  test.each([
    ['error', talk],
    ['warning', turns('My chain slips.', 'Anything else?', 'no')],
  ])("of a retry only if the model's turn is its own: %s", async (severity, history) => {
    const entries = [
      chat.request(history.slice(0, 1)),
      chat.request(history),
      chat.request(history, { model: 'gpt-4.1' }),
    ];
    expect(await findings(...entries)).toEqual([`3 ${severity} prefix-break model-changed /model`]);
  });
});

describe('behind a proxy', () => {
  const PROXY = 'http://localhost:4000/v1';

  test.each([
    ['gpt-5.6', 'error'],
    ['openai/gpt-5.6', 'warning'],
    ['gpt-oss-120b', 'warning'],
  ])('a change of effort on %s is a finding of severity %s', async (model, severity) => {
    const ask = (history: unknown[], effort: string) =>
      sentTo(`${PROXY}/responses`, responses.request(history, { model, reasoning: { effort } }));
    expect(await findings(ask(talk.slice(0, 1), 'low'), ask(talk, 'high'))).toEqual([
      `2 ${severity} prefix-break setting-changed /reasoning/effort`,
    ]);
  });

  test('a changed cache key only warns, as the proxy may drop it', async () => {
    const ask = (history: unknown[], prompt_cache_key: string) =>
      sentTo(`${PROXY}/chat/completions`, chat.request(history, { prompt_cache_key }));
    expect(await findings(ask(talk.slice(0, 1), 'a'), ask(talk, 'b'))).toEqual([
      '2 warning prefix-break setting-changed /prompt_cache_key',
    ]);
  });
});

test("Converse's other name for the thinking setting is compared too", async () => {
  const history = talk.map(({ role, content }) => ({ role, content: [{ text: content }] }));
  const ask = (budget_tokens: number) =>
    converse.request(history, {
      additionalModelRequestFields: { reasoning_config: { type: 'enabled', budget_tokens } },
    });
  expect(await findings(ask(1024), ask(2048))).toEqual([
    '2 warning prefix-break setting-changed /additionalModelRequestFields/reasoning_config/budget_tokens',
  ]);
});

describe('refusals', () => {
  const thought = (more: Fields = {}) =>
    assistant([{ type: 'thinking', thinking: 'Hm.', signature: 'c2ln', ...more }, text('Which gear?')]);
  const markedLater = (more: Fields) => [
    anthropic.request([user('Hi'), thought(), user('Third.')]),
    anthropic.request([user('Hi'), thought(more), ...talk]),
  ];
  const output = (schema: unknown) =>
    anthropic.request(talk, { output_config: { format: { type: 'json_schema', schema } } });
  const onGoogle = (more: Fields, model = 'gemini-3.5-flash', ...rest: unknown[]) => {
    const call = { role: 'assistant', tool_calls: [{ ...chat.call('c1').tool_calls[0], ...more }] };
    return sentTo(
      'https://generativelanguage.googleapis.com/v1beta/openai/chat/completions',
      chat.request([user('Hi'), call, chat.result('c1'), ...rest], { model }),
    );
  };
  const onDeepSeek = (more: Fields) =>
    sentTo(
      'https://api.deepseek.com/chat/completions',
      chat.request([user('Hi'), chat.call('c1'), chat.result('c1')], { model: 'deepseek-v4-flash', ...more }),
    );
  const unsigned = [gemini.user({ text: 'Hi' }), gemini.model(gemini.call('a'))];
  const voice = { inlineData: { mimeType: 'audio/wav', data: 'AAAA' } };

  testRefusals([
    [
      'an empty text for Claude',
      'error empty-content /messages/0/content/0',
      anthropic.request([user([text(''), text('Hi')])]),
      anthropic.request(talk),
    ],
    [
      'no reasoning for a DeepSeek model that thinks by default',
      'warning missing-reasoning /messages/1/tool_calls/0',
      onDeepSeek({}),
      onDeepSeek({ thinking: { type: 'disabled' } }),
    ],
    [
      'a marker put on thinking that was sent before',
      'error marker-position /messages/1/content/0',
      markedLater(MARKER),
      markedLater({}),
    ],
    [
      "an open schema for Claude's output",
      'error strict-schema /output_config/format/schema',
      output(SCHEMA),
      output(closed({})),
    ],
    [
      "an unsigned call on Google's Chat Completions endpoint",
      'error missing-thought-signature /messages/1/tool_calls/0',
      onGoogle({}),
      [
        onGoogle({ extra_content: { google: { thought_signature: 'c2ln' } } }),
        onGoogle({}, 'gemini-2.5-flash'),
        onGoogle({}, undefined, ...talk.slice(1)),
      ],
    ],
    [
      'an unsigned call, until a voice message opens the next turn',
      'error missing-thought-signature /contents/1/parts/0',
      gemini.request([...unsigned, gemini.user(gemini.result('a'), voice)], {}, 'gemini-3.5-flash'),
      gemini.request(
        [...unsigned, gemini.user(gemini.result('a')), gemini.model({ text: 'Done.' }), gemini.user(voice)],
        {},
        'gemini-3.5-flash',
      ),
    ],
  ]);

  test('a call made before its tool was added needs no namespace', async () => {
    const early = [user('Hi'), responses.call('c1', 'refund'), responses.result('c1', 'No such tool.')];
    expect(await refusalsOf(responses.request([...early, responses.added(responses.tool('refund'))]))).toEqual([]);
  });
});

describe('a first message that the second request edits', () => {
  const brief = 'Read the service notes for this bicycle and say what the workshop should do first. '.repeat(6);
  const [, ...rest] = talk;
  const ask = (opening: string, later: unknown[] = []) => chat.request([system('Be brief.'), user(opening), ...later]);

  test('is an error when a long text was only stamped anew', async () => {
    expect(await findings(ask(`2026-03-01T10:00:00Z ${brief}`), ask(`2026-03-01T10:00:07Z ${brief}`, rest))).toEqual([
      '2 error prefix-break history-edited /messages/1/content',
    ]);
  });
});

describe('citations', () => {
  const source = (enabled: boolean) => ({
    type: 'document',
    source: { type: 'text', media_type: 'text/plain', data: 'Replace a chain at one percent of stretch.' },
    citations: { enabled },
  });
  const withSource = (enabled: boolean) => [...talk, assistant('Send the manual.'), user([source(enabled)])];

  test('lose the cache when the first cited source arrives', async () => {
    expect(await findings(anthropic.request(talk), anthropic.request(withSource(true)))).toEqual([
      '2 error prefix-break setting-changed /messages',
    ]);
  });

  test('cost nothing while they stay on, or stay off', async () => {
    const again = [...withSource(true), assistant('And the other?'), user([source(true)])];
    expect(await findings(anthropic.request(withSource(true)), anthropic.request(again))).toEqual([]);
    expect(await findings(anthropic.request(talk), anthropic.request(withSource(false)))).toEqual([]);
  });
});

test('a phase that is dropped from an earlier answer is an edit', async () => {
  const [question, answer, ...rest] = talk;
  const phased = [question, { ...answer, phase: 'commentary' }, ...rest];
  const later = [...talk, assistant('The hanger.'), user('Thanks.')];
  expect(await findings(responses.request(phased), responses.request(later))).toEqual([
    expect.stringMatching(/^2 error prefix-break history-edited \/input\/1/),
  ]);
});
