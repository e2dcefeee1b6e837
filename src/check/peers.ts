// Picks the request whose start a new conversation should be able to read: the latest of its agent that opened with
// the same document, or else the latest that opened at all.

import { ensure } from '../support/collections';
import { remembering } from '../support/remember';
import { textIn } from '../wire/block';
import { sameHead } from '../wire/prompt';
import { isDocument } from './cache/text-steps';
import type { Agent } from './link/agents';
import { WordingIndex } from './link/wording-index';
import { Wording } from './link/words';
import { type CheckedRequest, hasExpired, isFirstRequest } from './request';

/** Characters on each side of a text's middle. */
const MIDDLE = 500;

/** Of the requests to one cache. */
interface Latest {
  opening?: CheckedRequest;
  any?: CheckedRequest;
}

/** Empty unless it is a first request with a document in it. */
function documentSamplesOf(request: CheckedRequest): number[] {
  if (!isFirstRequest(request)) return [];
  const documents = request.prompt.history.blocks.filter(isDocument);
  if (!documents.length) return [];
  // A document that is most of the text covers its middle, whatever stands before and after it.
  const text = documents.map(textIn).join('\n');
  return new Wording(text.slice(Math.max(0, text.length / 2 - MIDDLE), text.length / 2 + MIDDLE)).samples;
}

export class Peers {
  private readonly latest = new WeakMap<Agent, (cacheName: string) => Latest>();
  private readonly byDocument = new WordingIndex<{ request: CheckedRequest; latest: Latest }>();

  /** Remembers a request. If it opens a conversation, this gives its peer, which has not expired. */
  add(request: CheckedRequest, agent: Agent, opensConversation: boolean): CheckedRequest | undefined {
    const latest = ensure(this.latest, agent, () => remembering((): Latest => ({})))(request.prompt.cacheName);
    const samples = opensConversation ? documentSamplesOf(request) : [];
    const peer = opensConversation ? this.find(request, latest, samples) : undefined;
    if (request.answer?.failure) return peer;
    latest.any = request;
    if (opensConversation) latest.opening = request;
    if (samples.length) this.byDocument.add({ request, latest }, samples, request.prompt.body.size);
    return peer;
  }

  private find(request: CheckedRequest, latest: Latest, samples: number[]): CheckedRequest | undefined {
    const alike = this.byDocument.alike(samples).flatMap((it) => (it.latest === latest ? it.request : []));
    // After a deploy, those that opened with its document are from before, and the change was no fault of this request.
    const hasItsHead = (it?: CheckedRequest): boolean => it !== undefined && sameHead(it, request);
    const current = hasItsHead(latest.opening) ? alike.filter(hasItsHead) : alike;
    return [...current, latest.opening, latest.any].find((peer) => peer && !hasExpired(peer, request));
  }
}
