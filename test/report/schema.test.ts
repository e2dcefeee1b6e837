import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { formatReport } from '../../src/report';
import { folderWith, ROOT, wirecheck } from '../support/cli';
import { diffReport, finding, recording, report, run, SCENARIO } from './samples';

const validate = new Ajv().compile(JSON.parse(readFileSync(join(ROOT, 'dist/report.schema.json'), 'utf8')));
const problemsIn = (json: string) => (validate(JSON.parse(json)) ? [] : validate.errors);

test.each([
  ['simulate', 'a.scenario.json'],
  [
    'simulate',
    'allowing.scenario.json',
    '--redact',
    '--target',
    'anthropic:claude-opus-4-8',
    '--target',
    'openai-chat:*',
  ],
  ['check', 'clock.jsonl'],
  ['check', 'alone.jsonl'],
  ['check', '.'],
])('the schema describes the report of %s %s', (...args) => {
  const allow = [
    { rule: 'prefix-break', reason: 'Known.' },
    { rule: 'invalid-request', reason: 'Stale.' },
  ];
  const cwd = folderWith({
    'a.scenario.json': SCENARIO,
    'allowing.scenario.json': { ...SCENARIO, allow, expect: [{ search: 'server' }] },
    'clock.jsonl': `${recording(['It is 10:01.', 'It is 10:02.'])}{"torn\n`,
    'alone.jsonl': recording(['Hello.']),
  });
  expect(problemsIn(wirecheck([...args, '--format', 'json'], { cwd }).stdout)).toEqual([]);
});

test('the schema describes a diff', () => {
  expect(problemsIn(formatReport(diffReport(), 'json'))).toEqual([]);
});

test.each([{ severity: 'fatal' }, { message: undefined }, { surprise: true }])(
  'it rejects a finding with %j',
  (fields) => {
    const json = (it: object) => JSON.stringify(report([run({ findings: [finding(it)] })]));
    expect(problemsIn(json({}))).toEqual([]);
    expect(problemsIn(json(fields))).not.toEqual([]);
  },
);
