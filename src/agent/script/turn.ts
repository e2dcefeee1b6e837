// The requests that used up a step form trees. Each has the turn that it continues, and a branch is a second request
// that continues the same turn: a regenerated answer, a side question, or another test with the same opening.
import type { Reply } from '../../formats/shared/responding';
import type { PlayedAnswer } from './progress';
import type { ModelRequest } from './request';

/** A request and its scripted answer. */
export interface Turn extends Omit<PlayedAnswer, 'parts'> {
  request: ModelRequest;
  reply: Reply;
  previous?: Turn;
  next: Turn[];
  /** The first request of its tree. */
  opening: ModelRequest;
  /** From 1. */
  depth: number;
  /** What the ids in its answer start with. Each conversation has its own. */
  idPrefix: string;
  /** Which start of the command sent it, from 1. */
  start: number;
  /** The request with which the agent has since asked for a summary of the history. */
  summariser?: ModelRequest;
}

/** The turn itself comes first, and no turn before the one that it continues. */
export function turnsFrom(turn: Turn): Turn[] {
  const turns = [turn];
  for (const { next } of turns) turns.push(...next);
  return turns;
}

export function turnsUpTo(last: Turn): Turn[] {
  const turns = [];
  for (let turn: Turn | undefined = last; turn; turn = turn.previous) turns.push(turn);
  return turns.reverse();
}

export const isNewest = ({ next }: Turn): boolean => !next.length;

export function depthReached(turn: Turn): number {
  return turnsFrom(turn).at(-1)?.depth ?? turn.depth;
}

/** Highest first. The first score decides, then the second and so on; a tie keeps the order. */
export function ranked(turns: Turn[], scoresOf: (turn: Turn) => (number | boolean)[]): Turn[] {
  return turns
    .map((turn) => ({ turn, scores: scoresOf(turn).map(Number) }))
    .sort((a, b) => b.scores.map((score, i) => score - (a.scores[i] ?? 0)).find(Boolean) ?? 0)
    .map(({ turn }) => turn);
}
