import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { REPORT_FORMATS } from '../../src/report';
import { folderWith, LAUNCHER, wirecheck } from '../support/cli';
import { mixed } from '../support/scenarios';
import { chat, jsonLines, turns } from '../support/traffic';

const LOG = jsonLines([1, 3].map((length) => chat.request(turns('Hi', 'Hello', 'Bye').slice(0, length))));

test.each([
  ['--output', 'a.jsonl', LOG, 'a recording'],
  ['--output', 'a.txt', `\ufeff${LOG}`, 'a recording'],
  ['--output', 'a', gzipSync(LOG), 'a recording'],
  ['--output', '1.response.json', '{"usage": {}}', 'a recording'],
  ['--emit', 'a.jsonl', LOG, 'a recording'],
  ['--emit', 'b.scenario.json', '{', 'a scenario'],
  ['--emit', 'tools.mjs', 'export const TOOLS = [];', 'part of a program'],
  ['--output', 'package.json', '{"name": "shop"}', 'part of a program'],
  ['--output', 'b.json', '// Mine\n{"steps": []}', 'a scenario'],
])('%s does not replace %s', (flag, name, content, what) => {
  const cwd = folderWith({ 's.json': mixed(), [name]: content });
  const { status, stderr } = wirecheck(['simulate', 's.json', flag, name], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining(`${name}: this is ${what}`)]);
  expect(readFileSync(join(cwd, name))).toEqual(Buffer.from(content));
});

test('every output replaces an earlier one of its own, whatever it is called', () => {
  const cwd = folderWith({ 's.json': mixed() });
  const reports = REPORT_FORMATS.flatMap((format) => ['--report', `${format}=${format}.jsonl`]);
  const simulate = () => wirecheck(['simulate', 's.json', '--emit', 'out.jsonl', ...reports], { cwd }).status;
  expect([simulate(), simulate()]).toEqual([0, 0]);
});

test.each(['text', 'markdown'])('a %s report of cost replaces an earlier one that is named like a log', (format) => {
  const cwd = folderWith({ 's.json': mixed() });
  const cost = () => wirecheck(['cost', 's.json', '--format', format, '--output', 'cost.log'], { cwd }).status;
  expect([cost(), cost()]).toEqual([0, 0]);
});

test('a text that never ends is refused', () => {
  const cwd = folderWith({ 's.json': { ...mixed(), instructions: { from: '/dev/zero' } } });
  expect(wirecheck(['simulate', 's.json'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('limit of 16 MiB'),
  });
});

test('a report does not replace the file on standard input', () => {
  const cwd = folderWith({ 'a.jsonl': LOG });
  const input = openSync(join(cwd, 'a.jsonl'), 'r');
  const { stderr } = spawnSync(process.execPath, [LAUNCHER, 'check', '-', '--output', 'a.jsonl'], {
    cwd,
    env: {},
    stdio: [input, 'pipe', 'pipe'],
  });
  closeSync(input);
  expect(stderr.toString()).toContain('this is also standard input');
});

test('Ctrl-C leaves no file behind', async () => {
  const cwd = folderWith({ 's.json': mixed() });
  const agent = [process.execPath, '-e', 'console.error("up"); setTimeout(() => {}, 20000)'];
  const child = spawn(process.execPath, [LAUNCHER, 'run', 's.json', '--emit', 'out.jsonl', '--', ...agent], {
    cwd,
    env: {},
  });
  await once(child.stderr, 'data');
  child.kill('SIGINT');
  await once(child, 'exit');
  expect(readdirSync(cwd)).toEqual(['s.json']);
});

test('a link to itself does not stop a folder from being checked', () => {
  const cwd = folderWith({ 'logs/a.jsonl': LOG });
  symlinkSync('loop.jsonl', join(cwd, 'logs/loop.jsonl'));
  expect(wirecheck(['check', 'logs'], { cwd })).toMatchObject({ status: 0, stderr: '' });
});

test.each([
  ['check wire', 'system.md'],
  ['cost wire', 'system.md'],
  ['diff wire wire', 'system.md'],
  ['simulate .', 'skipped.md'],
  ['cost .', 'skipped.md'],
])('%s does not replace %s, which a scenario that it finds imports', (command, file) => {
  const cwd = folderWith({
    's.scenario.json': mixed({ instructions: { from: './system.md' } }),
    'skipped.scenario.json': { instructions: { from: './skipped.md' } },
    'system.md': 'Help.',
    'skipped.md': 'Help.',
  });
  wirecheck(['simulate', 's.scenario.json', '--snapshot', 'wire', '--update'], { cwd });
  const { status, stderr } = wirecheck([...command.split(' '), '--output', file], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining('also an input')]);
  expect(readFileSync(join(cwd, file), 'utf8')).toBe('Help.');
});
