// Small recordings for tests of `check`, and compact views of its report.
import { type CheckOptions, check } from '../../src/api/check';
import type { Report } from '../../src/check/report';

export type Fields = Record<string, unknown>;
export interface Request extends Fields {
  url: string;
  body: Fields;
}

export const URLS = {
  chat: 'https://api.openai.com/v1/chat/completions',
  responses: 'https://api.openai.com/v1/responses',
  anthropic: 'https://api.anthropic.com/v1/messages',
  bedrock: 'https://bedrock-runtime.us-east-1.amazonaws.com/model',
  gemini: 'https://generativelanguage.googleapis.com/v1beta/models',
};

export const SCHEMA = { type: 'object', properties: { id: { type: 'string' }, note: { type: 'string' } } };
export const MARKER = { cache_control: { type: 'ephemeral' } };
/** Long enough for every model to cache. */
export const LONG_TEXT = 'Answer questions about bicycles and orders. '.repeat(700);

export const user = (content: unknown) => ({ role: 'user', content });
export const assistant = (content: unknown) => ({ role: 'assistant', content });
export const system = (content: unknown, more: Fields = {}) => ({ role: 'system', content, ...more });
export const text = (words: string, more: Fields = {}) => ({ type: 'text', text: words, ...more });
/** Messages that alternate between the user and the assistant. */
export const turns = (...texts: string[]) => texts.map((words, index) => (index % 2 ? assistant(words) : user(words)));

export const chat = {
  request: (messages: unknown[], more: Fields = {}): Request => ({
    url: URLS.chat,
    body: { model: 'gpt-5', messages, ...more },
  }),
  tool: (name: string, more: Fields = {}) => ({ type: 'function', function: { name, parameters: SCHEMA, ...more } }),
  call: (id: string, name = 'get_order', args = '{}') => ({
    role: 'assistant',
    tool_calls: [{ id, type: 'function', function: { name, arguments: args } }],
  }),
  result: (id: string, content = 'Shipped.') => ({ role: 'tool', tool_call_id: id, content }),
};

export const responses = {
  request: (input: unknown, more: Fields = {}): Request => ({
    url: URLS.responses,
    body: { model: 'gpt-5.6', input, ...more },
  }),
  tool: (name: string, more: Fields = {}) => ({ type: 'function', name, parameters: SCHEMA, ...more }),
  call: (call_id: string, name = 'get_order', more: Fields = {}) => ({
    type: 'function_call',
    call_id,
    name,
    arguments: '{}',
    ...more,
  }),
  result: (call_id: string, output = 'Shipped.') => ({ type: 'function_call_output', call_id, output }),
  added: (...tools: unknown[]) => ({ type: 'additional_tools', role: 'developer', tools }),
  update: (change: Fields) => ({ type: 'configuration_update', ...change }),
};

export const anthropic = {
  request: (messages: unknown[], more: Fields = {}, betas?: string[]): Request => ({
    url: URLS.anthropic,
    headers: betas && { 'anthropic-version': '2023-06-01', 'anthropic-beta': betas.join(',') },
    body: { model: 'claude-opus-4-8', max_tokens: 100, messages, ...more },
  }),
  tool: (name: string, more: Fields = {}) => ({ name, input_schema: SCHEMA, ...more }),
  call: (id: string, name = 'get_order', input: Fields = {}) => ({ type: 'tool_use', id, name, input }),
  result: (tool_use_id: string, content: unknown = 'Shipped.', more: Fields = {}) => ({
    type: 'tool_result',
    tool_use_id,
    content,
    ...more,
  }),
  addition: (name: string) => ({ type: 'tool_addition', tool: { type: 'tool_reference', name } }),
  removal: (name: string) => ({ type: 'tool_removal', tool: { type: 'tool_reference', name } }),
  definition: (definition: Fields) => ({ type: 'tool_addition', tool: { type: 'tool_definition', definition } }),
  search: { type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' },
};

export const gemini = {
  request: (contents: unknown[], more: Fields = {}, model = 'gemini-2.5-flash'): Request => ({
    url: `${URLS.gemini}/${model}:generateContent`,
    body: { contents, ...more },
  }),
  tools: (...names: string[]) => ({ tools: [{ functionDeclarations: names.map((name) => ({ name })) }] }),
  user: (...parts: unknown[]) => ({ role: 'user', parts }),
  model: (...parts: unknown[]) => ({ role: 'model', parts }),
  call: (name: string, args: Fields = {}) => ({ functionCall: { name, args } }),
  result: (name: string) => ({ functionResponse: { name, response: { output: 'Shipped.' } } }),
};

export const converse = {
  request: (messages: unknown[], more: Fields = {}, model = 'anthropic.claude-opus-4-8'): Request => ({
    url: `${URLS.bedrock}/${model}/converse`,
    body: { messages, ...more },
  }),
  tools: (...names: string[]) => ({
    toolConfig: { tools: names.map((name) => ({ toolSpec: { name, inputSchema: { json: SCHEMA } } })) },
  }),
  call: (toolUseId: string, name = 'get_order', input: Fields = {}) => ({ toolUse: { toolUseId, name, input } }),
  result: (toolUseId: string, more: Fields = {}) => ({
    toolResult: { toolUseId, content: [{ text: 'Shipped.' }], ...more },
  }),
  point: { cachePoint: { type: 'default' } },
};

/** Strings stand as they are, for spellings that `JSON.stringify` would not write. */
export function jsonLines(entries: unknown[]) {
  return entries.map((entry) => `${typeof entry === 'string' ? entry : JSON.stringify(entry)}\n`).join('');
}

export const checkContent = (content: string | Buffer, options?: CheckOptions) =>
  check({ name: 'log', content }, options);

export const checkEntries = (entries: unknown[], options?: CheckOptions) => checkContent(jsonLines(entries), options);

/** Each request as `3 extends 1`. */
export function linksOf({ runs }: Report) {
  return runs.flatMap(({ requests }) =>
    requests.map(({ request, prefix, against }) => [request, prefix, against].join(' ').trim()),
  );
}

/** Each finding as `2 error prefix-break tool-added /tools/1`. Nearly every small request is under the minimum. */
export function findingsOf({ runs }: Report, { withMinimum = false } = {}) {
  return runs
    .flatMap(({ findings }) => findings)
    .filter(({ cause }) => withMinimum || cause !== 'below-minimum')
    .map(({ request, severity, rule, cause, pointer }) =>
      [request, severity, rule, cause, pointer].filter(Boolean).join(' '),
    );
}

/** Three requests whose third has another system text. */
export function brokenConversation() {
  const say = (prompt: string, ...texts: string[]) => chat.request([system(prompt), ...turns(...texts)]);
  return [
    say('You sell bikes. Be brief.', 'Où est mon vélo?'),
    say('You sell bikes. Be brief.', 'Où est mon vélo?', 'In Tromsø.', 'When will it come?'),
    say('You sell bikes. Be kind.', 'Où est mon vélo?', 'In Tromsø.', 'When will it come?', 'On Monday.', 'Thanks.'),
  ];
}

export const BROKEN_LINKS = ['1 first', '2 extends 1', '3 breaks 2'];
export const BROKEN_FINDINGS = ['3 error prefix-break system-changed /messages/0/content'];
