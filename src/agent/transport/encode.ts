// Puts an answer on the wire in the way that its request asked for.
import { FORMATS } from '../../formats';
import type { StreamEvent } from '../../formats/shared/responding';
import { type JsonObject, textOf } from '../../json/value';
import type { Prompt } from '../../wire/prompt';
import { jsonResponse, type Outgoing } from './exchange';

const STRING_HEADER = 7;

function bigEndian(value: number, size: number): Buffer {
  const bytes = Buffer.alloc(size);
  bytes.writeUIntBE(value, 0, size);
  return bytes;
}

function withChecksum(bytes: Buffer): Buffer {
  return Buffer.concat([bytes, bigEndian(process.getBuiltinModule('node:zlib').crc32(bytes), 4)]);
}

/** One message of an AWS event stream: two lengths and their checksum, headers, the payload, and a checksum. */
function frame({ name = '', data }: StreamEvent): Buffer {
  const fields = { ':event-type': name, ':content-type': 'application/json', ':message-type': 'event' };
  const headers = Buffer.concat(
    Object.entries(fields).flatMap(([key, value]) => [
      bigEndian(key.length, 1),
      Buffer.from(key),
      bigEndian(STRING_HEADER, 1),
      bigEndian(value.length, 2),
      Buffer.from(value),
    ]),
  );
  const payload = Buffer.from(textOf(data));
  const lengths = Buffer.concat([bigEndian(16 + headers.length + payload.length, 4), bigEndian(headers.length, 4)]);
  return withChecksum(Buffer.concat([withChecksum(lengths), headers, payload]));
}

function eventStream(events: StreamEvent[]): Outgoing {
  return { status: 200, contentType: 'application/vnd.amazon.eventstream', body: Buffer.concat(events.map(frame)) };
}

function serverSentEvents(events: StreamEvent[]): Outgoing {
  const lines = events.map(({ name, data }) => `${name ? `event: ${name}\n` : ''}data: ${textOf(data)}\n\n`);
  return { status: 200, contentType: 'text/event-stream', body: Buffer.from(lines.join('')) };
}

/** InvokeModel wraps each event of the model's own format once more. */
function invokeChunk({ data }: StreamEvent): StreamEvent {
  return { name: 'chunk', data: { bytes: Buffer.from(textOf(data)).toString('base64') } };
}

export function encodeAnswer(answer: JsonObject, prompt: Prompt): Outgoing {
  const { url = '', format, body } = prompt;
  const events = (): StreamEvent[] => FORMATS[format].respond.stream(answer, prompt);
  if (url.includes('/converse-stream')) return eventStream(events());
  if (url.includes('/invoke-with-response-stream')) return eventStream(events().map(invokeChunk));
  if (url.includes(':streamGenerateContent'))
    return url.includes('alt=sse') ? serverSentEvents(events()) : jsonResponse([answer]);
  return body.fields.stream === true ? serverSentEvents(events()) : jsonResponse(answer);
}
