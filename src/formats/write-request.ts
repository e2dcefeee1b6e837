// Each request repeats the one before it, so rendering all of them whole would take quadratic time. They are assembled
// in one buffer instead, with the history last, and each request writes only its new turns over the closing `]}`:
//
//   {"model":…,"tools":[…],"messages":[  turn 1  ,turn 2  ]}
//   └─────────── envelope ────────────┘

import { type JsonObject, merge, stringify } from '../json/value';
import type { PlannedRequest, Turn } from '../resolver/conversation';
import type { Capture } from '../wire/capture';
import { FORMATS } from './index';
import { turnsToMark } from './shared/markers';

interface WrittenEnvelope {
  request: PlannedRequest;
  url: string;
  headers: Record<string, string>;
  /** Where the conversation's first message starts. */
  length: number;
}

const CLOSE = ']}';
/** One key for every conversation, so that they all reach the same cache. */
const CACHE_KEY = 'wirecheck';

export class RequestWriter {
  private buffer: Buffer = Buffer.alloc(0);
  private envelope: WrittenEnvelope | undefined;
  /** The turns that stand in the buffer after the envelope, up to the first with a marker, and where each ends. */
  private turns: Turn[] = [];
  private ends: number[] = [];

  /** The body is a view that the next request overwrites. */
  write(request: PlannedRequest): Capture {
    const { history, step, restart } = request;
    const { render } = FORMATS[request.resolution.format];
    const { url, headers, length } = this.envelopeOf(request);
    const marked = render.mark ? turnsToMark(request) : [];
    // Only the newest turn is ever replaced, short of a whole new history.
    let kept = Math.min(this.turns.length, history.length, ...marked);
    while (kept && this.turns[kept - 1] !== history[kept - 1]) kept--;
    let end = kept ? length + (this.ends[kept - 1] as number) : length;
    this.ends.length = kept;
    for (let index = kept; index < history.length; index++) {
      const messages = render.turn(history[index] as Turn, request);
      if (render.mark && marked.includes(index)) messages.push(render.mark(messages.pop() as JsonObject, request));
      end = this.put((index ? ',' : '') + stringify(messages).slice(1, -1), end);
      this.ends.push(end - length);
    }
    this.turns = history.slice(0, marked[0]);
    end = this.put(CLOSE, end);
    return { step, restart, url, headers, body: this.buffer.subarray(0, end) };
  }

  /** Returns where the text ends. */
  private put(text: string, offset: number): number {
    this.reserve(offset + 3 * text.length);
    return offset + this.buffer.write(text, offset);
  }

  private reserve(size: number): void {
    if (size <= this.buffer.length) return;
    const larger = Buffer.allocUnsafeSlow(2 * size);
    this.buffer.copy(larger);
    this.buffer = larger;
  }

  private envelopeOf(request: PlannedRequest): WrittenEnvelope {
    const { envelope } = this;
    const { tools, system, settings } = request;
    if (
      envelope?.request.tools === tools &&
      envelope.request.system === system &&
      envelope.request.settings === settings
    )
      return envelope;
    const { render } = FORMATS[request.resolution.format];
    const { url, headers, body, opening = [] } = render.envelope(request);
    const { cacheKey, markers } = request.resolution.target.route;
    if (cacheKey && cacheKey.need !== 'optional') {
      const holder = cacheKey.in === 'body' ? body : headers;
      holder[cacheKey.name] = CACHE_KEY;
    }
    // Where markers stand in the content, this setting only says what they hold.
    const removed = markers === 'in-content' ? { cache_control: null } : {};
    const text = stringify(merge(merge(body, settings), { ...removed, [render.historyKey]: opening }));
    const bytes = Buffer.from(text.slice(0, -CLOSE.length) + (opening.length ? ',' : ''));
    const start = envelope?.length ?? 0;
    const historyLength = this.ends.at(-1) ?? 0;
    this.reserve(bytes.length + historyLength);
    this.buffer.copyWithin(bytes.length, start, start + historyLength);
    bytes.copy(this.buffer);
    this.envelope = { request, url, headers: { 'content-type': 'application/json', ...headers }, length: bytes.length };
    return this.envelope;
  }
}
