import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type AnyReport, formatReport, REPORT_FORMATS } from '../../src/report';
import { folderWith, wirecheck } from '../support/cli';
import { change, diffReport, finding, lettered, recording, report, requests, run, SCENARIO } from './samples';

const failing = report([run({ findings: [finding()] }), run({ target: 'other' })]);
const warned = [run({ findings: [finding({ severity: 'warning' })] })];
const unreadable = [{ file: 'torn.jsonl', line: 9, message: 'the line ends early' }];
const sarifRun = (it: AnyReport, root?: string) => JSON.parse(formatReport(it, 'sarif', { root })).runs[0];

describe.each(REPORT_FORMATS)('%s', (format) => {
  test('shows a finding and its two sides', () => {
    const text = formatReport(failing, format);
    for (const part of ['prefix-break', 'System text changed.', 'brief', 'thorough', 'Keep it fixed.'])
      expect(text).toContain(part);
  });

  test('shows a change, and what a diff introduced', () => {
    const text = formatReport(diffReport(), format);
    for (const part of ['tool-changed', 'paperback', 'hardback', 'System text changed.']) expect(text).toContain(part);
    expect(text.includes('It was callable.')).toBe(format !== 'sarif');
  });

  test('shows what could not be read', () => {
    for (const it of [report([run()], { unreadable }), diffReport({ unreadable })]) {
      expect(formatReport(it, format)).toContain('torn.jsonl');
      expect(formatReport(it, format)).toContain('the line ends early');
    }
  });

  test('gives sizes in place of prompt text when redacted, and leaves the report as it was', () => {
    for (const it of [failing, diffReport()]) {
      const untouched = structuredClone(it);
      const text = formatReport(it, format, { redact: true, verbose: true });
      expect(text).not.toMatch(/brief|thorough|today|paperback|hardback|Find a/);
      expect(text.replace(/<\/?del>/g, '')).toContain('(15 bytes)');
      expect(it).toEqual(untouched);
    }
  });

  test('redacts a real recording, torn line included, and gives the same bytes each time', () => {
    const content = `${recording(['The code is swordfish.', 'The code is marlin.'])}{"body": {"messages": swordfish}}\n`;
    const cwd = folderWith({ 'log.jsonl': content });
    const args = ['check', 'log.jsonl', '--format', format];
    expect(wirecheck(args, { cwd }).stdout).toContain('swordfish');
    const redacted = wirecheck([...args, '--redact'], { cwd });
    expect(redacted.stdout + redacted.stderr).not.toMatch(/swordfish|marlin|parcel/);
    expect(wirecheck([...args, '--redact'], { cwd })).toEqual(redacted);
  });
});

describe('levels agree with the verdict', () => {
  const none = { introduced: [], resolved: [] };
  test.each<[string, AnyReport]>([
    ['a clean run', report([run()])],
    ['an error', failing],
    ['a warning', report(warned)],
    ['a warning that fails', report(warned, { ok: false })],
    ['an allowed finding', report([run({ findings: [finding({ severity: 'info', allowed: 'Meant.' })] })])],
    ['an unreadable entry', report([run()], { unreadable })],
    ['a change that fails', diffReport(none)],
    ['a change that passes', diffReport({ ...none, ok: true })],
    ['a resolved error that passes', diffReport({ introduced: [], ok: true })],
    ['a resolved error alone that fails', diffReport({ introduced: [], changes: [] })],
    ['a change to a run that was not compared', diffReport({ ...none, compared: [] })],
  ])('%s', (_, it) => {
    expect(/^::error /m.test(formatReport(it, 'github'))).toBe(!it.ok);
    expect(/<(failure|error) /.test(formatReport(it, 'junit'))).toBe(!it.ok);
    expect(formatReport(it, 'junit').includes('failures="0" errors="0">\n  <testsuite ')).toBe(it.ok);
    expect(sarifRun(it).results.some(({ level }) => level === 'error')).toBe(!it.ok);
    expect(formatReport(it, 'markdown').startsWith('## ✅')).toBe(it.ok);
  });
});

test('annotations and SARIF point at the step, by its path from the root of the repository', () => {
  const root = folderWith({ 'my agent/a,b.scenario.json': SCENARIO });
  const cwd = join(root, 'my agent');
  const file = join(cwd, 'a,b.scenario.json');
  const { status, stdout } = wirecheck(['simulate', file, '--format', 'github', '--report', 'sarif=out.sarif'], {
    cwd,
    env: { GITHUB_WORKSPACE: root },
  });
  // The step's object opens on the line before its only key.
  const line = readFileSync(file, 'utf8')
    .split('\n')
    .findIndex((it) => it.includes('"load"'));
  expect(status).toBe(1);
  expect(stdout).toContain(`::error file=my agent/a%2Cb.scenario.json,line=${line},col=5,title=prefix-break`);
  const [{ results, tool }] = JSON.parse(readFileSync(join(cwd, 'out.sarif'), 'utf8')).runs;
  expect(results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'my%20agent/a%2Cb.scenario.json' },
    region: { startLine: line, startColumn: 5 },
  });
  expect(tool.driver.rules.map(({ id }) => id)).toEqual([...new Set(results.map(({ ruleId }) => ruleId))]);
});

test.each(['(stdin)', '../elsewhere.jsonl'])('an annotation for %s names it in the message', (file) => {
  const text = formatReport(report([run({ findings: [finding({ location: { file, line: 2 } })] })]), 'github', {
    root: '.',
  });
  expect(text).toMatch(/^::error title=/);
  expect(text).toContain(`At ${file}:2`);
});

test('SARIF leaves out an allowed finding, for which GitHub would open an alert', () => {
  expect(sarifRun(report([run({ findings: [finding({ severity: 'info', allowed: 'Meant.' })] })])).results).toEqual([]);
});

test('JUnit fails every run that has a like finding, and no other', () => {
  const runs = ['a', 'b'].map((target) => run({ target, findings: [finding()] }));
  expect(formatReport(report([...runs, run()]), 'junit')).toContain(
    'name="wirecheck" tests="3" failures="2" errors="0"',
  );
});

describe('with 100,000 findings or changes, all different', () => {
  const indexes = Array.from({ length: 100_000 }, (_, index) => index);
  const message = (index: number) => `The tool ${lettered(index)} changed.`;
  const findings = indexes.map((index) =>
    finding({ request: index + 1, message: message(index), severity: index === 99_999 ? 'error' : 'warning' }),
  );
  const huge = report([run({ requests: requests(100_000), findings })]);
  const changed = diffReport({ changes: indexes.map((index) => change({ message: message(index) })) });

  test('Markdown fits in a comment, errors first, and says that it was cut', () => {
    for (const [it, error] of [
      [huge, message(99_999)],
      [changed, 'System text changed.'],
    ] as const) {
      const text = formatReport(it, 'markdown');
      expect(text.length).toBeLessThan(65_536);
      expect(text).toContain(error);
      expect(text).toContain('The rest is left out');
    }
  });

  test('there are ten annotations of a level, and the last counts the rest', () => {
    const warnings = formatReport(huge, 'github').match(/^::warning .*/gm);
    expect(warnings).toHaveLength(10);
    expect(warnings?.at(-1)).toContain('And 99,990 more warnings.');
  });

  test('SARIF keeps the error and counts what it left out', () => {
    const { results, invocations } = sarifRun(huge);
    expect(results).toHaveLength(5000);
    expect(results[0].level).toBe('error');
    expect(invocations[0].toolExecutionNotifications[0].message.text).toContain('95,000');
  });

  test('the text report stays short, and --verbose shows everything', () => {
    expect(formatReport(huge, 'text')).toContain('… and 99,950 more kinds of finding.');
    expect(formatReport(changed, 'text', { verbose: true }).match(/tool-changed/g)).toHaveLength(100_000);
  });
});
