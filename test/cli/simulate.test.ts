import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith, LAUNCHER, ROOT, wirecheck } from '../support/cli';
import { findingsOf, mixed, tool } from '../support/scenarios';

const MIXED = 'fixtures/mixed-corpus.scenario.json';
const BROKEN = 'fixtures/cache-break.scenario.json';

function simulating(content: string | Buffer | object, ...flags: string[]) {
  return wirecheck(['simulate', 's.json', ...flags], { cwd: folderWith({ 's.json': content }) });
}

const refusal = (message: string) => ({ status: 2, stdout: '', stderr: `wirecheck: ${message}\n` });

test.each([
  [MIXED, 0],
  [BROKEN, 1],
])('%s exits with %i, and gives the same bytes each time', (file, status) => {
  const first = wirecheck(['simulate', file]);
  expect(first).toMatchObject({ status, stderr: '' });
  expect(wirecheck(['simulate', file])).toEqual(first);
});

describe('--target', () => {
  test.each([
    [['no-delta'], ['no-delta']],
    [['Anthropic:*'], ['anthropic:claude-opus-4-8', 'anthropic:claude-opus-5-5']],
    [
      ['Azure:gpt-5.6', 'OPENAI:gpt-5.6', 'openai:*'],
      ['azure:gpt-5.6', 'openai:gpt-5.6'],
    ],
  ])('%j runs %j', (names, targets) => {
    const { status, stdout } = wirecheck(['simulate', MIXED, '--format=json', ...names.map((it) => `--target=${it}`)]);
    expect([status, JSON.parse(stdout).runs.map(({ target }) => target)]).toEqual([0, targets]);
  });

  test('suggests a listed name', () => {
    expect(wirecheck(['simulate', MIXED, '--target', 'nodelta'])).toEqual(
      refusal('No target "nodelta". Did you mean "no-delta"?'),
    );
  });
});

test('--bytes fails a moving cache marker, and nothing else', () => {
  const targets = ['openai:gpt-5.6', 'anthropic:claude-opus-4-8', 'bedrock:us.anthropic.claude-opus-4-8'];
  const scenario = mixed({ targets, steps: [{ user: 'Hi.' }, { call: 'get_order' }] });
  expect(simulating(scenario).status).toBe(0);
  const { status, stdout } = simulating(scenario, '--bytes', '--format=json');
  expect(status).toBe(1);
  expect(JSON.parse(stdout).runs.map(findingsOf)).toEqual([[], [], ['error prefix-break bytes-changed #2']]);
});

test.each([
  ['error', 0],
  ['warning', 1],
])('--fail-on %s exits with %i on a warning', (severity, status) => {
  expect(simulating(mixed({ instructions: 'Use issue_refund.' }), '--fail-on', severity).status).toBe(status);
});

describe('the text report', () => {
  test('fits 100 columns, whatever the names', () => {
    const long = 'very_long_'.repeat(6);
    const targets = [{ name: long.repeat(2), model: 'google:gemini-4-argon' }];
    const capabilities = [{ id: long, tools: ['a', 'b', 'c'].map((it) => tool(long + it)) }];
    const steps = [{ user: 'Hi.' }, { load: long }, ...Array(120).fill({ call: `${long}a` })];
    const folder = folderWith({ [`${long}.scenario.json`]: mixed({ targets, capabilities, steps }) });
    const { status, stdout } = wirecheck(['simulate', 'fixtures', folder, '--verbose']);
    expect(status).toBe(1);
    expect(stdout.split('\n').filter((line) => [...line].length > 100)).toEqual([]);
  });

  test.each([
    [{}, false],
    [{ FORCE_COLOR: '1' }, true],
    [{ FORCE_COLOR: '1', NO_COLOR: '1' }, false],
  ])('in a pipe with %j has colour: %s', (env, coloured) => {
    expect(wirecheck(['simulate', BROKEN], { env }).stdout.includes('\x1b[')).toBe(coloured);
  });
});

test.each([
  [['simulate', BROKEN], 1],
  [['show', MIXED, '--request=1', '--target=no-delta'], 0],
])('a closed output pipe leaves the exit code of %j alone', async (args, status) => {
  const child = spawn(process.execPath, [LAUNCHER, ...args], { cwd: ROOT, env: {} });
  child.stdout.destroy();
  const [stderr, [code]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
  expect([code, stderr.join('')]).toEqual([status, '']);
});

describe('rough input', () => {
  test('a byte-order mark, CRLF, capitals and an accented path change nothing', () => {
    const text = JSON.stringify(mixed({ targets: ['OpenAI:gpt-5.6'] }), null, '\t').replaceAll('\n', '\r\n');
    const cwd = folderWith({ 'plain.json': mixed(), 'Mes scénarios/été 1.JSON': `\ufeff${text}\r\n\r\n` });
    const shown = (file: string) => wirecheck(['show', file, '--request=4'], { cwd });
    expect(shown('Mes scénarios/été 1.JSON')).toEqual({ ...shown('plain.json'), status: 0 });
    expect(wirecheck(['simulate', 'Mes scénarios/été 1.JSON'], { cwd }).status).toBe(0);
  });

  test.each([
    ['UTF-16', Buffer.from('\ufeff{}', 'utf16le')],
    ['Latin-1', Buffer.from('{"instructions": "é"}', 'latin1')],
  ])('%s is named as the cause', (_, content) => {
    expect(simulating(content)).toEqual(refusal('s.json: The file is not UTF-8 text. Save it as UTF-8.'));
  });

  test('a missing file and a folder with no scenario are refused', () => {
    const cwd = folderWith({ 'empty/notes.txt': '' });
    expect(wirecheck(['simulate', 'gone.json'], { cwd })).toEqual(refusal('gone.json: no such file or folder'));
    expect(wirecheck(['simulate', 'empty'], { cwd })).toEqual(
      refusal('empty: this folder holds no *.scenario.json file'),
    );
  });

  test('a scenario is played once, however its path is spelt', () => {
    const cwd = folderWith({ 'a.scenario.json': mixed() });
    const once = wirecheck(['simulate', './a.scenario.json'], { cwd });
    expect(wirecheck(['simulate', './a.scenario.json', '.'], { cwd })).toEqual(once);
  });

  test('a folder stands for the scenarios below it', () => {
    const cwd = folderWith({ 'b.scenario.json': mixed(), 'a/x.scenario.jsonc': mixed(), 'tools.json': [] });
    const { runs } = JSON.parse(wirecheck(['simulate', '.', '--format=json'], { cwd }).stdout);
    expect(runs.map(({ source }) => source)).toEqual([join('a', 'x.scenario.jsonc'), 'b.scenario.json']);
  });
});

describe('limits', () => {
  test('steps', () => {
    expect(simulating({ steps: Array(5001).fill({ user: 'Hi.' }) })).toEqual(
      refusal('s.json:2:3: There are 5,001 steps, and the limit is 5,000.'),
    );
  });

  test('size', () => {
    expect(simulating(Buffer.alloc(16 * 2 ** 20 + 1, ' '))).toEqual(
      refusal('s.json: The file is larger than the limit of 16 MiB.'),
    );
  });

  test('size of a request', () => {
    const tools = [tool('big', { description: 'x'.repeat(2 ** 20), defer_loading: true })];
    const steps = [{ user: 'Hi.' }, { parallel: Array(128).fill({ search: 'big', finds: ['big'] }) }];
    const { status, stderr } = simulating(mixed({ tools, steps, tool_search: 'client' }));
    expect(status).toBe(2);
    expect(stderr).toMatch(
      /^wirecheck: s\.json:\d+:5: The request after this step is larger than the limit of 128 MiB\.\n$/,
    );
  });

  test.each([300, 1_000_000])('nesting %i deep', (depth) => {
    const { status, stderr } = simulating(`{"tools":${'['.repeat(depth)}${']'.repeat(depth)}}`);
    expect(status).toBe(2);
    expect(stderr).toMatch(/^wirecheck: s\.json:1:\d+: The JSON is nested more than 200 levels deep\.\n$/);
  });
});
