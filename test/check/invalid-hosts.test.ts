// Refusals that code meets when it moves to another format, host or model. Each mended twin must raise nothing at all.
import { describe } from 'vitest';
import {
  anthropic,
  assistant,
  chat,
  converse,
  type Fields,
  gemini,
  MARKER,
  responses,
  text,
  user,
} from '../support/traffic';
import { many, sentTo, testRefusals } from '../support/traffic-refusals';

const hi = user('Hi');

describe('OpenAI', () => {
  const ask = (fields: Fields) => chat.request([hi], { model: 'gpt-4.1', ...fields });
  const picture = [{ type: 'image_url', image_url: { url: 'https://shop.example/a.png' } }];
  const called = (name: string) => chat.request([hi, chat.call('a', name), chat.result('a')]);
  const effort = (model: string, effort: string) => responses.request([hi], { model, reasoning: { effort } });
  const reasoned = (item: Fields) =>
    responses.request([hi, { type: 'reasoning', id: 'rs_1', ...item }, assistant('Yes'), hi], { store: false });
  const searching = (model: string) =>
    responses.request([hi], { model, tools: [{ type: 'tool_search' }, responses.tool('a', { defer_loading: true })] });
  const withSchema = (parameters: Fields) => ask({ tools: [chat.tool('a', { parameters })] });
  testRefusals([
    [
      'a foreign field, unless a gateway gets it',
      'error unknown-field /top_k',
      ask({ top_k: 1 }),
      sentTo('http://localhost:4000/v1/chat/completions', ask({ top_k: 1 })),
    ],
    [
      'a field of Chat on Responses',
      'error unknown-field /max_tokens',
      responses.request([hi], { max_tokens: 50 }),
      responses.request([hi], { max_output_tokens: 50, max_tokens: null }),
    ],
    [
      'two output limits',
      'error conflicting-state /max_tokens',
      ask({ max_tokens: 5, max_completion_tokens: 5 }),
      ask({ max_completion_tokens: 5 }),
    ],
    [
      'five stop sequences',
      'error setting-value /stop',
      ask({ stop: many(5, String) }),
      ask({ stop: many(4, String) }),
    ],
    ['no messages', 'error empty-content /messages', chat.request([]), ask({})],
    [
      'a flat tool on Chat',
      ['error tool-schema /tools/0'],
      ask({ tools: [responses.tool('a')] }),
      ask({ tools: [chat.tool('a')] }),
    ],
    [
      'an object with no properties',
      'warning tool-schema /tools/0/function/parameters',
      withSchema({ type: 'object' }),
      withSchema({ type: 'object', properties: {} }),
    ],
    [
      'an image in a result',
      'error message-shape /messages/2/content/0',
      chat.request([hi, chat.call('a'), { ...chat.result('a'), content: picture }]),
      chat.request([hi, chat.call('a'), chat.result('a'), user(picture)]),
    ],
    [
      'a space in a name',
      'error message-shape /messages/0/name',
      chat.request([{ ...hi, name: 'Zoë Lund' }]),
      chat.request([{ ...hi, name: 'Zoë_Lund' }]),
    ],
    ['a dot in the name of a call', 'error tool-name /messages/1/tool_calls/0', called('shop.get'), called('shop_get')],
    [
      'an effort that went',
      'error unsupported-on-model /reasoning/effort',
      effort('gpt-5.1', 'minimal'),
      effort('gpt-5', 'minimal'),
    ],
    [
      'an effort that came later',
      'error unsupported-on-model /reasoning/effort',
      effort('gpt-5', 'none'),
      effort('gpt-5.1', 'none'),
    ],
    [
      'a result of Chat on Responses',
      'error message-shape /input/1',
      responses.request([hi, chat.result('a')]),
      responses.request([hi, responses.call('a'), responses.result('a')]),
    ],
    [
      'reasoning with no summary',
      'error message-shape /input/1',
      reasoned({ encrypted_content: 'x' }),
      reasoned({ encrypted_content: 'x', summary: [] }),
    ],
    [
      'reasoning that nothing stores',
      'warning orphan-reasoning /input/1',
      reasoned({ summary: [] }),
      reasoned({ encrypted_content: 'x', summary: [] }),
    ],
    [
      'tool search on an older model',
      'warning unsupported-on-model /tools/0',
      searching('gpt-5'),
      searching('gpt-5.4'),
    ],
  ]);
});

describe('other hosts of Chat Completions', () => {
  const on =
    (host: string, model: string) =>
    (messages: unknown[], fields: Fields = {}) =>
      sentTo(`https://${host}/v1/chat/completions`, chat.request(messages, { model, ...fields }));
  const deepseek = on('api.deepseek.com', 'deepseek-chat');
  const mistral = on('api.mistral.ai', 'mistral-large-latest');
  const kimi = on('api.moonshot.ai', 'kimi-k2.5');
  const routed = on('openrouter.ai/api', 'anthropic/claude-sonnet-4.6');
  const [call, result] = [chat.call('abcdefghi'), chat.result('abcdefghi')];
  const marked = (count: number) => routed([user(many(count, (i) => text(`Part ${i}`, MARKER)))]);
  testRefusals([
    [
      'the developer role',
      'error message-shape /messages/0/content',
      deepseek([{ role: 'developer', content: 'Be brief.' }, hi]),
      deepseek([{ role: 'system', content: 'Be brief.' }, hi]),
    ],
    [
      'a schema with no type',
      'error tool-schema /tools/0/function/parameters',
      deepseek([hi], { tools: [chat.tool('a', { parameters: {} })] }),
      deepseek([hi], { tools: [chat.tool('a', { parameters: undefined })] }),
    ],
    [
      'a user after a result',
      'error message-order /messages/3/content',
      mistral([hi, call, result, hi]),
      mistral([hi, call, result, assistant('Done.'), hi]),
    ],
    [
      'an empty turn',
      'error empty-content /messages/1',
      mistral([hi, assistant(''), hi]),
      deepseek([hi, assistant(''), hi]),
    ],
    [
      'a call without its reasoning',
      'error missing-reasoning /messages/1/tool_calls/0',
      kimi([hi, call, result]),
      kimi([hi, { ...call, reasoning_content: 'Look.' }, result]),
    ],
    [
      'five markers for Claude',
      'warning too-many-breakpoints /messages/0/content/4/cache_control',
      marked(5),
      marked(4),
    ],
    [
      'a prefill for Claude',
      'warning unsupported-on-model /messages/1/content',
      routed([hi, assistant('{')]),
      routed([hi]),
    ],
  ]);
});

describe('Anthropic', () => {
  const ask = (fields: Fields) => anthropic.request([hi], fields);
  const effort = (model: string, effort: string) => ask({ model, output_config: { effort } });
  const tools = [anthropic.tool('a')];
  const searched = (id: string) =>
    anthropic.request([
      hi,
      assistant([
        { type: 'server_tool_use', id, name: 'web_search' },
        { type: 'web_search_tool_result', tool_use_id: id },
      ]),
      hi,
    ]);
  const lasting = (ttl: string) => ask({ cache_control: { type: 'ephemeral', ttl } });
  testRefusals([
    ["OpenAI's field", 'error unknown-field /stop', ask({ stop: ['END'] }), ask({ stop_sequences: ['END'] })],
    [
      "OpenAI's tool choice",
      'error setting-value /tool_choice',
      ask({ tools, tool_choice: 'auto' }),
      ask({ tools, tool_choice: { type: 'auto' } }),
    ],
    [
      "OpenAI's tool",
      'error tool-schema /tools/0/type',
      ask({ tools: [{ ...tools[0], type: 'function' }] }),
      ask({ tools }),
    ],
    [
      "OpenAI's image",
      'error message-shape /messages/0/content/0',
      anthropic.request([user([{ type: 'image_url' }])]),
      anthropic.request([user([{ type: 'image' }])]),
    ],
    ["another server's call", 'error call-id /messages/1/content/0', searched('call_1'), searched('srvtoolu_1')],
    [
      'a blank stop sequence',
      'error setting-value /stop_sequences',
      ask({ stop_sequences: ['\n'] }),
      ask({ stop_sequences: ['\nUser:'] }),
    ],
    [
      'an empty system block',
      'error empty-content /system/1',
      ask({ system: [text('Be brief.'), text('')] }),
      ask({ system: '' }),
    ],
    ['an unknown lifetime', 'error setting-value /cache_control', lasting('30m'), lasting('1h')],
    [
      'effort on Haiku 4.5',
      'error unsupported-on-model /output_config/effort',
      effort('claude-haiku-4-5', 'low'),
      effort('claude-opus-4-5', 'low'),
    ],
    [
      'xhigh before 4.7',
      'error unsupported-on-model /output_config/effort',
      effort('claude-opus-4-6', 'xhigh'),
      effort('claude-opus-4-7', 'xhigh'),
    ],
  ]);
});

describe('Converse', () => {
  const ask = (fields: Fields, model?: string) => converse.request([user([{ text: 'Hi' }])], fields, model);
  const system = [{ text: 'Be brief.' }, converse.point];
  const toolConfig = { tools: [...converse.tools('a').toolConfig.tools, converse.point] };
  const hour = { cachePoint: { type: 'default', ttl: '1h' } };
  const attached = (name: string) =>
    converse.request([user([{ text: 'Read it.' }, { document: { name, format: 'pdf' } }])]);
  testRefusals([
    [
      "a marker among Nova's tools",
      'error marker-position /toolConfig/tools/1',
      ask({ toolConfig }, 'amazon.nova-pro-v1:0'),
      ask({ system }, 'amazon.nova-pro-v1:0'),
    ],
    [
      'a marker for Llama',
      'error marker-position /system/1',
      ask({ system }, 'meta.llama3-3-70b-instruct-v1:0'),
      ask({ system }),
    ],
    [
      'an hour after five minutes',
      'error marker-lifetime-order /system/1',
      ask({ toolConfig, system: [system[0], hour] }),
      ask({ toolConfig, system }),
    ],
    ['an empty system block', 'error empty-content /system/0', ask({ system: [{ text: '' }] }), ask({})],
    ["a file's name", 'error message-shape /messages/0/content/1', attached('terms.pdf'), attached('terms (2)')],
  ]);
});

describe('Gemini', () => {
  const ask = (fields: Fields, model?: string) => gemini.request([gemini.user({ text: 'Hi' })], fields, model);
  const thinking = (thinkingConfig: Fields, model?: string) => ask({ generationConfig: { thinkingConfig } }, model);
  const closed = { type: 'object', additionalProperties: false };
  const choosing = (...values: string[]) =>
    ask({
      tools: [
        {
          functionDeclarations: [
            { name: 'a', parameters: { type: 'object', properties: { size: { type: 'string', enum: values } } } },
          ],
        },
      ],
    });
  testRefusals([
    [
      'JSON Schema as responseSchema',
      'error tool-schema /generationConfig/responseSchema',
      ask({ generationConfig: { responseSchema: closed } }),
      ask({ generationConfig: { responseJsonSchema: closed } }),
    ],
    [
      'an empty enum value',
      'error tool-schema /tools/0/functionDeclarations/0/parameters/properties/size',
      choosing('', 'S'),
      choosing('S'),
    ],
    [
      'a level before Gemini 3',
      'error unsupported-on-model /generationConfig',
      thinking({ thinkingLevel: 'low' }),
      thinking({ thinkingLevel: 'low' }, 'gemini-3.5-flash'),
    ],
    [
      'no thinking on 2.5 Pro',
      'error unsupported-on-model /generationConfig',
      thinking({ thinkingBudget: 0 }, 'gemini-2.5-pro'),
      thinking({ thinkingBudget: 0 }),
    ],
  ]);
});
