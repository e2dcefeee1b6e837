// 400 rules for the calls and results of a history.

import { addIfNew, ensure } from '../../support/collections';
import type { Block } from '../../wire/block';
import type { Prompt } from '../../wire/prompt';
import { BlockHits, type Check, type Hit } from './checks';
import { onClaude } from './claude-checks';
import { hitsIn, ROUTE_LIMIT } from './common-checks';

interface PairingRules {
  /** Adjacent model messages are one turn. */
  mergesModelTurns: boolean;
  /** Whether the provider is known to refuse a result that comes after other content of its turn. */
  resultsComeFirst: boolean;
}

/** Such as `call toolu_1 to refund`. A faulty call may lack its id or its name. */
export function callAt(blocks: Block[], index: number): string {
  const { callId, name } = blocks[index] as Block;
  return ['call', callId, name && `to ${name}`].filter(Boolean).join(' ');
}

const KEEP_PAIRS =
  'Keep every call with its result: answer all calls of a turn at once, before any other content, and trim history only between turns.';

function unpaired({ history, held }: Prompt, from: number, rules: PairingRules): Hit[] {
  const { blocks } = history;
  const found = new BlockHits(history);
  // Some hosts give parallel calls one id, or none.
  const open = new Map<string | undefined, number[]>();
  let running: Set<string | undefined> | undefined;
  let interrupted = false;
  let modelSpoke = false;
  const closeTurn = (): void => {
    if (!open.size) return;
    for (const calls of open.values())
      for (const call of calls) found.add(call, `The ${callAt(blocks, call)} has no result in the next turn.`);
    open.clear();
  };

  for (let index = from; index < blocks.length; index++) {
    const block = blocks[index] as Block;
    const { callId } = block;
    if (block.role === 'model') {
      const continuesTurn = rules.mergesModelTurns ? blocks[index - 1]?.role === 'model' : block.index > 0;
      if (!continuesTurn) closeTurn();
      if (block.kind === 'call' && !block.serverSide) ensure(open, callId, () => []).push(index);
      // Converse does not always mark the call that a server tool answers in the same turn.
      else if (block.kind === 'result') open.delete(callId);
      interrupted = false;
      modelSpoke = true;
    } else if (block.kind !== 'result') {
      // A message that only sets the effort may stand anywhere.
      interrupted ||= block.type !== 'output_config';
    } else if (!block.serverSide) {
      const call = open.get(callId)?.pop();
      if (call === undefined) {
        running ??= new Set(blocks.filter((it, i) => it.async && i !== index).map((it) => it.callId));
        if ((modelSpoke || !held) && !running.has(callId))
          found.add(index, `The result for ${callId ?? 'no id'} answers no call of the turn before it.`, {
            cause: 'orphan-result',
          });
      } else if (interrupted) {
        const subject = blocks[call]?.name;
        found.add(index, `Other content comes before the result of the ${callAt(blocks, call)}.`, {
          cause: 'result-not-first',
          subject,
          uncertain: !rules.resultsComeFirst,
        });
      }
    }
  }
  closeTurn();
  return found.hits;
}

/** Each call must be answered by the very next turn, and each result must answer such a call. */
export function adjacentPairing(rules: PairingRules): Check<Prompt> {
  return { cause: 'missing-result', fix: KEEP_PAIRS, find: (prompt, from) => unpaired(prompt, from, rules) };
}

/** Recorders put such words in place of ids, so what was sent is unknown. */
export const PLACEHOLDER: RegExp = /redacted|scrubbed|filtered|^<.*>$|^\[.*\]$/i;

const isClientCall = ({ kind, serverSide, callId }: Block): boolean =>
  kind === 'call' && !serverSide && callId !== undefined;

/** Usually a history that began on another provider. All its ids are then alike, so the first stands for them. */
export const callIdShape: Check<Prompt> = {
  ...ROUTE_LIMIT,
  cause: 'call-id',
  fix: 'Map each id to one that this host takes, the same way in the call and its result, and in every request.',
  find({ history, route: { callIds } }, from) {
    for (let index = from; callIds && index < history.blocks.length; index++) {
      const block = history.blocks[index] as Block;
      const { callId = '', name } = block;
      if (!isClientCall(block) || callIds.pattern.test(callId) || PLACEHOLDER.test(callId)) continue;
      const message = `The id of a call to ${name} must have ${callIds.rule}.`;
      return { pointer: history.pointer(index), message, subject: name, identity: 'shape' };
    }
    return undefined;
  },
};

/** Claude answers "`tool_use` ids must be unique". Public recordings show that a later turn may use an id again. */
export const repeatedCallId: Check<Prompt> = {
  cause: 'call-id',
  fix: 'Give each call an id of its own, and its result the same.',
  applies: onClaude,
  find({ history }, from) {
    const turnIds = new Set<string>();
    const describe = (block: Block): string | false => {
      const { role, name, callId = '' } = block;
      if (role !== 'model' && turnIds.size) turnIds.clear();
      const repeats = isClientCall(block) && !addIfNew(turnIds, callId) && !PLACEHOLDER.test(callId);
      return repeats && `A call to ${name} has the id of another call of its turn.`;
    };
    return hitsIn(history, describe, from);
  },
};
