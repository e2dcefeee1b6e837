import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, wirecheck } from '../support/cli';
import { schema, shop, tool } from './shop';

const SCENARIO = 'agent é/shop.scenario.json';

function repository() {
  const scenario = shop(['openai:gpt-5.6', 'anthropic:claude-opus-4-8']);
  scenario.capabilities[0].tools = [{ from: '../tools/refunds.json' }];
  const cwd = folderWith({ [SCENARIO]: scenario, 'tools/refunds.json': { tools: [tool('issue_refund')] } });
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  const git = (...args: string[]) =>
    execFileSync('git', [...identity, ...args], { cwd, env: { PATH: process.env.PATH }, encoding: 'utf8' });
  const commit = () => [git('add', '.'), git('commit', '-qm', 'Save')];
  git('init', '-q', '-b', 'main');
  expect(
    wirecheck(['simulate', SCENARIO, '--snapshot', 'wire', '--update', '--emit', 'log.jsonl'], { cwd }).status,
  ).toBe(0);
  commit();
  const json = (args: string[], from = cwd) => {
    const { status, stdout } = wirecheck([...args, '--format', 'json'], { cwd: from });
    return { status, ...JSON.parse(stdout) };
  };
  return { cwd, git, commit, json };
}

test('a reordered schema in an imported file fails both gates, which name it', () => {
  const { cwd, git, json } = repository();
  expect(json(['diff', '--base', 'main', '.'])).toMatchObject({ status: 0, changes: [] });
  writeFileSync(
    join(cwd, 'tools/refunds.json'),
    JSON.stringify([tool('issue_refund', { parameters: schema('note', 'id') })]),
  );
  const named = {
    message: expect.stringContaining('issue_refund has its keys in another order'),
    before: 'id, note',
    after: 'note, id',
  };

  const compared = json(['diff', '--base', 'HEAD', SCENARIO]);
  expect(compared).toMatchObject({
    status: 1,
    changes: [
      { ...named, kind: 'key-order', request: 3 },
      { ...named, kind: 'key-order', request: 1 },
    ],
  });
  const checked = json(['simulate', SCENARIO, '--snapshot', 'wire']);
  const errors = checked.runs.map(({ findings }) => findings.filter(({ severity }) => severity === 'error'));
  expect([checked.status, errors]).toMatchObject([
    1,
    [[{ ...named, rule: 'snapshot-changed' }], [{ ...named, rule: 'snapshot-changed' }]],
  ]);
  expect(git('status', '--porcelain')).toBe(' M tools/refunds.json\n');
});

test('paths work from a subfolder, through links, and for recordings', () => {
  const { cwd, commit, json } = repository();
  symlinkSync('log.jsonl', join(cwd, 'link.jsonl'));
  commit();
  const report = json(['diff', '--base', 'HEAD', 'shop.scenario.json', '../link.jsonl'], join(cwd, 'agent é'));
  expect([report.status, report.compared.length, report.changes]).toEqual([0, 4, []]);
});

test('a file that is new or gone is a change', () => {
  const { cwd, json } = repository();
  mkdirSync(join(cwd, 'new'));
  writeFileSync(
    join(cwd, 'new/a.scenario.json'),
    JSON.stringify({ targets: ['openai:gpt-5.6'], steps: [{ user: 'Hi' }] }),
  );
  rmSync(join(cwd, 'agent é'), { recursive: true });
  const { changes } = json(['diff', '--base', 'HEAD', 'new/a.scenario.json', SCENARIO]);
  expect(changes.map(({ kind }) => kind)).toEqual(['run-added', 'run-removed', 'run-removed']);
});

test.each([
  [['--base', 'nope', SCENARIO], 'git has no commit "nope"'],
  [['--base=--output=x', SCENARIO], 'git has no commit'],
  [['--base', 'HEAD', 'typo.json'], 'typo.json: no such file or folder, here or at HEAD'],
])('%j is exit 2', (args, message) => {
  const { status, stderr } = wirecheck(['diff', ...args], { cwd: repository().cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

const BREAKING = shop(['google:gemini-3-pro']);

test.each([
  ['within the folder', 'old/b.scenario.json', 'old'],
  ['into the folder', 'new/b.scenario.json', 'new'],
  ['to the file', 'new/b.scenario.json', 'new/b.scenario.json'],
])('a scenario that moved %s introduces nothing', (_, moved, path) => {
  const { cwd, git, commit, json } = repository();
  for (const folder of ['old', 'new']) mkdirSync(join(cwd, folder));
  writeFileSync(join(cwd, 'old/a.scenario.json'), JSON.stringify(BREAKING, null, 2));
  commit();
  git('mv', 'old/a.scenario.json', moved);
  writeFileSync(join(cwd, moved), JSON.stringify({ ...BREAKING, instructions: 'Be brief.' }, null, 2));
  expect(json(['diff', '--base', 'HEAD', path, '--fail-on', 'warning'])).toMatchObject({
    status: 0,
    changes: [{ kind: 'system-changed' }],
    introduced: [],
    resolved: [],
  });
});

test('a change that mends an invalid scenario or recording can pass, and one that breaks it cannot', () => {
  const { cwd, git, commit, json } = repository();
  for (const file of [SCENARIO, 'log.jsonl'])
    writeFileSync(join(cwd, file), `${readFileSync(join(cwd, file))}{"messages":[`);
  const args = ['diff', '--base', 'HEAD', '.', '--fail-on', 'error'];
  expect(wirecheck(args, { cwd }).status).toBe(2);
  commit();
  git('checkout', 'HEAD~', '.');
  const { status, changes } = json(args);
  expect([status, changes[0].message]).toEqual([0, 'This target could not be read before.']);
});

test('an import that git ignores is read from the disk, and named as not compared', () => {
  const { cwd, git, commit, json } = repository();
  writeFileSync(join(cwd, '.gitignore'), 'tools');
  git('rm', '-r', '--cached', 'tools');
  commit();
  expect(json(['diff', '--base', 'HEAD', SCENARIO])).toMatchObject({
    status: 0,
    changes: [],
    untracked_files: ['tools/refunds.json'],
  });
  expect(wirecheck(['diff', '--base', 'HEAD', SCENARIO], { cwd }).stdout).toContain('not compared: tools/refunds.json');
});

test('each side of a snapshot is judged with the scenario of its own time', () => {
  const { cwd, json } = repository();
  const scenario = JSON.parse(readFileSync(join(cwd, SCENARIO), 'utf8'));
  scenario.capabilities[0].tools.push(scenario.tools.shift());
  writeFileSync(join(cwd, SCENARIO), JSON.stringify(scenario));
  const causes = () => json(['diff', '--base', 'HEAD', 'wire']).introduced.map(({ cause }) => cause);
  expect(causes()).toEqual(['callable', 'callable']);
  rmSync(join(cwd, SCENARIO));
  expect(causes()).toEqual(['expectation-removed', 'expectation-removed']);
  expect(json(['diff', '--base', 'HEAD', 'wire']).introduced[0].fix).toContain('delete its snapshots');
});

test('a folder whose scenarios send nothing can be found weakened, but does not pass', () => {
  const { cwd, commit } = repository();
  mkdirSync(join(cwd, 'run'));
  const save = (tools: string[]) =>
    writeFileSync(join(cwd, 'run/a.scenario.json'), JSON.stringify({ capabilities: [{ id: 'c', tools }] }));
  const status = () => wirecheck(['diff', '--base', 'HEAD', 'run'], { cwd }).status;
  save(['pay']);
  commit();
  expect(status()).toBe(2);
  save([]);
  expect(status()).toBe(1);
});

test('a link to itself stops neither gate', () => {
  const { cwd, commit, json } = repository();
  symlinkSync('loop.wire', join(cwd, 'wire/loop.wire'));
  commit();
  expect(json(['diff', '--base', 'main', '.'])).toMatchObject({ status: 0, changes: [] });
  expect(json(['simulate', SCENARIO, '--snapshot', 'wire'])).toMatchObject({ status: 0 });
});

test('a log and a link to it count once, now and at the ref', () => {
  const { cwd, commit, json } = repository();
  const log = readFileSync(join(cwd, 'log.jsonl'));
  mkdirSync(join(cwd, 'logs'));
  for (const name of ['day.jsonl', 'equal.jsonl']) writeFileSync(join(cwd, 'logs', name), log);
  commit();
  const once = json(['diff', 'logs', 'logs']);
  symlinkSync('day.jsonl', join(cwd, 'logs/current.log'));
  symlinkSync('current.log', join(cwd, 'logs/alias.log'));
  commit();
  expect(once.compared).toHaveLength(4);
  expect([json(['diff', 'logs', 'logs']), json(['diff', '--base', 'HEAD', 'logs'])]).toEqual([once, once]);
});

test('a scenario with no targets is counted as skipped', () => {
  const { cwd, commit, json } = repository();
  writeFileSync(join(cwd, 'gates.scenario.json'), JSON.stringify({ capabilities: [{ id: 'a', tools: ['a_*'] }] }));
  commit();
  expect(json(['diff', '--base', 'HEAD', '.'])).toMatchObject({ status: 0, skipped_files: 1 });
  expect(wirecheck(['diff', '--base', 'HEAD', '.'], { cwd }).stdout).toContain('(1 scenario with no targets skipped)');
});
