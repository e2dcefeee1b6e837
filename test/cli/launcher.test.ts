import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, LAUNCHER, ROOT } from '../support/cli';

const launcher = { 'bin/wirecheck.js': readFileSync(LAUNCHER) };
const bundle = { 'dist/cli.js': readFileSync(join(ROOT, 'dist/cli.js')) };

function simulateWith(files: Record<string, string | Buffer>) {
  const scenario = join(ROOT, 'fixtures/mixed-corpus.scenario.json');
  const args = [join(folderWith(files), 'bin/wirecheck.js'), 'simulate', scenario];
  return spawnSync(process.execPath, args, { encoding: 'utf8', env: {} });
}

test.each([
  ['missing', {}],
  ['from another engine', { 'dist/cli.js.cache': 'not bytecode' }],
])('the command runs when its bytecode is %s', (_, bytecode) => {
  expect(simulateWith({ ...launcher, ...bundle, ...bytecode })).toMatchObject({ status: 0, stderr: '' });
});

test('V8 takes the bytecode that the build wrote', () => {
  const load = "new vm.Script(fs.readFileSync('cli.js', 'latin1'), { cachedData: fs.readFileSync('cli.js.cache') })";
  const options = { cwd: join(ROOT, 'dist'), encoding: 'utf8', env: {} } as const;
  expect(spawnSync(process.execPath, ['-p', `${load}.cachedDataRejected`], options).stdout).toBe('false\n');
});

test('a package that was never built says so', () => {
  expect(simulateWith(launcher)).toMatchObject({ status: 2, stderr: expect.stringContaining('is not built') });
});
