// Answers requests from a script. It opens no connection, so nothing is ever forwarded.
import { FORMATS } from '../../formats';
import { endpointOf, generatesNothing, pathOf, routeOf } from '../../formats/endpoint';
import { readBody } from '../../formats/read-body';
import { JsonError } from '../../json/spans';
import { asString, stringify } from '../../json/value';
import { bytesPerToken } from '../../providers/tokens';
import { gunzipBody } from '../../recordings/gzip';
import type { Scenario } from '../../scenario/scenario';
import type { Capture } from '../../wire/capture';
import { safeHeaders, safeUrl, withoutCredentials } from '../../wire/credentials';
import { PieceStore } from '../../wire/pieces';
import type { Head, Prompt } from '../../wire/prompt';
import { providerUrl } from '../transport/addresses';
import { encodeAnswer } from '../transport/encode';
import { errorResponse, type Incoming, jsonResponse, type Outgoing, Refusal, TOO_LARGE } from '../transport/exchange';
import { errandAt } from '../transport/routes';
import { Director, type ScriptedTurn } from './director';
import type { Asked } from './request';

export interface Served {
  outgoing: Outgoing;
  /** Set if the request could not be read or is not one that a script can answer. */
  refusal?: Refusal;
  /** Free of credentials. Absent after a refusal. */
  capture?: Capture;
  /** These two are set for a generating request. */
  prompt?: Prompt;
  turn?: ScriptedTurn;
}

function checkRoute({ method, headers }: Incoming, path: string): void {
  if (headers.some(([name, value]) => name === 'upgrade' && /websocket/i.test(value)))
    throw new Refusal('unsupported-request', 'WebSocket is not supported. Use the HTTP transport for this run.');
  if (method === 'POST' && (errandAt(path) || (routeOf(path) && !generatesNothing(path)))) return;
  // Any other part of a path could be a credential.
  const [, end = '…'] = /[/:]([a-zA-Z_]{1,20})$/.exec(path) ?? [];
  throw new Refusal(
    'unsupported-request',
    `There is no scripted answer to ${method} …/${end}. Responses, Chat Completions, Messages, generateContent, Converse and their token counts are served.`,
  );
}

function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof JsonError)
    return new Refusal('bad-request', `In the body, at byte ${error.offset + 1}: ${error.message}.`);
  throw error;
}

export class ScriptedProvider {
  readonly director: Director;
  private readonly store = new PieceStore();
  /** The tools and system text behind each answer that a later request may name. */
  private readonly heads = new Map<string, Head & { tokens: number }>();
  private errands = 0;

  constructor(scenario: Scenario) {
    this.director = new Director(scenario);
  }

  serve(incoming: Incoming): Served {
    try {
      return this.answer(incoming);
    } catch (error) {
      const refusal = asRefusal(error);
      return { outgoing: errorResponse(refusal.message), refusal };
    } finally {
      this.store.advance();
    }
  }

  private answer(incoming: Incoming): Served {
    const address = safeUrl(incoming.url);
    const path = pathOf(address);
    checkRoute(incoming, path);
    if (!incoming.body) throw new Refusal('bad-request', TOO_LARGE);
    const bytes = withoutCredentials(gunzipBody(incoming.body));
    const body = readBody(bytes, this.store);
    const model = asString(body.fields.model) ?? '';
    const url = address.startsWith('/') ? providerUrl(address, model) : address;
    const capture: Capture = { url, headers: safeHeaders(incoming.headers), body: bytes };
    const tokens = Math.ceil(bytes.length / bytesPerToken(model));

    const errand = errandAt(path);
    if (errand) {
      const response = errand({ tokens, serial: ++this.errands });
      return { outgoing: jsonResponse(response), capture: { ...capture, response } };
    }
    const endpoint = endpointOf(capture, body);
    if (!endpoint) throw new Refusal('bad-request', 'The body holds no conversation in the format of its URL.');
    return this.generate(capture, FORMATS[endpoint.format].read(body, endpoint), tokens);
  }

  private generate(capture: Capture, prompt: Prompt, ownTokens: number): Served {
    const { held, format } = prompt;
    const earlier = this.heads.get(held?.previousResponse ?? '');
    if (held?.previousResponse && !earlier)
      throw new Refusal(
        'bad-request',
        'The request continues a response that was not given, or not stored, in this run.',
      );
    const { tools, system } = held && earlier ? held.head(prompt, earlier) : prompt;
    const asked: Asked = { prompt, tools, system };
    const turn = this.director.turnFor(asked);
    const { reply, step, restart } = turn;
    if (!reply)
      return { outgoing: errorResponse('The script has no step left for this request.'), capture, prompt, turn };

    const response = FORMATS[format].respond.answer(reply, prompt);
    const tokens = ownTokens + (earlier?.tokens ?? 0);
    if (prompt.storesAnswer) this.heads.set(response.id as string, { tools, system, tokens });
    // The agent gets an estimate of usage. The capture does not, or reports would cite it as the provider's word.
    const usage = FORMATS[format].respond.usage(
      tokens,
      Math.ceil(stringify(response).length / bytesPerToken(prompt.model)),
    );
    const outgoing = encodeAnswer({ ...response, ...usage }, prompt);
    return { outgoing, capture: { ...capture, step, restart, response }, prompt, turn };
  }
}
