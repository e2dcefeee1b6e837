import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { BROKEN_LINKS, brokenConversation, checkContent, linksOf, type Request } from '../support/traffic';
import { CASSETTES, har } from '../support/traffic-containers';

const requests = brokenConversation();
const { vcrpy, langchain } = CASSETTES;
const YAML = {
  vcrpy: (entries: Request[]) => `${vcrpy(entries)}version: 1\n`,
  langchain: (entries: Request[]) => gunzipSync(langchain(entries)).toString(),
  'go-vcr': CASSETTES['go-vcr'],
  'Ruby VCR': CASSETTES['Ruby VCR'],
};
const JSON_FILES = { HAR: har, JSON: (entries: Request[]) => JSON.stringify(entries, null, 2) };
const joined = (write: (entries: Request[]) => string, between: string) =>
  requests.map((request) => write([request])).join(between);

describe.each(Object.entries(YAML))('joined %s cassettes', (_, write) => {
  test.each(['', '---\n', '\ufeff'])('are all read, with %j between them', async (between) => {
    const content = joined(write, between);
    const report = await checkContent(content);
    expect([linksOf(report), report.unreadable]).toEqual([BROKEN_LINKS, []]);
    const starts = content
      .split('\n')
      .flatMap((line, index) => (/^ *- (request:|id:|body: )/.test(line) ? index + 1 : []));
    expect(report.runs[0].requests.map(({ line }) => line)).toEqual(starts);
  });
});

test.each(Object.entries(JSON_FILES))('joined %s files may each have a byte-order mark', async (_, write) => {
  const report = await checkContent(joined(write, '\ufeff'));
  expect([linksOf(report), report.unreadable]).toEqual([BROKEN_LINKS, []]);
});
