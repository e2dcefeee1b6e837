import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diff } from '../../src/api/diff';
import { labelAttachments } from '../../src/wire/attachments';
import { folderWith } from '../support/cli';
import { assistant, chat, checkEntries, text, user } from '../support/traffic';

const fileOf = (start: string, size: number, filler: string) =>
  Buffer.concat([Buffer.from(start, 'latin1'), Buffer.alloc(size - start.length, filler)]);
const FILES = {
  'a.png': fileOf('\x89PNG\r\n\x1a\n', 3000, 'a'),
  'b.png': fileOf('\x89PNG\r\n\x1a\n', 3000, 'b'),
  'c.pdf': fileOf('%PDF-1.7', 5001, 'c'),
};
const TARGETS = [
  'openai:gpt-5.6',
  'openai-chat:gpt-5',
  'anthropic:claude-opus-4-8',
  'google:gemini-3-pro',
  'google-interactions:gemini-3-pro',
  'bedrock:anthropic.claude-opus-4-8',
];

async function changesBetween(target: string, ...sides: [user: string[], result: string[]][]) {
  const [before, after] = sides.map(([user, result]) => ({
    targets: [target],
    tools: [{ name: 'photo' }],
    steps: [{ user: 'Look.', attach: user }, { call: 'photo', attach: result }, { say: 'Seen.' }],
  }));
  const folder = folderWith({ ...FILES, 'a.scenario.json': before, 'b.scenario.json': after });
  const { changes } = await diff(join(folder, 'a.scenario.json'), join(folder, 'b.scenario.json'));
  expect(JSON.stringify(changes)).not.toMatch(/iVBOR|JVBER|YWFh|YmJi/);
  return changes;
}

test.each(TARGETS)('%s: a changed attachment is shown by its kind and size', async (target) => {
  expect(await changesBetween(target, [['a.png'], []], [['c.pdf'], []])).toMatchObject([
    {
      message: 'An attachment changed.',
      before: expect.stringMatching(/^image\/png, 3,000 bytes, hash \w{8}$/),
      after: expect.stringMatching(/^application\/pdf, 5,001 bytes, hash \w{8}$/),
    },
  ]);
});

test.each(TARGETS)("%s: so is one of the same size in a tool's result", async (target) => {
  const [{ message, before, after }] = await changesBetween(target, [[], ['a.png']], [[], ['b.png']]);
  expect([message, after]).toEqual([expect.stringContaining('attachment'), expect.stringContaining('3,000 bytes')]);
  expect(after).not.toBe(before);
});

test.each(TARGETS)('%s: and one that is new', async (target) => {
  expect(await changesBetween(target, [[], []], [['c.pdf'], []])).toMatchObject([
    { message: 'An attachment is new.', after: expect.stringContaining('application/pdf, 5,001 bytes') },
  ]);
});

test('text is no attachment, whatever stands beside it', () => {
  const texts = [
    { type: 'text', media_type: 'text/plain', data: 'Donaudampfschifffahrt' },
    { format: 'csv', data: 'order_identifier_number,total\n1,2' },
    { data: 'abcdefghijklmnopqrstuvwxyz' },
  ];
  expect(labelAttachments(texts)).toEqual({ value: texts, labels: [] });
});

test('a break in an attachment quotes its label too', async () => {
  const asking = (name: keyof typeof FILES, ...later: unknown[]) => {
    const url = `data:image/png;base64,${FILES[name].toString('base64')}`;
    const picture = user([text('Look.'), { type: 'image_url', image_url: { url } }]);
    return chat.request([picture, chat.call('call_of_photo'), chat.result('call_of_photo'), ...later]);
  };
  const { runs } = await checkEntries([asking('a.png'), asking('b.png', assistant('Seen.'), user('Good.'))]);
  const label = expect.stringMatching(/^\[image\/png, 3,000 bytes, hash \w{8}\]$/);
  expect(runs[0].findings).toMatchObject([{ cause: 'history-edited', before: label, after: label }]);
});
