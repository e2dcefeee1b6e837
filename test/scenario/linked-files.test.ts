import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diff, resolve, simulate } from '../../src/index';
import { HOSTS } from '../../src/providers/hosts';
import { loadScenario } from '../../src/sources/load-scenario';
import { folderWith, wirecheck } from '../support/cli';
import { findingsOf, tool } from '../support/scenarios';

const PNG = Buffer.from('89504e470d0a1a0a0000000d494844520000000100000001080600000001', 'hex');
const PDF = Buffer.from('%PDF-1.4\n%%EOF\n');
const NAME = 'shop.scenario.json';

function project(change: object = {}, files: object = {}) {
  return folderWith({
    'team/base.scenario.json': {
      targets: ['anthropic:claude-opus-4-8'],
      command: ['node', 'agent.js'],
      instructions: { from: './system.md' },
      tools: [{ from: 'mcp.json', except: ['issue_refund', 'delete_*'], prefix: 'shop_', strict: false }],
    },
    'team/system.md': '# The shop\n\nBe brief.\n',
    'team/mcp.json': { tools: ['get_order', 'issue_refund', 'delete_all'].map((name) => tool(name)) },
    'refunds.md': 'Be fair.',
    'order.json': '{"state": "shipped"}',
    'wheel.png': PNG,
    'bill.pdf': PDF,
    [NAME]: {
      extends: './team/base.scenario.json',
      tools: [tool('get_time')],
      capabilities: [
        { id: 'refunds', instructions: { from: 'refunds.md' }, tools: [{ from: 'team/mcp.json', only: ['issue_*'] }] },
      ],
      steps: [
        { user: 'This came bent.', attach: ['./wheel.png', './bill.pdf'] },
        { call: 'shop_get_order', result: { from: './order.json' }, attach: ['./bill.pdf', './wheel.png'] },
        { load: 'refunds' },
        { call: 'issue_refund', result: { from: 'Paris' } },
        { say: 'Done.' },
      ],
      ...change,
    },
    ...files,
  });
}

const load = (folder: string) => loadScenario(join(folder, NAME));
const lastBody = (folder: string, targets?: string[]) =>
  [...resolve(join(folder, NAME), targets)[0].requests()].at(-1)?.body as string;

test('lists are joined, and each path is relative to the file that holds it', () => {
  const folder = project();
  const scenario = load(folder);
  expect(scenario.tools.map(({ name, strict }) => [name, strict])).toEqual([
    ['shop_get_order', false],
    ['get_time', undefined],
  ]);
  expect(scenario.instructions).toBe('# The shop\n\nBe brief.\n');
  expect(scenario.capabilities).toMatchObject([{ instructions: 'Be fair.', tools: [{ name: 'issue_refund' }] }]);
  expect(scenario.steps[1]).toMatchObject({ actions: [{ result: '{"state": "shipped"}' }] });
  expect(scenario.steps[3]).toMatchObject({ actions: [{ result: { from: 'Paris' } }] });
  expect(scenario.commandFolder).toBe(join(folder, 'team'));
  expect(scenario.locate(['tools', 0])).toMatchObject({ file: join(folder, 'team/base.scenario.json'), line: 13 });
  expect(scenario.locate(['tools', 1])).toMatchObject({ file: join(folder, NAME), line: 4 });
});

test('other keys are replaced, and so is a command', () => {
  const folder = project({ instructions: 'Help.', command: ['python3', 'agent.py'] });
  expect(load(folder)).toMatchObject({
    instructions: 'Help.',
    command: ['python3', 'agent.py'],
    commandFolder: folder,
  });
});

test('a text saved on Windows gives the same bytes', () => {
  expect(lastBody(project({}, { 'team/system.md': '\ufeff# The shop\r\n\r\nBe brief.\r\n' }))).toBe(
    lastBody(project()),
  );
});

test('a base with no steps is skipped in a folder, and no output replaces a linked file', async () => {
  const cwd = project();
  expect(await simulate(cwd)).toMatchObject({ ok: true, skipped_files: 1 });
  expect(wirecheck(['simulate', NAME, '--output', 'team/system.md'], { cwd }).status).toBe(2);
});

const TARGETS = HOSTS.filter(({ name }) => /^(openai|anthropic|google|bedrock|mistral)$/.test(name)).flatMap(
  ({ name, routes }) => Object.keys(routes).map((format) => ({ model: `${name}:own-model`, format })),
);

test.each(TARGETS)('$model takes attachments in the format $format', async (target) => {
  const folder = project({ targets: [{ ...target, name: 'it' }] });
  const body = lastBody(folder, ['it']);
  for (const file of [PNG, PDF]) expect(body.split(file.toString('base64'))).toHaveLength(3);
  const report = await simulate(join(folder, NAME), { targets: ['it'] });
  expect(findingsOf(report).filter((line) => !/tool-added|^info/.test(line))).toEqual([]);
});

const importing = (rest: object) => ({ tools: [{ from: 'team/mcp.json', prefix: 'own_', ...rest }] });

test.each([
  [{ extends: `./${NAME}` }, {}, /shop.scenario.json:2:3: A scenario cannot extend itself/],
  [{}, { 'team/base.scenario.json': { extends: `../${NAME}` } }, /base.scenario.json:2:3: A scenario cannot extend/],
  [{ extends: './gone.json' }, {}, /shop.scenario.json:2:3: Cannot import .*gone.json: no such file/],
  [{}, { 'team/base.scenario.json': { target: [] } }, /base.scenario.json:2:3: Unknown key "target"/],
  [{}, { 'team/base.scenario.json': { targets: ['opnai:gpt-5'] } }, /base.scenario.json:3:5: Unknown provider/],
  [{}, { 'team/system.md': Buffer.from('Hi', 'utf16le') }, /system.md: The file is not UTF-8/],
  [{}, { 'team/system.md': Buffer.alloc(2 ** 24 + 1, 'a') }, /base.scenario.json:10:5: .*larger than the limit/],
  [{}, { 'team/system.md': '' }, /system.md is empty/],
  [{}, { 'wheel.png': 'version https://git-lfs' }, /wheel.png is not a PNG, JPEG, GIF, WebP or PDF file/],
  [importing({ only: ['get_ordr'] }), {}, /has no tool "get_ordr". Did you mean "get_order"\?/],
  [importing({ except: ['drop_*'] }), {}, /has no tool "drop_\*"/],
  [importing({ except: ['*'] }), {}, /leaves no tool to import/],
])('a fault is refused with its place (%#)', (change, files, message) => {
  expect(() => load(project(change, files))).toThrow(message);
});

test('a definition that a provider would refuse is reported in the file that holds it', async () => {
  const folder = project({ tools: [{ from: 'more.json' }] }, { 'more.json': [tool('fine'), tool('not fine')] });
  const { runs } = await simulate(join(folder, NAME));
  expect(runs[0].findings.filter(({ rule }) => rule === 'invalid-request')).toMatchObject([
    { location: { file: join(folder, 'more.json'), line: 14 } },
  ]);
});

describe('diff points at the line that was edited', () => {
  const edited = { tools: [tool('get_order'), tool('issue_refund', { description: 'Pays.' }), tool('delete_all')] };

  test.each([
    ['team/system.md', '# The shop\n\nBe kind.\n', 'system-changed', 3],
    ['refunds.md', 'Be strict.', 'message-changed', 1],
    ['team/mcp.json', JSON.stringify(edited, null, 2), 'tool-changed', 15],
  ])('in %s', async (name, text, kind, line) => {
    const after = project();
    writeFileSync(join(after, name), text);
    const { changes } = await diff(join(project(), NAME), join(after, NAME));
    expect(changes).toMatchObject([{ kind, location: { file: join(after, name), line } }]);
  });
});
