import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { countTokens } from '../../src/check/cache/tokens';
import type { CheckedRequest } from '../../src/check/request';
import { FORMATS } from '../../src/formats';
import { endpointOf } from '../../src/formats/endpoint';
import { readBody } from '../../src/formats/read-body';
import { serviceNamed } from '../../src/providers';
import { templateOf } from '../../src/providers/tokens/templates';
import { PieceStore } from '../../src/wire/pieces';
import { readAttachment } from '../../src/wire/tally/media';
import {
  anthropic,
  assistant,
  chat,
  converse,
  gemini,
  type Request,
  responses,
  system,
  text,
  user,
} from '../support/traffic';

function count({ url, body }: Request) {
  const bytes = Buffer.from(JSON.stringify(body));
  const read = readBody(bytes, new PieceStore());
  const endpoint = endpointOf({ url, body: bytes }, read);
  const prompt = FORMATS[endpoint.format].read(read, endpoint);
  return countTokens({ prompt, tools: prompt.tools, system: prompt.system } as CheckedRequest);
}

const input = (request: Request) => count(request).input;
const THOUSAND_WORDS = ' word'.repeat(1000);
const LARGE_SCHEMA = { type: 'object', properties: { id: { type: 'string', description: THOUSAND_WORDS } } };
const onSonnet = (messages: unknown[], more = {}) =>
  anthropic.request(messages, { model: 'claude-sonnet-4-6', ...more });

function expectNear(tokens: number, expected: number) {
  expect(tokens).toBeGreaterThan(0.85 * expected);
  expect(tokens).toBeLessThan(1.15 * expected);
}

test('a prefix ends before each block, and the answer opens after the last', () => {
  const { before, input } = count(chat.request([system(THOUSAND_WORDS), user('Hi')], { model: 'gpt-4o' }));
  expect(before).toHaveLength(3);
  expect(before[0]).toBe(0);
  expectNear(before[1], 1000);
  expect(input - before[2]).toBe(3);
});

test.each([
  ['claude-3-5-haiku-20241022', 'claude3Haiku'],
  ['claude-sonnet-4-20250514', 'claude3'],
  ['us.anthropic.claude-opus-4-1-20250805-v1:0', 'claude3'],
  ['anthropic/claude-sonnet-4.6', 'claude45'],
  ['claude-opus-4-10', 'claude5'],
  ['gpt-5-mini', 'gpt5Chat'],
  ['openai/gpt-5-mini', 'gpt5'],
  ['openai/gpt-oss-20b', 'gptOss'],
  ['qwen3-8b', 'qwen'],
  ['Qwen/Qwen3.5-9B', 'qwen35'],
  ['home-made', 'other'],
])('%s has the template %s', (model, name) => {
  expect(templateOf(serviceNamed('openai-chat', model)).name).toBe(name);
});

describe("Claude's overheads", () => {
  const tools = [anthropic.tool('get_order')];
  const plain = count(onSonnet([user('Hi')], { tools, system: 'Be brief.' }));

  test('for having tools stand with the tools', () => {
    expectNear(plain.before[1], 540);
  });

  test.each([
    ['a forced call', { tool_choice: { type: 'any' } }, 100],
    ['thinking', { thinking: { type: 'enabled', budget_tokens: 1024 } }, 30],
    ['a schema', { output_config: { format: { type: 'json_schema', schema: LARGE_SCHEMA } } }, 1300],
  ])('for %s stand after the system text', (_, setting, tokens) => {
    const { before, input } = count(onSonnet([user('Hi')], { tools, system: 'Be brief.', ...setting }));
    expect(before.slice(0, 3)).toEqual(plain.before.slice(0, 3));
    expectNear(input - plain.input, tokens);
  });
});

describe('a deferred tool', () => {
  const reference = { type: 'tool_reference', tool_name: 'refund' };
  const definition = anthropic.tool('refund', { input_schema: LARGE_SCHEMA });
  const tools = [anthropic.search, { ...definition, defer_loading: true }];
  const withHistory = (...more: unknown[]) => input(onSonnet([user('Hi'), ...more], { tools }));
  const found = (id: string) => [assistant([anthropic.call(id, 'search')]), user([anthropic.result(id, [reference])])];

  test('costs nothing on Claude until it is loaded', () => {
    expect(withHistory()).toBe(input(onSonnet([user('Hi')], { tools: [anthropic.search] })));
  });

  test.each([
    ['a search', found('a')],
    ['two searches', [...found('a'), ...found('b')]],
    ['an addition', [system([anthropic.addition('refund')])]],
    ['a definition and a search', [system([anthropic.definition(definition)]), ...found('a')]],
  ])('is counted once after %s', (_, history) => {
    expectNear(withHistory(...history) - withHistory(), 1200);
  });

  describe('on OpenAI', () => {
    const refund = responses.tool('refund', { description: ' word'.repeat(100), parameters: LARGE_SCHEMA });
    const deferred = { ...refund, defer_loading: true };
    const group = { type: 'namespace', name: 'billing', description: 'Money.', tools: [deferred] };
    const added = (entry: unknown, ...items: unknown[]) =>
      input(responses.request([user('Hi'), ...items], { tools: [entry] })) - input(responses.request([user('Hi')]));

    test('shows its name and description, or only those of its group', () => {
      expectNear(added(deferred), 115);
      expect(added(group)).toBeLessThan(30);
    });

    test.each([
      ['a search', { type: 'tool_search_output', tools: [{ ...group }] }],
      ['its name', responses.update({ tools: { add: [{ reference: { type: 'function', name: 'refund' } }] } })],
      [
        "its group's name",
        responses.update({ tools: { add: [{ reference: { type: 'namespace', name: 'billing' } }] } }),
      ],
    ])('is read whole once loaded by %s', (_, item) => {
      expectNear(added(group, item), 1130);
    });
  });
});

test('thinking counts in its own turn, and later only where the model keeps it', () => {
  const thinking = { type: 'thinking', thinking: 'Hm.', signature: 'x'.repeat(10_000) };
  const turn = [user('Hi'), assistant([thinking, anthropic.call('a')]), user([anthropic.result('a')])];
  const later = [...turn, assistant('Done.'), user('Thanks.')];
  expect(input(anthropic.request(turn, { model: 'claude-haiku-4-5' }))).toBeGreaterThan(800);
  expect(input(anthropic.request(later, { model: 'claude-haiku-4-5' }))).toBeLessThan(150);
  expect(input(anthropic.request(later, { model: 'claude-sonnet-4-6' }))).toBeGreaterThan(800);
});

describe('attachments', () => {
  const base64 = (hex: string, padding = 50_000) =>
    Buffer.concat([Buffer.from(hex.replaceAll(' ', ''), 'hex'), Buffer.alloc(padding)]).toString('base64');
  const WEBP = '52494646 00000000 57454250';
  /** Each is 1,000 by 750 pixels. */
  const HEADERS = {
    PNG: '89504e470d0a1a0a 0000000d 49484452 000003e8 000002ee',
    GIF: '474946383961 e803 ee02',
    JPEG: 'ffd8 ffe0 0004 0000 ffc4 0004 0000 ffc2 0011 08 02ee 03e8',
    'lossy WebP': `${WEBP} 56503820 00000000 000000 9d012a e803 ee02`,
    'lossless WebP': `${WEBP} 5650384c 00000000 2f e743bb00`,
    'extended WebP': `${WEBP} 56503858 0a000000 00000000 e70300 ed0200`,
  };
  const data = base64(HEADERS.PNG);
  const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data } };
  const imageUrl = (image_url: unknown) =>
    chat.request([user([{ type: 'image_url', image_url }])], { model: 'gpt-4o' });

  test.each(Object.entries(HEADERS))('the size of a %s is read, and a cut one does no harm', (_, header) => {
    expect(readAttachment(base64(header))).toEqual({ width: 1000, height: 750 });
    for (let length = 0; length < 48; length++)
      expect(() => readAttachment(base64(header).slice(0, length))).not.toThrow();
  });

  test.each([
    ['Messages', onSonnet([user([image])]), 1000],
    ['a result', onSonnet([user([anthropic.result('a', [text('Here.'), image])])]), 1030],
    ['Converse', converse.request([user([{ image: { format: 'png', source: { bytes: data } } }])]), 1000],
    ['Gemini', gemini.request([gemini.user({ inlineData: { mimeType: 'image/png', data } })]), 258],
    ['a data URL', imageUrl({ url: `data:image/png;base64,${data}` }), 765],
    ['low detail', imageUrl({ url: `data:image/png;base64,${data}`, detail: 'low' }), 85],
    ['a URL', imageUrl({ url: 'https://example.com/a.png' }), 765],
  ])('an image in %s is counted by its size', (_, request, tokens) => {
    expectNear(input(request), tokens);
  });

  test('a PDF is counted by its pages, and a text file by its text', () => {
    const file = (mimeType: string, content: string) =>
      input(gemini.request([gemini.user({ inlineData: { mimeType, data: btoa(content) } })]));
    expectNear(file('application/pdf', `%PDF-1.4 <</Type /Pages>> ${'<</Type/Page>>'.repeat(10)}`), 2580);
    const packed = deflateSync('<</Type/Page>>'.repeat(4)).toString('latin1');
    expectNear(file('application/pdf', `%PDF-1.5 <</Type/ObjStm/N 4>>\nstream\n${packed}\nendstream`), 1032);
    expectNear(file('text/plain', THOUSAND_WORDS), 1000);
  });
});
