// One conversation, as other tools log it. Model-written from each tool's documented layout.
import { chat, type Fields, jsonLines, system, turns, URLS } from './traffic';

export const SECRET = 'planted0credential0value';
export const SYSTEM = 'You sell bikes in Tromsø. Don\'t say "maybe".';
const HISTORY = turns('Où est mon vélo?', 'In Tromsø.', 'When will it come?', 'On Monday.', 'Thanks.');

export interface Call {
  body: { model: string; messages: { role: string; content: unknown }[]; tools: ReturnType<typeof chat.tool>[] };
  time: string;
}

/** The third request changes a tool, which a reader that sees only the messages would pass. */
export function calls(systemText = SYSTEM): Call[] {
  return ['Finds an order.', 'Finds an order.', 'Finds any order.'].map((description, index) => ({
    body: {
      model: 'gpt-5',
      messages: [system(systemText), ...HISTORY.slice(0, 1 + 2 * index)],
      tools: [chat.tool('get_order', { description })],
    },
    time: `2027-01-02T10:00:${index}0.000Z`,
  }));
}

const json = JSON.stringify;
const each = (write: (call: Call) => unknown) => (all: Call[]) => jsonLines(all.map(write));
export const USAGE = { prompt_tokens: 30, prompt_tokens_details: { cached_tokens: 7 } };
const quoted = (cell: unknown) => `"${(typeof cell === 'string' ? cell : json(cell)).replaceAll('"', '""')}"`;
export const csv = (rows: unknown[][], delimiter = ',') =>
  rows.map((row) => `${row.map(quoted).join(delimiter)}\r\n`).join('');

export function python(value: unknown): string {
  if (typeof value === 'string') return `'${value.replaceAll("'", "\\'")}'`;
  if (Array.isArray(value)) return `[${value.map(python).join(', ')}]`;
  return `{${Object.entries(value as Fields)
    .map(([key, member]) => `'${key}': ${python(member)}`)
    .join(', ')}}`;
}

const attributes = (plain: Fields) =>
  Object.entries(plain).map(([key, value]) => ({
    key,
    value: typeof value === 'number' ? { intValue: `${value}` } : { stringValue: value },
  }));

export const otlp = (write: (call: Call) => Fields) => (all: Call[]) => {
  const spans = all.map((call) => ({
    startTimeUnixNano: `${Date.parse(call.time)}000000`,
    attributes: attributes(write(call)),
  }));
  return json({ resourceSpans: [{ resource: { attributes: attributes({ key: SECRET }) }, scopeSpans: [{ spans }] }] });
};

export const liteLlm = ({ body: { model, messages, tools }, time }: Call): Fields => ({
  trace_id: `made-up-${time}`,
  call_type: 'acompletion',
  status: 'success',
  startTime: Date.parse(time) / 1000,
  model,
  metadata: { user_api_key_hash: SECRET },
  api_base: `https://me:${SECRET}@api.openai.com/v1`,
  messages,
  response: { usage: USAGE },
  model_parameters: { tools, extra_headers: { key: SECRET } },
});

/** Each with the place of its request, and whether it holds the body whole. */
export const LOGS: Record<string, [write: (all: Call[]) => string, place: string | undefined, isWhole: boolean]> = {
  pino: [
    each(({ body, time }) => ({
      level: 30,
      time: Date.parse(time),
      key: SECRET,
      url: '/api/messages',
      method: 'GET',
      body: { ok: true },
      llm: { params: body },
    })),
    '/llm/params',
    true,
  ],
  'structlog, with the fields of the request among its own': [
    each(({ body, time }) => ({
      event: 'call',
      target: time,
      loss: 'NAN',
      auth: SECRET,
      system: 'billing',
      ...body,
      timestamp: time,
    })),
    undefined,
    false,
  ],
  'tools and system text under other names': [
    each(({ body: { model, messages, tools }, time }) => ({
      ts: time,
      model_name: model,
      prompt: messages.slice(1),
      config: { available_tools: tools, system_prompt: SYSTEM, token: SECRET },
    })),
    '/prompt',
    false,
  ],
  'text after a prefix': [
    each(({ body, time }) => `[${time}] INFO {"pid": 1} sending ${json(body)} took=2s`),
    undefined,
    true,
  ],
  'indented after a prefix': [each(({ body, time }) => `${time} INFO sending ${json(body, null, 2)}`), undefined, true],
  'indented, with a space after each brace': [
    each(({ body, time }) => `${time} sending ${json(body, null, 2).replaceAll('{\n', '{ \n')}`),
    undefined,
    true,
  ],
  'indented, with a prefix on each line': [
    each(({ body, time }) => `sending ${json(body, null, 2)}`.replace(/^/gm, `app-1  | ${time} `)),
    undefined,
    true,
  ],
  'indented, under Kubernetes': [
    each(({ body, time }) => json(body, null, 2).replace(/^/gm, `${time} stdout F `)),
    undefined,
    true,
  ],
  'lines that end in a carriage return': [
    (all) => all.map(({ body, time }) => `${time} sending ${json(body)}\r`).join(''),
    undefined,
    true,
  ],
  "Python's bytes": [
    each(({ body, time }) => `${time} body=b'${json(body).replace(/[\\']/g, '\\$&').replaceAll('ø', '\\xc3\\xb8')}'`),
    undefined,
    true,
  ],
  "a logger's own body, url and target": [
    each(({ body: { model, ...body }, time }) => ({
      level: 'INFO',
      target: `app::${time}`,
      time: 0.53,
      timestamp: time,
      url: '/api/messages',
      session: { key: SECRET },
      model,
      body,
    })),
    undefined,
    false,
  ],
  'a system text beside Chat Completions tools': [
    each(({ body, time }) => ({ time, ...body, system: SYSTEM, messages: body.messages.slice(1) })),
    undefined,
    false,
  ],
  "LiteLLM's spend logs": [
    each(({ body, time }) => ({
      call_type: 'acompletion',
      startTime: time,
      messages: {},
      proxy_server_request: { ...body, metadata: { hash: SECRET } },
    })),
    '/proxy_server_request',
    false,
  ],
  logfmt: [each(({ body, time }) => `time=${time} key=${SECRET} body=${json(json(body))} took=2s`), undefined, true],
  "structlog's console": [
    each(
      ({ body, time }) =>
        `${time} [info ] it's a call  key=${SECRET} messages=${python(body.messages)} model=${body.model} stream=True tools=${python(body.tools)}`,
    ),
    undefined,
    false,
  ],
  OPENAI_LOG: [
    each(
      ({ body, time }) =>
        `[${time.replace('T', ' ').slice(0, 19)} - openai._base_client:453 - DEBUG] Request options: {'method': 'post', 'url': '/chat/completions', 'timeout': Timeout(connect=5.0), 'files': None, 'post_parser': <function x at 0x7f>, 'json_data': ${python(body)}}`,
    ),
    '/json_data',
    true,
  ],
  "Docker's json-file": [
    each(({ body, time }) => ({ log: `${json({ msg: 'call', req: body })}\n`, stream: 'stdout', time })),
    '/log/req',
    true,
  ],
  "CloudWatch's command line": [
    (all) =>
      json(
        {
          events: all.map(({ body, time }) => ({
            timestamp: Date.parse(time),
            message: `INFO\t${json({ payload: body })}`,
          })),
        },
        null,
        4,
      ),
    '/events/*/message/payload',
    true,
  ],
  Loki: [
    (all) => json({ data: { result: [{ values: all.map(({ body, time }) => [json({ time, body })]) }] } }),
    '/data/result/*/values/*/*/body',
    true,
  ],
  Helicone: [
    each(({ body, time }) => ({ request_created_at: time, request_body: body, response_body: { usage: USAGE } })),
    '/request_body',
    true,
  ],
  Portkey: [
    each(({ body, time }) => ({ created_at: time, request_url: URLS.chat, request: { body } })),
    undefined,
    true,
  ],
  Cloudflare: [
    each(({ body, time }) => ({ created_at: time, path: 'chat/completions', request_head: json(body) })),
    '/request_head',
    true,
  ],
  LangSmith: [
    each(({ body, time }) => ({ start_time: time, inputs: body, extra: { metadata: { thread_id: 't' } } })),
    '/inputs',
    true,
  ],
  'Langfuse, with its OpenAI wrapper': [
    each(({ body: { model, ...input }, time }) => ({ startTime: time, model, input: json(input), output: '{}' })),
    '/input',
    false,
  ],
  'Langfuse, with messages for input': [
    each(({ body: { model, messages, tools }, time }) => ({
      startTime: time,
      model,
      input: messages,
      modelParameters: { tools: json(tools) },
    })),
    undefined,
    false,
  ],
  WireMock: [
    (all) =>
      json({
        mappings: all.map(({ body, time }) => ({
          time,
          request: { url: '/v1/chat/completions', bodyPatterns: [{ equalToJson: json(body) }] },
        })),
      }),
    '/mappings/*/request/bodyPatterns/*/equalToJson',
    true,
  ],
  'an error of the AI SDK': [
    each(({ body, time }) => ({ time, error: { url: URLS.chat, requestBodyValues: body } })),
    '/error/requestBodyValues',
    true,
  ],
  LiteLLM: [each(liteLlm), undefined, false],
  'a column of a table': [
    (all) => csv([['at', 'Created At', 'Request', 'key'], ...all.map(({ body, time }) => ['', time, body, SECRET])]),
    '/Request',
    true,
  ],
  'a table from a spreadsheet': [
    (all) =>
      `\ufeffCalls;;;\r\n;;;\r\n${csv([['time', 'model', 'messages', 'tools'], ...all.map(({ body, time }) => [time, body.model, json(body.messages, null, 1), body.tools])], ';')};;;\r\n`,
    undefined,
    false,
  ],
  OpenInference: [
    otlp(({ body }) => ({ 'openinference.span.kind': 'LLM', 'input.value': json(body) })),
    '/resourceSpans/*/scopeSpans/*/spans/*/attributes/input.value',
    true,
  ],
  'OpenTelemetry GenAI': [
    otlp(({ body }) => ({
      'gen_ai.operation.name': 'chat',
      'gen_ai.request.model': body.model,
      'gen_ai.input.messages': json(
        body.messages.map(({ role, content }) => ({ role, parts: [{ type: 'text', content }] })),
      ),
      'gen_ai.tool.definitions': json(body.tools.map((tool) => tool.function)),
    })),
    '/resourceSpans/*/scopeSpans/*/spans/*',
    false,
  ],
  'the AI SDK, exported as plain objects': [
    each(({ body, time }) => ({
      startTime: time,
      attributes: {
        'ai.operationId': 'ai.streamText.doStream',
        'ai.model.id': body.model,
        'ai.prompt.messages': json(body.messages),
        'ai.prompt.tools': body.tools.map((tool) => json(tool.function)),
      },
    })),
    undefined,
    false,
  ],
  OpenLLMetry: [
    otlp(({ body }) => ({
      'gen_ai.request.model': body.model,
      ...Object.fromEntries(
        body.messages.flatMap((message, index) =>
          Object.entries(message).map(([key, value]) => [`gen_ai.prompt.${index}.${key}`, value]),
        ),
      ),
      'llm.request.functions.0.name': 'get_order',
      'llm.request.functions.0.description': (body.tools[0].function as Fields).description,
    })),
    '/resourceSpans/*/scopeSpans/*/spans/*',
    false,
  ],
};
