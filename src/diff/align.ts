// Pairs each request of one run with its counterpart in the other.
import { ensure } from '../support/collections';
import { gapsBetween } from '../support/sequence';
import type { BlockTokens } from './block-token';
import type { Aligned, TracedRequest, TracedRun } from './trace';

const stepOf = (traced: TracedRequest): number | undefined => traced.request.step;

/** By step, since a change of search mode changes the number of requests. */
function byStep(before: TracedRequest[], after: TracedRequest[]): Aligned[] {
  const waiting = new Map(before.toReversed().map((traced) => [stepOf(traced), traced]));
  return after.flatMap((traced): Aligned[] => {
    const counterpart = waiting.get(stepOf(traced));
    waiting.delete(stepOf(traced));
    return counterpart ? [[counterpart, traced]] : [];
  });
}

type Signature = (traced: TracedRequest) => string;

/** The newest thing that a request says. */
function signatureOf({ request }: TracedRequest, tokens: BlockTokens): string {
  const { blocks } = request.prompt.history;
  const newest = blocks.findLastIndex(({ role }) => role === 'user');
  return newest < 0 ? '' : tokens.of(blocks, newest);
}

/** By signature. Between such anchors, in order. */
function byContent(before: TracedRequest[], after: TracedRequest[], signature: Signature): Aligned[] {
  const end = { beforeStart: before.length, beforeEnd: 0, afterStart: after.length, afterEnd: 0 };
  const pairs: Aligned[] = [];
  let [i, j] = [0, 0];
  for (const { beforeStart, beforeEnd, afterStart, afterEnd } of [
    ...gapsBetween(before.map(signature), after.map(signature)),
    end,
  ]) {
    const count = beforeStart - i + Math.max(0, Math.min(beforeEnd - beforeStart, afterEnd - afterStart));
    for (let k = 0; k < count; k++) pairs.push([before[i + k] as TracedRequest, after[j + k] as TracedRequest]);
    [i, j] = [beforeEnd, afterEnd];
  }
  return pairs;
}

/** Pairs what is left over, such as a side call that was sent at another moment: like with like, then in order. */
function withLeftovers(
  pairs: Aligned[],
  before: TracedRequest[],
  after: TracedRequest[],
  signature: Signature,
): Aligned[] {
  const paired = new Set(pairs.flat());
  const left = (requests: TracedRequest[]): TracedRequest[] => requests.filter((traced) => !paired.has(traced));
  const counterparts = new Map(pairs.map(([old, fresh]) => [fresh, old]));
  for (const keyOf of [signature, (): string => '']) {
    const waiting = new Map<string, TracedRequest[]>();
    for (const old of left(before).reverse()) ensure(waiting, keyOf(old), () => []).push(old);
    for (const fresh of left(after)) {
      const old = waiting.get(keyOf(fresh))?.pop();
      if (!old) continue;
      counterparts.set(fresh, old);
      paired.add(old).add(fresh);
    }
  }
  return after.map((fresh) => [counterparts.get(fresh) as TracedRequest, fresh]);
}

export function alignRequests(before: TracedRun, after: TracedRun, tokens: BlockTokens): Aligned[] {
  const [old, fresh] = [before, after].map(({ requests }) => requests.map(stepOf)) as [unknown[], unknown[]];
  // Once a step is added, removed or moved, equal numbers no longer mean the same step.
  const sameScript = before.run.search === after.run.search ? old.join() === fresh.join() : old.at(-1) === fresh.at(-1);
  const stepped = sameScript && ![...old, ...fresh].includes(undefined);
  const signature: Signature = (traced) => signatureOf(traced, tokens);
  const [a, b] = [before.requests, after.requests];
  const pairs = stepped ? byStep(a, b) : byContent(a, b, signature);
  // Unequal counts are a change in themselves. With equal ones, nothing else would tell of an unpaired request.
  const hidesRequests = a.length === b.length && pairs.length < b.length && before.run.search === after.run.search;
  return hidesRequests ? withLeftovers(pairs, a, b, signature) : pairs;
}
