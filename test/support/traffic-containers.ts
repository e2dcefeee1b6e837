// Writes requests as each recorder would.
import { gzipSync } from 'node:zlib';
import type { Fields, Request } from './traffic';

const quoted = JSON.stringify;
const bodyText = ({ body }: Request) => (typeof body === 'string' ? body : JSON.stringify(body));
const headersOf = ({ headers = {} }: Request) => Object.entries(headers as Record<string, string>);
export const ANSWER = JSON.stringify({ usage: { prompt_tokens: 30, prompt_tokens_details: { cached_tokens: 7 } } });

function binary(content: string | Buffer, margin: string, tag = '!!binary') {
  return `${tag} |\n${Buffer.from(content)
    .toString('base64')
    .replace(/.{1,60}/g, `${margin}$&\n`)}`.trimEnd();
}

function headerMap(request: Request, asLists = true) {
  return quoted(Object.fromEntries(headersOf(request).map(([name, value]) => [name, asLists ? [value] : value])));
}

export function har(requests: Request[], content: Fields = { text: ANSWER }, indent = 2) {
  const entries = requests.map((request) => ({
    startedDateTime: '2027-01-02T10:00:00.000Z',
    time: 12,
    request: {
      method: request.method ?? 'POST',
      url: request.url,
      headers: headersOf(request).map(([name, value]) => ({ name, value })),
      postData: { mimeType: 'application/json', text: bodyText(request) },
    },
    response: { status: 200, content },
  }));
  return JSON.stringify({ log: { version: '1.2', creator: { name: 'test' }, entries, pages: [] } }, null, indent);
}

function listOf(head: string, write: (request: Request) => string) {
  return (requests: Request[]) => `${head}\n${requests.map(write).join('\n')}\n`;
}

export const CASSETTES = {
  vcrpy: listOf(
    'interactions:',
    (request) => `- request:
    body: ${quoted(bodyText(request))}
    headers: ${headerMap(request)}
    method: POST
    uri: ${request.url}
  response:
    body:
      string: ${binary(gzipSync(ANSWER), '        ')}
    status: {code: 200}`,
  ),
  'vcrpy with parsed bodies': listOf(
    'interactions:',
    (request) => `- request:
    headers: ${headerMap(request)}
    method: POST
    parsed_body: ${bodyText(request)}
    uri: ${request.url}
  response:
    parsed_body: ${ANSWER}`,
  ),
  langchain: (requests: Request[]) =>
    gzipSync(
      listOf(
        'requests:',
        (request) => `- body: ${binary(bodyText(request), '    ')}
  headers: ${headerMap(request)}
  method: POST
  uri: ${request.url}`,
      )(requests) + listOf('responses:', () => `- body:\n    string: ${binary(ANSWER, '      ')}`)(requests),
    ),
  'go-vcr': listOf(
    '---\nversion: 2\ninteractions:',
    (request) => `  - id: 0
    request:
      body: ${quoted(bodyText(request))}
      headers: ${headerMap(request)}
      url: ${request.url}
      method: POST
    response:
      body: ${quoted(`\n\n${ANSWER}`)}
      code: 200`,
  ),
  'Ruby VCR': listOf(
    '---\nhttp_interactions:',
    (request) => `- request:
    method: post
    uri: ${request.url}
    body:
      encoding: UTF-8
      string: ${binary(bodyText(request), '        ', '!binary')}
    headers: ${headerMap(request)}
  response:
    body:
      string: ${quoted(ANSWER)}
  recorded_at: Sat, 02 Jan 2027 10:00:00 GMT`,
  ),
  'R vcr': listOf(
    'http_interactions:',
    (request) => `- request:
    method: POST
    uri: ${request.url}
    body:
      string: ${quoted(bodyText(request))}
    headers: ${headerMap(request, false)}
  response:
    status: 200
    headers:
      content-encoding: gzip
    body:
      string: ${quoted(ANSWER)}
  recorded_at: 2027-01-02 10:00:00`,
  ),
  'vcrpy as JSON': (requests: Request[]) =>
    JSON.stringify({
      version: 1,
      interactions: requests.map((request) => ({
        request: { method: 'POST', uri: request.url, body: bodyText(request), headers: request.headers },
        response: { body: { string: ANSWER } },
      })),
    }),
};

/** An AWS event stream. The reader does not look at checksums, so they are zero. */
export function eventStream(events: unknown[]) {
  const header = Buffer.from('\x0b:event-type\x07\x00\x05chunk');
  return Buffer.concat(
    events.flatMap((event) => {
      const payload = Buffer.from(JSON.stringify(event));
      const prelude = Buffer.alloc(12);
      prelude.writeUInt32BE(16 + header.length + payload.length);
      prelude.writeUInt32BE(header.length, 4);
      return [prelude, header, payload, Buffer.alloc(4)];
    }),
  );
}

export const serverSentEvents = (events: unknown[]) =>
  `${events.map((event) => `event: message\r\ndata: ${JSON.stringify(event)}\r\n\r\n`).join('')}data: [DONE]\r\n`;
