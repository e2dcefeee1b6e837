import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { folderWith, wirecheck } from '../support/cli';
import { BREAKING_AGENT, functionTool, MENDED_AGENT, nodeScript, SHOP } from './support';

const FILE = 'agent.scenario.json';
const kindsOf = ({ steps }) => steps.map((step) => Object.keys(step)[0]).join(' ');

/** Writes a scenario, and demands that it passes as written. */
function initIn(cwd: string, args: string[] = [], output = FILE) {
  const written = wirecheck(['init', '--output', output, ...args], { cwd });
  expect(written.status, written.stderr).toBe(0);
  const simulated = wirecheck(['simulate', output], { cwd });
  expect(simulated.status, simulated.stdout + simulated.stderr).toBe(0);
  return parse(readFileSync(join(cwd, output), 'utf8'));
}

test('from nothing: a search, a load and a second user turn', () => {
  expect(kindsOf(initIn(folderWith()))).toBe('user call search call load call say user say');
});

test('never overwrites, and does not start the agent first', () => {
  const cwd = folderWith({ [FILE]: 'mine' });
  const { status, stderr } = wirecheck(['init', '--', ...nodeScript('console.log("started")')], { cwd });
  expect([status, stderr]).toEqual([2, `wirecheck: ${FILE}: this exists already; name another file with --output\n`]);
  expect(readFileSync(join(cwd, FILE), 'utf8')).toBe('mine');
});

test('from an MCP tools/list result: imports it, and calls only a tool that reads', () => {
  const inputSchema = { type: 'object', properties: { days: { type: 'integer', minimum: 3 } }, required: ['days'] };
  const tools = ['delete_list', 'get_forecast'].map((name) => ({ name, inputSchema }));
  const cwd = folderWith({ 'mcp.json': { jsonrpc: '2.0', id: 1, result: { tools } } });
  const scenario = initIn(cwd, ['--from', 'mcp.json'], `checks/${FILE}`);
  expect(scenario.tools).toEqual([{ from: '../mcp.json' }]);
  expect(scenario.steps[1]).toEqual({ call: 'get_forecast', args: { days: 3 } });
  expect(kindsOf(scenario)).toBe('user call say user say');
});

test('from a recording: finds the gated tool, and the scenario tells the agent from its twin', () => {
  const cwd = folderWith();
  wirecheck(['run', SHOP, '--emit', 'sent.jsonl', '--', ...BREAKING_AGENT], { cwd });
  const scenario = initIn(cwd, ['--from', 'sent.jsonl']);
  expect(scenario.capabilities).toMatchObject([{ id: 'refunds', tools: [{ name: 'issue_refund' }] }]);
  expect(kindsOf(scenario)).toBe('user call load call say user say');
  const statusOf = (agent: string[]) => wirecheck(['run', FILE, '--', ...agent], { cwd }).status;
  expect([statusOf(BREAKING_AGENT), statusOf(MENDED_AGENT)]).toEqual([1, 0]);
});

test.each([
  'openai:gpt-5.6',
  'openai:gpt-5',
  'anthropic:claude-opus-5-5',
  'anthropic:claude-opus-4-8',
  'moonshot:kimi-k3',
  'google-interactions:gemini-3.8-flash',
])("from the starter's own requests to %s: gets its tools and steps back", (target) => {
  const cwd = folderWith();
  const starter = initIn(cwd);
  wirecheck(['simulate', FILE, '--target', target, '--emit', 'sent.jsonl'], { cwd });
  const scenario = initIn(cwd, ['--from', 'sent.jsonl'], 'again.scenario.json');
  expect(scenario).toMatchObject({
    targets: [target],
    tools: starter.tools,
    capabilities: [{ tools: starter.capabilities[0].tools }],
  });
  expect(kindsOf(scenario)).toBe(kindsOf(starter));
});

test('from a folder of one request a file', () => {
  const request = (...texts: string[]) => ({
    model: 'gpt-5.6',
    input: texts.map((content, index) => ({ role: index % 2 ? 'assistant' : 'user', content })),
  });
  const cwd = folderWith({ 'sent/2.json': request('A bike?'), 'sent/10.json': request('A bike?', 'Yes.', 'Which?') });
  expect(kindsOf(initIn(cwd, ['--from', 'sent']))).toBe('user say user say');
});

test('from a recording whose only hidden tool is the search function', () => {
  const search = functionTool('search_tools', { defer_loading: true });
  const tools = [{ type: 'tool_search' }, search];
  const cwd = folderWith({ 'one.json': { model: 'gpt-5.6', input: 'Hi', tools } });
  expect(initIn(cwd, ['--from', 'one.json']).tools).toEqual([{ name: 'search_tools', parameters: search.parameters }]);
});

test('from an agent: its tools and turns, in a scenario that the agent then passes', () => {
  const cwd = folderWith();
  const scenario = initIn(cwd, ['--', ...MENDED_AGENT]);
  expect(scenario.tools.map(({ name }) => name)).toEqual(['get_order', 'load_capability']);
  expect(kindsOf(scenario)).toBe('user say user say');
  expect(wirecheck(['run', FILE, '--', ...MENDED_AGENT], { cwd }).status).toBe(0);
});

const ONE_TURN = `
  const { askModel, runTool, TOOLS } = await import(${JSON.stringify(join(SHOP, '../shop.mjs'))});
  const input = [{ role: 'user', content: 'Hi' }];
  const [item] = await askModel(TOOLS, input);
  if (item.call_id) await askModel(TOOLS, [...input, item, runTool(item)]);`;

test('from an agent that reads the clock once: the next command, as printed, finds that', () => {
  const agent = `
    const { askModel, TOOLS } = await import(${JSON.stringify(join(SHOP, '../shop.mjs'))});
    const input = [{ role: 'developer', content: new Date().toISOString() + ' Be brief and kind.'.repeat(600) }];
    for (const content of ['Hi', 'Bye']) {
      input.push({ role: 'user', content });
      input.push(...(await askModel(TOOLS, input)));
    }`;
  const cwd = folderWith({ 'agent.mjs': agent });
  const written = wirecheck(['init', '--', process.execPath, 'agent.mjs'], { cwd });
  expect(written.stdout).toContain(`Next: wirecheck run ${FILE}\n`);
  const { status, stdout } = wirecheck(['run', FILE], { cwd });
  expect([status, stdout]).toEqual([1, expect.stringContaining('error shared-prefix (system-changed)')]);
});

test('from an agent that takes one turn: two starts, and a second turn with a call as comments', () => {
  const cwd = folderWith({ 'agent.mjs': ONE_TURN });
  expect(wirecheck(['init', '--', process.execPath, 'agent.mjs'], { cwd }).status).toBe(0);
  const text = readFileSync(join(cwd, FILE), 'utf8');
  expect([kindsOf(parse(text)), parse(text).repeat]).toEqual(['user say', 2]);
  expect(text).toContain('// {"call":"get_order"');
  expect(wirecheck(['run', FILE], { cwd }).status).toBe(0);
});

test.each([
  [['--auth', 'open-sesame']],
  [['-H', 'Authorization: Basic ZHVtbXk']],
  [['-k', 'sk-dummy-0000000000000000']],
])('from an agent that is started with %j: the command stays out of the file', (args) => {
  const cwd = folderWith({ 'agent.mjs': ONE_TURN });
  wirecheck(['init', '--', process.execPath, 'agent.mjs', ...args], { cwd });
  expect(readFileSync(join(cwd, FILE), 'utf8')).not.toContain(args[1]);
});

test('from a suite whose tests take different numbers of turns, and open with examples', () => {
  const suite = nodeScript(`
    const { askModel, TOOLS } = await import(${JSON.stringify(join(SHOP, '../shop.mjs'))});
    for (const texts of [['Short.'], ['Long.', 'More.', 'Bye.']]) {
      const input = [{ role: 'user', content: 'Example?' }, { role: 'assistant', content: 'Example.' }];
      for (const content of texts) {
        input.push({ role: 'user', content });
        input.push(...(await askModel(TOOLS, input)));
      }
    }`);
  const cwd = folderWith();
  const scenario = initIn(cwd, ['--', ...suite]);
  expect([kindsOf(scenario), scenario.scripts[0].match]).toEqual(['user say user say user say', { user: 'Short.' }]);
  expect(wirecheck(['run', FILE, '--', ...suite], { cwd }).status).toBe(0);
});

test('from an agent that never exits: stops it once it is quiet', () => {
  const agent = nodeScript(`${ONE_TURN} setInterval(() => {}, 1000);`);
  const cwd = folderWith();
  wirecheck(['init', '--', ...agent], { cwd });
  expect(parse(readFileSync(join(cwd, FILE), 'utf8')).steps[0]).toEqual({ user: 'Hi' });
});

test.each([
  [['--from', 'missing.json'], /no such file/],
  [['--from', '.'], /No LLM request found in \./],
  [['--from', 'nameless.json'], /As a recording: no LLM request found\n.*As a list of tools: A tool needs a "name"/],
  [['--from', 'twice.json'], /no working scenario. Two tools are named "a"/],
  [['--from', 'twice.json', '--', 'x'], /not both/],
  [['--', ...nodeScript('')], /No LLM request arrived/],
])('%j is exit 2, and writes nothing', (args, message) => {
  const cwd = folderWith({ 'nameless.json': { tools: [{}] }, 'twice.json': [{ name: 'a' }, { name: 'a' }] });
  const { status, stderr } = wirecheck(['init', ...args], { cwd });
  expect([status, existsSync(join(cwd, FILE))]).toEqual([2, false]);
  expect(stderr).toMatch(message);
});
