import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reportSchema } from '../../src/report/schema';
import { folderWith, wirecheck } from '../support/cli';
import { mixed } from '../support/scenarios';
import { brokenConversation, jsonLines } from '../support/traffic';

const LOG = jsonLines(brokenConversation());
const project = () => folderWith({ 'a.scenario.json': mixed(), 'logs/a.jsonl': LOG });

test.each(['a.scenario.json', '.', 'logs', '-'])('cost %s exits 0, with JSON that fits the schema', (path) => {
  const { status, stdout } = wirecheck(['cost', path, '--format', 'json'], { cwd: project(), input: LOG });
  expect(status).toBe(0);
  const report = JSON.parse(stdout);
  expect(reportSchema.parse(report)).toEqual(report);
  expect(report.layouts).toHaveLength(3);
});

test.each([
  [['a.scenario.json', 'logs'], 'not both'],
  [['a.scenario.json', 'b.scenario.json'], 'no such file'],
  [['a.scenario.json', '--body', '/x'], '--body is for recordings'],
  [['logs', '--target', 'openai:gpt-5'], '--target is for scenarios'],
  [['logs', '--output', 'logs/a.jsonl'], 'logs/a.jsonl'],
])('cost %j is refused, and overwrites nothing', (args, reason) => {
  const cwd = project();
  const { status, stderr } = wirecheck(['cost', ...args], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining(reason)]);
  expect(readFileSync(join(cwd, 'logs/a.jsonl'), 'utf8')).toBe(LOG);
});

test('a line that cannot be read is exit 2, and the rest is priced', () => {
  const { status, stdout, stderr } = wirecheck(['cost', '-'], { input: `${LOG}\n{"url": "x", "body": {"mod\n` });
  expect(status).toBe(2);
  expect(stdout).toContain('3 requests');
  expect(stderr).toContain('(stdin):');
});

test("a target's name stays text in Markdown", () => {
  const cwd = folderWith({ 'a.scenario.json': mixed({ targets: [{ name: '```\x1b[31m', model: 'openai:gpt-5.6' }] }) });
  const { stdout } = wirecheck(['cost', 'a.scenario.json', '--format', 'markdown'], { cwd });
  expect(stdout).toMatch(/^### wirecheck cost\n\n````text\n.*```\\u001b.*\n````\n$/s);
});
