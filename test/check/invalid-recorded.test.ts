import { describe, expect, test } from 'vitest';
import { redact } from '../../src/report/redact';
import { anthropic, chat, checkEntries, type Request, turns } from '../support/traffic';
import { refusalsOf } from '../support/traffic-refusals';

const fine = anthropic.request(turns('Where is my bike?'));
const faulty = anthropic.request(turns('Hi'), { tools: [anthropic.tool('a'), anthropic.tool('a')] });
const refused = (request: Request, message: string, status = 400) => ({
  ...request,
  status,
  response: { type: 'error', error: { type: 'invalid_request_error', message } },
});
const findingOf = async (request: Request) =>
  (await checkEntries([request])).runs[0]?.findings.find(({ rule }) => rule === 'invalid-request');

test("a refusal is an error, with the provider's words where redaction removes them", async () => {
  const report = await checkEntries([refused(fine, 'Tromsø is unwelcome.')]);
  expect(report.runs[0]?.findings).toContainEqual(
    expect.objectContaining({ cause: 'provider-refused', severity: 'error', after: 'Tromsø is unwelcome.' }),
  );
  expect(JSON.stringify(redact(report))).not.toContain('Tromsø');
});

test('a rule that says why stands in its place', async () => {
  const request = refused(faulty, 'Tool names must be unique.');
  expect(await refusalsOf(request)).toEqual(['error duplicate-tool /tools/1']);
  expect((await findingOf(request))?.after).toBe('Tool names must be unique.');
});

test('a refusal that is carried along is one finding', async () => {
  const later = anthropic.request(turns('Where is my bike?', 'In Tromsø.', 'Since when?'));
  expect(await refusalsOf([fine, refused(later, 'messages.1: no'), refused(later, 'messages.3: no')])).toHaveLength(1);
});

test('a rate limit is no refusal', async () => {
  expect(await refusalsOf(refused(fine, 'Slow down.', 429))).toEqual([]);
});

test.each([
  'Bad value sk-ant-SECRET99 here',
  'Bad header Bearer SECRETSECRET',
  'Bad input {"authorization_token": "SECRET"}',
  "Bad input {'client_secret': 'SECRET'}",
  'Cannot reach https://me:SECRET@mcp.example/sse?k=SECRET',
  'Cannot reach https://mcp.example/s/SECRETabcdefghijkl/sse',
  `Bad value ${'x'.repeat(385)} SECRET1${'a'.repeat(40)}`,
])('the words keep no secret: %.50s', async (words) => {
  const after = (await findingOf(refused(fine, words)))?.after;
  expect(after).toContain(words.slice(0, 8));
  expect(after).not.toContain('SECRET');
});

test("the words keep none of the request's own credentials, whatever they look like", async () => {
  const request = anthropic.request(turns('Hi'), { mcp_servers: [{ name: 'crm', authorization_token: 'opensesame' }] });
  expect((await findingOf(refused(request, 'crm did not take opensesame')))?.after).toBe('crm did not take [hidden]');
});

test('a request that was accepted raises no error, and hides no later one', async () => {
  const accepted = { ...faulty, response: { usage: { input_tokens: 20 } } };
  expect(await refusalsOf([accepted, faulty])).toEqual([
    'warning duplicate-tool /tools/1',
    'error duplicate-tool /tools/1',
  ]);
});

describe('an answer with no usage', () => {
  const request = chat.request(turns('Hi'), { stream_options: {} });
  const chunk = (finish_reason: string | null) =>
    `data: ${JSON.stringify({ choices: [{ delta: {}, finish_reason }] })}\n\n`;
  test.each([
    ['a finished stream', 'warning', { status: 200, response: chunk('stop') }],
    ['a status alone', 'warning', { status: 200 }],
    ['a stream that broke off', 'error', { status: 200, response: chunk(null) }],
    ['a scripted stream, which has no status', 'error', { response: chunk('stop') }],
    ["a mock's stub", 'error', { status: 200, response: { choices: [{ finish_reason: 'stop' }] } }],
    ["a status that may be the application's", 'error', { status: 200, url: undefined }],
  ])('%s leaves a rule as %s', async (_, severity, answer) => {
    expect(await refusalsOf({ ...request, ...answer } as Request)).toEqual([
      `${severity} conflicting-state /stream_options`,
    ]);
  });
});
