import { collectBody, type Incoming, type Outgoing } from './exchange';

/** A `fetch` that hands every request to `answer`, whatever its host. */
export function fetchFrom(answer: (incoming: Incoming) => Outgoing): typeof globalThis.fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    const { method, url, headers, signal } = request;
    const sent = await collectBody(request.body ?? []);
    signal.throwIfAborted();
    const { status, contentType, body } = answer({ method, url, headers: [...headers], body: sent });
    return new Response(body, { status, headers: { 'content-type': contentType } });
  };
}
