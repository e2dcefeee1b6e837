// 400 rules that several formats share.

import { addIfNew } from '../../support/collections';
import type { Block } from '../../wire/block';
import type { Prompt } from '../../wire/prompt';
import type { Section } from '../../wire/section';
import type { Check, Hit } from './checks';
import type { RefusalCause } from './refusal-causes';

/** A hit for each block that `describe` has something to say about. */
export function hitsIn(
  section: Section,
  describe: (block: Block, index: number) => string | false | undefined,
  from = 0,
): Hit[] {
  const hits: Hit[] = [];
  for (let index = from; index < section.blocks.length; index++) {
    const message = describe(section.blocks[index] as Block, index);
    if (message) hits.push({ pointer: section.pointer(index), message, subject: section.blocks[index]?.name });
  }
  return hits;
}

export const duplicateTool: Check<Section> = {
  cause: 'duplicate-tool',
  fix: 'Register each tool once, or prefix names with their server.',
  find(tools) {
    const seen = new Set<string>();
    return hitsIn(tools, ({ name, type }) => {
      if (!name || type === 'hosted' || type === 'mcp_toolset') return false;
      return !addIfNew(seen, name) && `Two tools are named ${name}.`;
    });
  },
};

export function invalidName(name = ''): string {
  return `"${name}" is not a valid tool name.`;
}

export function toolName(pattern: RegExp, rule: string): Check<Section> {
  return {
    cause: 'tool-name',
    fix: `Rename the tool: ${rule}.`,
    find: (tools) =>
      hitsIn(tools, ({ name = '', type }) => type === 'function' && !pattern.test(name) && invalidName(name)),
  };
}

interface PairingRules {
  /** Adjacent model messages are one turn. */
  mergesModelTurns: boolean;
  /** Whether the provider is known to refuse a result that comes after other content of its turn. */
  resultsComeFirst: boolean;
}

/** Each call must be answered by the very next turn, and each result must answer such a call. */
export function adjacentPairing({ mergesModelTurns, resultsComeFirst }: PairingRules): Check<Prompt> {
  return {
    cause: 'missing-result',
    fix: 'Keep every call with its result: answer all calls of a turn at once, before any other content, and trim history only between turns.',
    find({ history, held }, from) {
      const { blocks } = history;
      const hits: Hit[] = [];
      let open: number[] = [];
      let interrupted = false;
      let modelSpoke = false;
      const hit = (index: number, message: string, cause?: RefusalCause, uncertain?: boolean): number =>
        hits.push({ pointer: history.pointer(index), message, cause, uncertain, subject: blocks[index]?.name });
      const close = (): void => {
        if (!open.length) return;
        for (const index of open)
          hit(index, `The call ${blocks[index]?.callId} to ${blocks[index]?.name} has no result in the next turn.`);
        open = [];
      };

      for (let index = from; index < blocks.length; index++) {
        const block = blocks[index] as Block;
        if (block.role === 'model') {
          const continuesTurn = mergesModelTurns ? blocks[index - 1]?.role === 'model' : block.index > 0;
          if (!continuesTurn) close();
          if (block.kind === 'call' && !block.serverSide) open.push(index);
          // Converse does not always mark the call that a server tool answers in the same turn.
          else if (block.kind === 'result') open = open.filter((call) => blocks[call]?.callId !== block.callId);
          interrupted = false;
          modelSpoke = true;
        } else if (block.kind !== 'result') {
          // A message that only sets the effort may stand anywhere.
          interrupted ||= block.type !== 'output_config';
        } else if (!block.serverSide) {
          const { callId } = block;
          let position = open.length - 1;
          while (position >= 0 && blocks[open[position] as number]?.callId !== callId) position--;
          if (position >= 0) {
            open.splice(position, 1);
            if (interrupted)
              hit(index, `Other content comes before the result of ${callId}.`, 'result-not-first', !resultsComeFirst);
          } else if ((modelSpoke || !held) && !blocks.some((it, i) => i < index && it.async && it.callId === callId)) {
            hit(index, `The result for ${callId} answers no call of the turn before it.`, 'orphan-result');
          }
        }
      }
      close();
      return hits;
    },
  };
}

export const unknownToolReference: Check<Prompt> = {
  cause: 'unknown-tool-reference',
  fix: 'Keep a tool in the tool list for as long as the history refers to it.',
  find({ tools, history, held }, from) {
    if ((history.changes.at(-1) ?? -1) < from || held || tools.blocks.some(({ type }) => type === 'mcp_toolset'))
      return undefined;
    const known = new Set(tools.blocks.map(({ name }) => name));
    const hits: Hit[] = [];
    for (const index of history.changes) {
      for (const { action, name, path, group } of history.blocks[index]?.events ?? []) {
        if (action === 'define') known.add(name);
        if (group || known.has(name)) continue;
        hits.push({
          pointer: history.pointer(index, path),
          subject: name,
          message: `The history refers to ${name}, which is not declared.`,
        });
      }
    }
    return hits;
  },
};

export const MOST_MARKERS = 4;

export const tooManyMarkers: Check<Prompt> = {
  cause: 'too-many-breakpoints',
  fix: 'Take the marker off older messages when you mark the newest one.',
  find({ tools, system, history, cache }) {
    const count =
      tools.markers.length + system.markers.length + history.markers.length + (cache.automaticMarker ? 1 : 0);
    if (count <= MOST_MARKERS) return undefined;
    const markers = [...tools.markers, ...system.markers, ...history.markers];
    const message = `The request has ${count} cache markers; the limit is ${MOST_MARKERS}.`;
    return {
      pointer: markers[MOST_MARKERS]?.path ?? '/cache_control',
      message,
      subject: 'markers',
      identity: 'markers',
    };
  },
};
