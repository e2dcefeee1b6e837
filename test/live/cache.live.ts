// Records conversations with a real server, and holds each verdict against the cached tokens that the server reports.
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { recorder } from '../record/support';
import { anthropic, assistant, chat, MARKER, system, user } from '../support/traffic';
import { startLlamaServer } from './llama-server';

interface Conversation {
  instructions: string;
  tools: { name: string; description: string; properties: object }[];
  question: string | object[];
  result: string;
  /** What follows the call and its result. */
  later: object[];
  settings: object;
}

const [ID, NOTE] = [{ id: { type: 'string' } }, { note: { type: 'string' } }];
const tool = (name: string, description = `Does ${name} for one customer.`) => ({
  name,
  description,
  properties: { ...ID, ...NOTE },
});
const QUESTION = `Where is my order? ${'It was meant to come last week. '.repeat(20)}`;

const EARLIER: Conversation = {
  instructions: `It is 09:00. ${'Answer questions about bicycles and orders. '.repeat(40)}`,
  tools: [tool('get_order'), tool('refund')],
  question: QUESTION,
  result: `Shipped. ${'It passed through the depot. '.repeat(20)}`,
  later: [],
  settings: {},
};

const HARMLESS: [string, Partial<Conversation>][] = [
  ['nothing else changes', {}],
  ['a string becomes a text block', { question: [{ type: 'text', text: QUESTION }] }],
  ['a marker is added', { question: [{ type: 'text', text: QUESTION, ...MARKER }] }],
  ['the answer is streamed', { settings: { stream: true, stream_options: { include_usage: true } } }],
  ['a sampling setting changes', { settings: { top_p: 0.5 } }],
];

const BREAKING: [string, Partial<Conversation>][] = [
  ['the time changes', { instructions: EARLIER.instructions.replace('09:00', '09:01') }],
  ['the instructions grow', { instructions: `${EARLIER.instructions}Be kind.` }],
  ['a tool is added', { tools: [...EARLIER.tools, tool('cancel')] }],
  ['a tool is removed', { tools: [tool('get_order')] }],
  ['the tools swap places', { tools: EARLIER.tools.toReversed() }],
  ['a description changes', { tools: [tool('get_order'), tool('refund', 'Pays back.')] }],
  [
    "a schema's keys swap places",
    { tools: [tool('get_order'), { ...tool('refund'), properties: { ...NOTE, ...ID } }] },
  ],
  ['the question is edited', { question: QUESTION.replace('Where', 'When') }],
  ['a result is cleared', { result: '[cleared]' }],
];

const FORMATS = {
  '/v1/chat/completions': ({ instructions, tools, question, result, later }: Conversation) => ({
    tools: tools.map(({ name, description, properties }) =>
      chat.tool(name, { description, parameters: { type: 'object', properties } }),
    ),
    messages: [
      system(instructions),
      user(question),
      chat.call('call_4821'),
      chat.result('call_4821', result),
      ...later,
    ],
  }),
  '/v1/messages': ({ instructions, tools, question, result, later }: Conversation) => ({
    tools: tools.map(({ name, description, properties }) => ({
      name,
      description,
      input_schema: { type: 'object', properties },
    })),
    system: instructions,
    messages: [
      user(question),
      assistant([anthropic.call('call_4821')]),
      user([anthropic.result('call_4821', result)]),
      ...later,
    ],
  }),
};

let server: Awaited<ReturnType<typeof startLlamaServer>>;
beforeAll(async () => {
  server = await startLlamaServer();
});
afterAll(() => server?.stop());

describe.each(Object.entries(FORMATS))('%s', (path, bodyOf) => {
  /** One more turn of the conversation, with a change to what came before. */
  async function nextTurn(change: Partial<Conversation>) {
    const recording = await recorder(server.url);
    const next = { ...EARLIER, later: [assistant('It has shipped.'), user('Thanks.')], ...change };
    for (const conversation of [EARLIER, next]) {
      const body = { model: 'blank', max_tokens: 4, temperature: 0, ...bodyOf(conversation), ...conversation.settings };
      const answer = await recording.post(JSON.stringify(body), { path });
      expect(answer.statusCode, await text(answer)).toBe(200);
    }
    const [{ requests, findings }] = (await recording.stop()).runs;
    const [earlier, later] = requests;
    const { cached_tokens = 0 } = later.usage;
    return {
      serverKeptAll: cached_tokens >= earlier.usage.input_tokens,
      prefix: later.prefix,
      hasBreak: findings.some(({ rule, severity }) => rule === 'prefix-break' && severity !== 'info'),
    };
  }

  test.each(HARMLESS)('the cache is kept when %s', async (_, change) => {
    expect(await nextTurn(change)).toEqual({ serverKeptAll: true, prefix: 'extends', hasBreak: false });
  });

  test.each(BREAKING)('the cache is lost when %s', async (_, change) => {
    expect(await nextTurn(change)).toEqual({ serverKeptAll: false, prefix: 'breaks', hasBreak: true });
  });
});
