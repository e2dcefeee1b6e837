import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { resolve } from '../../src/index';
import { plan, profileOf } from '../../src/resolver';
import { EXAMPLE_TARGETS } from '../../src/resolver/describe-target';
import { ROOT } from '../support/cli';
import { mixed, requestsOf } from '../support/scenarios';

const SEARCHABLE = { name: 'a', kind: 'searchable' } as const;
const GATED = { name: 'b', kind: 'gated' } as const;

test.each(EXAMPLE_TARGETS.filter((name) => !name.startsWith('openai-chat')))(
  '%s is planned as simulate plays it',
  (target) => {
    const [{ search, placement }] = resolve(mixed(), [target]);
    expect(plan(profileOf(target), [SEARCHABLE, GATED])).toEqual({ search, placement });
  },
);

test('Responses cannot defer a gated tool without a search tool', () => {
  expect(plan(profileOf('openai-compatible:gpt-5.6'), [GATED]).placement.gated).toBe('plain');
  expect(plan(profileOf('anthropic:claude-sonnet-4-6'), [GATED]).placement.gated).toBe('deferred');
});

test('the search follows a placement that is asked for, unless it is forced too', () => {
  const searchWith = (options) => plan(profileOf('openai:gpt-5.6'), [SEARCHABLE, GATED], options).search;
  expect(searchWith({ placement: { gated: 'deferred' } })).toBe('client');
  expect(searchWith({ placement: { gated: 'deferred' }, tool_search: 'server' })).toBe('server');
  expect(searchWith({ placement: { searchable: 'history' } })).toBe('local');
});

test('an unknown kind is refused, and not taken for a tool that needs no hiding', () => {
  const tools = [SEARCHABLE, { name: 'pay', kind: 'gate' as never }];
  expect(() => plan(profileOf('anthropic:claude-opus-4-8'), tools)).toThrow('The kind of pay must be one of');
});

test('what a model cannot do is refused', () => {
  expect(() => profileOf('opnai:gpt-5')).toThrow('Did you mean "openai"?');
  expect(() => plan(profileOf('openai:gpt-5'), [GATED], { tool_search: 'server' })).toThrow(RangeError);
  const targets = [{ model: 'google:gemini-3-flash-preview', placement: { gated: 'history' } }];
  expect(() => requestsOf(mixed({ targets }))).toThrow(/:6:9: .*"history" needs a profile/);
});

test("the built file is under 30 kB, and needs none of Node's globals", () => {
  const code = readFileSync(join(ROOT, 'dist/resolver.js'), 'utf8');
  expect(Buffer.byteLength(code)).toBeLessThan(30_000);
  const module = { exports: {} as { profileOf: typeof profileOf } };
  runInNewContext(code, { module });
  expect(module.exports.profileOf('openai:gpt-5.6')).toEqual(profileOf('openai:gpt-5.6'));
});

test.each([
  ['module', 'import { plan } from "wirecheck/resolver"'],
  ['commonjs', 'const { plan } = require("wirecheck/resolver")'],
])('it loads as %s', (type, line) => {
  const args = [`--input-type=${type}`, '-e', `${line}; console.log(typeof plan)`];
  expect(execFileSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8', env: {} })).toBe('function\n');
});
