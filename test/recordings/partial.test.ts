import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/api/check';
import type { Report } from '../../src/check/report';
import { folderWith, wirecheck } from '../support/cli';
import { calls, LOGS, liteLlm, SECRET, USAGE } from '../support/logs';
import {
  anthropic,
  BROKEN_LINKS,
  chat,
  checkContent,
  checkEntries,
  findingsOf,
  gemini,
  jsonLines,
  linksOf,
  turns,
  user,
} from '../support/traffic';

const json = JSON.stringify;
const all = calls();
const [first, second, third] = all;
const lossesOf = ({ runs }: Report) =>
  runs
    .flatMap(({ findings }) => findings)
    .filter(({ rule }) => rule === 'partial-recording')
    .map(({ severity, cause, count }) => `${severity} ${cause} ${count}`);
const sorted = (value: unknown) =>
  JSON.parse(json(value), (_, it) => (it?.constructor === Object ? Object.fromEntries(Object.entries(it).sort()) : it));

test.each([
  ['a whole body', all.map(({ body }) => ({ call: body })), []],
  ['a request in parts', all.map(liteLlm), ['info wire-format 3']],
  ['sorted keys', all.map(({ body }) => ({ call: sorted(body) })), ['info keys-sorted 3']],
  [
    "system blocks on LiteLLM's Messages route",
    [{ ...liteLlm(first), call_type: 'anthropic_messages', messages: [user('Hi')] }],
    ['warning system-missing 1', 'info wire-format 1'],
  ],
  [
    'text that LiteLLM cut',
    [
      {
        call_type: 'acompletion',
        proxy_server_request: chat.request([user('A... (litellm_truncated skipped 9 chars) ...Z')]).body,
      },
    ],
    ['warning text-cut 1', 'info wire-format 1'],
  ],
  [
    'calls of tools that are not logged',
    [{ time: first.time, model: 'gpt-5', messages: [...first.body.messages, chat.call('a'), chat.result('a')] }],
    ['warning tools-missing 1', 'info wire-format 1'],
  ],
  [
    'only the turns',
    [{ time: first.time, model: 'gpt-5', history: [user('Hi')] }],
    ['warning system-missing 1', 'info wire-format 1'],
  ],
  ['placeholders for tools', [{ call: { ...first.body, tools: ['[Object]'] } }], ['warning tools-missing 1']],
  [
    'a body that is cut',
    [{ head: json(first.body) }, { head: json(second.body).slice(0, 30) }],
    ['warning request-missing 1'],
  ],
  [
    'messages as Node prints them',
    [first.body, 'body: { model: "m", messages: [Array] }'],
    ['warning request-missing 1'],
  ],
  ['two requests in a record', [{ a: first.body, b: third.body }], ['warning several-requests 1']],
  ['two copies of one request', [{ a: first.body, b: first.body }], []],
  ['a date that cannot be read', [{ date: '1/2/2027', call: first.body }], ['info time 1']],
])('%s', async (_, entries, losses) => {
  expect(lossesOf(await checkEntries(entries))).toEqual(losses);
});

test('a log with no readable body is an error, even in a folder', async () => {
  const record = { operation: 'Converse', input: { inputBodyS3Path: 's3://b/data/x_input.json.gz' } };
  const report = await check(
    folderWith({ 'a.jsonl': jsonLines([first.body, second.body]), 'b.json': jsonLines([record]) }),
  );
  expect(report.unreadable).toMatchObject([{ line: 1, message: expect.stringContaining('not there') }]);
});

describe('findings that rest on what was lost', () => {
  const unanswered = [user('Hi'), chat.call('a'), user('Well?')];
  const rulesOf = async (entry: unknown) =>
    findingsOf(await checkEntries([entry])).filter((it) => it.includes('invalid-request'));

  test('a request that a gateway goes on to translate is not called invalid', async () => {
    expect(await rulesOf({ call: chat.request(unanswered).body })).toHaveLength(1);
    expect(await rulesOf({ ...liteLlm(first), messages: unanswered, response: undefined })).toEqual([]);
  });

  test('keys in no fixed order are no break, and hide none', async () => {
    const row = (properties: object, prompt: string, ...texts: string[]) => ({
      api_method: 'GenerateContent',
      model: 'publishers/google/models/gemini-2.5-flash',
      full_request: {
        tools: [{ functionDeclarations: [{ name: 'f', parameters: { type: 'object', properties } }] }],
        systemInstruction: { parts: [{ text: `You sell bikes to the people of Tromsø. ${prompt}` }] },
        contents: texts.map((text, index) => (index % 2 ? gemini.model : gemini.user)({ text })),
      },
    });
    const [a, b] = [{ type: 'string' }, { type: 'number' }];
    const report = await checkEntries([
      row({ a, b }, 'Be brief.', 'Where is my bike?'),
      row({ b, a }, 'Be kind.', 'Where is my bike?', 'Near.', 'Good.'),
    ]);
    expect(report.runs[0].findings.filter(({ rule }) => rule === 'prefix-break').map(({ cause }) => cause)).toEqual([
      'system-changed',
    ]);
  });
});

describe('bodies in files of their own', () => {
  const history = turns('Where is my bike?', 'Near.', 'When?', 'Soon.', 'Good.');
  const bodies = [1, 3, 5].map((count) => anthropic.request(history.slice(0, count)).body);
  const names = ['c', 'a', 'b'].map((letter) => `${letter.repeat(36)}.request.json`);
  const requestFiles = Object.fromEntries(names.map((name, index) => [name, json(bodies[index])]));
  const prefixesOf = ({ runs }: Report) => runs.flatMap(({ requests }) => requests.map(({ prefix }) => prefix));

  test("Claude Code's are read through its index, and once", async () => {
    const index = jsonLines(names.map((request_file) => ({ request_file, response_file: 'r.response.json' })));
    const report = await check(
      folderWith({ ...requestFiles, 'index.jsonl': index, 'r.response.json': { usage: { input_tokens: 9 } } }),
    );
    expect(prefixesOf(report)).toEqual(['first', 'extends', 'extends']);
    expect(report.runs[0].requests[2].usage).toEqual({ input_tokens: 9 });
  });

  test('with no index they are read as they grew', async () => {
    expect(prefixesOf(await check(folderWith(requestFiles)))).toEqual(['first', 'extends', 'extends']);
  });

  test("Bedrock's are followed where they are there, and never out of the log's folder", async () => {
    const record = (input: object) => ({ operation: 'InvokeModel', modelId: 'anthropic.claude-opus-4-8', input });
    const log = jsonLines([
      record({ inputBodyJson: bodies[0] }),
      record({ inputBodyJson: null, inputBodyS3Path: 's3://logs/2027/data/b_input.json.gz' }),
      record({ inputBodyS3Path: '../outside.json' }),
    ]);
    const folder = folderWith({
      'logs/log.json.gz': gzipSync(log),
      'logs/data/b_input.json.gz': gzipSync(json(bodies[1])),
      'outside.json': bodies[2],
    });
    const report = await check(join(folder, 'logs'));
    expect([linksOf(report), lossesOf(report)]).toEqual([['1 first', '2 extends 1'], ['warning request-missing 1']]);
  });
});

test('in a folder, code that quotes a request and cassettes of other protocols are skipped', async () => {
  const report = await check(
    folderWith({
      'app.log.1': LOGS.logfmt[0](all),
      'client.py': `send(${json(first.body)})\n`,
      'socket.yaml': 'interactions:\n- kind: message\n',
      'response.json': { status: 200, body: 'event: ping' },
    }),
  );
  expect([linksOf(report), report.unreadable, report.skipped_files]).toEqual([BROKEN_LINKS, [], 3]);
});

test('the report says where the requests were, and --body overrides that for each command', async () => {
  const records = all.map(({ body }) => ({ key: SECRET, draft: first.body, sent: body, usage: USAGE }));
  const cwd = folderWith({ log: jsonLines(records) });
  const run = (...args: string[]) => wirecheck([...args, '--body', '/sent'], { cwd });
  expect((await checkContent(jsonLines(records))).runs[0].found_at).toEqual(['/draft']);
  expect(run('check', 'log')).toMatchObject({ status: 1, stdout: expect.stringContaining('requests found at /sent') });
  expect(run('show', 'log', '--request', '3').stdout).toBe(json(third.body));
  expect(run('diff', 'log', 'log', '--bodies').status).toBe(0);
  expect(wirecheck(['diff', 'log', 'log', '--body', '/none'], { cwd }).status).toBe(2);
  expect(run('init', '--from', 'log').status).toBe(0);
  expect(wirecheck(['check', 'log', '--body', '/none'], { cwd }).stderr).toContain('no LLM request found at /none');
  expect(wirecheck(['check', 'log', '--body', 'sent'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('slash'),
  });
});
