// A client's debug log tells of one call on several lines, and quotes requests that were never sent. This holds each
// line back until the lines around it have said what they know of it.
import { LIMITS } from '../support/limits';
import { type CallFacts, SdkCalls } from './sdk-calls';
import type { Line } from './split-lines';

export interface ClientLine extends Line, CallFacts {
  /** A request on this line is not one that was sent. */
  isQuote?: boolean;
}

const HEAD = 512;
/** LiteLLM 1.82 prints the caller's arguments several times before its curl command, which alone has what it sends. */
const UNTRANSLATED = /^[^{]*LiteLLM(( \w+)?:DEBUG|: Params passed)|^\S{0,5}litellm\.\w+\(model=/;
/** In a Python traceback, source code follows, indented further than this line. */
const STACK_FRAME = /^([^{]*) {2}File "[^"]+", line \d+/;
const CURL_URL = /^(?:curl .*)?\s*'?(https?:\/\/[^\s']+)'? \\\r?$/;
const CURL_BODY = /^\s*(-d|--data[\w-]*) /;
/** A log that was filtered may never say where a request went. */
const MOST_HELD = 1000;

export class ClientLines {
  private readonly calls = new SdkCalls();
  /** From the oldest request whose URL or status may still come. */
  private readonly held: ClientLine[] = [];
  private heldBytes = 0;
  private curlUrl: string | undefined;
  /** Within a frame of a traceback: the width of what stands before each of its lines. */
  private frameMargin: number | undefined;

  get isWaiting(): boolean {
    return this.held.length > 0;
  }

  /** The lines of which all is known once this one is added, in their order. */
  add({ bytes, number }: Line): ClientLine[] {
    const head = bytes.toString('latin1', 0, HEAD);
    const isSource = this.frameMargin !== undefined && head.startsWith('    ', this.frameMargin);
    if (!isSource) this.frameMargin = STACK_FRAME.exec(head)?.[1]?.length;
    const line: ClientLine = { bytes, number, isQuote: isSource || UNTRANSLATED.test(head) };
    if (CURL_BODY.test(head)) line.url = this.curlUrl;
    this.curlUrl = CURL_URL.exec(head)?.[1] ?? (/^\s*-/.test(head) && !line.url ? this.curlUrl : undefined);
    this.calls.follow(line, head);
    this.held.push(line);
    this.heldBytes += bytes.length;
    const hasRoom = this.held.length < MOST_HELD && this.heldBytes < LIMITS.entryBytes;
    if (!hasRoom || !this.calls.areOpen) return this.release();
    line.bytes = Buffer.from(bytes);
    return [];
  }

  release(): ClientLine[] {
    this.calls.stopWaiting();
    this.heldBytes = 0;
    return this.held.splice(0);
  }
}
