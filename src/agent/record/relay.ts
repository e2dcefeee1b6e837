import type { IncomingMessage, ServerResponse } from 'node:http';
import { LIMITS } from '../../support/limits';
import { listenOnLoopback, UPGRADE_REQUIRED } from '../transport/loopback';

export type Headers = [name: string, value: string][];

/** One side of an exchange. */
export interface Message {
  headers: Headers;
  /** As it travelled. Absent if it is larger than the limit, or is a request that was cut short. */
  body: Buffer | undefined;
}

export interface Sent extends Message {
  method: string;
  url: string;
  /** When the request began, in milliseconds since the epoch. */
  time: number;
}

export interface Answered extends Message {
  status: number;
}

/** Called once, when a response has ended in any way. With nothing if the client left before there was one. */
export type OnEnd = (response: Answered | undefined) => void;

export interface Listener {
  /** Called once a request has gone, so that work on it is done while the upstream is busy. */
  onRequest(request: Sent): OnEnd;
  onNotice(message: string): void;
}

export interface Relay {
  url: URL;
  /** Cuts off what is in flight, which the listener still hears of. */
  close(): void;
}

const BAD_GATEWAY = 502;

/** These describe one connection, and not the message. Source: RFC 9110, section 7.6.1. */
const OF_ONE_CONNECTION = /^(connection|keep-alive|proxy-.*|te|upgrade|http2-settings|expect|host)$/i;

function headersOf({ rawHeaders }: IncomingMessage): Headers {
  return rawHeaders
    .flatMap((name, i): Headers => (i % 2 ? [] : [[name, rawHeaders[i + 1] as string]]))
    .filter(([name]) => !OF_ONE_CONNECTION.test(name));
}

/** Copies what flows past, and returns a way to get what has come so far. */
function tap(stream: IncomingMessage): () => Buffer | undefined {
  let chunks: Buffer[] | undefined = [];
  let size = 0;
  stream.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size > LIMITS.entryBytes) chunks = undefined;
    chunks?.push(chunk);
  });
  return () => chunks && Buffer.concat(chunks);
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  const body = JSON.stringify({ error: { message: `wirecheck: ${reason}` } });
  response.writeHead(status, { 'content-type': 'application/json', connection: 'close' }).end(body);
}

export async function startRelay(origin: URL, listener: Listener, port = 0): Promise<Relay> {
  const http = process.getBuiltinModule('node:http');
  const client = origin.protocol === 'https:' ? process.getBuiltinModule('node:https') : http;
  const agent = new client.Agent({ keepAlive: true, noDelay: true });
  const inFlight = new Set<() => void>();

  function pass(request: IncomingMessage, response: ServerResponse, path: string): void {
    const { method = '' } = request;
    const time = Date.now();
    const headers = headersOf(request);
    const requestBody = tap(request);
    let answered: () => Answered | undefined = () => undefined;
    let onEnd: OnEnd | undefined;

    function announce(): OnEnd {
      const url = origin.origin + path;
      onEnd ??= listener.onRequest({ method, url, time, headers, body: request.complete ? requestBody() : undefined });
      return onEnd;
    }

    function finish(): void {
      if (inFlight.delete(finish)) announce()(answered());
    }
    inFlight.add(finish);

    const onward = client.request(origin.origin, {
      method,
      path,
      agent,
      headers: ['Host', origin.host, ...headers.flat()],
    });
    onward.on('response', (answer) => {
      const { statusCode: status = BAD_GATEWAY, statusMessage } = answer;
      const answerBody = tap(answer);
      answered = () => ({ status, headers: headersOf(answer), body: answerBody() });
      response.sendDate = false;
      response.writeHead(status, statusMessage, headersOf(answer).flat()).flushHeaders();
      // The entry is written before the client is told of the end.
      answer.on('end', finish).pipe(response);
      // What came before the break is sent first.
      answer.on('error', () => response.socket?.destroySoon());
    });
    onward.on('error', ({ code, message }: NodeJS.ErrnoException) => {
      if (response.headersSent || !inFlight.has(finish)) return;
      answered = () => ({ status: BAD_GATEWAY, headers: [], body: undefined });
      if (code === 'ECONNRESET') response.destroy();
      else {
        const reason = `Cannot reach ${origin.origin}: ${message || code}`;
        listener.onNotice(reason);
        refuse(response, BAD_GATEWAY, reason);
      }
    });
    response.on('close', () => {
      finish();
      if (!response.writableFinished) onward.destroy();
    });
    request.pipe(onward).on('finish', announce);
  }

  // A tool may run for longer than any idle limit, and a client that reuses a closing socket fails.
  const server = http.createServer({ keepAliveTimeout: 0, requestTimeout: 0 }, (request, response) => {
    if (!request.url?.startsWith('/')) refuse(response, 400, 'This address is a base URL, and not a proxy.');
    else if (/websocket/i.test(request.headers.upgrade ?? '')) {
      const reason = 'A WebSocket cannot be recorded. Most clients fall back to HTTP.';
      listener.onNotice(reason);
      refuse(response, UPGRADE_REQUIRED, reason);
    } else pass(request, response, request.url);
  });
  return {
    url: new URL(await listenOnLoopback(server, port)),
    close() {
      for (const finish of inFlight) finish();
      server.close();
      server.closeAllConnections();
      agent.destroy();
    },
  };
}
