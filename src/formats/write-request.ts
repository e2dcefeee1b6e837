// Assembles request bodies from parts that are each serialised once.
import type { PlannedRequest, Turn } from '../resolver/conversation';
import type { Capture } from '../wire/capture';
import { InputError } from '../wire/input-error';
import { type JsonObject, merge, stringify } from '../wire/json';
import { FORMATS } from './index';

interface Head {
  request: PlannedRequest;
  settings: string;
  url: string;
  headers: Record<string, string>;
  /** The body up to the conversation's first message. */
  bytes: Buffer;
}

const CLOSE = Buffer.from(']}');

function joined(messages: JsonObject[], first: boolean): Buffer {
  return Buffer.from((first ? '' : ',') + messages.map(stringify).join(','));
}

export class RequestWriter {
  private head: Head | undefined;
  private readonly turns = new WeakMap<Turn, Buffer>();

  write(request: PlannedRequest): Capture {
    const { render } = FORMATS[request.resolution.format];
    const { url, headers, bytes } = this.headOf(request);
    const chunks = [bytes];
    for (const [index, turn] of request.history.entries()) {
      if (render.markNewest && index === request.history.length - 1) {
        const messages = render.turn(turn, request);
        chunks.push(joined(messages.with(-1, render.markNewest(messages.at(-1) as JsonObject, request)), index === 0));
        continue;
      }
      const chunk = this.turns.get(turn) ?? joined(render.turn(turn, request), index === 0);
      this.turns.set(turn, chunk);
      chunks.push(chunk);
    }
    return { step: request.step, restart: request.restart, url, headers, body: Buffer.concat([...chunks, CLOSE]) };
  }

  private headOf(request: PlannedRequest): Head {
    const settings = stringify(request.settings);
    const { head } = this;
    if (head?.request.tools === request.tools && head.request.system === request.system && head.settings === settings) {
      return head;
    }
    const { render } = FORMATS[request.resolution.format];
    if (render.historyKey in request.settings) {
      throw new InputError(`"settings" cannot set "${render.historyKey}", which the steps make.`);
    }
    const { url, headers, body, opening = [] } = render.envelope(request);
    const text = stringify(merge(merge(body, request.settings), { [render.historyKey]: opening }));
    const bytes = Buffer.from(text.slice(0, -CLOSE.length) + (opening.length ? ',' : ''));
    this.head = { request, settings, url, headers: { 'content-type': 'application/json', ...headers }, bytes };
    return this.head;
  }
}
