// Pairs each request of one run with its counterpart in the other. Numbers cannot do that: a new search mode takes more
// round trips, and conversations that ran at once arrive as `a1 b1 a2 b2` one day and as `b1 a1 b2 a2` the next.
import { digest } from '../json/digest';
import { groupBy, pairUp } from '../support/collections';
import { gapsBetween } from '../support/sequence';
import type { Block } from '../wire/block';
import type { BlockTokens } from './block-token';
import type { Aligned, TracedRequest, TracedRun } from './trace';

type KeyOf = (traced: TracedRequest) => string;

const stepOf = (traced: TracedRequest): number | undefined => traced.request.step;

/** Ways to recognise a request, whatever its ids. */
export function requestKeys(tokens: BlockTokens): Record<'agent' | 'history' | 'whole' | 'newest', KeyOf> {
  const keyOf = (blocks: Block[]): string =>
    digest('', blocks.flatMap((block) => (block.unread ? [] : tokens.of(block))).join()).key;
  const agent: KeyOf = ({ request }) => keyOf([...request.tools.blocks, ...request.system.blocks]);
  const history: KeyOf = ({ request }) => keyOf(request.prompt.history.blocks);
  return {
    agent,
    history,
    whole: (traced) => `${traced.request.prompt.model} ${agent(traced)} ${history(traced)}`,
    newest: ({ request }) => {
      const block = request.prompt.history.blocks.findLast(({ role }) => role === 'user');
      return block ? tokens.of(block) : '';
    },
  };
}

/** Requests with equal keys are anchors. Between anchors, in order. */
function inSequence(before: TracedRequest[], after: TracedRequest[], keyOf: KeyOf): Aligned[] {
  const end = { beforeStart: before.length, beforeEnd: 0, afterStart: after.length, afterEnd: 0 };
  const gaps = [...gapsBetween(before.map(keyOf), after.map(keyOf)), end];
  const pairs: Aligned[] = [];
  let [i, j] = [0, 0];
  for (const { beforeStart, beforeEnd, afterStart, afterEnd } of gaps) {
    const count = beforeStart - i + Math.max(0, Math.min(beforeEnd - beforeStart, afterEnd - afterStart));
    for (let k = 0; k < count; k++) pairs.push([before[i + k] as TracedRequest, after[j + k] as TracedRequest]);
    [i, j] = [beforeEnd, afterEnd];
  }
  return pairs;
}

function playSameSteps(before: TracedRequest[], after: TracedRequest[], sameSearch: boolean): boolean {
  const [old, fresh] = [before.map(stepOf), after.map(stepOf)];
  if (old.includes(undefined) || fresh.includes(undefined)) return false;
  // Once a step is added, removed or moved, equal numbers no longer mean the same step.
  return sameSearch ? old.join() === fresh.join() : old.at(-1) === fresh.at(-1);
}

/** A label tells the conversations of one run apart, and means nothing in the other run. */
function conversationsIn(requests: TracedRequest[]): TracedRequest[][] {
  const labelled = requests.filter(({ request }) => request.conversation !== undefined);
  return [...groupBy(labelled, ({ request }) => request.conversation).values()];
}

export function alignRequests(before: TracedRun, after: TracedRun, tokens: BlockTokens): Aligned[] {
  const { agent, history, whole, newest } = requestKeys(tokens);
  const sameSearch = before.run.search === after.run.search;
  const inTurn = (old: TracedRequest[], fresh: TracedRequest[]): Aligned[] =>
    playSameSteps(old, fresh, sameSearch) ? pairUp(old, fresh, [stepOf]).pairs : inSequence(old, fresh, newest);

  const [old, fresh] = [conversationsIn(before.requests), conversationsIn(after.requests)];
  const isLabelled = old.length > 0 && fresh.length > 0;
  const byOpening = (keyOf: KeyOf) => (requests: TracedRequest[]) => keyOf(requests[0] as TracedRequest);
  const conversationKeys = [
    (requests: TracedRequest[]): string => whole(requests.at(-1) as TracedRequest),
    ...[whole, history, agent, ({ script }: TracedRequest): string => script ?? ''].map(byOpening),
  ];
  const pairs = isLabelled
    ? pairUp(old, fresh, conversationKeys).pairs.flatMap((pair) => inTurn(...pair))
    : inTurn(before.requests, after.requests);

  // What is left, such as a side call that was sent at another moment, goes like with like. Unequal counts are a
  // change in themselves; with equal ones nothing else would tell of an unpaired request, so all are paired.
  const paired = new Set(pairs.flat());
  const left = ({ requests }: TracedRun): TracedRequest[] => requests.filter((traced) => !paired.has(traced));
  const mustPairAll = sameSearch && before.requests.length === after.requests.length;
  const keys = mustPairAll ? [whole, newest, agent, (): string => ''] : [whole];
  return [...pairs, ...pairUp(left(before), left(after), keys).pairs].sort(([, a], [, b]) => a.position - b.position);
}
