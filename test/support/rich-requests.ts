// For each format, a valid request with most kinds of tool and block, and the turn that follows it.
import { anthropic, assistant, chat, converse, gemini, MARKER, responses, text, URLS, user } from './traffic';

/** Its keys mean something else outside a schema or a tool's data. */
const OWN = { headers: 'a', cache_control: { type: 'b' }, annotations: null, status: 1 };
const SCHEMA = { type: 'object', properties: { headers: { type: 'string' }, cache_control: { default: null } } };
const ARGUMENTS = '{"id":"A-1042"}';
const IMAGE = 'https://shop.example/frame.png';
const ASKED = 'Where is the blue touring bicycle that I ordered in March?';
const ANSWERED = 'It left the warehouse in Tromsø on Monday morning.';
const FOLLOWED = 'Can it be delivered to my office instead?';
const LAST = ['Yes, I have changed the address for you.', 'Thank you very much.'] as const;
const described = (name) => ({ name, description: `Runs ${name}.` });
const flat = (name, more = {}) => ({ type: 'function', ...described(name), parameters: SCHEMA, ...more });
const wrapped = (name) => ({ type: 'function', function: { ...described(name), parameters: SCHEMA } });
const step = (type, ...content) => ({ type, content });

export const RICH_REQUESTS = {
  chat: {
    request: chat.request(
      [
        { role: 'system', content: 'You sell bicycles.' },
        { role: 'developer', content: [text('Be brief.')] },
        { ...user([text(ASKED), { type: 'image_url', image_url: { url: IMAGE, detail: 'low' } }]), name: 'Kari' },
        {
          ...chat.call('call_order', 'get_order', ARGUMENTS),
          content: 'One moment.',
          reasoning_content: 'Look it up.',
        },
        { ...chat.result('call_order'), name: 'get_order' },
        { role: 'assistant', function_call: { name: 'get_stock', arguments: ARGUMENTS } },
        { role: 'function', name: 'get_stock', content: 'Three left.' },
        { ...assistant(ANSWERED), annotations: [{ type: 'url_citation' }] },
        user(FOLLOWED),
      ],
      { tools: [wrapped('get_order'), wrapped('get_stock'), { type: 'custom', custom: described('patch') }] },
    ),
    history: 'messages',
    next: [assistant(LAST[0]), user(LAST[1])],
  },
  responses: {
    request: responses.request(
      [
        { role: 'developer', content: 'Be brief.' },
        user([
          { type: 'input_text', text: ASKED },
          { type: 'input_image', image_url: IMAGE, detail: 'low' },
        ]),
        { type: 'reasoning', id: 'rs_1', encrypted_content: 'c2ln', summary: [{ type: 'summary_text', text: 'Hm.' }] },
        responses.call('call_order', 'get_order', { id: 'fc_1', status: 'completed', arguments: ARGUMENTS }),
        responses.result('call_order'),
        responses.added(flat('refund')),
        { type: 'custom_tool_call', call_id: 'call_patch', name: 'patch', input: '+ line' },
        { type: 'custom_tool_call_output', call_id: 'call_patch', output: [{ type: 'input_text', text: 'Done.' }] },
        responses.update({ tools: { remove: [{ type: 'function', name: 'refund' }] } }),
        { ...assistant([{ type: 'output_text', text: ANSWERED }]), type: 'message', phase: 'final_answer' },
        user(FOLLOWED),
      ],
      {
        instructions: 'You sell bicycles.',
        tools: [
          flat('get_order', { strict: false, output_schema: SCHEMA }),
          { type: 'custom', ...described('patch'), format: { type: 'grammar', syntax: 'regex', definition: '.+' } },
          { type: 'namespace', ...described('stock'), tools: [flat('get_stock', { defer_loading: true })] },
          { type: 'mcp', server_label: 'wiki', server_url: 'https://wiki.example', allowed_tools: ['read'] },
          { type: 'tool_search' },
        ],
      },
    ),
    history: 'input',
    next: [assistant(LAST[0]), user(LAST[1])],
  },
  anthropic: {
    request: anthropic.request(
      [
        user([text(ASKED), { type: 'image', source: { type: 'url', url: IMAGE } }]),
        assistant([
          { type: 'thinking', thinking: 'Look it up.', signature: 'c2ln' },
          anthropic.call('toolu_order', 'get_order', OWN),
        ]),
        user([anthropic.result('toolu_order', [text('Not found.')], { is_error: true })]),
        { role: 'system', content: [text('Refunds are open.'), anthropic.addition('refund')] },
        assistant(ANSWERED),
        user([text(FOLLOWED, MARKER)]),
      ],
      {
        system: [text('You sell bicycles.'), text('Be brief.', MARKER)],
        tools: [
          { ...described('get_order'), input_schema: SCHEMA, input_examples: [OWN] },
          { type: 'web_search_20250305', name: 'web_search', max_uses: 3 },
          { ...described('refund'), input_schema: SCHEMA, defer_loading: true },
        ],
      },
      ['mid-conversation-tool-changes-2026-07-01'],
    ),
    history: 'messages',
    next: [assistant(LAST[0]), user([text(LAST[1], MARKER)])],
  },
  gemini: {
    request: gemini.request(
      [
        gemini.user({ text: ASKED }, { fileData: { fileUri: IMAGE, mimeType: 'image/png' } }),
        gemini.model(
          { text: 'Look it up.', thought: true },
          { ...gemini.call('get_order', OWN), thoughtSignature: 'c2ln' },
        ),
        gemini.user({ functionResponse: { name: 'get_order', response: OWN } }),
        gemini.model({ text: ANSWERED }),
        gemini.user({ text: FOLLOWED }),
      ],
      {
        systemInstruction: { role: 'user', parts: [{ text: 'You sell bicycles.' }] },
        tools: [
          {
            functionDeclarations: [
              { ...described('get_order'), parametersJsonSchema: SCHEMA, responseJsonSchema: SCHEMA },
              { ...described('get_stock'), parameters_json_schema: SCHEMA },
            ],
          },
          { googleSearch: { excludeDomains: ['a.example'] } },
        ],
      },
      'gemini-3.5-flash',
    ),
    history: 'contents',
    next: [gemini.model({ text: LAST[0] }), gemini.user({ text: LAST[1] })],
  },
  converse: {
    request: converse.request(
      [
        user([{ text: ASKED }, { image: { format: 'png', source: { bytes: 'cG5n' } } }]),
        assistant([
          { reasoningContent: { reasoningText: { text: 'Look it up.', signature: 'c2ln' } } },
          converse.call('order', 'get_order', OWN),
        ]),
        user([converse.result('order', { content: [{ json: OWN }], status: 'error' })]),
        assistant([{ text: ANSWERED }]),
        user([{ text: FOLLOWED }, converse.point]),
      ],
      {
        system: [{ text: 'You sell bicycles.' }, { text: 'Be brief.', ...converse.point }],
        toolConfig: {
          tools: ['get_order', 'get_stock'].map((name) => ({
            toolSpec: { ...described(name), inputSchema: { json: SCHEMA } },
          })),
        },
      },
    ),
    history: 'messages',
    next: [assistant([{ text: LAST[0] }]), user([{ text: LAST[1] }, converse.point])],
  },
  interactions: {
    request: {
      url: URLS.gemini.replace('models', 'interactions'),
      body: {
        model: 'gemini-3.8-flash',
        system_instruction: 'You sell bicycles.',
        tools: [flat('get_order'), { type: 'google_search' }],
        input: [
          step('user_input', text(ASKED), { type: 'image', uri: IMAGE }),
          { type: 'thought', signature: 'c2ln', summary: [text('Look it up.')] },
          { type: 'function_call', id: 'call_order', name: 'get_order', arguments: OWN },
          { type: 'function_result', call_id: 'call_order', name: 'get_order', result: OWN },
          { type: 'system_input', added_tools: [flat('refund')] },
          step('model_output', text(ANSWERED)),
          step('user_input', text(FOLLOWED)),
        ],
      },
    },
    history: 'input',
    next: [step('model_output', text(LAST[0])), step('user_input', text(LAST[1]))],
  },
};
