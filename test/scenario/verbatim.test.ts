import { describe, expect, test } from 'vitest';
import { lastBody, mixed, requestsOf } from '../support/scenarios';

const SCHEMA = '{"type":"object","properties":{"b":{"maximum":1e3},"10":{},"2":{},"__proto__":{"default":-0}}}';
const ARGS = '{"b":1.50,"10":12345678901234567890,"2":"\\ud800","constructor":null,"toJSON":1}';
const RESULT = '{"z":[1.0],"1":true}';

const scenario = (target: string) => `{
  "targets": [{ "model": "${target}", "settings": { "top_p": 1.0 } }], // with a comment
  "tools": [{ "name": "a", "parameters": ${SCHEMA.replaceAll(',', ' ,\n')} },],
  "steps": [{ "user": "lone \\udc00" }, { "call": "a", "args": ${ARGS}, "result": ${RESULT} }],
}`;

const quoted = JSON.stringify;

describe.each([
  ['openai:gpt-5.6', quoted(ARGS), quoted(RESULT)],
  ['openai-chat:gpt-5', quoted(ARGS), quoted(RESULT)],
  ['anthropic:claude-opus-4-8', ARGS, quoted(RESULT)],
  ['google:gemini-3-flash-preview', ARGS, RESULT],
  ['bedrock:us.anthropic.claude-sonnet-4-6', ARGS, quoted(RESULT)],
])('%s', (target, args, result) => {
  test.each([
    ['schema', `:${SCHEMA}`],
    ['arguments', `:${args}`],
    ['result', `:${result}`],
    ['setting', '"top_p":1.0,'],
    ['lone surrogate', '"lone \\udc00"'],
  ])('sends the %s as written', (_, text) => expect(requestsOf(scenario(target))[1]?.text).toContain(text));
});

test.each([
  ['{"a": 1}', '{"a": 1}'],
  [null, 'null'],
  [false, 'false'],
  ['', ''],
  [undefined, 'OK'],
])('the result %j is sent as %j', (result, output) => {
  expect(lastBody(mixed({ steps: [{ user: 'Hi.' }, { call: 'get_order', result }] })).input[2].output).toBe(output);
});

test('an empty schema stands for no arguments, and a null description for none', () => {
  const tools = [{ name: 'a', description: null, parameters: {} }];
  expect(lastBody(mixed({ tools, capabilities: [], steps: [{ user: 'Hi.' }] })).tools).toEqual([
    { type: 'function', name: 'a', parameters: { type: 'object', properties: {} }, strict: false },
  ]);
});
