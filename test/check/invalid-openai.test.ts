import { describe } from 'vitest';
import { assistant, chat, type Fields, responses, system, user } from '../support/traffic';
import { closed, many, propertiesOf, sentTo, testRefusals } from '../support/traffic-refusals';

const hi = user('Hi');
const open = { type: 'object', properties: {} };
const AZURE = 'https://shop.openai.azure.com/openai/v1';

describe('Responses', () => {
  const { request, tool, call, result, added, update } = responses;
  const items = (...input: unknown[]) => request([hi, ...input]);
  const withTools = (...tools: unknown[]) => request([hi], { tools });
  const deferred = tool('a', { defer_loading: true });
  const serverSearch = { type: 'tool_search' };
  const clientSearch = { ...serverSearch, execution: 'client', description: 'Find tools.' };
  const searchCall = { type: 'tool_search_call', execution: 'client', call_id: 's1' };
  const namespace = (...tools: unknown[]) => ({ type: 'namespace', name: 'n', tools });
  const calling = (tools: unknown[], before: unknown[], more: Fields = {}) =>
    request([hi, ...before, call('c1', 'a', more), result('c1')], { tools });
  const reasoning = { type: 'reasoning', id: 'rs_1', summary: [] };
  const effort = update({ reasoning: { effort: 'high' } });
  const named = (name: string) => ({ type: 'function', name });
  const changing = (tools: Fields) => items(update({ tools }));
  const strict = (parameters: unknown) => withTools(tool('a', { strict: true, parameters }));
  const nest = (levels: number): unknown => (levels ? closed({ a: nest(levels - 1) }) : { type: 'string' });
  const choices = (count: number) => strict(closed({ a: { enum: many(count, String) } }));
  const output = (schema: unknown) =>
    request([hi], { text: { format: { type: 'json_schema', strict: true, schema } } });
  const marked = { type: 'input_text', text: 'A', prompt_cache_breakpoint: { mode: 'explicit' } };
  const fine = strict(closed({ a: { type: 'string' } }));
  const ROOT = 'error tool-schema /tools/0/parameters';
  const PARAMETERS = 'error strict-schema /tools/0/parameters';

  testRefusals([
    [
      'a call with no output',
      'error missing-result /input/1',
      items(call('c1'), hi),
      items(call('c1'), hi, result('c1')),
    ],
    [
      'the same, unlike an async call',
      'error missing-result /input/1',
      items(call('c1')),
      items(call('c1', 'a', { async: true })),
    ],
    [
      'an output with no call',
      'error orphan-result /input/1',
      items(result('c1')),
      request([result('c1')], { previous_response_id: 'r1' }),
    ],
    [
      'the same, unlike after compaction',
      'error orphan-result /input/1',
      items(result('c1')),
      items({ type: 'compaction', encrypted_content: 'x' }, result('c1')),
    ],
    [
      'a client search with no output',
      'error missing-result /input/1',
      items(searchCall),
      items(searchCall, { type: 'tool_search_output', call_id: 's1', tools: [] }),
    ],
    [
      'defer_loading with no search',
      'error deferred-without-search /tools/0',
      withTools(deferred),
      withTools(deferred, serverSearch),
    ],
    [
      'a server search with nothing deferred',
      'error search-without-deferred /tools/0',
      withTools(serverSearch, tool('a')),
      withTools(serverSearch, namespace(deferred)),
    ],
    [
      'a client search with no description',
      'error search-description-missing /tools/0',
      withTools({ ...clientSearch, description: undefined }),
      withTools(clientSearch),
    ],
    [
      'no namespace for a deferred tool',
      'error missing-namespace /input/1',
      calling([serverSearch, deferred], []),
      calling([serverSearch, deferred], [], { namespace: 'a' }),
    ],
    [
      'none for an added tool',
      'error missing-namespace /input/2',
      calling([], [added(tool('a'))]),
      calling([tool('a')], [added(tool('b'))]),
    ],
    [
      'none for a member of one',
      'error missing-namespace /input/1',
      calling([namespace(tool('a'))], []),
      calling([namespace(tool('a'))], [], { namespace: 'n' }),
    ],
    [
      'reasoning with nothing after it',
      'error orphan-reasoning /input/1',
      items(reasoning, hi),
      items(reasoning, assistant('Yes?'), hi, { ...assistant('No.'), id: 'msg_2' }, hi),
    ],
    [
      'two kinds of held history',
      'error conflicting-state /conversation',
      request([hi], { previous_response_id: 'r1', conversation: 'c1' }),
      request([hi], { conversation: 'c1' }),
    ],
    [
      'a saved prompt',
      'warning saved-prompt /prompt',
      request([hi], { prompt: { id: 'p1' } }),
      request([user(Array(6).fill(marked))]),
    ],
    [
      'additional_tools from the user',
      'error additional-tools-role /input/1/role',
      items({ ...added(tool('a')), role: 'user' }),
      items(added(tool('a'))),
    ],
    ['adjacent updates', 'error configuration-update /input/1', items(effort, effort), items(effort, hi, effort)],
    [
      'adjacent updates of tools',
      'warning configuration-update /input/1',
      items(update({ tools: { replace: [] } }), effort),
      items(effort),
    ],
    [
      'an update with truncation',
      'error configuration-update /input/1',
      request([hi, effort], { truncation: 'auto' }),
      request([hi, effort], { truncation: 'disabled' }),
    ],
    [
      'an update with context_management',
      'error configuration-update /input/1',
      request([hi, effort], { context_management: [{ type: 'compaction' }] }),
      request([hi, effort], { context_management: [] }),
    ],
    [
      'an update with a reasoning mode',
      'error configuration-update /input/1',
      request([hi, effort], { reasoning: { mode: 'pro' } }),
      request([hi, effort], { reasoning: { mode: 'standard' } }),
    ],
    [
      'replace beside remove',
      'error configuration-update /input/1/tools',
      changing({ replace: [], remove: [named('a')] }),
      changing({ replace: [], remove: [] }),
    ],
    [
      'one tool added and removed',
      'error configuration-update /input/1/tools',
      changing({ add: [{ definition: tool('a') }], remove: [named('a')] }),
      changing({ add: [{ definition: tool('a') }], remove: [named('b')] }),
    ],
    [
      'an item after compaction_trigger',
      'error compaction-trigger-position /input/1',
      items({ type: 'compaction_trigger' }, hi),
      items({ type: 'compaction_trigger' }),
    ],
    ['a dot in a name', 'error tool-name /tools/0', withTools(tool('a.b')), withTools(tool('a_b'))],
    [
      'the same in a namespace',
      'error tool-name /tools/0/tools/0',
      withTools(namespace(tool('a.b'))),
      withTools(namespace(tool('a_b'))),
    ],
    [
      'the same on another host',
      'warning tool-name /tools/0',
      sentTo('https://api.x.ai/v1/responses', withTools(tool('a.b'))),
      withTools(tool('a')),
    ],
    ['a long name', 'warning tool-name /tools/0', withTools(tool('a'.repeat(65))), withTools(tool('a'.repeat(64)))],
    [
      'two of one name',
      'warning duplicate-tool /tools/1',
      withTools(tool('a'), tool('a')),
      withTools(tool('a'), tool('b')),
    ],
    ['a strict array as the root', ROOT, strict({ type: 'array', items: {} }), fine],
    ['a strict union as the root', ROOT, strict(closed({}, { anyOf: [closed({})] })), fine],
    ['an optional property', PARAMETERS, strict(closed({ a: {} }, { required: [] })), fine],
    [
      'an open object',
      `${PARAMETERS}/properties/a`,
      strict(closed({ a: { ...open, type: ['object', 'null'] } })),
      withTools(tool('a', { strict: false, parameters: open })),
    ],
    [
      'an open object in an added tool',
      'error strict-schema /input/1/tools/0/parameters',
      items(added(tool('a', { strict: true, parameters: open }))),
      items(added(tool('a'))),
    ],
    ['an open object as the output', 'error strict-schema /text/format/schema', output(open), output(closed({}))],
    ['5,001 properties', PARAMETERS, strict(closed(propertiesOf(5001))), strict(closed(propertiesOf(5000)))],
    ['11 levels', PARAMETERS + '/properties/a'.repeat(11), strict(nest(11)), strict(nest(10))],
    ['1,001 enum values', PARAMETERS, choices(1001), choices(1000)],
    [
      'strict rules hold on Azure, and not elsewhere',
      PARAMETERS,
      sentTo(`${AZURE}/responses`, strict(open)),
      sentTo('https://openrouter.ai/api/v1/responses', strict(open)),
    ],
    [
      'a deployment may hide its model',
      'warning strict-schema /tools/0/parameters',
      sentTo(`${AZURE}/responses`, request([hi], { ...strict(open).body, model: 'prod' })),
      fine,
    ],
    [
      'prompt_cache_retention on GPT-6',
      'warning unsupported-on-model /prompt_cache_retention',
      request([hi], { model: 'gpt-6-sol', prompt_cache_retention: '24h' }),
      request([hi], { prompt_cache_retention: '24h' }),
    ],
  ]);
});

describe('Chat Completions', () => {
  const { request, tool, call, result } = chat;
  const withTools = (...tools: unknown[]) => request([hi], { tools });
  const reasoning = (model: string, reasoning_effort?: string) =>
    request([hi], { model, reasoning_effort, tools: [tool('a')] });
  const onDeepSeek = (...history: unknown[]) =>
    sentTo(
      'https://api.deepseek.com/chat/completions',
      request([hi, ...history], { model: 'deepseek-v4', thinking: { type: 'enabled' } }),
    );
  const onKimi = (message: Fields, model = 'kimi-k3') =>
    sentTo('https://api.moonshot.ai/v1/chat/completions', request([hi, message], { model }));
  const carrier = { role: 'system', tools: [tool('a')] };
  const paired = request([hi, call('c1'), result('c1')]);
  const thought = onDeepSeek({ ...call('c1'), reasoning_content: '' }, result('c1'));
  const output = (schema: unknown) =>
    request([hi], { response_format: { type: 'json_schema', json_schema: { strict: true, schema } } });

  testRefusals([
    ['a call with no result', 'error missing-result /messages/1/tool_calls/0', request([hi, call('c1'), hi]), paired],
    ['a result with no call', 'error orphan-result /messages/1', request([hi, result('c1')]), paired],
    [
      'the same on a local server',
      'warning orphan-result /messages/1',
      sentTo('http://localhost:11434/v1/chat/completions', request([hi, result('c1')], { model: 'qwen3' })),
      paired,
    ],
    [
      'a message between the two',
      'error result-not-first /messages/3',
      request([hi, call('c1'), system('Note.'), result('c1')]),
      paired,
    ],
    [
      'tools with an effort on 5.4',
      'error tools-with-reasoning /reasoning_effort',
      reasoning('gpt-5.4', 'low'),
      reasoning('gpt-5.4'),
    ],
    [
      'the same on 5.5, where it is inferred',
      'warning tools-with-reasoning /reasoning_effort',
      reasoning('gpt-5.5', 'low'),
      reasoning('gpt-5.2', 'low'),
    ],
    [
      'tools with no effort on 5.6',
      'error tools-with-reasoning /tools',
      reasoning('gpt-5.6'),
      reasoning('gpt-5.6', 'none'),
    ],
    [
      'tools on a model that always reasons',
      'error tools-with-reasoning /tools',
      reasoning('gpt-6-astra'),
      sentTo('https://openrouter.ai/api/v1/chat/completions', reasoning('openai/gpt-6-astra')),
    ],
    ['a long name', 'error tool-name /tools/0', withTools(tool('a'.repeat(65))), withTools(tool('a'.repeat(64)))],
    [
      'an open strict object',
      'error strict-schema /tools/0/function/parameters',
      withTools(tool('a', { strict: true })),
      sentTo('https://api.groq.com/openai/v1/chat/completions', withTools(tool('a', { strict: true }))),
    ],
    [
      'an open object as the output',
      'error strict-schema /response_format/json_schema/schema',
      output(open),
      output(closed({})),
    ],
    [
      'DeepSeek: no reasoning with a call',
      'error missing-reasoning /messages/1/tool_calls/0',
      onDeepSeek(call('c1'), result('c1')),
      thought,
    ],
    [
      'the same in an earlier turn',
      'warning missing-reasoning /messages/1/tool_calls/0',
      onDeepSeek(call('c1'), result('c1'), assistant('Done.'), hi),
      thought,
    ],
    [
      'Kimi: content beside tools',
      'error tools-message-shape /messages/1',
      onKimi({ ...carrier, content: null }),
      onKimi(carrier),
    ],
    [
      'Kimi: an empty list',
      'error tools-message-shape /messages/1',
      onKimi({ ...carrier, tools: [] }),
      onKimi(carrier),
    ],
    [
      'Kimi: another role',
      'error tools-message-shape /messages/1',
      onKimi({ ...carrier, role: 'user' }),
      onKimi(carrier),
    ],
    [
      'Kimi: an older model',
      'error unsupported-on-model /messages/1/tools',
      onKimi(carrier, 'kimi-k2.6'),
      onKimi(carrier, 'kimi-k3.1-pro'),
    ],
  ]);
});
