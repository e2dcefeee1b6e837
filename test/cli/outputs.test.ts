import { spawnSync } from 'node:child_process';
import { chmodSync, closeSync, lstatSync, openSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, LAUNCHER, wirecheck } from '../support/cli';
import { mixed, requestsOf, SEARCHABLE } from '../support/scenarios';

function workspace(scenario = mixed({ tools: [{ from: 'tools.json' }] })) {
  const cwd = folderWith({ 's.json': scenario, 'tools.json': [SEARCHABLE], old: 'old\n' });
  const read = (name: string) => readFileSync(join(cwd, name), 'utf8');
  const contents = () => Object.fromEntries(readdirSync(cwd).map((name) => [name, read(name)]));
  const simulate = (...flags: string[]) => wirecheck(['simulate', 's.json', ...flags], { cwd });
  return { cwd, read, contents, simulate };
}

test('--emit writes each request on a line, its body byte for byte', () => {
  const { read, simulate } = workspace(mixed());
  expect(simulate('--emit', 'new/out.jsonl').status).toBe(0);
  const lines = requestsOf(mixed()).map(({ step, url, headers, text }) => {
    const envelope = JSON.stringify({ source: 's.json', target: 'openai:gpt-5.6', step, url, headers });
    return `${envelope.slice(0, -1)},"body":${text}}\n`;
  });
  expect(read('new/out.jsonl')).toBe(lines.join(''));
});

test.each([
  [['--emit', 's.json'], 's.json: this is also an input'],
  [['--output', './tools.json'], './tools.json: this is also an input'],
  [['--report', 'json=link'], 'link: this is also an input'],
  [['--emit', 'new', '--output', './new'], './new: this is also another output'],
])('%j is refused', (flags, message) => {
  const { cwd, contents, simulate } = workspace();
  symlinkSync('s.json', join(cwd, 'link'));
  const before = contents();
  expect(simulate(...flags)).toEqual({
    status: 2,
    stdout: '',
    stderr: `wirecheck: ${message}, so it will not be overwritten\n`,
  });
  expect(contents()).toEqual(before);
});

test('a fault on a later target leaves the old file whole', () => {
  const { contents, simulate } = workspace(mixed({ targets: ['openai:gpt-5.6', 'openai-chat:gpt-6-astra'] }));
  const before = contents();
  expect(simulate('--emit', 'old').status).toBe(2);
  expect(contents()).toEqual(before);
});

test.each(['--emit', '--output'])('a write of %s that fails midway leaves the old file whole', (flag) => {
  const { cwd, contents } = workspace();
  const before = contents();
  const command = [process.execPath, LAUNCHER, 'simulate', 's.json', '--format=json', flag, 'old'];
  const limited = ['-c', 'ulimit -f 1; exec "$@"', 'sh', ...command];
  const { status, stderr } = spawnSync('/bin/sh', limited, { cwd, env: {}, encoding: 'utf8' });
  expect([status, stderr]).toEqual([2, 'wirecheck: old: EFBIG: file too large, write\n']);
  expect(contents()).toEqual(before);
});

test('a folder is refused as an output', () => {
  expect(workspace().simulate('--emit', '.')).toMatchObject({
    status: 2,
    stderr: 'wirecheck: .: this is a folder, not a file\n',
  });
});

test('writing through a link keeps the link, and the mode of its file', () => {
  const { cwd, read, simulate } = workspace();
  symlinkSync('old', join(cwd, 'link'));
  chmodSync(join(cwd, 'old'), 0o600);
  simulate('--format=json', '--output', 'link');
  expect(JSON.parse(read('old')).ok).toBe(true);
  expect([lstatSync(join(cwd, 'link')).isSymbolicLink(), statSync(join(cwd, 'old')).mode & 0o777]).toEqual([
    true,
    0o600,
  ]);
});

test('/dev/stdout does not replace the log that the shell appends to', () => {
  const { cwd, read, simulate } = workspace();
  const log = openSync(join(cwd, 'old'), 'a');
  const args = [LAUNCHER, 'simulate', 's.json', '--output', '/dev/stdout'];
  spawnSync(process.execPath, args, { cwd, env: {}, stdio: ['ignore', log, 'ignore'] });
  closeSync(log);
  expect(read('old')).toBe(`old\n${simulate().stdout}`);
});
