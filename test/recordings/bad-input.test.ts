import { constants, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/api/check';
import type { Report } from '../../src/check/report';
import { sourceOfChunks } from '../../src/recordings/window';
import { checkFile } from '../../src/sources/check-recording';
import { LIMITS, MIB } from '../../src/support/limits';
import { folderWith, wirecheck } from '../support/cli';
import {
  BROKEN_LINKS,
  brokenConversation,
  chat,
  checkContent,
  checkEntries,
  findingsOf,
  jsonLines,
  linksOf,
  type Request,
  responses,
  URLS,
  user,
} from '../support/traffic';
import { CASSETTES, har } from '../support/traffic-containers';

const requests = brokenConversation();
const [first, second, third] = requests as [Request, Request, Request];
const faultsOf = ({ unreadable }: Pick<Report, 'unreadable'>) => unreadable.map(({ line, message }) => [line, message]);
const about = (words: string) => expect.stringContaining(words);
const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);

describe('a malformed entry', () => {
  test('is placed, keeps its number, and gives exit 2 after the rest is checked', () => {
    const cwd = folderWith({ 'log.jsonl': jsonLines([first, '', '{"é": 1 "body": {}}', second, third]) });
    const { status, stdout, stderr } = wirecheck(['check', 'log.jsonl', '--format', 'json'], { cwd });
    const report = JSON.parse(stdout);
    expect(status).toBe(2);
    expect(stderr).toContain('log.jsonl:3:9');
    expect(report.unreadable).toEqual([{ file: 'log.jsonl', line: 3, column: 9, message: about('not valid JSON') }]);
    expect(linksOf(report)).toEqual(['1 first', '3 extends 1', '4 breaks 3']);
  });

  const whole = JSON.stringify(third);
  test.each([
    ['a cut last line', jsonLines([first, second]) + whole.slice(0, -30), 3, 'cut off', ['1 first', '2 extends 1']],
    ['a cut first line', jsonLines([whole.slice(30), first, second]), 1, 'JSON', ['2 first', '3 extends 2']],
    ['an unfinished first line', jsonLines(['{"body":{', first, second]), 1, 'cut off', ['2 first', '3 extends 2']],
    ['text after an entry', jsonLines([first, `${whole} x`, second]), 2, 'JSON', ['1 first', '3 extends 1']],
    ['a cut array', `[\n${JSON.stringify(first)},\n${whole.slice(0, 50)}`, 3, 'cut off', ['1 first']],
    [
      'a bad element of an array',
      `[${JSON.stringify(first)},\n{"body": tru},\n${JSON.stringify(second)}]`,
      2,
      'JSON',
      ['1 first', '3 extends 1'],
    ],
    [
      'a cut body for InvokeModel',
      jsonLines([first, { url: `${URLS.bedrock}/claude/invoke`, body: '{"messages":[' }, second]),
      2,
      'cut off',
      ['1 first', '3 extends 1'],
    ],
    [
      'a line in another encoding',
      Buffer.concat([Buffer.from(jsonLines([first])), Buffer.from(jsonLines([second]), 'latin1')]),
      2,
      'UTF-8',
      ['1 first'],
    ],
  ])('%s', async (_, content, line, reason, links) => {
    const report = await checkContent(content);
    expect([report.ok, faultsOf(report), linksOf(report)]).toEqual([false, [[line, about(reason)]], links]);
  });

  test('in a cassette is placed at its interaction', async () => {
    const cut = { ...second, body: '{"messages": [' } as unknown as Request;
    const report = await checkContent(CASSETTES['go-vcr']([first, cut, second]));
    expect([faultsOf(report), linksOf(report)]).toEqual([[[13, about('cut off')]], ['1 first', '3 extends 1']]);
  });

  test('in a folder is reported, not skipped', async () => {
    const report = await check(folderWith({ 'a.jsonl': jsonLines(requests), 'b.jsonl': whole.slice(0, -30) }));
    expect([report.skipped_files, faultsOf(report)]).toEqual([0, [[1, about('cut off')]]]);
  });

  test('gzip data that is still being written is checked as far as it goes', async () => {
    const report = await checkContent(gzipSync(jsonLines(requests), { finishFlush: constants.Z_SYNC_FLUSH }));
    expect([linksOf(report), faultsOf(report)]).toEqual([BROKEN_LINKS, [[4, about('gzip')]]]);
  });
});

test.each([
  ['an empty file', '', 'no LLM request found'],
  ['prose', 'Dear diary\n', 'no LLM request found'],
  ['Parquet', 'PAR1\0', 'export it as JSON Lines or CSV'],
  ['mitmproxy flows', '1807:4:type;4:http;', 'hardump'],
  ['UTF-16', Buffer.from(`\ufeff${jsonLines(requests)}`, 'utf16le'), 'not UTF-8'],
  ['UTF-16 with no mark', Buffer.from(jsonLines(requests), 'utf16le'), 'not UTF-8'],
  ['broken YAML', 'interactions:\n- request: [\n', 'not valid YAML'],
])('%s is refused with the cause', async (_, content, reason) => {
  await expect(checkContent(content)).rejects.toThrow(reason);
});

describe('limits', () => {
  test.each([
    ['{"body":"', `one entry is larger than the limit of ${LIMITS.entryBytes / MIB} MiB`],
    ['[{"body":"', `one entry is larger than the limit of ${LIMITS.entryBytes / MIB} MiB`],
    ['interactions:\n- ', `the cassette is larger than the limit of ${LIMITS.cassetteBytes / MIB} MiB`],
  ])('an endless file that starts %j', async (start, message) => {
    function* chunks() {
      yield Buffer.from(start);
      for (const filler = Buffer.alloc(MIB, 'x'); ; ) yield filler;
    }
    const open = () => ({ source: sourceOfChunks(chunks()), size: 0, rereadable: false, close() {} });
    expect((await checkFile({ name: 'log', open, inFolder: false, reading: {} }, {}))?.unreadable).toMatchObject([
      { message },
    ]);
  });

  test('nesting', async () => {
    const deep = (depth: number) => `{"model":"gpt-5","messages":[{"role":"user","content":${nested(depth)}}]}`;
    const report = await checkEntries([deep(LIMITS.nesting - 1), deep(LIMITS.nesting), deep(100_000)]);
    expect(faultsOf(report)).toEqual([2, 3].map((line) => [line, about(`more than ${LIMITS.nesting} levels`)]));
  });

  test('nesting in a cassette', async () => {
    await expect(checkContent(`interactions: ${nested(100_000)}`)).rejects.toThrow(String(LIMITS.nesting));
  });

  test('nesting in a response leaves the request checked', async () => {
    const response = `{"id":"r","output":[{"type":"x","a":${nested(100_000)}}]}`;
    expect(linksOf(await checkEntries([{ ...responses.request('Hi'), response }]))).toEqual(['1 first']);
  });

  test('the number of YAML aliases', async () => {
    const cassette = `a: &a x\ninteractions: [${'*a,'.repeat(LIMITS.yamlAliases + 1)}]`;
    await expect(checkContent(cassette)).rejects.toThrow(/alias/i);
  });

  test('what YAML aliases expand to', async () => {
    const levels = Array.from({ length: 12 }, (_, i) => `a${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]\n`);
    const cassette = `a0: &a0 x\n${levels.join('')}interactions:\n- request: {parsed_body: *a12}`;
    await expect(checkContent(cassette)).rejects.toThrow('aliases expand');
  });

  test('gzip expansion of a file', async () => {
    const bomb = gzipSync(Buffer.alloc(2 * LIMITS.gzipFreeBytes, '{}\n'));
    await expect(checkContent(bomb)).rejects.toThrow(`expands more than ${LIMITS.gzipRatio} times`);
  });

  test('a small file may pass the gzip ratio', async () => {
    const content = jsonLines([chat.request([user('x'.repeat(4 * MIB))]), ...requests]);
    expect(linksOf(await checkContent(gzipSync(content)))).toHaveLength(4);
  });

  test('gzip expansion of a body', async () => {
    const postData = { encoding: 'base64', text: gzipSync(Buffer.alloc(8 * MIB, ' ')).toString('base64') };
    const archive = JSON.parse(har(requests));
    archive.log.entries[2].request.postData = postData;
    expect(faultsOf(await checkContent(JSON.stringify(archive)))).toEqual([[1, about('expands more than')]]);
  });
});

describe('odd but valid JSON', () => {
  const withSchemas = (...schemas: string[]) =>
    checkEntries(
      schemas.map((schema, index) => {
        const { body } = requests[index] as Request;
        return JSON.stringify({ ...body, tools: [chat.tool('a', { parameters: 'SCHEMA' })] }).replace(
          '"SCHEMA"',
          schema,
        );
      }),
    );
  const changedAt = (key: string) => [`2 error prefix-break tool-changed /tools/0/function/parameters/${key}`];

  test.each([
    ['__proto__ is a key like any other', '{"__proto__":{"x":1}}', '{"__proto__":{"x":2}}', changedAt('__proto__/x')],
    ['of a repeated key the last counts', '{"a":1,"a":2}', '{"a":2}', []],
    ['two lone surrogates differ', '{"a":"\\ud800"}', '{"a":"\\ud801"}', changedAt('a')],
    ['a pointer escapes its keys', '{"a/~":1}', '{"a/~":2}', changedAt('a~1~0')],
  ])('%s', async (_, before, after, findings) => {
    expect(findingsOf(await withSchemas(before, after))).toEqual(findings);
    expect(Object.prototype).not.toHaveProperty('x');
  });
});
