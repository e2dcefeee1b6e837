import { expect, test } from 'vitest';
import { formatReport } from '../../src/report';
import { folderWith, wirecheck } from '../support/cli';
import { CACHEABLE, change, diffReport, finding, report, run } from './samples';

test('a simulation reads as a table, its findings and a summary', () => {
  const { stdout } = wirecheck(['simulate', 'a.scenario.json'], { cwd: folderWith({ 'a.scenario.json': CACHEABLE }) });
  const lines = stdout.split('\n');
  expect(lines.slice(0, 9).map((line) => line.replace(/\d\d% +\$\d+\.\d\d/, '##%   $#.##'))).toEqual([
    'a.scenario.json',
    '    target             search  prefix  cached  $/1,000  waive_fine',
    '  ✓ openai:gpt-5.6     none    ●●●       ≤##%   $#.##  #2 additional_tools',
    '  ✗ openai-chat:gpt-5  none    ●✗●       ≤##%   $#.##  #2 tools',
    '    prefix, by request:  ● kept  ✗ break',
    '    $/1,000: the input of 1,000 such conversations; ≤ at most, as the host often misses',
    '',
    '  error prefix-break (tool-added)  openai-chat:gpt-5  request 2, after "load fines"',
    '    /tools/2  The tool list gained waive_fine.',
  ]);
  expect(lines[9]).toMatch(/^ {4}About [\d,]+ tokens \(100% of request 1\)/);
  expect(lines[10]).toMatch(/^ {4}Estimate: \$\d\.\d\d per 1,000 conversations, at gpt-5 prices\.$/);
  expect(lines.at(-2)).toBe('2 targets, 6 requests, 4 pairs compared: 1 error');
});

test('like findings are folded, and a fix is spelled out once', () => {
  const findings = [
    finding({ subject: 'track', message: 'The result of call_1a to track changed.' }),
    finding({ request: 3, subject: 'track', message: 'The result of call_2b to track changed.' }),
    finding({ request: 4, message: 'A user message changed.' }),
  ];
  const text = formatReport(report([run({ findings }), run({ target: 'other', findings: findings.slice(0, 1) })]));
  expect(text).toContain('Also: #3; other #2.');
  expect(text.match(/Fix: .*/g)).toEqual(['Fix: Keep it fixed.', 'Fix: as above.']);
});

test('among many recordings, only those that need a look are listed', () => {
  const runs = Array.from({ length: 50 }, (_, index) =>
    run({ source: `log-${index}.jsonl`, target: null, findings: index === 30 ? [finding()] : [] }),
  );
  const text = formatReport(report(runs));
  expect(new Set(text.match(/log-\d+/g))).toEqual(new Set(['log-30']));
  expect(text).toContain('… 49 with nothing to report');
});

test('colour adds nothing but colour, even where added words wrap', () => {
  const long = diffReport({ changes: [change({ words: [{ change: 'added', text: 'many words '.repeat(30) }] })] });
  const coloured = formatReport(long, 'text', { color: true });
  expect(
    coloured
      .split('\u001b')
      .join('')
      .replace(/\[\d+m/g, ''),
  ).toBe(formatReport(long));
  for (const line of coloured.split('\n').filter((it) => it.includes('many'))) expect(line).toContain('\u001b[32m');
});

test('a finding says how many requests it stands for', () => {
  const findings = [finding({ count: 1200 }), finding({ count: 3, severity: 'info', allowed: 'Meant.' })];
  expect(formatReport(report([run({ findings })]))).toMatch(/request 2, and 1,199 more.*×3: Meant\./s);
});

test('the summary says how many of its findings are shown apart', () => {
  const findings = [
    finding(),
    finding({ request: 3 }),
    finding({ message: 'Another.' }),
    finding({ severity: 'warning' }),
  ];
  expect(formatReport(report([run({ findings })]), 'text')).toContain(': 3 errors (2 distinct), 1 warning\n');
});

test('the summary of a diff does the same for a change that targets share', () => {
  const [before, after] = ['Be brief.', 'Be kind.'].map((instructions) => ({ ...CACHEABLE, instructions }));
  const cwd = folderWith({ 'a.scenario.json': before, 'b.scenario.json': after });
  const { stdout } = wirecheck(['diff', 'a.scenario.json', 'b.scenario.json'], { cwd });
  expect(stdout.match(/system-changed/g)).toHaveLength(1);
  expect(stdout).toContain('2 runs compared: 2 changes (1 distinct), ');
});
