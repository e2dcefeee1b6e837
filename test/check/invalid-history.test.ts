// Each mended twin is what the finding's fix says to send, and must raise nothing at all.
import { describe, expect, test } from 'vitest';
import { anthropic, assistant, chat, converse, type Fields, gemini, responses, text, user } from '../support/traffic';
import { many, refusalsOf, sentTo, testRefusals } from '../support/traffic-refusals';

const hi = user('Hi');

describe('call ids', () => {
  const onClaude = (...ids: string[]) => [
    assistant(ids.map((id) => anthropic.call(id))),
    user(ids.map((id) => anthropic.result(id))),
  ];
  const onChat = (id: string) => chat.request([hi, chat.call(id), chat.result(id)]);
  const onMistral = (id: string) => sentTo('https://api.mistral.ai/v1/chat/completions', onChat(id));
  const onResponses = (id: string, more?: Fields) =>
    responses.request([hi, responses.call(id, 'a', more), responses.result(id)]);
  const onConverse = (id: string) =>
    converse.request(
      [user([{ text: 'Hi' }]), assistant([converse.call(id)]), user([converse.result(id)])],
      converse.tools('get_order'),
    );
  const CHAT = 'error call-id /messages/1/tool_calls/0';
  testRefusals([
    [
      "Kimi's on Claude",
      'error call-id /messages/1/content/0',
      anthropic.request([hi, ...onClaude('functions.a:0')]),
      anthropic.request([hi, ...onClaude('functions_a_0')]),
    ],
    [
      'one twice in a turn, unlike in two',
      'error call-id /messages/1/content/1',
      anthropic.request([hi, ...onClaude('a', 'a')]),
      anthropic.request([hi, ...onClaude('a'), ...onClaude('a')]),
    ],
    ['a long one on Chat', CHAT, onChat('c'.repeat(41)), onChat('c'.repeat(40))],
    ["OpenAI's on Mistral", CHAT, onMistral('call_1'), onMistral('call00001')],
    ["the same, unlike a recorder's placeholder", CHAT, onMistral('call_1'), onMistral('call_REDACTED_1')],
    ['a long one on Responses', 'error call-id /input/1', onResponses('c'.repeat(65)), onResponses('c'.repeat(64))],
    ['one as an item id', 'error call-id /input/1/id', onResponses('call_1', { id: 'call_1' }), onResponses('call_1')],
    ['a bar on Converse', 'error call-id /messages/1/content/0', onConverse('call|fc'), onConverse('call_fc')],
  ]);
});

describe("Anthropic's messages", () => {
  const saying = (...blocks: unknown[]) => anthropic.request([hi, assistant(blocks), hi]);
  const call = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: {} };
  const result = { type: 'web_search_tool_result', tool_use_id: 'srvtoolu_1', content: [] };
  const so = text('So.');
  const onKimi = (content: unknown) =>
    sentTo(
      'https://api.kimi.com/coding/v1/messages',
      anthropic.request([hi, assistant([anthropic.call('t')]), user([anthropic.result('t', [content])])], {
        model: 'kimi-for-coding',
        tools: [anthropic.tool('a')],
      }),
    );
  const png = (media_type: string) =>
    anthropic.request([user([{ type: 'image', source: { type: 'base64', media_type, data: 'iVBORw0KGgoAAAA' } }])]);
  const FIRST = '/messages/1/content/0';
  testRefusals([
    ["a server's result alone", `error orphan-result ${FIRST}`, saying(result, so), saying(call, result, so)],
    [
      "a server's call alone",
      `error missing-result ${FIRST}`,
      saying(call),
      anthropic.request([hi, assistant([call])]),
    ],
    [
      'an empty text, unlike a space between two',
      `error empty-content ${FIRST}`,
      saying(text(''), so),
      saying(so, text(' '), so),
    ],
    [
      'a blank question',
      'error empty-content /messages/0/content',
      anthropic.request([user(' ')]),
      anthropic.request([hi]),
    ],
    ['an empty answer', 'warning empty-content /messages/1', saying(), anthropic.request([hi, hi])],
    [
      'unsigned thinking',
      `error thinking-altered ${FIRST}`,
      saying({ type: 'thinking', thinking: 'Hm.' }, so),
      saying(so),
    ],
    ['a PNG called a JPEG', 'error message-shape /messages/0/content/0', png('image/jpeg'), png('image/png')],
    ['half an emoji', 'error broken-text /messages/1/content', saying(text('🚲'.slice(0, 1))), saying(text('🚲'))],
    [
      'a reference on Kimi',
      'error unsupported-on-model /messages/2/content/0',
      onKimi({ type: 'tool_reference', tool_name: 'a' }),
      onKimi(so),
    ],
  ]);
});

describe("other formats' messages", () => {
  const answering = (more: Fields) => chat.request([hi, { role: 'assistant', ...more }, hi]);
  const onMistral = (more: Fields) =>
    sentTo('https://api.mistral.ai/v1/chat/completions', chat.request([hi, { ...assistant('So'), ...more }]));
  const typed = (type: string) => responses.request([hi, assistant([{ type, text: 'So.' }]), hi]);
  const between = responses.request([hi, responses.call('c'), hi, responses.result('c')]);
  const responding = (response: unknown) =>
    gemini.request([
      gemini.user({ text: 'Hi' }),
      gemini.model(gemini.call('a')),
      gemini.user({ functionResponse: { name: 'a', response } }),
    ]);
  testRefusals([
    [
      'an empty list of calls',
      'error empty-content /messages/1/tool_calls',
      answering({ content: 'So.', tool_calls: [] }),
      answering({ content: 'So.' }),
    ],
    ['null for content', 'error empty-content /messages/1', answering({ content: null }), answering({ content: '' })],
    ['a prefill on Mistral', 'error message-order /messages/1', onMistral({}), onMistral({ prefix: true })],
    ["the assistant's input_text", 'error message-shape /input/1/content/0', typed('input_text'), typed('output_text')],
    [
      'a message before an output on DeepSeek',
      'error result-not-first /input/3',
      sentTo('https://api.deepseek.com/responses', between),
      between,
    ],
    [
      'no parts',
      'error empty-content /contents/0',
      gemini.request([gemini.user()]),
      gemini.request([gemini.user({ text: 'Hi' })]),
    ],
    [
      'a bare response',
      'error message-shape /contents/2/parts/0',
      responding('Shipped.'),
      responding({ output: 'Shipped.' }),
    ],
  ]);
});

test('a turn of very many unanswered calls gives a bounded report', async () => {
  const calls = many(5000, (i) => responses.call(`c${i}`));
  expect(await refusalsOf(responses.request([hi, ...calls]))).toHaveLength(100);
});

describe('the context window', () => {
  const words = (thousands: number) => [user('bike '.repeat(thousands * 1000))];
  const sized = (thousands: number, more?: Fields) => responses.request(words(thousands), { model: 'gpt-4o', ...more });
  const AT = 'context-window /input/0/content';
  testRefusals([
    ['far past it', `error ${AT}`, sized(300), sized(100)],
    ['a little past it', `warning ${AT}`, sized(160), sized(160, { truncation: 'auto' })],
    [
      'unlike when it was accepted',
      `error ${AT}`,
      sized(300),
      { ...sized(300), response: { usage: { input_tokens: 120_000 } } },
    ],
    ['unlike on an unknown model', `error ${AT}`, sized(300), sized(300, { model: 'house-1' })],
  ]);
});

describe('fields and items that were copied from elsewhere', () => {
  const said = (id: string) => ({
    id,
    ...assistant([
      { type: 'output_text', text: 'So.' },
      { type: 'output_text', text: 'Yes.' },
    ]),
  });
  const growing = (...ids: string[]) =>
    ids.map((_, last) => responses.request([hi, ...ids.slice(0, last + 1).flatMap((id) => [said(id), hi])]));
  const reasoned = (more?: Fields) =>
    responses.request([hi, { type: 'reasoning', id: 'rs_1', summary: [], ...more }, said('msg_1'), hi]);
  const saying = (...blocks: unknown[]) => anthropic.request([hi, assistant(blocks), hi]);
  const calling = (more?: Fields) =>
    anthropic.request([hi, assistant([{ ...anthropic.call('t'), ...more }]), user([anthropic.result('t')])]);
  const thought = { type: 'thinking', thinking: 'Hm.', signature: 'c2ln' };
  const part = (content: Fields) => chat.request([user([content])]);
  testRefusals([
    [
      'an item id of an earlier turn',
      'error message-shape /input/5/id',
      growing('msg_1', 'msg_2', 'msg_1'),
      growing('msg_1', 'msg_2', 'msg_3'),
    ],
    [
      'the same, unlike a placeholder',
      'error message-shape /input/3/id',
      growing('msg_1', 'msg_1'),
      growing('msg_REDACTED', 'msg_REDACTED'),
    ],
    ["a reasoning item's null status", 'error unknown-field /input/1/status', reasoned({ status: null }), reasoned()],
    [
      "a reasoning item's status",
      'warning unknown-field /input/1/status',
      reasoned({ status: 'completed' }),
      reasoned(),
    ],
    [
      'parsed_output',
      'error unknown-field /messages/1/content/0',
      saying(text('So.', { parsed_output: null })),
      saying(text('So.', { citations: null })),
    ],
    ["a stream's index", 'error unknown-field /messages/1/content/0', calling({ index: 0 }), calling()],
    [
      'a name',
      'error unknown-field /messages/0/name',
      anthropic.request([{ ...hi, name: 'Ada' }]),
      anthropic.request([hi]),
    ],
    [
      'thinking at the end',
      'error message-shape /messages/1/content/0',
      anthropic.request([hi, assistant([thought])], { model: 'claude-haiku-4-5' }),
      anthropic.request([hi]),
    ],
    [
      'thinking at the end of an earlier turn',
      'warning message-shape /messages/1/content/0',
      saying(thought),
      anthropic.request([hi, assistant([thought]), assistant('So.'), hi]),
    ],
    [
      'no max_tokens',
      'warning setting-value ',
      anthropic.request([hi], { max_tokens: undefined }),
      anthropic.request([hi], { max_tokens: 0 }),
    ],
    [
      "Responses' image_url on Chat",
      'error message-shape /messages/0/content/0',
      part({ type: 'image_url', image_url: 'https://shop.example/a.png' }),
      part({ type: 'image_url', image_url: { url: 'https://shop.example/a.png' } }),
    ],
    [
      "Responses' text on Chat",
      'warning message-shape /messages/0/content/0',
      part({ type: 'input_text', text: 'Hi' }),
      part(text('Hi')),
    ],
  ]);
});
