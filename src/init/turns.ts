// Groups a history's blocks into what the user said and what the model did.

import { tryParseJson } from '../json/parse';
import { asObject, type JsonObject, type MaybeJson, textOf } from '../json/value';
import { type Block, partOf } from '../wire/block';

export interface SeenCall {
  name: string;
  args: JsonObject;
  call: Block;
  result?: Block;
}

export type SeenTurn = { kind: 'user'; text: string } | { kind: 'model'; text: string; calls: SeenCall[] };

export const contentOf = (block: Block): MaybeJson => partOf(block).content;

function seenCall(call: Block): SeenCall {
  const content = contentOf(call);
  return {
    name: call.name ?? '',
    args: asObject(typeof content === 'string' ? (tryParseJson(content) ?? { input: content }) : content),
    call,
  };
}

export function turnsIn(history: Block[]): SeenTurn[] {
  const turns: SeenTurn[] = [];
  const open: SeenCall[] = [];
  let answered = false;
  for (const block of history) {
    const { kind, role, callId, name } = block;
    if (kind === 'result') {
      const index = open.findIndex(({ call }) =>
        callId && call.callId ? call.callId === callId : call.name === name || (call.serverSide && block.serverSide),
      );
      for (const call of index < 0 ? [] : open.splice(index, 1)) call.result = block;
      answered = true;
    }
    if (role === 'system' || (kind !== 'text' && kind !== 'call')) continue;
    const speaker = role === 'model' ? 'model' : 'user';
    if (answered || turns.at(-1)?.kind !== speaker)
      turns.push(speaker === 'user' ? { kind: speaker, text: '' } : { kind: speaker, text: '', calls: [] });
    answered = false;
    const turn = turns.at(-1) as SeenTurn;
    if (kind === 'text') turn.text = [turn.text, textOf(contentOf(block))].filter(Boolean).join('\n\n');
    else if (turn.kind === 'model') {
      const call = seenCall(block);
      turn.calls.push(call);
      open.push(call);
    }
  }
  return turns;
}
