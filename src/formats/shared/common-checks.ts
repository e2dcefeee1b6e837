// 400 rules that several formats share.

import { type MaybeJson, valueAt } from '../../json/value';
import { addIfNew } from '../../support/collections';
import { formatNumber } from '../../support/text';
import type { Block } from '../../wire/block';
import { piecesOf } from '../../wire/body';
import type { Prompt, PromptFrame } from '../../wire/prompt';
import type { Section } from '../../wire/section';
import { BlockHits, type Check, type Hit, type Terms } from './checks';

/** A hit for each block that `describe` has something to say about. */
export function hitsIn(
  section: Section,
  describe: (block: Block, index: number) => string | false | undefined,
  from = 0,
): Hit[] {
  const found = new BlockHits(section);
  for (let index = from; index < section.blocks.length; index++) {
    const message = describe(section.blocks[index] as Block, index);
    if (message) found.add(index, message);
  }
  return found.hits;
}

export const isBlank = (text: MaybeJson): boolean => typeof text === 'string' && !/\S/.test(text);

/** A route's limits are for its own family. Behind an unknown address, they are certain only where its other rules are. */
export const ROUTE_LIMIT: Pick<Terms, 'applies' | 'certain'> = {
  applies: ({ route, facts, firstParty }) => firstParty || !route.family || route.family === facts.family,
  certain: ({ route, firstParty }) => firstParty || !route.family,
};

export const tooManyTools: Check<PromptFrame> = {
  ...ROUTE_LIMIT,
  cause: 'too-many-tools',
  fix: 'Send only the tools that this agent needs, or split them among several agents.',
  find({ tools, route: { mostTools = Infinity } }) {
    if (tools.blocks.length <= mostTools) return undefined;
    const functions = tools.blocks.flatMap(({ type }, index) => (type === 'function' ? index : []));
    const firstExtra = functions[mostTools];
    const message = `The request has ${formatNumber(functions.length)} tools; the limit is ${mostTools}.`;
    return (
      firstExtra !== undefined && { pointer: tools.pointer(firstExtra), message, subject: 'tools', identity: 'count' }
    );
  },
};

/** `chosen` gives the names that a request forces or allows. */
export function undeclaredChoice(
  chosen: (prompt: PromptFrame) => (string | undefined)[],
  pointer: string,
): Check<PromptFrame> {
  return {
    cause: 'unknown-tool-reference',
    fix: 'Choose a tool that the request declares.',
    // The history, or a server, may hold tools that the list does not show.
    applies: ({ history, held }) => !held && !history.changes.length,
    find(prompt) {
      const { tools } = prompt;
      const names = chosen(prompt).filter(Boolean);
      if (!names.length || tools.blocks.some(({ type }) => type !== 'function')) return undefined;
      const declared = new Set(tools.blocks.map(({ name }) => name));
      const subject = names.find((name) => !declared.has(name));
      return (
        subject !== undefined && {
          pointer,
          subject,
          message: `The tool choice names ${subject}, which is not declared.`,
        }
      );
    },
  };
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

/** A larger block has text, and need not be parsed to tell. */
const EMPTY_BLOCK_BYTES = 100;

export const emptySystemText: Check<PromptFrame> = {
  cause: 'empty-content',
  fix: 'Leave the block out.',
  find({ body }) {
    const index = piecesOf(body, 'system').findIndex(
      (piece) => piece.length < EMPTY_BLOCK_BYTES && valueAt(piece.value, 'text') === '',
    );
    return index >= 0 && { pointer: `/system/${index}`, message: 'A system block is empty.' };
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
