import { describe, expect, test } from 'vitest';
import { RULES } from '../../src/check/rules';
import {
  anthropic,
  assistant,
  chat,
  checkEntries,
  converse,
  type Fields,
  findingsOf,
  gemini,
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
const more = turns('', 'Turn the barrel.', 'Thanks.').slice(1);
type Build = (history: unknown[], fields?: Fields) => Request;
type Pair = [unknown, unknown];

const fieldsChange = (build: Build, before: Fields, after: Fields): Pair => [
  build(talk, before),
  build([...talk, ...more], after),
];
const historyChange = (build: Build, before: unknown[], after: unknown[], fields: Fields = {}): Pair => [
  build(before, fields),
  build([...after, ...more], fields),
];
const toolsChange = (before: string, after: string) =>
  fieldsChange(
    chat.request,
    { tools: [...before].map((it) => chat.tool(it)) },
    { tools: [...after].map((it) => chat.tool(it)) },
  );
const schemaChange = (before: Fields, after: Fields) =>
  fieldsChange(chat.request, { tools: [chat.tool('a', before)] }, { tools: [chat.tool('a', after)] });
const respelled = ([first, second]: Pair, from: string, to: string): Pair => [
  first,
  JSON.stringify(second).replace(from, to),
];
const withInput = (input: Fields) => [
  user('Hi'),
  assistant([anthropic.call('toolu_0001', 'a', input)]),
  user([anthropic.result('toolu_0001')]),
];
const image = { type: 'image', source: { type: 'url', url: 'https://example.com/a.png' } };
const onGemini = (history: unknown[], fields?: Fields) =>
  gemini.request(
    (history as typeof talk).map(({ role, content }) => gemini[role === 'user' ? 'user' : 'model']({ text: content })),
    fields,
  );
const onConverse = (history: unknown[], fields?: Fields) =>
  converse.request(
    (history as typeof talk).map(({ role, content }) => ({ role, content: [{ text: content }] })),
    fields,
  );

const BREAKS: [finding: string, pair: Pair][] = [
  ['error tool-added /tools/1', toolsChange('ac', 'abc')],
  [
    'error tool-added /tools/0/functionDeclarations/1',
    fieldsChange(onGemini, gemini.tools('a'), gemini.tools('a', 'b')),
  ],
  ['error tool-added /toolConfig/tools/1', fieldsChange(onConverse, converse.tools('a'), converse.tools('a', 'b'))],
  ['error tool-removed /tools/1', toolsChange('abc', 'ac')],
  ['error tools-reordered /tools/1', toolsChange('abc', 'acb')],
  ['error tool-changed /tools/0/function/description', schemaChange({ description: 'x' }, { description: 'y' })],
  [
    'error key-order /tools/0/function/parameters',
    schemaChange({ parameters: { a: 1, b: 2 } }, { parameters: { b: 2, a: 1 } }),
  ],
  [
    'error key-order /messages/1/content/0/input',
    historyChange(anthropic.request, withInput({ a: 1, b: 2 }), withInput({ b: 2, a: 1 })),
  ],
  [
    'warning number-spelling /messages/1/content/0/input/a',
    respelled(historyChange(anthropic.request, withInput({ a: 1 }), withInput({ a: 1 })), '"a":1', '"a":1.0'),
  ],
  [
    'error system-changed /system',
    fieldsChange(anthropic.request, { system: 'Help to ride.' }, { system: 'Help to buy.' }),
  ],
  [
    'error system-changed /system/1',
    fieldsChange(anthropic.request, { system: [text('A')] }, { system: [text('A'), text('B')] }),
  ],
  [
    'error system-changed /systemInstruction/parts/0/text',
    fieldsChange(
      onGemini,
      { systemInstruction: { parts: [{ text: 'Help to ride.' }] } },
      { systemInstruction: { parts: [{ text: 'Help to buy.' }] } },
    ),
  ],
  ['error history-edited /messages/2/content', historyChange(chat.request, talk, talk.with(2, user('The fourth.')))],
  ['error history-dropped /messages/1/content', historyChange(chat.request, talk, talk.toSpliced(1, 2))],
  [
    'error history-inserted /messages/2/content',
    historyChange(chat.request, talk, talk.toSpliced(2, 0, system('Be brief.'))),
  ],
  [
    'error history-reordered /messages/1/content',
    historyChange(
      chat.request,
      [talk[0], user('B'), user('C'), ...talk.slice(1)],
      [talk[0], user('C'), user('B'), ...talk.slice(1)],
    ),
  ],
  [
    'warning history-regrouped /messages/0/content/1',
    historyChange(chat.request, [user('A'), user('B')], [user([text('A'), text('B')])]),
  ],
  [
    'warning first-image /messages/2/content/0',
    [anthropic.request(talk.slice(0, 1)), anthropic.request([...talk.slice(0, 2), user([image])])],
  ],
  ['error model-changed /model', fieldsChange(responses.request, {}, { model: 'gpt-6-sol' })],
  [
    'error setting-changed /reasoning/effort',
    fieldsChange(responses.request, { reasoning: { effort: 'low' } }, { reasoning: { effort: 'high' } }),
  ],
  [
    'warning setting-changed /reasoning/effort',
    fieldsChange(responses.request, {}, { reasoning: { effort: 'medium' } }),
  ],
  ['error setting-changed /prompt_cache_key', fieldsChange(responses.request, { prompt_cache_key: 'a' }, {})],
  [
    'error setting-changed /parallel_tool_calls',
    fieldsChange(chat.request, { tools: [chat.tool('a')] }, { tools: [chat.tool('a')], parallel_tool_calls: false }),
  ],
  ['error setting-changed /service_tier', fieldsChange(chat.request, {}, { service_tier: 'flex' })],
  [
    'error setting-changed /response_format',
    fieldsChange(
      chat.request,
      {},
      { response_format: { type: 'json_schema', json_schema: { name: 'answer', schema: {} } } },
    ),
  ],
  ['error setting-changed /text/verbosity', fieldsChange(responses.request, {}, { text: { verbosity: 'low' } })],
  ['error setting-changed /speed', fieldsChange(anthropic.request, {}, { speed: 'fast' })],
  ['error setting-changed /thinking/type', fieldsChange(anthropic.request, {}, { thinking: { type: 'adaptive' } })],
  [
    'error setting-changed /output_config/effort',
    fieldsChange(anthropic.request, {}, { output_config: { effort: 'low' } }),
  ],
  ['warning setting-changed /tool_choice', fieldsChange(anthropic.request, { tool_choice: { type: 'any' } }, {})],
  [
    'warning setting-changed',
    [anthropic.request(talk, {}, []), anthropic.request([...talk, ...more], {}, ['x-2026-01-01'])],
  ],
  [
    'warning setting-changed /generationConfig/thinkingConfig',
    fieldsChange(onGemini, {}, { generationConfig: { thinkingConfig: { thinkingBudget: 0 } } }),
  ],
  ['warning setting-changed /outputConfig/effort', fieldsChange(onConverse, {}, { outputConfig: { effort: 'low' } })],
];

describe('causes', () => {
  test.each(BREAKS)('%s', async (finding, pair) => {
    expect(findingsOf(await checkEntries(pair))).toEqual([`2 ${finding.replace(' ', ' prefix-break ')}`]);
  });

  test('each has a case here', () => {
    const tested = new Set([...BREAKS.map(([finding]) => finding.split(' ')[1]), 'bytes-changed']);
    expect(tested).toEqual(new Set(Object.keys(RULES['prefix-break'].causes ?? {})));
  });

  test('a pair with several differences is one finding, at the first in cache order', async () => {
    const head = (name: string) => ({ systemInstruction: name, ...gemini.tools('a') });
    const pair = [onGemini(talk, head('Help.')), onGemini([...talk.with(2, user('No.')), ...more], head('Sell.'))];
    expect(findingsOf(await checkEntries(pair))).toEqual(['2 error prefix-break system-changed /systemInstruction']);
  });

  test('the fix suits the provider', async () => {
    const fixOf = async (pair: Pair) => (await checkEntries(pair)).runs[0]?.findings[0]?.fix;
    expect(await fixOf(fieldsChange(responses.request, {}, { tools: [responses.tool('a')] }))).toContain(
      'additional_tools',
    );
    expect(await fixOf(fieldsChange(anthropic.request, {}, { tools: [anthropic.tool('a')] }))).toContain(
      'defer_loading',
    );
  });
});

test.each([
  ['timestamp', 'Now: 2027-01-02T09:59:58Z.', 'Now: 2027-01-02T10:00:03Z.'],
  ['timestamp', 'Today is January 31, 2027.', 'Today is February 1, 2027.'],
  ['timestamp', '现在是2027年1月2日 10时15分。', '现在是2027年1月2日 10时16分。'],
  ['timestamp', '今日は2027年1月2日です。', '今日は2027年1月3日です。'],
  ['timestamp', 'At 1798880000.', 'At 1798880042.'],
  ['random-id', 'Trace 0b7e6a52-1c1d-4f0e-9a55-3f2f1f6d8c11', 'Trace 5d1c9e07-77aa-4b3c-8e21-90ab12cd34ef'],
  ['random-id', 'Request req_8fK2a9Xq.', 'Request req_Zp41mmC7.'],
  ['random-id', 'Session 48213377.', 'Session 90415521.'],
  ['random-id', 'Be brief. Request req_8fK2a9Xq.', 'Be brief. Request req_QzpLkwMn.'],
  [undefined, 'The rate is 0.4821337.', 'The rate is 0.9041552.'],
  ['line-order', 'Skills:\n- maps\n- tyres\nBe kind.', 'Skills:\n- tyres\n- maps\nBe kind.'],
  ['line-order', 'Skills: maps, tyres.', 'Skills: tyres, maps.'],
  ['signed-url', 'https://a.example/m.pdf?sig=k3Jd9s', 'https://a.example/m.pdf?sig=P0xw7q'],
  [undefined, 'https://a.example/m.pdf?sig=k3Jd9s', 'https://a.example/n.pdf?sig=P0xw7q'],
  ['billing-line', 'x-anthropic-billing-header: cch=1a;\nHelp.', 'x-anthropic-billing-header: cch=9f;\nHelp.'],
  ['line-endings', 'One.\r\nTwo.', 'One.\nTwo.'],
  ['whitespace', 'One. Two. \n', 'One. Two.'],
  ['reserialised-json', '{"a": 1, "b": 2}', '{"b":2,"a":1}'],
  [undefined, 'Be brief until 10:00.', 'Be kind until 10:00.'],
])('the culprit is %s in %j', async (culprit, before, after) => {
  const { runs } = await checkEntries(
    fieldsChange(responses.request, { instructions: before }, { instructions: after }),
  );
  expect(runs[0]?.findings).toMatchObject([
    { cause: 'system-changed', pointer: '/instructions', culprit, before, after },
  ]);
});

describe('differences that providers ignore', () => {
  const marked = (words: string) => user([text(words, MARKER)]);
  const deferred = (...names: string[]) => ({
    tools: [anthropic.tool('a'), ...names.map((it) => anthropic.tool(it, { defer_loading: true }))],
  });
  const billing = (id: string) => ({ system: [text(`x-anthropic-billing-header: cch=${id};`), text('Help.')] });
  const stored = { type: 'message', id: 'msg_1', ...assistant('Which gear?') };
  const unchanged = fieldsChange(chat.request, {}, {});

  const IGNORED: [kind: string, pair: Pair][] = [
    ['cache-marker', historyChange(anthropic.request, [marked('Hi')], [user([text('Hi')])])],
    [
      'cache-marker',
      [
        converse.request([user([{ text: 'Hi' }, converse.point])]),
        converse.request([
          user([{ text: 'Hi' }]),
          assistant([{ text: 'Yes?' }]),
          user([{ text: 'Bye' }, converse.point]),
        ]),
      ],
    ],
    ['text-shorthand', historyChange(anthropic.request, [user([text('Hi')])], [user('Hi')])],
    ['json-spelling', respelled(unchanged, 'My chain', '\\u004dy chain')],
    ['key-order', historyChange(chat.request, [user('Hi')], [{ content: 'Hi', role: 'user' }])],
    ['unrendered-fields', historyChange(responses.request, talk.with(1, stored), talk)],
    [
      'message-grouping',
      historyChange(anthropic.request, [user([text('A')]), user([text('B')])], [user([text('A'), text('B')])]),
    ],
    [
      'item-reference',
      historyChange(responses.request, talk.with(1, stored), [
        talk[0],
        { type: 'item_reference', id: 'msg_1' },
        ...talk.slice(2),
      ]),
    ],
    ['deferred-tools', fieldsChange(anthropic.request, deferred('b'), deferred('b', 'c'))],
    ['billing-block', fieldsChange(anthropic.request, billing('1'), billing('2'))],
    ['throwaway-tail', historyChange(anthropic.request, [marked('Hi'), user('It is 10:00.')], [marked('Hi')])],
  ];

  test.each(IGNORED)('%s breaks nothing, unless bytes are demanded', async (kind, pair) => {
    const report = await checkEntries(pair);
    expect(report.runs[0]?.requests[1]).toMatchObject({ prefix: 'extends', ignored: [kind] });
    expect(findingsOf(report)).toEqual([]);
    expect(findingsOf(await checkEntries(pair, { bytes: true }))).toEqual(['2 error prefix-break bytes-changed']);
  });

  test.each([
    ['nothing', unchanged],
    [
      'sampling and limits',
      fieldsChange(
        chat.request,
        { model: 'gpt-4.1', temperature: 0 },
        { model: 'gpt-4.1', stream: true, max_tokens: 9, metadata: { a: 'b' } },
      ),
    ],
    ["OpenAI's tool_choice", fieldsChange(responses.request, { tool_choice: 'required' }, { tool_choice: 'none' })],
    [
      'a default that is spelled out',
      fieldsChange(anthropic.request, {}, { output_config: { effort: 'high' }, tool_choice: { type: 'auto' } }),
    ],
  ])('a change of %s leaves the prefix byte-identical', async (_, pair) => {
    const report = await checkEntries(pair, { bytes: true });
    expect([report.runs[0]?.requests[1]?.ignored, findingsOf(report)]).toEqual([[], []]);
  });

  test('a cloud platform reads the billing block', async () => {
    const url = 'https://bedrock-mantle.us-east-1.api.aws/anthropic/v1/messages';
    const pair = fieldsChange((...args) => ({ ...anthropic.request(...args), url }), billing('1'), billing('2'));
    expect(findingsOf(await checkEntries(pair))).toEqual(['2 error prefix-break system-changed /system/0/text']);
  });
});

describe('where only markers cache', () => {
  const edited = talk.with(2, user('The fourth.'));
  test.each([
    ['after the last marker is a warning', { system: [text('Help.', MARKER)] }, 'warning'],
    ['before the top-level marker is an error', MARKER, 'error'],
    ['with no marker at all is an error', {}, 'error'],
  ])('an edit %s', async (_, fields, severity) => {
    expect(findingsOf(await checkEntries(historyChange(anthropic.request, talk, edited, fields)))).toEqual([
      `2 ${severity} prefix-break history-edited /messages/2/content`,
    ]);
  });

  test('a prefill after the marker is a throwaway', async () => {
    const ask = (question: string, ...history: unknown[]) =>
      anthropic.request([...history, user([text(question, MARKER)]), assistant('{')], { model: 'claude-sonnet-4-5' });
    const talk = [1, 2, 3, 4].flatMap((order) => [
      user(`What has become of my order number ${order}?`),
      assistant(`{"order":${order},"state":"on its way"}`),
    ]);
    const report = await checkEntries([0, 2, 4, 6].map((at) => ask(talk[at].content as string, ...talk.slice(0, at))));
    expect(report.runs[0].requests[3]).toMatchObject({
      prefix: 'extends',
      ignored: ['cache-marker', 'text-shorthand', 'throwaway-tail'],
    });
    expect(findingsOf(report)).toEqual([]);
  });

  test('a tail that carried the marker is no throwaway', async () => {
    const pair = historyChange(anthropic.request, [user('Hi'), user([text('It is 10:00.', MARKER)])], [user('Hi')]);
    expect(findingsOf(await checkEntries(pair))).toEqual([
      '2 error prefix-break history-dropped /messages/1/content/0',
    ]);
  });
});

describe('deferred-tools-changed', () => {
  const entry = (name: string, description = '') => anthropic.tool(name, { description, defer_loading: true });
  test.each([
    ['tool-changed /tools/1/description', [entry('b')], [entry('b', 'New.')]],
    ['tool-removed /tools/1', [entry('b'), entry('c')], [entry('c')]],
    ['tools-reordered /tools/1', [entry('b'), entry('c')], [entry('c'), entry('b')]],
    ['first-deferred /tools/1', [], [entry('b')]],
  ])('%s', async (finding, before, after) => {
    const pair = fieldsChange(
      anthropic.request,
      { tools: [anthropic.tool('a'), ...before] },
      { tools: [anthropic.tool('a'), ...after] },
    );
    expect(findingsOf(await checkEntries(pair))).toEqual([`2 warning deferred-tools-changed ${finding}`]);
  });

  test('on OpenAI the model reads deferred entries, so a new one breaks the prefix', async () => {
    const tools = [{ type: 'tool_search' }, ...['a', 'b'].map((it) => responses.tool(it, { defer_loading: true }))];
    const pair = fieldsChange(responses.request, { tools: tools.slice(0, 2) }, { tools });
    expect(findingsOf(await checkEntries(pair))).toEqual(['2 error prefix-break tool-added /tools/2']);
  });
});

test('another role before the same long text loses all of that text', async () => {
  const developer = { role: 'developer', content: LONG_TEXT };
  const entries = [chat.request([system(LONG_TEXT), ...talk]), chat.request([developer, ...talk, ...more])];
  const [run] = (await checkEntries(entries)).runs;
  expect(run.findings).toMatchObject([{ cause: 'system-changed', lost: { share: 1 } }]);
});
