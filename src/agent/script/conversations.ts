// Cuts the trees of turns into conversations, once the agent has ended. Only then is it plain which of two requests
// went on, and which was a side call that happened to get a step's answer.

import { isSameAgent } from '../../check/link/agents';
import type { Scenario } from '../../scenario/scenario';
import { ensure } from '../../support/collections';
import { waitingStep } from './progress';
import { mainOpening } from './speaker';
import { depthReached, ranked, type Turn } from './turn';

export interface Conversation {
  /** Such as `main-2` or `researcher-1`. */
  label: string;
  script: Scenario;
  turns: Turn[];
  last: Turn;
}

/** From a turn to the end of its furthest branch. */
function lineFrom(first: Turn): Turn[] {
  const line = [first];
  for (const { next, request } of line) {
    const [furthest] =
      next.length > 1 ? ranked(next, (turn) => [depthReached(turn), isSameAgent(request, turn.request)]) : next;
    if (furthest) line.push(furthest);
  }
  return line;
}

function isSideCall({ next, previous, request, progress }: Turn, main: Turn | undefined): boolean {
  if (next.length) return false;
  if (previous) return waitingStep(progress) !== undefined || !isSameAgent(previous.request, request);
  return main?.progress.script === progress.script && !isSameAgent(main.request, request);
}

export function mainTurnOf(turns: Turn[]): Turn | undefined {
  return mainOpening(turns.filter(({ depth, progress }) => depth === 1 && !progress.script.script));
}

/** In the order of their first requests. A turn that is in none was a side call. */
export function conversationsOf(turns: Turn[]): Conversation[] {
  const mainTurns = new Map<number, Turn | undefined>();
  const conversations: Conversation[] = [];
  const placed = new Set<Turn>();
  const counts = new Map<string, number>();
  for (const first of turns) {
    const main = ensure(mainTurns, first.start, () => mainTurnOf(turns.filter(({ start }) => start === first.start)));
    if (placed.has(first) || isSideCall(first, main)) continue;
    const line = lineFrom(first);
    for (const turn of line) placed.add(turn);
    const { script } = first.progress;
    const name = script.script ?? 'main';
    counts.set(name, (counts.get(name) ?? 0) + 1);
    conversations.push({ label: `${name}-${counts.get(name)}`, script, turns: line, last: line.at(-1) as Turn });
  }
  return conversations;
}
