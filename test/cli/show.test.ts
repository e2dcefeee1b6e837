import { expect, test } from 'vitest';
import { folderWith, wirecheck } from '../support/cli';
import { mixed, requestsOf } from '../support/scenarios';

const OPUS = 'anthropic:claude-opus-4-8';
const scenario = mixed({ targets: ['openai:gpt-5.6', OPUS] });

function workspace() {
  const cwd = folderWith({ 's.json': scenario });
  wirecheck(['simulate', 's.json', '--emit', 'out.jsonl'], { cwd });
  return (...args: string[]) => wirecheck(['show', ...args], { cwd });
}

test.each([
  ['s.json', OPUS],
  ['out.jsonl', OPUS],
  ['out.jsonl', 'Anthropic:*'],
])('prints the exact body from %s for %s', (file, target) => {
  const stdout = requestsOf(scenario, OPUS)[3]?.text;
  expect(workspace()(file, '--request', '4', '--target', target)).toEqual({ status: 0, stdout, stderr: '' });
});

test.each([
  ['s.json --request 1', `s.json: there are several targets; pick one with --target: openai:gpt-5.6, ${OPUS}`],
  ['out.jsonl --request 1', `out.jsonl: there are several targets; pick one with --target: openai:gpt-5.6, ${OPUS}`],
  [
    'out.jsonl --request 1 --target *',
    `out.jsonl: there are several targets; pick one with --target: openai:gpt-5.6, ${OPUS}`,
  ],
  ['s.json --request 5 --target openai:gpt-5.6', 's.json: openai:gpt-5.6 has only 4 requests'],
  ['out.jsonl --request 5 --target openai:gpt-5.6', 'out.jsonl: there are only 4 entries'],
  ['out.jsonl --request 1 --target x', `out.jsonl: no entry has the target "x"; there are openai:gpt-5.6, ${OPUS}`],
  ['. --request 1', '.: this is a folder, not a file'],
])('show %s is refused', (args, message) => {
  expect(workspace()(...args.split(' '))).toEqual({ status: 2, stdout: '', stderr: `wirecheck: ${message}\n` });
});

test('--pretty keeps key order and number spelling', () => {
  const cwd = folderWith({ 'log.jsonl': '{"model":"gpt-5","input":"Hi.","metadata":{"b":1.0,"1":[]}}\n' });
  expect(wirecheck(['show', 'log.jsonl', '--request', '1', '--pretty'], { cwd }).stdout).toBe(
    '{\n  "model": "gpt-5",\n  "input": "Hi.",\n  "metadata": {\n    "b": 1.0,\n    "1": []\n  }\n}\n',
  );
});
