import { expect, test } from 'vitest';
import { diff } from '../../src/api/diff';
import { chat, gemini, jsonLines, responses, system, turns, user } from '../support/traffic';

async function changesBetween(before: unknown[], after: unknown[]) {
  const log = (entries: unknown[]) => ({ name: 'log', content: jsonLines(entries) });
  const { changes } = await diff(log(before), log(after));
  return changes.map(({ kind, request, pointer }) => `${kind} ${request} ${pointer}`);
}

test.each(['toolConfig', 'tool_config'])("Gemini's calling mode and allowed names in %s are settings", async (key) => {
  const asked = (functionCallingConfig: object) => [
    gemini.request([gemini.user({ text: 'Hi' })], { [key]: { functionCallingConfig } }),
  ];
  const changed = ['setting 1 /toolConfig/functionCallingConfig'];
  expect(await changesBetween(asked({ mode: 'AUTO' }), asked({ mode: 'ANY' }))).toEqual(changed);
  expect(await changesBetween(asked({ allowedFunctionNames: ['a'] }), asked({ allowedFunctionNames: ['b'] }))).toEqual(
    changed,
  );
});

test('a side call is compared even if it was sent at another moment', async () => {
  const main = [1, 3].map((length) => chat.request(turns('Hi', 'Hello', 'Bye').slice(0, length)));
  const side = (text: string) => chat.request([system('Write a title.'), user(text)]);
  expect(await changesBetween([...main, side('Bikes')], [side('Bikes'), ...main])).toEqual([]);
  expect(await changesBetween([...main, side('Bikes')], [side('Boats'), ...main])).toEqual([
    'message-changed 1 /messages/1/content',
  ]);
});

test('the definition in a search result is compared, not only the deferred entry', async () => {
  const track = (description: string) => responses.tool('track', { description, defer_loading: true });
  const found = (description: string) => [
    responses.request(
      [
        user('Hi'),
        { type: 'tool_search_call', execution: 'client', call_id: 'c1', arguments: {} },
        { type: 'tool_search_output', execution: 'client', call_id: 'c1', tools: [track(description)] },
      ],
      { tools: [{ type: 'tool_search', execution: 'client' }, track('Tracks.')] },
    ),
  ];
  expect(await changesBetween(found('Tracks.'), found('Loses.'))).toEqual(['tool-changed 1 /input/2/tools/0']);
});

test('another MCP server is a change, and another token or port is not', async () => {
  const served = (server_url: string) => [
    responses.request('Hi', { tools: [{ type: 'mcp', server_label: 'shop', server_url }] }),
  ];
  const before = served('https://a.example.com:8001/mcp?token=1');
  expect(await changesBetween(before, served('https://b.example.com/mcp'))).toEqual(['tool-changed 1 /tools/0']);
  expect(await changesBetween(before, served('https://a.example.com:8002/mcp?token=2'))).toEqual([]);
});

test("a change to Gemini's list of MCP servers is a change", async () => {
  const served = (name: string) => [
    gemini.request([gemini.user({ text: 'Hi' })], { tools: [{ mcpServers: [{ name }] }] }),
  ];
  expect(await changesBetween(served('shop'), served('mail'))).toEqual(['tool-changed 1 /tools/0/mcpServers']);
});

const call = (id: string) => ({ id, type: 'function', function: { name: 'f', arguments: '{}' } });
const called = (id: string, answered = id) => [
  user('Hi'),
  { role: 'assistant', tool_calls: [call(id)] },
  { role: 'tool', tool_call_id: answered, content: 'Done.' },
];

test('other call ids are a change once they break the prefix, or answer no call', async () => {
  const sent = (first: string, second: string) => [
    chat.request(called(first)),
    chat.request([...called(second), ...turns('Hi', 'Hello', 'Bye').slice(1)]),
  ];
  expect(await changesBetween(sent('a', 'a'), sent('b', 'b'))).toEqual([]);
  expect(await changesBetween(sent('a', 'a'), sent('b', 'c'))).toEqual(['message-changed 2 /messages/1/tool_calls/0']);
  expect(await changesBetween([chat.request(called('a'))], [chat.request(called('a', 'b'))])).toEqual([
    'message-changed 1 /messages/2',
  ]);
});

test('two messages that become one are a change where the model can tell', async () => {
  const text = (it: string) => ({ type: 'text', text: it });
  const [apart, joined] = [[user('A'), user('B')], [{ role: 'user', content: [text('A'), text('B')] }]];
  expect(await changesBetween([chat.request(apart)], [chat.request(joined)])).toEqual([
    'message-changed 1 /messages/0/content/1',
  ]);
});

test('another role for the system text is a change', async () => {
  const sent = (role: string) => [chat.request([{ role, content: 'Be brief.' }, user('Hi')])];
  expect(await changesBetween(sent('system'), sent('developer'))).toEqual(['system-changed 1 /messages/0/content']);
});
