// A client's debug log tells of one call on several lines. Checked against openai 2.29.0 and litellm 1.82.6.
//   Request options: {'url': '/chat/completions', 'json_data': {…}}      curl -X POST \
//   Sending HTTP Request: POST https://host/v1/chat/completions          https://host/v1/messages \
//   HTTP Response: POST https://host/v1/chat/completions "200 OK"        -d '{…}'
import { LIMITS } from '../support/limits';
import type { Line } from './split-lines';

export interface ClientLine extends Line {
  url?: string;
  status?: number;
  /** A request on this line is not one that was sent. */
  isQuote?: boolean;
  /** It tells of a 400, which could answer any of several requests. */
  isStrayRefusal?: boolean;
}

const HEAD = 512;
/** LiteLLM prints the caller's arguments several times before its curl command, which alone has what it sends. */
const UNTRANSLATED = /^[^{]*(LiteLLM( \w+)?:DEBUG|LiteLLM: Params passed|\blitellm\.\w+\(model=)/;
/** The next line of a Python traceback is source code. */
const STACK_FRAME = /^[^{]* File "[^"]+", line \d+/;
const CURL_URL = /^(?:curl .*)?\s*'?(https?:\/\/[^\s']+)'? \\\r?$/;
const CURL_BODY = /^\s*(-d|--data[\w-]*) /;
const SDK_STEP =
  /^[^{]*?(?:(Request options: \{)|Sending HTTP Request: \w+ (\S+)|HTTP Response: \w+ \S+ "(\d{3}) |Encountered \S*Exception)/;
const SDK_PATH = /'url': '([^'?]*)/;
/** A log that was filtered may never say where a request went. */
const MOST_HELD = 1000;

export class ClientLines {
  /** From the oldest request whose URL or status may still come. */
  private held: ClientLine[] = [];
  private heldBytes = 0;
  private unsent: ClientLine[] = [];
  private inFlight = 0;
  /** Responses come in any order, so only a request that overlaps no other gets a status. */
  private alone: ClientLine | undefined;
  private curlUrl: string | undefined;
  private inStackFrame = false;

  get isWaiting(): boolean {
    return this.held.length > 0;
  }

  /** The lines of which all is known once this one is added, in their order. */
  add({ bytes, number }: Line): ClientLine[] {
    const head = bytes.toString('latin1', 0, HEAD);
    const isSource = this.inStackFrame && /^[^{]* {4}/.test(head);
    const line: ClientLine = { bytes, number, isQuote: isSource || UNTRANSLATED.test(head) };
    this.inStackFrame = STACK_FRAME.test(head) || (isSource && head.startsWith('    '));
    if (CURL_BODY.test(head)) line.url = this.curlUrl;
    this.curlUrl = CURL_URL.exec(head)?.[1] ?? (/^\s*-/.test(head) && !line.url ? this.curlUrl : undefined);
    this.follow(line, head);
    this.held.push(line);
    this.heldBytes += bytes.length;
    const hasRoom = this.held.length < MOST_HELD && this.heldBytes < LIMITS.entryBytes;
    if (!hasRoom || !(this.unsent.length || this.alone)) return this.rest();
    line.bytes = Buffer.from(bytes);
    return [];
  }

  rest(): ClientLine[] {
    this.unsent = [];
    this.alone = undefined;
    this.heldBytes = 0;
    return this.held.splice(0);
  }

  private follow(line: ClientLine, head: string): void {
    const [step, opens, url, status] = SDK_STEP.exec(head) ?? [];
    if (opens) {
      this.unsent.push(line);
      this.alone = this.inFlight++ ? undefined : line;
    } else if (url) {
      // Threads may send in another order, which the path shows if their calls are of different kinds.
      const fits = ({ bytes }: Line): boolean =>
        url.includes(SDK_PATH.exec(bytes.toString('latin1', 0, HEAD))?.[1] ?? '');
      const index = this.unsent.findIndex(fits);
      if (index >= 0) for (const sent of this.unsent.splice(index, 1)) sent.url = url;
    } else if (step) {
      if (this.alone && status) this.alone.status = Number(status);
      else line.isStrayRefusal = status === '400';
      this.alone = undefined;
      this.inFlight = Math.max(0, this.inFlight - 1);
    }
  }
}
