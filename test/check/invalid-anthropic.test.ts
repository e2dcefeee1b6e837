import { describe, expect, test } from 'vitest';
import { BETAS } from '../../src/formats/anthropic/betas';
import { anthropic, assistant, type Fields, MARKER, system, text, turns, URLS, user } from '../support/traffic';
import { closed, many, propertiesOf, refusalsOf, sentTo, testRefusals } from '../support/traffic-refusals';

const { request, tool, call, result, addition, definition, search } = anthropic;
const hi = user('Hi');
const called = assistant([call('t1')]);
const deferred = (name: string, more: Fields = {}) => tool(name, { defer_loading: true, ...more });
const withTools = (...tools: unknown[]) => request([hi], { tools });
const withFields = (fields: Fields, betas?: string[]) => request([hi], fields, betas);
const answering = (...content: unknown[]) =>
  request([hi, called, user(content)], { tools: [tool('a'), deferred('b')] });
const changing = (blocks: unknown[], model = 'claude-opus-5-5', betas?: string[]) =>
  request([hi, system(blocks)], { model, tools: [tool('a'), deferred('b')] }, betas);
const serverCall = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: {} };
const serverResult = { type: 'web_search_tool_result', tool_use_id: 'srvtoolu_1', content: [] };
const reference = { type: 'tool_reference', tool_name: 'b' };
const effort = system([], { output_config: { effort: 'low' } });
const thinking = (words = 'Hm.') => ({ type: 'thinking', thinking: words, signature: 'signed' });

describe('calls and results', () => {
  const running = [
    hi,
    called,
    user([result('t1', 'Started.', { status: 'running' })]),
    assistant('Waiting.'),
    user([result('t1')]),
  ];
  const unresolved = (...content: unknown[]) => request([hi, assistant([serverCall, call('t1')]), user(content)]);
  testRefusals([
    [
      'a call with no result',
      'error missing-result /messages/1/content/0',
      answering(text('Well?')),
      answering(result('t1')),
    ],
    [
      'a result with no call',
      'error orphan-result /messages/2/content/1',
      answering(result('t1'), result('t2')),
      answering(result('t1')),
    ],
    [
      'adjacent messages of one role are one turn',
      ['error missing-result /messages/1/content/0', 'error orphan-result /messages/4/content/0'],
      request([hi, called, user('Well?'), assistant('Wait.'), user([result('t1')])]),
      request([hi, called, assistant([call('t2')]), user([result('t1')]), user([result('t2')])]),
    ],
    [
      'text before a result',
      'error result-not-first /messages/2/content/1',
      answering(text('See:'), result('t1')),
      request([hi, called, effort, user([result('t1'), text('See.')])]),
    ],
    [
      'text while a server call is open',
      'error result-not-alone /messages/2/content/1',
      unresolved(result('t1'), text('And?')),
      unresolved(result('t1')),
    ],
    [
      "a result for the server's call",
      'error tool-result-shape /messages/2/content/0',
      request([hi, assistant([serverCall]), user([result('srvtoolu_1')])]),
      request([hi, assistant([serverCall, serverResult]), hi]),
    ],
    [
      'a reference beside text',
      'error tool-result-shape /messages/2/content/0',
      answering(result('t1', [reference, text('Found.')])),
      answering(result('t1', [reference])),
    ],
    [
      'an empty result, only if it is an error',
      'error empty-content /messages/2/content/0',
      answering(result('t1', [], { is_error: true })),
      answering(result('t1', [])),
    ],
    [
      'status beside is_error',
      'error tool-result-shape /messages/2/content/0',
      answering(result('t1', 'x', { status: 'failed', is_error: true })),
      answering(result('t1', 'x', { is_error: true })),
    ],
    [
      'a running result with no wait tool',
      'error missing-wait-tool /messages/2/content/0',
      request(running),
      request(running, { tools: [{ type: 'wait_20261101', name: 'wait' }] }),
    ],
  ]);

  test('a fault that is carried along is reported once', async () => {
    const history = [hi, called, ...turns('Well?', 'Sorry.', 'Go on.')];
    expect(await refusalsOf([request(history.slice(0, 3)), request(history)])).toEqual([
      'error missing-result /messages/1/content/0',
    ]);
  });

  test.each([
    ['https://openrouter.ai/api/v1/messages', 'anthropic/claude-opus-4.8'],
    ['https://api.deepseek.com/anthropic/v1/messages', 'claude-opus-4-8'],
  ])('on %s a rule only warns', async (url, model) => {
    expect(await refusalsOf(sentTo(url, request([hi, called, hi], { model })))).toEqual([
      'warning missing-result /messages/1/content/0',
    ]);
  });
});

describe('tools', () => {
  const strict = (input_schema: unknown, name = 'a') => tool(name, { strict: true, input_schema });
  const fine = withTools(strict(closed({ a: { type: 'array', minItems: 1 } })));
  const toolset = { type: 'mcp_toolset', mcp_server_name: 'a', default_config: { defer_loading: true } };
  const optional = (count: number) => withTools(strict(closed(propertiesOf(count), { required: [] })));
  const unions = (count: number) => withTools(strict(closed(propertiesOf(count, { type: ['string', 'null'] }))));
  const node = (next: unknown) =>
    withTools(strict(closed({ a: { $ref: '#/$defs/n' } }, { $defs: { n: closed({ next }) } })));
  testRefusals([
    [
      'two of one name',
      'error duplicate-tool /tools/1',
      withTools(tool('a'), tool('a')),
      withTools(tool('a'), toolset),
    ],
    ['a dot in a name', 'error tool-name /tools/0', withTools(tool('a.b')), withTools(tool('a-b'))],
    ['a long name', 'error tool-name /tools/0', withTools(tool('a'.repeat(129))), withTools(tool('a'.repeat(128)))],
    [
      'all deferred',
      'error all-tools-deferred /tools',
      withFields({ tools: [deferred('a')] }, []),
      withTools(search, deferred('a')),
    ],
    [
      'all deferred under the inline-tools beta',
      'warning all-tools-deferred /tools',
      withFields({ tools: [deferred('a')] }, [BETAS.inlineTools]),
      withTools({ ...toolset, configs: { b: { defer_loading: false } } }),
    ],
    [
      'too many deferred',
      'error too-many-tools /tools',
      withTools(search, ...many(10_001, (i) => deferred(`t${i}`))),
      withTools(search, ...many(10_000, (i) => deferred(`t${i}`))),
    ],
    [
      'a reference to an undeclared tool',
      'error unknown-tool-reference /messages/1/content/0',
      changing([addition('c')]),
      changing([definition(deferred('c')), addition('c')]),
    ],
    [
      'the same in a result',
      'error unknown-tool-reference /messages/2/content/0/content/0',
      answering(result('t1', [{ ...reference, tool_name: 'c' }])),
      answering(result('t1', [reference])),
    ],
    [
      'a definition under the name of another type',
      'error tool-definition /messages/1/content/0',
      changing([definition({ type: 'web_search_20260209', name: 'a' })]),
      changing([definition(tool('a'))]),
    ],
    [
      'over 4 MB of definitions',
      ['error tool-definition /messages/1/content/0', 'error context-window /messages/1/content/0'],
      changing([definition(tool('c', { description: 'x '.repeat(2 ** 21) }))]),
      changing([definition(tool('c'))]),
    ],
    ['an open strict object', 'error strict-schema /tools/0/input_schema', withTools(strict({ type: 'object' })), fine],
    [
      'the same on a model whose limits are not known',
      'warning strict-schema /tools/0/input_schema',
      withFields({ model: 'claude-opus-5-6', tools: [strict({ type: 'object' })] }),
      fine,
    ],
    [
      'a numeric bound',
      'error strict-schema /tools/0/input_schema/properties/a/minimum',
      withTools(strict(closed({ a: { minimum: 0 } }))),
      withTools(strict(closed({ minimum: {} }))),
    ],
    [
      'minItems above 1',
      'error strict-schema /tools/0/input_schema/properties/a/minItems',
      withTools(strict(closed({ a: { minItems: 2 } }))),
      fine,
    ],
    ['recursion', 'error strict-schema /tools/0/input_schema', node({ $ref: '#/$defs/n' }), node({ type: 'string' })],
    [
      '21 strict tools',
      'error strict-limits /tools',
      withTools(...many(21, (i) => strict(closed({}), `t${i}`))),
      withTools(...many(20, (i) => strict(closed({}), `t${i}`))),
    ],
    ['25 optional parameters', 'error strict-limits /tools', optional(25), optional(24)],
    ['17 unions', 'error strict-limits /tools', unions(17), unions(16)],
  ]);
});

describe('markers', () => {
  const marked = (count: number, more: Fields = {}) =>
    request([user(many(count, (i) => text(`Part ${i}.`, MARKER)))], more);
  const hour = { cache_control: { type: 'ephemeral', ttl: '1h' } };
  const invoke = (model: string) =>
    sentTo(
      `${URLS.bedrock}/anthropic.${model}/invoke`,
      withFields({ anthropic_version: 'bedrock-2023-05-31', ...MARKER }),
    );
  testRefusals([
    [
      'on a deferred tool',
      'error deferred-tool-marked /tools/1/cache_control',
      withTools(search, deferred('a', MARKER)),
      withTools(tool('b', MARKER), deferred('a')),
    ],
    [
      'on a deferred definition',
      'error marker-position /messages/1/content/0',
      changing([definition(deferred('c', MARKER))]),
      changing([definition(tool('c', MARKER))]),
    ],
    [
      'on an addition and its definition',
      'error marker-position /messages/1/content/0',
      changing([{ ...definition(tool('c', MARKER)), ...MARKER }]),
      changing([{ ...definition(tool('c')), ...MARKER }]),
    ],
    [
      'on thinking',
      'error marker-position /messages/1/content/0',
      request([hi, assistant([{ ...thinking(), ...MARKER }, text('So.')]), hi]),
      request([hi, assistant([thinking(), text('So.')]), hi]),
    ],
    ['five', 'error too-many-breakpoints /messages/0/content/4/cache_control', marked(5), marked(4)],
    ['four and the top-level one', 'error too-many-breakpoints /cache_control', marked(4, MARKER), marked(3, MARKER)],
    [
      'an hour after five minutes',
      'error marker-lifetime-order /system/0/cache_control',
      withFields({ system: [text('A', hour)], tools: [tool('a', MARKER)] }),
      withFields({ system: [text('A', MARKER)], tools: [tool('a', hour)] }),
    ],
    [
      'two lifetimes for the last block',
      'error marker-lifetime-order /messages/0/content/0/cache_control',
      request([user([text('A', hour)])], MARKER),
      request([user([text('A', hour)])], hour),
    ],
    [
      'at the top level on legacy Bedrock',
      'error unsupported-on-model /cache_control',
      invoke('claude-opus-4-6-v1'),
      invoke('claude-opus-4-8'),
    ],
  ]);
});

describe('system messages', () => {
  const note = system('Be brief.');
  const paused = (message: unknown) =>
    request([hi, assistant([serverCall, serverResult]), message], { tools: [tool('a'), deferred('b')] });
  const cleared = (content: unknown, more: Fields = {}) =>
    request([hi, system(content, { clear_at: 'next_user_message', ...more })], { tools: [tool('a')] });
  testRefusals([
    ['first', 'error system-message-position /messages/0/content', request([note, hi]), request([effort, hi])],
    [
      'after the assistant',
      'error system-message-position /messages/2/content',
      request([hi, assistant('Yes?'), note]),
      request([hi, note, note, assistant('Yes?'), hi]),
    ],
    [
      'before the user',
      'error system-message-position /messages/1/content',
      request([hi, note, hi]),
      request([hi, effort, hi]),
    ],
    [
      'a tool change after a paused turn',
      'error system-message-position /messages/2/content/0',
      paused(system([addition('b')])),
      paused(note),
    ],
    [
      'clear_at with a tool change',
      'error clear-at-content /messages/1/content/0',
      cleared([addition('a')]),
      cleared('Be brief.'),
    ],
    [
      'clear_at with a marker',
      'error clear-at-content /messages/1/content/0',
      cleared([text('A', MARKER)]),
      cleared([text('A')]),
    ],
    [
      'clear_at with output_config',
      'error clear-at-content /messages/1/output_config',
      cleared('A', { output_config: { effort: 'low' } }),
      cleared('A'),
    ],
  ]);
});

describe('betas and models', () => {
  const needs = (
    title: string,
    pointer: string,
    history: unknown[],
    fields: Fields,
    beta: string,
  ): Parameters<typeof testRefusals>[0][number] => {
    const all = { model: 'claude-opus-5-5', tools: [tool('a')], ...fields };
    return [
      `${title} with no beta`,
      `error missing-beta ${pointer}`,
      request(history, all, []),
      request(history, all, [beta]),
    ];
  };
  const on = (model: string, fields: Fields = {}, history: unknown[] = [hi]) =>
    request(history, { model: `claude-${model}`, ...fields });
  const invoke = (anthropic_beta?: string[]) =>
    sentTo(
      `${URLS.bedrock}/anthropic.claude-opus-4-8/invoke`,
      request([hi, system([addition('a')])], {
        anthropic_version: 'bedrock-2023-05-31',
        anthropic_beta,
        tools: [tool('a')],
      }),
    );
  const forced = { tool_choice: { type: 'any' } };
  const enabled = { max_tokens: 2048, thinking: { type: 'enabled', budget_tokens: 1024 } };
  const adaptive = { thinking: { type: 'adaptive' } };
  const prefill = [hi, assistant('{')];
  testRefusals([
    needs('a reference', '/messages/1/content/0', [hi, system([addition('a')])], {}, BETAS.toolChanges),
    needs('a removal', '/messages/1/content/0', [hi, system([anthropic.removal('a')])], {}, BETAS.inlineTools),
    needs('a definition', '/messages/1/content/0', [hi, system([definition(tool('c'))])], {}, BETAS.inlineTools),
    needs('clear_at', '/messages/1/clear_at', [hi, system('A', { clear_at: 'next_user_message' })], {}, BETAS.clearAt),
    needs('a change of effort', '/messages/1/output_config', [hi, effort], {}, BETAS.outputConfig),
    needs(
      'block_binding',
      '/thinking/block_binding',
      [hi],
      { thinking: { type: 'adaptive', block_binding: {} } },
      BETAS.thinkingBinding,
    ),
    needs('a thread', '/thread', [hi], { thread: { type: 'create' } }, BETAS.threads),
    needs('compaction', '/compaction', [hi], { compaction: {} }, BETAS.compaction),
    needs(
      'context_management',
      '/context_management',
      [hi],
      { context_management: { edits: [] } },
      'context-management-2025-06-27',
    ),
    [
      'headers that were not recorded are not judged',
      'error missing-beta /messages/1/content/0',
      changing([addition('b')], undefined, []),
      changing([addition('b')]),
    ],
    [
      'InvokeModel shows its betas in the body',
      'error missing-beta /messages/1/content/0',
      invoke(),
      invoke([BETAS.toolChanges]),
    ],
    [
      'tool changes',
      'error unsupported-on-model /messages/1/content/0',
      changing([addition('b')], 'claude-opus-4-7'),
      changing([addition('b')], 'claude-sonnet-5-6'),
    ],
    [
      'a definition where only references are known',
      'warning unsupported-on-model /messages/1/content/0',
      changing([definition(tool('c'))], 'claude-opus-4-8'),
      changing([definition(tool('c'))]),
    ],
    [
      'the system role',
      'error unsupported-on-model /messages/1/content',
      on('sonnet-4-6', {}, [hi, system('A')]),
      on('opus-4-8', {}, [hi, system('A')]),
    ],
    [
      'the system role where it is ignored',
      'warning unsupported-on-model /messages/1/content',
      on('sonnet-5', {}, [hi, system('A')]),
      on('sonnet-5-5', {}, [hi, system('A')]),
    ],
    [
      'tool search',
      'error unsupported-on-model /tools/0',
      on('opus-4-1', { tools: [search] }),
      on('haiku-4-5', { tools: [search] }),
    ],
    ['a forced call', 'error unsupported-on-model /tool_choice', on('opus-5-5', forced), on('haiku-5-5', forced)],
    [
      'a forced call while thinking',
      'error unsupported-on-model /tool_choice',
      on('opus-4-6', { ...forced, ...enabled }),
      on('opus-4-6', { ...forced, ...adaptive }),
    ],
    [
      'a prefill',
      'error unsupported-on-model /messages/1/content',
      on('opus-4-6', {}, prefill),
      on('opus-4-5', {}, prefill),
    ],
    [
      'a prefill after thinking, unlike a paused turn',
      'error unsupported-on-model /messages/1/content/1',
      request([hi, assistant([thinking(), text('{')])]),
      request([hi, assistant([serverCall, serverResult, text('So')])]),
    ],
    [
      'thinking with a budget',
      'error unsupported-on-model /thinking/type',
      on('opus-4-7', enabled),
      on('opus-4-6', enabled),
    ],
    [
      'adaptive thinking',
      'error unsupported-on-model /thinking/type',
      on('opus-4-5', adaptive),
      on('opus-4-6', adaptive),
    ],
    [
      'compaction beside context_management',
      'error conflicting-state /compaction',
      withFields({ compaction: {}, context_management: {} }),
      withFields({ compaction: {} }),
    ],
  ]);
});

describe('thinking after an edit', () => {
  const turn = (words?: string) => [assistant([thinking(words), call('toolu_0001')]), user([result('toolu_0001')])];
  const edited = (model: string, more: Fields = {}) => [
    request([hi], { model, system: 'Help to ride.' }),
    request([hi, ...turn()], { model, system: 'Help to buy.', ...more }),
  ];
  const bound = { model: 'claude-fable-5-2' };
  const marked = user([text('Hi', MARKER)]);
  const ordered = (properties: Fields) => ({
    ...bound,
    tools: [tool('a', { input_schema: { type: 'object', properties } })],
  });
  const AFTER_EDIT = 'thinking-after-edit /messages/1/content/0';
  testRefusals([
    [
      'altered text',
      'error thinking-altered /messages/1/content/0',
      [request([hi, ...turn()]), request([hi, ...turn('Hm')])],
      [request([hi, ...turn()]), request([hi, ...turn()])],
    ],
    [
      'bound on every account',
      `error ${AFTER_EDIT}`,
      edited(bound.model),
      edited(bound.model, {
        thinking: { type: 'adaptive', block_binding: { prefix_mismatch_behavior: 'drop_block' } },
      }),
    ],
    ['bound on newer accounts', `warning ${AFTER_EDIT}`, edited('claude-opus-5-5'), edited('claude-opus-5')],
    [
      'a new property, unlike a new order',
      `error ${AFTER_EDIT}`,
      [request([hi], ordered({ a: {} })), request([hi, ...turn()], ordered({ b: {} }))],
      [request([hi], ordered({ a: {}, b: {} })), request([hi, ...turn()], ordered({ b: {}, a: {} }))],
    ],
    [
      'a dropped tail, which the cache ignores',
      `error ${AFTER_EDIT}`,
      [request([marked, user('Note.')], bound), request([marked, ...turn()], bound)],
      [request([marked], bound), request([hi, ...turn()], bound)],
    ],
  ]);
});
