// A scenario for the agent that was watched. It holds only what the agent did, so that the agent passes it.

import type { Exchange } from '../agent/watch';
import { nonEmpty } from '../formats/shared/rendering';
import type { JsonObject } from '../json/value';
import { hideSecretShapes, isSecretName } from '../wire/secret-signs';
import { CLOSING, FIRST_TURN, type ScenarioDraft, SECOND_TURN } from './draft';
import { harmlessCallAmong, headOf } from './from-conversation';
import type { Conversation } from './observed';
import { rolesIn } from './roles';

const LONGEST_MATCH = 80;

/** A scenario gets committed, so a command with such a word stays out of it. */
function mayHoldSecret(word: string): boolean {
  return /=|key|token|:\/\//i.test(word) || isSecretName(word) || hideSecretShapes(word) !== word;
}

function stepsOf(exchanges: Exchange[]): JsonObject[] {
  return exchanges.flatMap(({ user, answer }) => [user ? { user } : FIRST_TURN, { say: answer }]);
}

/** A test that takes fewer turns than the longest needs steps of its own, and is known by its opening words. */
function scriptsFor(conversations: Exchange[][]): JsonObject[] {
  const openings = conversations.map(([first]) => first?.user.slice(0, LONGEST_MATCH) ?? '');
  const fitsOnly = (text: string, { length }: Exchange[]): boolean =>
    conversations.every((other) => other.length === length || !other.some(({ user }) => user.includes(text)));
  return conversations
    .map((exchanges, index) => ({ exchanges, user: openings[index] as string }))
    .filter(({ exchanges, user }, index) => {
      const isShorter = exchanges.length !== conversations[0]?.length;
      return isShorter && openings.indexOf(user) === index && fitsOnly(user, exchanges);
    })
    .map(({ exchanges, user }, index) => ({ name: `short-${index + 1}`, match: { user }, steps: stepsOf(exchanges) }));
}

/** `main` is the first of `conversations`, and the longest. `command` is absent if it would not work from the file's folder. */
export function draftFromExchanges(main: Conversation, conversations: Exchange[][], command?: string[]): ScenarioDraft {
  const roles = rolesIn(main.tools, []);
  const steps = stepsOf(conversations[0] ?? []);
  const isOneRequest = steps.length === 2;
  const head = {
    command: command?.some(mayHoldSecret) ? undefined : command,
    // A time or an id that is taken at start-up shows only beside another start.
    repeat: 2,
    ...headOf(main, roles),
    scripts: nonEmpty(scriptsFor(conversations)),
  };
  if (!isOneRequest) return { head, steps };
  // Made-up arguments could make the real tool fail, so the call is only offered.
  const [call] = harmlessCallAmong(roles);
  return { head, steps, laterSteps: call ? [SECOND_TURN[0] as JsonObject, call, CLOSING] : SECOND_TURN };
}
