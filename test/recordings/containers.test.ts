import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/api/check';
import { openRecording } from '../../src/recordings';
import { sourceOfChunks } from '../../src/recordings/window';
import { PieceStore } from '../../src/wire/pieces';
import { folderWith, wirecheck } from '../support/cli';
import {
  BROKEN_FINDINGS,
  BROKEN_LINKS,
  brokenConversation,
  chat,
  checkContent,
  checkEntries,
  findingsOf,
  jsonLines,
  linksOf,
  type Request,
  turns,
  user,
} from '../support/traffic';
import { ANSWER, CASSETTES, har } from '../support/traffic-containers';

const requests = brokenConversation();
const pretty = (value: unknown) => JSON.stringify(value, null, 2);
const base64 = (bytes: Buffer) => bytes.toString('base64');

const LOGS: Record<string, (entries: Request[]) => string> = {
  'JSON Lines': jsonLines,
  'string bodies': (entries) => jsonLines(entries.map((it) => ({ ...it, body: pretty(it.body) }))),
  'bare bodies': (entries) => jsonLines(entries.map(({ body }) => body)),
  'requests beside responses': (entries) => jsonLines(entries.map(({ body }) => ({ request: body, response: {} }))),
  'a JSON array': pretty,
  'a JSON array on one line': (entries) => JSON.stringify(entries),
  'indented files, joined': (entries) => entries.map(pretty).join(''),
  'one-line files, joined with no newline': (entries) => entries.map((it) => JSON.stringify(it)).join(''),
  HAR: (entries) => har(entries),
  'HAR on one line': (entries) => har(entries, undefined, 0),
  'HAR files, joined': (entries) => entries.map((it) => har([it])).join('\n'),
};

describe.each(Object.entries({ ...LOGS, ...CASSETTES }))('%s', (_, write) => {
  const plain = write(requests);
  const forms: Record<string, string | Buffer> =
    typeof plain === 'string'
      ? { plain, gzipped: gzipSync(plain), 'saved on Windows': `\ufeff${plain.replaceAll('\n', '\r\n')}\r\n\r\n` }
      : { plain };

  test.each(Object.entries(forms))('%s', async (_form, content) => {
    const report = await checkContent(content);
    expect(report.unreadable).toEqual([]);
    expect(linksOf(report)).toEqual(BROKEN_LINKS);
    expect(findingsOf(report)).toEqual(BROKEN_FINDINGS);
  });
});

describe('responses', () => {
  const zipped = gzipSync(ANSWER);
  const chunks = JSON.stringify([zipped.subarray(0, 10), zipped.subarray(10)].map(base64));
  test.each([
    ...Object.entries(CASSETTES).map(([name, write]) => [name, write(requests)] as const),
    ['HAR', har(requests)],
    ['HAR in base64', har(requests, { encoding: 'base64', text: base64(Buffer.from(ANSWER)) })],
    ["Polly's chunks", har(requests, { encoding: 'base64', text: chunks })],
  ])('are found in %s', async (_, content) => {
    const { runs } = await checkContent(content);
    expect(runs[0]?.requests.map(({ usage }) => usage)).toEqual(Array(3).fill({ input_tokens: 30, cached_tokens: 7 }));
  });
});

test.each([
  ['{"2": {}, "1": {}}', '{"1": {}, "2": {}}', '2 error prefix-break key-order /tools/0/function/parameters'],
  ['{"maximum": 1.0}', '{"maximum": 1}', '2 warning prefix-break number-spelling /tools/0/function/parameters/maximum'],
])('YAML keeps %s apart from %s', async (before, after, finding) => {
  const entries = [before, after].map((schema, index) => {
    const { url, body } = chat.request(turns('Hi', 'Hello', 'Bye').slice(0, 1 + 2 * index), {
      tools: [chat.tool('a', { parameters: 'SCHEMA' })],
    });
    return { url, body: JSON.stringify(body).replace('"SCHEMA"', schema) } as unknown as Request;
  });
  expect(findingsOf(await checkContent(CASSETTES['vcrpy with parsed bodies'](entries)))).toEqual([finding]);
});

test('entries that generate nothing keep their numbers, and are counted', async () => {
  const [first, second] = requests;
  const report = await checkEntries([
    { url: 'https://example.com/health', method: 'GET' },
    first,
    { url: 'https://example.com/messages', body: 'to=someone' },
    { url: 'https://api.openai.com/v1/embeddings', body: { model: 'm', input: 'x' } },
    second,
  ]);
  expect(linksOf(report)).toEqual(['2 first', '5 extends 2']);
  expect([report.runs[0]?.skipped, report.unreadable]).toEqual([3, []]);
});

test('each target is a run with its own numbers', async () => {
  const report = await checkEntries(requests.flatMap((entry) => ['a', 'b'].map((target) => ({ target, ...entry }))));
  expect(report.runs.map(({ target }) => target)).toEqual(['a', 'b']);
  expect(linksOf(report)).toEqual([...BROKEN_LINKS, ...BROKEN_LINKS]);
});

describe('the read window', () => {
  test.each(['JSON Lines', 'a JSON array', 'indented files, joined', 'HAR'])(
    'may end at any byte of %s',
    async (name) => {
      const write = LOGS[name] as (entries: Request[]) => string;
      const last = chat.request([user('é "\\')], { temperature: 0.25, stream: true });
      const padded = (size: number) => Buffer.from(write([chat.request([user('x'.repeat(size))]), last]));
      const { length } = padded(0);
      for (let size = 2 ** 16 - length; size < 2 ** 16 - length / 3; size++) {
        const bodies: unknown[] = [];
        const { entries } = await openRecording(sourceOfChunks([padded(size)]), new PieceStore());
        for await (const entry of entries) bodies.push('body' in entry ? entry.body.toString() : entry);
        expect([bodies.length, JSON.parse(bodies[1] as string)]).toEqual([2, last.body]);
      }
    },
  );

  test.each([jsonLines, pretty, har])('grows for entries larger than itself (%#)', async (write) => {
    const large = requests.map((it) => ({ ...it, body: { metadata: { pad: 'x '.repeat(2 ** 20) }, ...it.body } }));
    expect(linksOf(await checkContent(write(large)))).toEqual(BROKEN_LINKS);
  });
});

test('standard input, gzipped', () => {
  const { status, stdout } = wirecheck(['check', '-', '--format', 'json'], { input: gzipSync(jsonLines(requests)) });
  expect([status, findingsOf(JSON.parse(stdout))]).toEqual([1, BROKEN_FINDINGS]);
});

test('in a folder, files that are not recordings are skipped and counted', async () => {
  const folder = folderWith({
    'café logs/day 1.jsonl': jsonLines(requests),
    'test[a].yaml': CASSETTES.vcrpy(requests),
    'README.md': '# Recordings\n',
    'package.json': { name: 'app' },
    'logo.png': Buffer.from([0x89, 0x50, 0, 0]),
    'empty.jsonl': '',
  });
  const report = await check(folder);
  expect(report.runs.map(({ source }) => source)).toEqual(
    ['café logs/day 1.jsonl', 'test[a].yaml'].map((name) => join(folder, name)),
  );
  expect([report.skipped_files, report.unreadable]).toEqual([4, []]);
});
