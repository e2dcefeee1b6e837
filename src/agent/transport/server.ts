import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Http2Server, Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import { createServer, type Socket } from 'node:net';
import { collectBody, type Incoming, type Outgoing } from './exchange';
import { listenOnLoopback } from './loopback';

export interface Loopback {
  url: string;
  close(): void;
}

const HTTP2_PREFACE = 'PRI';

export async function listen(answer: (incoming: Incoming) => Outgoing): Promise<Loopback> {
  function onRequest(
    request: IncomingMessage | Http2ServerRequest,
    response: ServerResponse | Http2ServerResponse,
  ): void {
    const { method = '', url = '' } = request;
    const headers = Object.entries(request.headers).map(([name, value]): [string, string] => [name, String(value)]);
    collectBody(request).then(
      (received) => {
        // A client that takes this port for a proxy sends a whole URL.
        const path = url.replace(/^\w+:\/\/[^/]*/, '');
        const { status, contentType, body } = answer({ method, url: path, headers, body: received });
        response.writeHead(status, { 'content-type': contentType, 'content-length': body.length });
        response.end(body);
      },
      // The client left before its request was whole.
      () => response.destroy(),
    );
  }

  let http1: Server | undefined;
  let http2: Http2Server | undefined;
  const sockets = new Set<Socket>();

  function serverFor(start: string): Server | Http2Server {
    if (start === HTTP2_PREFACE) {
      http2 ??= process.getBuiltinModule('node:http2').createServer(onRequest);
      return http2;
    }
    // A tool may run for longer than any idle limit, and a client that reuses a closing socket fails.
    http1 ??= process.getBuiltinModule('node:http').createServer({ keepAliveTimeout: 0 }, onRequest);
    return http1;
  }

  function handOver(socket: Socket, start: Buffer): void {
    socket.unshift(start);
    serverFor(start.toString('latin1')).emit('connection', socket);
  }

  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket)).on('error', () => socket.destroy());
    socket.once('readable', function sniff() {
      const start: Buffer | null = socket.read(HTTP2_PREFACE.length);
      if (start) handOver(socket, start);
      else socket.once('readable', sniff);
    });
  });
  const url = await listenOnLoopback(server);
  // Loading HTTP takes a few milliseconds, which are free once the agent is busy starting.
  setImmediate(serverFor, '');
  return {
    url,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
