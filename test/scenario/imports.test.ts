import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { show, simulate } from '../../src/index';
import { loadScenario } from '../../src/sources/load-scenario';
import { folderWith } from '../support/cli';
import { SCHEMA } from '../support/scenarios';

function importing(content: string | object, entry: object = {}) {
  const scenario = {
    targets: ['anthropic:claude-opus-4-8'],
    tools: [{ from: '../mes outils/é.json', ...entry }],
    steps: [{ user: 'Hi.' }],
  };
  return join(folderWith({ 'a/s.scenario.json': scenario, 'mes outils/é.json': content }), 'a/s.scenario.json');
}

const mcp = [{ name: 'ping', title: 'Ping', description: 'Pings.', inputSchema: SCHEMA, annotations: {} }];

test.each([
  ['a list of definitions', [{ name: 'ping', description: 'Pings.', parameters: SCHEMA }]],
  ["Anthropic's tools", [{ name: 'ping', description: 'Pings.', input_schema: SCHEMA }]],
  ['Chat tools', [{ type: 'function', function: { name: 'ping', description: 'Pings.', parameters: SCHEMA } }]],
  ['a tools/list result', { tools: mcp }],
  ['a JSON-RPC response', { jsonrpc: '2.0', id: 1, result: { tools: mcp } }],
  ['a file with a byte-order mark', `\ufeff${JSON.stringify(mcp)}\r\n`],
])('imports %s, relative to the scenario', async (_, content) => {
  const { tools } = JSON.parse((await show(importing(content), { request: 1 })).toString());
  expect(tools).toEqual([{ name: 'ping', description: 'Pings.', input_schema: SCHEMA }]);
});

test.each([
  [undefined, [true, false]],
  [true, [true, true]],
  [false, [false, false]],
])('defer_loading: %s on the import makes its tools searchable: %j', (defer_loading, searchable) => {
  const file = importing([{ name: 'a', defer_loading: true }, { name: 'b' }], { defer_loading });
  expect(loadScenario(file).tools.map((it) => it.searchable)).toEqual(searchable);
});

test('an imported schema reaches the wire as written', async () => {
  const schema = '{"type":"object","properties":{"b":{"minimum":1.0},"1":{}}}';
  const body = await show(importing(`[{"name":"a","inputSchema":${schema}}]`), { request: 1 });
  expect(body.toString()).toContain(`"input_schema":${schema}`);
});

test.each([
  ['[\n {"name": "a"},\n {"description": "b"}\n]', 'é.json:3:2: A tool needs a "name".'],
  ['[{"name": "a", "parameters": "{}"}]', 'é.json:1:2: The schema of a must be an object.'],
  ['[{"type": "web_search_20250305", "name": "web_search"}]', 'é.json:1:2: "web_search_20250305" is a tool that the'],
  ['{"resources": []}', 'é.json:1:1: Expected a list of tool definitions, or an MCP tools/list result.'],
])('a fault in %j is placed in the imported file', (content, message) => {
  expect(() => loadScenario(importing(content))).toThrow(message);
});

test('a gated tool that the base imports too is shown with both places', () => {
  const tools = [{ from: './mcp.json' }];
  const folder = folderWith({
    'mcp.json': mcp,
    'base.json': { tools },
    's.json': { extends: './base.json', capabilities: [{ id: 'net', tools }] },
  });
  expect(() => loadScenario(join(folder, 's.json'))).toThrow(
    /s\.json:\d+:\d+: Two tools are named "ping"\. The other comes from .*base\.json:\d+:\d+\. .*"except"\.$/,
  );
});

test('two imports of ungated tools may be told apart by a prefix', () => {
  const folder = folderWith({ 'mcp.json': mcp, 's.json': { tools: [{ from: './mcp.json' }, { from: './mcp.json' }] } });
  expect(() => loadScenario(join(folder, 's.json'))).toThrow('give an import a "prefix"');
});

describe('a list of tools that comes in pages', () => {
  const first = { tools: [{ name: 'get_a' }], nextCursor: 'b' };
  const last = { tools: [{ name: 'get_b' }] };

  async function partialIn(content: object, entry?: object) {
    const { runs } = await simulate(importing(content, entry));
    return runs.flatMap(({ findings }) => findings).filter(({ rule }) => rule === 'partial-recording');
  }

  test.each([
    ['a result', first, undefined],
    ['a response', { jsonrpc: '2.0', id: 1, result: first }, undefined],
    ["Python's spelling", { ...last, next_cursor: 'c' }, undefined],
    ['several pages', [first, { ...last, nextCursor: 'c' }], undefined],
    ['an import by glob', first, { only: ['get_*'] }],
  ])('is named if its last page is missing: %s', async (_, content, entry) => {
    expect(await partialIn(content, entry)).toMatchObject([
      { cause: 'tool-list', severity: 'warning', location: { file: expect.stringContaining('é.json') } },
    ]);
  });

  test.each([
    ['the cursor is null', { ...last, nextCursor: null }, undefined],
    ['every page is there', [first, last], undefined],
    ['each tool is imported by name', first, { only: ['get_a'] }],
  ])('raises nothing if %s', async (_, content, entry) => {
    expect(await partialIn(content, entry)).toEqual([]);
  });

  test('is imported page after page', () => {
    const { tools } = loadScenario(importing([first, { id: 2, result: last }]));
    expect(tools.map(({ name }) => name)).toEqual(['get_a', 'get_b']);
  });
});
