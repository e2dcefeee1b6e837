import { brotliCompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { openRecording } from '../../src/recordings';
import { timeOf } from '../../src/recordings/entry';
import { sourceOfChunks } from '../../src/recordings/window';
import type { Capture } from '../../src/wire/capture';
import { PieceStore } from '../../src/wire/pieces';
import { calls, csv, LOGS, liteLlm, SECRET, SYSTEM, USAGE } from '../support/logs';
import { BROKEN_LINKS, checkContent, checkEntries, jsonLines, linksOf, URLS } from '../support/traffic';

const json = JSON.stringify;
const all = calls();
const [first, second, third] = all;

async function entriesOf(content: string, body?: string) {
  const { entries } = await openRecording(sourceOfChunks([Buffer.from(content)]), new PieceStore(), { body });
  const read = [];
  for await (const entry of entries)
    read.push({ ...(entry as Capture), body: `${(entry as Capture).body}`, pieces: undefined });
  return read;
}

describe.each(Object.entries(LOGS))('%s', (_, [write, place, isWhole]) => {
  const content = write(all).replaceAll('"NAN"', 'NaN');

  test('shows the changed tool', async () => {
    const report = await checkContent(content);
    const errors = report.runs.flatMap(({ findings }) => findings).filter(({ severity }) => severity === 'error');
    expect([report.unreadable, linksOf(report)]).toEqual([[], BROKEN_LINKS]);
    expect(errors.map(({ cause }) => cause)).toEqual(['tool-changed']);
  });

  test('gives the place, the time and the prompt, and no credential', async () => {
    const entries = await entriesOf(content);
    expect(
      entries.map(({ foundAt, time, losses }) => [foundAt, time, losses?.includes('wire-format') ?? false]),
    ).toEqual(all.map(({ time }) => [place, Date.parse(time), !isWhole]));
    if (isWhole) expect(entries.map(({ body }) => JSON.parse(body))).toEqual(all.map(({ body }) => body));
    expect(entries[2].body).toContain(json(SYSTEM));
    expect(json(entries)).not.toContain(SECRET);
  });
});

test('lines of other kinds are counted, and a file may have several layouts', async () => {
  const report = await checkEntries([
    'Listening on {port}',
    { level: 30, body: 'hello', messages: 3 },
    { call: first.body },
    'settings {\'debug\': True} {"cut": ',
    `sent ${json(second.body)}`,
    '    at main (app.js:1) {',
    '{"pid": 1} stopped',
    `history: ${json(second.body.messages)}`,
    { url: URLS.chat, body: third.body },
  ]);
  expect([linksOf(report), report.unreadable, report.runs[0].skipped]).toEqual([
    ['3 first', '5 extends 3', '9 breaks 5'],
    [],
    6,
  ]);
});

test('a request that is cut after a prefix is reported, with its line', async () => {
  const report = await checkEntries([first.body, `sent ${json(second.body).slice(0, -9)}`]);
  expect(report.unreadable).toMatchObject([{ line: 2, message: expect.stringContaining('cut off') }]);
});

describe('a line that the container runtime split', () => {
  const long = calls('A long text. '.repeat(3000));
  const pieces = (line: string) => line.match(/.{1,16384}/gs) as string[];
  test.each([
    [
      'Docker',
      (line: string) =>
        pieces(`${line}\n`).flatMap((log) => [json({ log, stream: 'stdout' }), json({ log: 'x\n', stream: 'stderr' })]),
    ],
    [
      'Kubernetes',
      (line: string) =>
        pieces(line).map(
          (piece, index, { length }) => `2027-01-02T10:00:00Z stdout ${index + 1 < length ? 'P' : 'F'} ${piece}`,
        ),
    ],
  ])('by %s is joined', async (_, split) => {
    const entries = await entriesOf(jsonLines(long.flatMap(({ body }) => split(json({ req: body })))));
    expect(entries.filter(({ body }) => body).map(({ body }) => body)).toEqual(long.map(({ body }) => json(body)));
  });
});

test('the elements of a list have their own lines', async () => {
  const content = `{"requests": [\n${all.map(({ body }) => json({ params: body })).join(',\n\n')}\n]}`;
  expect((await entriesOf(content)).map(({ line }) => line)).toEqual([2, 4, 6]);
});

test.each([
  ['/sent', { draft: first.body, sent: json(second.body) }],
  ['/calls/1', { calls: [first.body, second.body] }],
  ['/calls/*/sent', { calls: [{ draft: first.body, sent: second.body }] }],
])('a pointer such as %s overrides the search', async (pointer, record) => {
  expect(await entriesOf(jsonLines([record]), pointer)).toMatchObject([{ body: json(second.body), losses: undefined }]);
});

test('a prompt that quotes a request is not searched', async () => {
  const body = { model: 'gpt-5', input: json(first.body) };
  expect(await entriesOf(jsonLines([{ call: body }]))).toMatchObject([{ body: json(body) }]);
});

test.each([
  ['Langfuse', { usage_details: { input: 23, input_cached_tokens: 7 } }],
  ['LangSmith', { outputs: { usage_metadata: { input_tokens: 30, input_token_details: { cache_read: 7 } } } }],
  ['Bedrock', { inputTokenCount: 23, cacheReadInputTokenCount: 7 }],
  ['the AI SDK', { usage: { inputTokens: 30, cachedInputTokens: 7 } }],
])('token counts are read as %s writes them', async (_, counts) => {
  const { runs } = await checkEntries([{ call: first.body, ...counts }]);
  expect(runs[0].requests[0].usage).toEqual({ input_tokens: 30, cached_tokens: 7 });
});

test("LiteLLM's embeddings and its own cache hits never reached a model's cache", async () => {
  const report = await checkEntries([
    { ...liteLlm(third), call_type: 'aembedding' },
    { ...liteLlm(third), cache_hit: true },
    liteLlm(first),
  ]);
  expect(linksOf(report)).toEqual(['3 first']);
});

test("LiteLLM's system message goes back into the field that the Messages API has for it", async () => {
  const [{ body, losses }] = await entriesOf(jsonLines([{ ...liteLlm(first), call_type: 'anthropic_messages' }]));
  expect([JSON.parse(body), losses]).toMatchObject([{ system: SYSTEM, messages: [{ role: 'user' }] }, ['wire-format']]);
});

test('a table with no header is read, and a row that is cut off is placed', async () => {
  const report = await checkContent(csv(all.map(({ body }) => ['a\nb', body])).slice(0, -9));
  expect([linksOf(report), report.unreadable]).toMatchObject([['1 first', '2 extends 1'], [{ line: 5 }]]);
});

test.each([
  '2027-01-02 10:00:00.25',
  '2027-01-02 10:00:00,250',
  '2027-01-02 10:00:00.250000 UTC',
  '2027-01-02 11:00:00.25+01',
  '2027/01/02 05:00:00.25 -0500 EST',
  1798884000.25,
  1798884000250000,
  '1798884000250000000',
])('the time %s is read', (written) => {
  expect(timeOf(written)).toBeCloseTo(Date.UTC(2027, 0, 2, 10, 0, 0, 250), 0);
});

test('a date that could be of either month is not guessed', () => {
  expect(timeOf('1/2/2027 10:00')).toBeUndefined();
});

describe('cassettes', () => {
  test.each(['---\n', ''])('of httpmock are read, with %j between exchanges', async (between) => {
    const exchange = ({ body }: typeof first) =>
      `when:\n  path: /v1/chat/completions\n  method: POST\n  body: ${json(json(body))}\nthen:\n  status: 200\n`;
    const report = await checkContent(all.map(exchange).join(between));
    expect(linksOf(report)).toEqual(BROKEN_LINKS);
    expect(report.runs[0].requests.map(({ line }) => line)).toEqual(between ? [1, 8, 15] : [1, 7, 13]);
  });

  test('may go on with a quoted text at any indentation, as libyaml writes it', async () => {
    const interaction = `- request:\n    body: '{"model": "m", "messages": [{"role": "user", "content": "It''s\nme"}]}\n\n'\n    note: |\n      a: 'b\n      c\n`;
    const entries = await entriesOf(`interactions:\n${interaction}${interaction}`);
    const body = '{"model": "m", "messages": [{"role": "user", "content": "It\'s me"}]}\n';
    expect(entries).toMatchObject([
      { body, line: 2 },
      { body, line: 10 },
    ]);
  });
});

test.each([
  ['a call', { message: { role: 'assistant', content: [{ type: 'tool_use', input: { text: json(first.body) } }] } }],
  ['a message', { role: 'user', content: `Why does ${json(first.body)} fail?` }],
  ['an item', { payload: { type: 'function_call', arguments: json(first.body) } }],
  ['a result', { toolUseResult: { file: json(first.body) } }],
])("a request in %s of an agent's transcript is no traffic", async (_, record) => {
  expect(linksOf(await checkEntries([record, { role: 'user', call: first.body }]))).toEqual(['2 first']);
});

test('indented JSON ends at its own brace, however deep it stands', async () => {
  const stub = ({ body }: typeof first) =>
    `stub:\n  - json: |-\n${json(body, null, 2).replace(/^/gm, '      ')}\n    exact: true\n`;
  const report = await checkContent(all.map(stub).join(''));
  expect([report.unreadable, report.runs[0].requests.length]).toEqual([[], 3]);
});

test("nock's Brotli responses keep their usage", async () => {
  const response = [brotliCompressSync(json({ usage: USAGE })).toString('hex')];
  const { runs } = await checkContent(
    json([{ scope: 'https://api.openai.com', path: '/v1/chat/completions', body: first.body, response }]),
  );
  expect(runs[0].requests[0].usage).toEqual({ input_tokens: 30, cached_tokens: 7 });
});

describe('what is not read is named', () => {
  const message = { lc: 1, id: ['langchain_core', 'messages', 'HumanMessage'], kwargs: { content: 'Hi' } };
  const runs = jsonLines([1, 2].map((id) => ({ id, inputs: { messages: [[message]] } })));
  test.each([
    ['LangChain', runs, undefined],
    ['LangChain', runs, '/inputs'],
    ['httprr', `httprr trace v1\n9 9\nPOST / HTTP/1.1\n\n${json(first.body)}HTTP/2.0 200 OK\n`, undefined],
    [
      'several lines',
      "{'model': 'gpt-5',\n 'messages': [{'role': 'user',\n               'content': 'Hi'}]}\n",
      undefined,
    ],
  ])('%s', async (name, content, body) => {
    const { message } = await checkContent(content, { body }).then(
      () => new Error(),
      (error: Error) => error,
    );
    expect(message.split('\n')).toEqual([expect.stringContaining(name)]);
  });
});
