import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { folderWith, ROOT } from '../support/cli';
import { program, SCENARIO } from './samples';

interface Action {
  inputs: Record<string, { default?: string }>;
  runs: { steps: { id?: string; run: string; env?: Record<string, string> }[] };
}

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const action = load(read(ROOT, 'action.yml')) as Action;

/** Runs the gate step as a runner would, with the inputs put into its `env`. */
function gate(inputs: Record<string, string>) {
  const cwd = folderWith({
    'broken one.scenario.json': SCENARIO,
    'clean.scenario.json': { ...SCENARIO, targets: ['openai:gpt-5.6'] },
  });
  const runner = folderWith({ summary: '', output: '' });
  const step = action.runs.steps.find(({ id }) => id === 'gate');
  const filled = Object.entries(step?.env ?? {}).map(([name, value]) => [
    name,
    value.replace(/\$\{\{ inputs\.(\S+) \}\}/, (_, input) => inputs[input] ?? action.inputs[input]?.default),
  ]);
  const { status, stdout, stderr } = spawnSync(
    'bash',
    ['--noprofile', '--norc', '-eo', 'pipefail', '-c', `${step?.run}`],
    {
      cwd,
      encoding: 'utf8',
      env: {
        PATH: process.env.PATH,
        GITHUB_ACTION_PATH: ROOT,
        GITHUB_WORKSPACE: cwd,
        GITHUB_STEP_SUMMARY: join(runner, 'summary'),
        GITHUB_OUTPUT: join(runner, 'output'),
        RUNNER_TEMP: runner,
        ...Object.fromEntries(filled),
      },
    },
  );
  const outputs = Object.fromEntries(
    read(runner, 'output')
      .split('\n')
      .map((line) => line.split('=')),
  );
  return { status, stdout, stderr, cwd, outputs, summary: read(runner, 'summary') };
}

describe('the gate', () => {
  test('passes a clean scenario', () => {
    const { status, stdout, summary, outputs } = gate({ paths: 'clean.scenario.json' });
    expect([status, outputs['exit-code']]).toEqual([0, '0']);
    expect(stdout).not.toContain('::error');
    expect(summary).toMatch(/^## ✅/);
  });

  test('fails on a break, with an annotation, a summary and the reports asked for', () => {
    const { status, stdout, summary, outputs, cwd } = gate({
      paths: 'clean.scenario.json\n\n  broken one.scenario.json\n',
      options: '--redact\n--report html=report.html',
    });
    expect([status, outputs['exit-code']]).toEqual([1, '1']);
    expect(stdout).toMatch(/^::error file=broken one.scenario.json,line=\d+/m);
    expect(summary).toContain('3 targets');
    expect(read(outputs.markdown)).toBe(summary);
    expect(existsSync(join(cwd, 'report.html'))).toBe(true);
  });

  test.each(['command', 'paths', 'options'])('takes shell syntax in %s literally, and keeps exit code 2', (input) => {
    const { status, summary, cwd } = gate({ paths: 'clean.scenario.json', [input]: '$(touch a) `touch b`; touch c' });
    expect(status).toBe(2);
    expect(summary).toContain('Nothing could be checked');
    expect(readdirSync(cwd)).toHaveLength(2);
  });

  test('has no expression inside a script', () => {
    for (const step of action.runs.steps) expect(step.run).not.toContain('${{');
  });
});

const actionlint = program('actionlint');

test.skipIf(!actionlint)('actionlint accepts the workflows and the recipes in the docs', () => {
  const pages = read(ROOT, 'docs/ci.md') + read(ROOT, 'docs/tutorial.md');
  const recipes = [...pages.matchAll(/```yaml[^\n]*\n(.*?)```/gs)].map(([, yaml]) => yaml as string);
  for (const recipe of recipes) expect(load(recipe)).toBeTypeOf('object');
  const forGitHub = recipes.filter((it) => it.includes('runs-on'));
  expect(forGitHub).toHaveLength(5);
  const own = readdirSync(join(ROOT, '.github/workflows')).map((name) => read(ROOT, '.github/workflows', name));
  // As a local action, its inputs and outputs are checked too.
  const workflows = [...own, ...forGitHub.map((it) => it.replaceAll('YOUR-ORG/wirecheck@main', './'))];
  const cwd = folderWith({
    '.git/HEAD': '',
    'action.yml': read(ROOT, 'action.yml'),
    ...Object.fromEntries(workflows.map((yaml, index) => [`.github/workflows/${index}.yml`, yaml])),
  });
  const { status, stdout, stderr } = spawnSync(actionlint as string, { cwd, encoding: 'utf8' });
  expect({ status, output: stdout + stderr }).toEqual({ status: 0, output: '' });
});
