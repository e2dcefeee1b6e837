// Answers HTTP requests as a provider would, from a script. It opens no connection, so nothing is ever forwarded.
import { FORMATS } from '../../formats';
import { endpointOf, generatesNothing, pathOf, routeOf } from '../../formats/endpoint';
import type { Endpoint } from '../../formats/format';
import { readBody } from '../../formats/read-body';
import { JsonError } from '../../json/spans';
import { asString, stringify } from '../../json/value';
import { gunzipBody } from '../../recordings/gzip';
import type { Scenario } from '../../scenario/scenario';
import type { Capture } from '../../wire/capture';
import { safeHeaders, safeUrl, withoutCredentials } from '../../wire/credentials';
import { PieceStore } from '../../wire/pieces';
import type { Head, Prompt } from '../../wire/prompt';
import { providerUrl } from '../transport/addresses';
import { encodeAnswer } from '../transport/encode';
import { errorResponse, type Incoming, jsonResponse, type Outgoing, Refusal, TOO_LARGE } from '../transport/exchange';
import { UPGRADE_REQUIRED } from '../transport/loopback';
import { answerToGet, COMPACTION_PATH, plainPostAt } from '../transport/routes';
import { type Decision, ScriptedModel } from './model';

/** The usage that an agent is told need only be plausible, and grow with the prompt. */
const BYTES_PER_TOKEN = 4;

/** A request that was read. */
export interface Received {
  /** Free of credentials. */
  capture: Capture;
  /** These two are set for a request to the model. */
  prompt?: Prompt;
  decision?: Decision;
}

function unsupported(method: string, path: string): Refusal {
  // Any other part of a path could be a credential.
  const [, end = '…'] = /[/:]([a-zA-Z_]{1,20})$/.exec(path) ?? [];
  return new Refusal(
    'unsupported-request',
    `There is no scripted answer to ${method} …/${end}. Only text generation, token counts and model lists are served.`,
  );
}

function asRefusal(error: unknown): Refusal | undefined {
  if (error instanceof JsonError)
    return new Refusal('bad-request', `In the body, at byte ${error.offset + 1}: ${error.message}.`);
  return error instanceof Refusal ? error : undefined;
}

export class ScriptedProvider {
  readonly model: ScriptedModel;
  readonly received: Received[] = [];
  /** Each reason once. */
  readonly refusals = new Map<string, Refusal>();
  triedWebSocket = false;
  /** A fault on our side. It is for the caller to throw, and not for the agent's client. */
  fault: unknown;
  private isClosed = false;
  private readonly store = new PieceStore();
  /** The tools and system text behind each answer that a later request may name. */
  private readonly heads = new Map<string, Head & { tokens: number }>();
  private plainPosts = 0;

  constructor(readonly scenario: Scenario) {
    this.model = new ScriptedModel(scenario);
  }

  answer(incoming: Incoming): Outgoing {
    if (this.isClosed) return errorResponse('The run is over.');
    try {
      return this.route(incoming);
    } catch (error) {
      const refusal = asRefusal(error);
      if (refusal) this.refusals.set(refusal.message, refusal);
      else [this.fault, this.isClosed] = [error, true];
      return errorResponse(refusal?.message ?? 'The run cannot go on; the reason follows when the agent has ended.');
    } finally {
      this.store.advance();
    }
  }

  close(): void {
    this.isClosed = true;
  }

  private route(incoming: Incoming): Outgoing {
    const { method, headers } = incoming;
    if (headers.some(([name, value]) => name === 'upgrade' && /websocket/i.test(value))) {
      this.triedWebSocket = true;
      return errorResponse('WebSocket is not served. Use HTTP.', UPGRADE_REQUIRED);
    }
    const address = safeUrl(incoming.url);
    const path = pathOf(address);
    const isServed = plainPostAt(path) || COMPACTION_PATH.test(path) || (routeOf(path) && !generatesNothing(path));
    if (method === 'POST' && isServed) return this.post(incoming, address, path);
    const models = this.scenario.targets.map(({ model }) => model);
    const answer = (method === 'GET' || method === 'HEAD') && answerToGet(path, models);
    if (!answer) throw unsupported(method, path);
    return jsonResponse(answer);
  }

  private post(incoming: Incoming, address: string, path: string): Outgoing {
    if (!incoming.body) throw new Refusal('bad-request', TOO_LARGE);
    const bytes = withoutCredentials(gunzipBody(incoming.body));
    const body = readBody(bytes, this.store);
    const model = asString(body.fields.model) ?? '';
    const url = address.startsWith('/') ? providerUrl(address, model) : address;
    const capture: Capture = { url, headers: safeHeaders(incoming.headers), body: bytes };
    const tokens = Math.ceil(bytes.length / BYTES_PER_TOKEN);

    const response = plainPostAt(path)?.({ tokens, serial: ++this.plainPosts });
    if (response) {
      this.received.push({ capture: { ...capture, response } });
      return jsonResponse(response);
    }
    const endpoint: Endpoint | undefined = COMPACTION_PATH.test(path)
      ? { format: 'responses', url }
      : endpointOf(capture, body);
    if (!endpoint) throw new Refusal('bad-request', 'The body holds no conversation in the format of its URL.');
    return this.generate(capture, FORMATS[endpoint.format].read(body, endpoint), tokens);
  }

  private generate(capture: Capture, prompt: Prompt, ownTokens: number): Outgoing {
    const { held } = prompt;
    const earlier = this.heads.get(held?.previousResponse ?? '');
    if (held?.previousResponse && !earlier)
      throw new Refusal(
        'bad-request',
        'The request continues a response that was not given, or not stored, in this run.',
      );
    const { tools, system } = held && earlier ? held.head(prompt, earlier) : prompt;
    const decision = this.model.decide({ prompt, tools, system });
    const { respond } = FORMATS[prompt.format];
    const response = decision.reply && respond.answer(decision.reply, prompt);
    this.received.push({ capture: { ...capture, response }, prompt, decision });
    if (!response) return errorResponse('The script has no step left for this request.');

    const tokens = ownTokens + (earlier?.tokens ?? 0);
    if (prompt.storesAnswer) {
      this.heads.set(response.id as string, { tools, system, tokens });
      this.model.store(response.id as string, decision);
    }
    // The agent gets an estimate of usage. The capture does not, or reports would cite it as the provider's word.
    const usage = respond.usage(tokens, Math.ceil(stringify(response).length / BYTES_PER_TOKEN));
    return encodeAnswer({ ...response, ...usage }, prompt);
  }
}
