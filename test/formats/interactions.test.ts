import { describe, expect, test } from 'vitest';
import { diff, simulate } from '../../src/index';
import { folderWith } from '../support/cli';
import { lastBody, mixed, tool as scenarioTool, findingsOf as simulatedFindings } from '../support/scenarios';
import { checkEntries, type Fields, findingsOf, jsonLines, linksOf, SCHEMA, text } from '../support/traffic';

const URL = 'https://generativelanguage.googleapis.com/v1beta/interactions';
const TARGET = 'google-interactions:gemini-3.8-flash';

const tool = (name: string, more: Fields = {}) => ({ type: 'function', name, parameters: SCHEMA, ...more });
const ask = { type: 'user_input', content: [text('Refund order 7.')] };
const say = (words: string) => ({ type: 'model_output', content: [text(words)] });
const call = (id: string, name = 'get_order', args: unknown = {}) => ({
  type: 'function_call',
  id,
  name,
  arguments: args,
});
const result = (call_id: string, value: unknown = 'Shipped.') => ({ type: 'function_result', call_id, result: value });
const change = (fields: Fields) => ({ type: 'system_input', ...fields });
const request = (input: unknown, more: Fields = {}) => ({
  url: URL,
  body: { model: 'gemini-2.5-flash', system_instruction: 'Help.', tools: [tool('get_order')], input, ...more },
});
const events = (...list: Fields[]) =>
  list.map((it) => `event: ${it.event_type}\ndata: ${JSON.stringify(it)}\n\n`).join('');

describe('simulate', () => {
  test('adds hidden tools in place, and keeps the prefix', async () => {
    const [run] = (await simulate(mixed({ targets: [TARGET] }))).runs;
    expect(simulatedFindings(run)).toEqual([]);
    expect(run.requests.map(({ prefix }) => prefix)).toEqual(['first', 'extends', 'extends', 'extends', 'extends']);
    expect(run.tools.map(({ name, declared }) => [name, declared?.channel])).toEqual([
      ['issue_refund', 'added_tools'],
      ['get_weather', 'added_tools'],
    ]);
  });

  test.each([
    ['auto', 'server', 'thought tool_search_call tool_search_result function_call'],
    ['client', 'client', 'thought function_call tool_search_result thought'],
  ])('with native search set to %s, defers what is searchable', async (tool_search, search, steps) => {
    const scenario = mixed({ tool_search, targets: [{ model: TARGET, profile: { native_tool_search: true } }] });
    const [run] = (await simulate(scenario)).runs;
    expect([run.search, simulatedFindings(run)]).toEqual([search, []]);
    expect(run.tools.find(({ name }) => name === 'get_weather')).toMatchObject({
      declared: { channel: 'tools_deferred' },
      available: { channel: 'search_result' },
    });
    expect(
      lastBody(scenario)
        .input.slice(1, 5)
        .map(({ type }) => type)
        .join(' '),
    ).toBe(steps);
  });
});

describe('the prefix', () => {
  const later = [call('c1'), result('c1')];

  test.each([
    ['a string', 'Refund order 7.'],
    ['one content', text('Refund order 7.')],
    ['a list of contents', [text('Refund order 7.')]],
    ['a turn with a role', [{ role: 'user', content: 'Refund order 7.' }]],
  ])('%s reads as a user_input step does', async (_, input) => {
    const report = await checkEntries([request(input), request([ask, ...later])]);
    expect([linksOf(report), findingsOf(report)]).toEqual([['1 first', '2 extends 1'], []]);
  });

  test.each([
    [{ system_instruction: 'Help!' }, 'error prefix-break system-changed /system_instruction'],
    [{ tools: [tool('get_order'), tool('track')] }, 'error prefix-break tool-added /tools/1'],
    [
      { generation_config: { thinking_level: 'low' } },
      'warning prefix-break setting-changed /generation_config/thinking_level',
    ],
    [{ generation_config: { max_output_tokens: 9 }, labels: { a: 'b' } }, undefined],
  ])('%j', async (fields, finding) => {
    const report = await checkEntries([request([ask]), request([ask, ...later], fields)]);
    expect(findingsOf(report)).toEqual(finding ? [`2 ${finding}`] : []);
  });

  test.each([
    ['a string and one text content are the same', 'Shipped.', [text('Shipped.')], 0],
    ['every key of an object counts', { headers: { a: 1 } }, { headers: { a: 2 } }, 1],
    ['so does every element of a list of data', [{ annotations: 1 }], [{ annotations: 2 }], 1],
  ])('in a result, %s', async (_, before, after, breaks) => {
    const report = await checkEntries([
      request([ask, call('8f3k2a7q'), result('8f3k2a7q', before)]),
      request([ask, call('8f3k2a7q'), result('8f3k2a7q', after), say('Sent.'), ask]),
    ]);
    expect(findingsOf(report).filter((it) => it.includes('error prefix-break'))).toHaveLength(breaks);
  });

  test('bodies are recognised without their URL', async () => {
    const bodies = [
      { model: 'gemini-2.5-flash', input: 'Refund order 7.' },
      { model: 'gemini-2.5-flash', input: [ask, ...later] },
    ];
    const report = await checkEntries(bodies);
    expect(linksOf(report)).toEqual(['1 first', '2 extends 1']);
  });
});

describe('gated tools', () => {
  const scenario = { capabilities: [{ id: 'refunds', tools: ['issue_refund'] }] };
  const loader = tool('load_capability');
  const refund = tool('issue_refund');
  const deferred = { ...refund, defer_loading: true };
  const load = [call('c1', 'load_capability', { id: 'refunds' }), result('c1')];
  const added = change({ added_tools: [refund] });
  const server = { type: 'mcp_server', name: 'shop', allowed_tools: [{ tools: ['issue_refund'] }] };

  test.each<[string, unknown[], unknown[], unknown[], string?]>([
    ['added after the load', [], [], [added]],
    ['added through an MCP server', [], [], [change({ added_tools: [server] })]],
    ['deferred, then added', [deferred], [], [added]],
    ['added before the load', [], [added], [], '1 error gated-tool-exposed callable /input/1/added_tools/0'],
    ['never added', [], [], [], '2 error gated-tool-missing'],
    ['added, then removed', [], [], [added, change({ removed_tools: [refund] })], '2 error gated-tool-missing'],
    [
      'removed until the load',
      [refund],
      [change({ removed_tools: [refund] })],
      [added],
      '1 warning gated-tool-named held-back /tools/1',
    ],
    [
      'deferred beside a server search',
      [deferred, { type: 'tool_search' }],
      [],
      [added],
      '1 error gated-tool-exposed searchable /tools/1',
    ],
    [
      'deferred with a short description',
      [{ ...deferred, short_description: 'Pays back.' }],
      [],
      [added],
      '1 warning gated-tool-named deferred-entry /tools/1',
    ],
  ])('%s', async (_, declared, before, after, finding) => {
    const fields = { tools: [loader, ...declared] };
    const entries = [request([ask, ...before], fields), request([ask, ...before, ...load, ...after], fields)];
    expect(findingsOf(await checkEntries(entries, { scenario }))).toEqual(
      finding ? [expect.stringContaining(finding)] : [],
    );
  });

  test('a load is followed through a streamed response that the server holds', async () => {
    const piece = (part: string) => ({
      event_type: 'step.delta',
      index: 0,
      delta: { type: 'arguments_delta', arguments: part },
    });
    const response = events(
      { event_type: 'interaction.created', interaction: { id: 'i1' } },
      { event_type: 'step.start', index: 0, step: call('c1', 'load_capability') },
      piece('{"id":"ref'),
      piece('unds"}'),
      { event_type: 'interaction.completed', interaction: { id: 'i1', status: 'requires_action' } },
    );
    const findingsAfter = async (...input: unknown[]) => {
      const fields = { tools: [loader] };
      const entries = [
        { ...request([ask], fields), response },
        request(input, { ...fields, previous_interaction_id: 'i1' }),
      ];
      return findingsOf(await checkEntries(entries, { scenario }));
    };
    expect(await findingsAfter(result('c1'), added)).toEqual([]);
    expect(await findingsAfter(result('c1'))).toEqual([expect.stringContaining('2 error gated-tool-missing')]);
  });
});

describe('responses', () => {
  const usage = { total_input_tokens: 5000, total_cached_tokens: 4096 };

  test.each([
    ['whole', { id: 'i1', steps: [say('Hi.')], usage }],
    [
      'streamed',
      events(
        { event_type: 'step.stop', index: 0, usage: { total_input_tokens: 1 } },
        { event_type: 'interaction.completed', interaction: { usage } },
      ),
    ],
    ['streamed, and cut off before its end', events({ event_type: 'step.stop', index: 0, usage })],
  ])('usage is read: %s', async (_, response) => {
    const report = await checkEntries([{ ...request([ask], { store: false }), response }]);
    expect(report.runs[0].requests[0].usage).toEqual({ input_tokens: 5000, cached_tokens: 4096 });
  });

  test('ids say which chain goes on, and the server keeps no system instruction', async () => {
    const report = await checkEntries([
      { ...request('Where is order 7?'), response: { id: 'i1', steps: [call('c1')] } },
      { ...request('Do you sell bells?'), response: { id: 'i2', steps: [say('Yes.')] } },
      request([result('c1')], { previous_interaction_id: 'i1' }),
      request('Two, please.', { previous_interaction_id: 'i2', system_instruction: undefined }),
    ]);
    expect(linksOf(report)).toEqual(['1 first', '2 first', '3 continues 1', '4 breaks 2']);
    expect(findingsOf(report)).toEqual(['4 error prefix-break system-changed /system_instruction']);
  });
});

describe('what the API refuses', () => {
  const signed = { type: 'thought', signature: 'c2ln' };
  const unsigned = { type: 'thought', summary: [text('Hm.')] };
  const step = [call('c1'), result('c1')];

  test.each<[string, unknown[], string?]>([
    ['a signed thought before two calls', [signed, call('c1'), call('c2'), result('c2'), result('c1')]],
    ['a signature on the call itself', [{ ...call('c1'), signature: 'c2ln' }, result('c1')]],
    ['an unsigned call of an earlier turn', [...step, say('Sent.'), ask]],
    ['a thought that lost its signature', [unsigned, ...step], 'error missing-thought-signature /input/1'],
    ['no thought', step, 'warning missing-thought-signature /input/1'],
    ['a turn of generateContent', [{ role: 'model', parts: [{ text: 'Hi.' }] }], 'error message-shape /input/1/parts'],
    ['a result for no call', [result('c1')], 'error orphan-result /input/1'],
    ['a call with no result', [signed, call('c1'), ask], 'warning missing-result /input/2'],
    [
      'arguments as text',
      [signed, call('c1', 'get_order', '{}'), result('c1')],
      'error message-shape /input/2/arguments',
    ],
    ['a result with no value', [signed, call('c1'), result('c1', null)], 'error message-shape /input/3'],
    [
      'a result inside user_input',
      [signed, call('c1'), { ...ask, content: [result('c1')] }],
      'error message-shape /input/3/content/0',
    ],
  ])('%s', async (_, steps, finding) => {
    const report = await checkEntries([request([ask, ...steps], { model: 'gemini-3-flash-preview' })]);
    const refusals = findingsOf(report).filter((it) => it.includes('invalid-request'));
    expect(refusals).toEqual(finding ? [`1 ${finding.replace(' ', ' invalid-request ')}`] : []);
  });

  test.each([
    [{ tools: [{ functionDeclarations: [{ name: 'get_order' }] }] }, 'error invalid-request tool-schema /tools/0'],
    [{ tools: [{ type: 'function', function: { name: 'get_order' } }] }, 'error invalid-request tool-name /tools/0'],
    [
      { generation_config: { tool_choice: { allowed_tools: { tools: ['track'] } } } },
      'warning invalid-request unknown-tool-reference /generation_config/tool_choice',
    ],
  ])('%j', async (fields, finding) => {
    expect(findingsOf(await checkEntries([request([ask], fields)]))).toContain(`1 ${finding}`);
  });
});

test('diff names a changed tool that the history adds', async () => {
  const withDescription = (description: string) =>
    mixed({
      targets: [TARGET],
      capabilities: [{ id: 'refunds', tools: [scenarioTool('issue_refund', { description })] }],
    });
  const folder = folderWith({
    'a.scenario.json': withDescription('Pays.'),
    'b.scenario.json': withDescription('Pays back.'),
  });
  const { changes } = await diff(`${folder}/a.scenario.json`, `${folder}/b.scenario.json`);
  expect(changes).toMatchObject([{ kind: 'tool-changed', message: expect.stringContaining('issue_refund') }]);
});

test("an MCP server's key stays out of a diff, and its rotation is no change", async () => {
  const log = (key: string) => {
    const server = {
      type: 'mcp_server',
      name: 'shop',
      url: `https://mcp.example/mcp?key=${key}`,
      headers: { Authorization: key },
    };
    return jsonLines([request([ask, change({ added_tools: [server] })], { tools: [{ ...server, name: 'stock' }] })]);
  };
  const folder = folderWith({ 'a.jsonl': log('secret-one'), 'b.jsonl': log('secret-two') });
  const report = await diff(`${folder}/a.jsonl`, `${folder}/b.jsonl`);
  expect(report.changes).toEqual([]);
  expect(JSON.stringify(report)).not.toContain('secret-');
});
