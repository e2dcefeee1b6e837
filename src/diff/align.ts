// Pairs each request of one run with its counterpart in the other.
import type { BlockTokens } from './block-token';
import { gapsBetween } from './sequence';
import type { Aligned, Traced, TracedRun } from './trace';

const stepOf = (traced: Traced): number | undefined => traced.sent.step;

/** By step, since a change of search mode changes the number of requests. */
function byStep(before: Traced[], after: Traced[]): Aligned[] {
  const waiting = new Map(before.toReversed().map((traced) => [stepOf(traced), traced]));
  return after.flatMap((traced): Aligned[] => {
    const counterpart = waiting.get(stepOf(traced));
    waiting.delete(stepOf(traced));
    return counterpart ? [[counterpart, traced]] : [];
  });
}

/** By the newest thing that each request says. Between such anchors, in order. */
function byContent(before: Traced[], after: Traced[], tokens: BlockTokens): Aligned[] {
  const signature = ({ sent }: Traced): string => {
    const { blocks } = sent.prompt.history;
    const newest = blocks.findLastIndex(({ role }) => role === 'user');
    return newest < 0 ? '' : tokens.of(blocks, newest);
  };
  const end = { beforeStart: before.length, beforeEnd: 0, afterStart: after.length, afterEnd: 0 };
  const pairs: Aligned[] = [];
  let [i, j] = [0, 0];
  for (const { beforeStart, beforeEnd, afterStart, afterEnd } of [
    ...gapsBetween(before.map(signature), after.map(signature)),
    end,
  ]) {
    const count = beforeStart - i + Math.max(0, Math.min(beforeEnd - beforeStart, afterEnd - afterStart));
    for (let k = 0; k < count; k++) pairs.push([before[i + k] as Traced, after[j + k] as Traced]);
    [i, j] = [beforeEnd, afterEnd];
  }
  return pairs;
}

export function alignRequests(before: TracedRun, after: TracedRun, tokens: BlockTokens): Aligned[] {
  const [old, fresh] = [before, after].map(({ requests }) => requests.map(stepOf)) as [unknown[], unknown[]];
  // Once a step is added, removed or moved, equal numbers no longer mean the same step.
  const sameScript = before.run.search === after.run.search ? old.join() === fresh.join() : old.at(-1) === fresh.at(-1);
  const stepped = sameScript && ![...old, ...fresh].includes(undefined);
  return stepped ? byStep(before.requests, after.requests) : byContent(before.requests, after.requests, tokens);
}
