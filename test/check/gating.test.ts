import { describe, expect, test } from 'vitest';
import { folderWith, wirecheck } from '../support/cli';
import {
  anthropic,
  assistant,
  chat,
  checkEntries,
  converse,
  type Fields,
  findingsOf,
  gemini,
  jsonLines,
  responses,
  system,
  user,
} from '../support/traffic';

const scenario = { capabilities: [{ id: 'refunds', tools: ['issue_refund'] }] };
const NAME = 'issue_refund';
const LOADER = 'load_capability';
const ARGUMENTS = '{"id":"refunds"}';
const ask = user('Refund me.');
const refund = responses.tool(NAME);
const named = { type: 'function', name: NAME };
const clientSearch = { type: 'tool_search', execution: 'client', description: 'Find tools.' };
const loadCall = responses.call('call_load', LOADER, { id: 'fc_load', arguments: ARGUMENTS });

// Each gives a request before the load, and one with the load and what follows it.
function onResponses(declared: unknown[], following: unknown[], opening: unknown[] = [], more: Fields[] = []) {
  const histories = [
    [ask, ...opening],
    [ask, ...opening, loadCall, responses.result('call_load'), ...following],
  ];
  return histories.map((input, i) =>
    responses.request(input, { tools: [responses.tool(LOADER), ...declared], ...more[i] }),
  );
}

function onAnthropic(declared: unknown[], following: unknown[], result: unknown = 'Loaded.', opening: unknown[] = []) {
  const load = [
    assistant([anthropic.call('toolu_load', LOADER, { id: 'refunds' })]),
    user([anthropic.result('toolu_load', result)]),
  ];
  const fields = { model: 'claude-opus-5-5', tools: [anthropic.tool(LOADER), ...declared] };
  return [
    [ask, ...opening],
    [ask, ...opening, ...load, ...following],
  ].map((history) => anthropic.request(history, { ...fields, cache_control: { type: 'ephemeral' } }));
}

function onChat(declared: unknown[], following: unknown[], more: Fields[] = []) {
  const load = [chat.call('call_load', LOADER, ARGUMENTS), chat.result('call_load')];
  return [[ask], [ask, ...load, ...following]].map((history, i) =>
    chat.request(history, { tools: [chat.tool(LOADER), ...declared], ...more[i] }),
  );
}

function onConverse() {
  const change = (key: string) => system([{ [key]: { tool: { name: NAME } } }]);
  const opening = [user([{ text: 'Refund me.' }]), change('toolRemoval')];
  const load = [
    assistant([converse.call('tooluse_load', LOADER, { id: 'refunds' })]),
    user([converse.result('tooluse_load')]),
  ];
  return [opening, [...opening, ...load, change('toolAddition')]].map((it) =>
    converse.request(it, converse.tools(LOADER, NAME)),
  );
}

function onGemini() {
  const opening = gemini.user({ text: 'Refund me.' });
  const toolConfig = { functionCallingConfig: { mode: 'ANY', allowedFunctionNames: [LOADER] } };
  const load = [gemini.model(gemini.call(LOADER, { id: 'refunds' })), gemini.user(gemini.result(LOADER))];
  return [
    gemini.request([opening], { ...gemini.tools(LOADER, NAME), toolConfig }),
    gemini.request([opening, ...load], gemini.tools(LOADER, NAME)),
  ];
}

const hidden = anthropic.tool(NAME, { defer_loading: true });
const namespace = { type: 'namespace', name: 'billing', tools: [{ ...refund, defer_loading: true }] };
const search = { execution: 'client', call_id: 'call_search' };
const toolset = { type: 'mcp_toolset', mcp_server_name: 'shop', default_config: { defer_loading: true } };
const mcpAddition = (tool: Fields) => system([{ type: 'tool_addition', tool: { server_name: 'shop', ...tool } }]);
const heldBack = (pointer: string) => [`1 warning gated-tool-named held-back ${pointer}`];

describe('a reveal', () => {
  test.each<[string, unknown[], string, string[]?]>([
    ['additional_tools', onResponses([], [responses.added(refund)]), 'additional_tools /input/3/tools/0'],
    [
      'a namespace in additional_tools',
      onResponses([], [responses.added(namespace)]),
      'additional_tools /input/3/tools/0/tools/0',
    ],
    [
      'an MCP entry that lists its tools',
      onResponses([], [responses.added({ type: 'mcp', server_label: 'shop', allowed_tools: [NAME] })]),
      'additional_tools /input/3/tools/0',
    ],
    [
      'a client search',
      onResponses(
        [clientSearch],
        [
          { type: 'tool_search_call', ...search },
          { type: 'tool_search_output', ...search, tools: [refund] },
        ],
      ),
      'search_result /input/4/tools/0',
    ],
    [
      'an added definition',
      onResponses([], [responses.update({ tools: { add: [{ definition: refund }] } })]),
      'configuration_update /input/3/tools/add/0/definition',
    ],
    [
      'a replaced list',
      onResponses([], [responses.update({ tools: { replace: [{ definition: refund }] } })]),
      'configuration_update /input/3/tools/replace/0/definition',
    ],
    [
      'a reference to a deferred function',
      onResponses(
        [clientSearch, { ...refund, defer_loading: true }],
        [responses.update({ tools: { add: [{ reference: named }] } })],
      ),
      'configuration_update /input/3/tools/add/0',
      ['1 warning gated-tool-named deferred-entry /tools/2'],
    ],
    [
      'a reference to a namespace',
      onResponses(
        [clientSearch, namespace],
        [responses.update({ tools: { add: [{ reference: { type: 'namespace', name: 'billing' } }] } })],
      ),
      'configuration_update /input/3/tools/add/0',
    ],
    [
      "a reference to an MCP server's tool",
      onResponses(
        [],
        [responses.update({ tools: { add: [{ reference: { type: 'mcp', server_label: 'shop', name: NAME } }] } })],
      ),
      'configuration_update /input/3/tools/add/0',
    ],
    [
      'allowed_tools on Responses',
      onResponses(
        [refund],
        [],
        [],
        [{ tool_choice: { type: 'allowed_tools', tools: [{ type: 'function', name: LOADER }] } }],
      ),
      'tools /tools/1',
      heldBack('/tools/1'),
    ],
    [
      'allowed_tools on Chat Completions',
      onChat(
        [chat.tool(NAME)],
        [],
        [{ tool_choice: { type: 'allowed_tools', allowed_tools: { tools: [chat.tool(LOADER)] } } }],
      ),
      'tools /tools/1',
      heldBack('/tools/1'),
    ],
    [
      'a message with tools',
      onChat([], [{ role: 'system', tools: [chat.tool(NAME)] }], Array(2).fill({ model: 'kimi-k3' })),
      'message_tools /messages/3/tools/0',
    ],
    [
      'a tool_reference in a result',
      onAnthropic([hidden], [], [{ type: 'tool_reference', tool_name: NAME }]),
      'search_result /messages/2/content/0/content/0',
    ],
    [
      'a tool_addition by reference',
      onAnthropic([hidden], [system([anthropic.addition(NAME)])]),
      'tool_addition /messages/3/content/0',
    ],
    [
      'a tool_addition by definition',
      onAnthropic([], [system([anthropic.definition(anthropic.tool(NAME))])]),
      'tool_addition /messages/3/content/0',
    ],
    [
      'an mcp_tool_reference',
      onAnthropic([toolset], [mcpAddition({ type: 'mcp_tool_reference', name: NAME })]),
      'tool_addition /messages/3/content/0',
    ],
    [
      'an mcp_toolset_reference',
      onAnthropic([{ ...toolset, configs: { [NAME]: {} } }], [mcpAddition({ type: 'mcp_toolset_reference' })]),
      'tool_addition /messages/3/content/0',
    ],
    [
      'a tool_addition after a removal',
      onAnthropic([anthropic.tool(NAME)], [system([anthropic.addition(NAME)])], 'Loaded.', [
        system([anthropic.removal(NAME)]),
      ]),
      'tool_addition /messages/4/content/0',
      heldBack('/tools/1'),
    ],
    ["Converse's toolAddition", onConverse(), 'tool_addition /messages/4/content/0', heldBack('/toolConfig/tools/1')],
    [
      'allowedFunctionNames',
      onGemini(),
      'tools /tools/0/functionDeclarations/1',
      heldBack('/tools/0/functionDeclarations/1'),
    ],
  ])('by %s', async (_, entries, place, findings = []) => {
    const report = await checkEntries(entries, { scenario });
    const [channel, pointer] = place.split(' ');
    expect(report.runs[0]?.tools[0]).toMatchObject({ name: NAME, available: { request: 2, channel, pointer } });
    expect(findingsOf(report)).toEqual(findings);
  });
});

const MISSING = '2 error gated-tool-missing /input/2';
const chained = (response?: Fields, ...following: unknown[]) => [
  { ...onResponses([], [])[0], response },
  responses.request([responses.result('call_load'), ...following], {
    tools: [responses.tool(LOADER)],
    previous_response_id: 'r1',
  }),
];

test.each<[string, unknown[], string[]]>([
  ['offered from the start', onResponses([refund], []), ['1 error gated-tool-exposed callable /tools/1']],
  [
    'deferred beside a server search',
    onAnthropic([hidden, anthropic.search], [system([anthropic.addition(NAME)])]),
    ['1 error gated-tool-exposed searchable /tools/1'],
  ],
  [
    'switched on in a deferred toolset',
    onAnthropic([{ ...toolset, configs: { [NAME]: { defer_loading: false } } }], []),
    [`1 error gated-tool-exposed callable /tools/1/configs/${NAME}`],
  ],
  [
    'named in system text',
    onResponses([], [responses.added(refund)], [], Array(2).fill({ instructions: `Use ${NAME}.` })),
    ['1 warning gated-tool-named mentioned /instructions'],
  ],
  ['never revealed', onResponses([], []), [MISSING]],
  [
    'removed again',
    onResponses([], [responses.added(refund), responses.update({ tools: { remove: [named] } })]),
    [MISSING],
  ],
  [
    'removed with its namespace',
    onResponses(
      [],
      [responses.added(namespace), responses.update({ tools: { remove: [{ type: 'namespace', name: 'billing' }] } })],
    ),
    [MISSING],
  ],
  ['cleared', onResponses([], [responses.added(refund), responses.update({ tools: { replace: [] } })]), [MISSING]],
  [
    'withdrawn by a tool_removal',
    onAnthropic([hidden], [system([anthropic.addition(NAME), anthropic.removal(NAME)])]),
    ['2 error gated-tool-missing /messages/2/content/0'],
  ],
  [
    'added, but deferred',
    onAnthropic([], [system([anthropic.definition(hidden)])]),
    ['2 error gated-tool-missing /messages/2/content/0'],
  ],
  [
    'revealed after a load that the server holds',
    chained({ id: 'r1', output: [loadCall] }, responses.added(refund)),
    [],
  ],
  [
    'not revealed after such a load',
    chained({ id: 'r1', output: [loadCall] }),
    ['2 error gated-tool-missing /input/0'],
  ],
  [
    'revealed where the load is out of sight',
    chained(undefined, responses.added(refund)),
    ['2 warning gated-tool-exposed callable /input/1/tools/0'],
  ],
  [
    'revealed after a load that an item_reference names',
    [
      { ...responses.request([ask]), response: { id: 'r1', output: [loadCall] } },
      responses.request([
        ask,
        { type: 'item_reference', id: 'fc_load' },
        responses.result('call_load'),
        responses.added(refund),
      ]),
    ],
    [],
  ],
])('a gated tool that is %s', async (_, entries, findings) => {
  expect(findingsOf(await checkEntries(entries, { scenario }))).toEqual(findings);
});

test('a server search and a compaction block reveal too', async () => {
  const found = {
    type: 'tool_search_tool_result',
    tool_use_id: 'srvtoolu_1',
    content: { tool_references: [{ type: 'tool_reference', tool_name: NAME }] },
  };
  const compaction = { type: 'compaction', content: 'So far.', tool_changes: [anthropic.addition(NAME)] };
  const places = [];
  for (const block of [found, compaction]) {
    const request = anthropic.request([ask, assistant([block]), user('Go')], { tools: [anthropic.search, hidden] });
    places.push((await checkEntries([request])).runs[0]?.tools[0]?.available?.pointer);
  }
  expect(places).toEqual(['/messages/1/content/0/content/tool_references/0', '/messages/1/content/0/tool_changes/0']);
});

test("one user's load does not unlock the tool for another", async () => {
  const other = responses.request([user('Hello.'), responses.added(refund)], { tools: [responses.tool(LOADER)] });
  expect(findingsOf(await checkEntries([...onResponses([], [responses.added(refund)]), other], { scenario }))).toEqual([
    '3 error gated-tool-exposed callable /input/1/tools/0',
  ]);
});

test('--scenario takes globs, a renamed loader and allows', () => {
  const log = jsonLines(onResponses([refund], [])).replaceAll(LOADER, 'use_skill');
  const allow = [{ rule: 'gated-tool-exposed', reason: 'Known.' }];
  const cwd = folderWith({
    'log.jsonl': log,
    'gates.json': { loader: { name: 'use_skill' }, capabilities: [{ id: 'refunds', tools: ['issue_*'] }], allow },
  });
  const { status, stdout } = wirecheck(['check', 'log.jsonl', '--scenario', 'gates.json', '--format', 'json'], { cwd });
  expect([status, findingsOf(JSON.parse(stdout))]).toEqual([0, ['1 info gated-tool-exposed callable /tools/1']]);
});

test('a title call that reads a history with a load need not have the tools, but the agent must', async () => {
  const [first, loaded] = onResponses([], [responses.added(refund)]).map(({ url, body }) => ({
    url,
    body: { ...body, instructions: 'You help cyclists.' } as Fields,
  }));
  const history = [ask, loadCall, responses.result('call_load')];
  const title = responses.request([...history, user('Name this chat.')], { instructions: 'Write a title.' });
  const unrevealed = { ...loaded, body: { ...loaded.body, input: history } };
  const rulesIn = async (entries: unknown[]) =>
    (await checkEntries(entries, { scenario })).runs[0].findings
      .filter(({ severity }) => severity === 'error')
      .map(({ rule }) => rule);
  expect(await rulesIn([first, loaded, title])).toEqual([]);
  expect(await rulesIn([first, unrevealed, title])).toEqual(['gated-tool-missing']);
});

test('another agent that gets some of the loaded tools must get them all', async () => {
  const both = { capabilities: [{ id: 'refunds', tools: [NAME, 'void_order'] }] };
  const entries = [
    responses.request([ask], { instructions: 'You help cyclists.', tools: [responses.tool(LOADER)] }),
    responses.request([ask, loadCall, responses.result('call_load')], {
      instructions: 'Pay money back.',
      tools: [refund],
    }),
  ];
  const { findings } = (await checkEntries(entries, { scenario: both })).runs[0];
  expect(findings.filter(({ rule }) => rule === 'gated-tool-missing')).toMatchObject([{ subject: 'void_order' }]);
});
