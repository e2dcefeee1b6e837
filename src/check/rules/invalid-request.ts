import { FORMATS } from '../../formats';
import { type Edit, findProblems } from '../../formats/shared/checks';
import { MOST_MARKERS } from '../../formats/shared/common-checks';
import type { Marker } from '../../wire/block';
import { writtenHistory } from '../request';
import type { Draft } from './finding';
import type { RequestContext, Rule } from './rule';

function editIn({ pair }: RequestContext): Edit | undefined {
  if (!pair || pair.guess || (!pair.edit && !pair.ignored.length)) return undefined;
  // The binding of thinking blocks looks at values, not at their spelling, and at all that was sent, cached or not.
  const edit = ['key-order', 'number-spelling'].includes(pair.edit?.cause ?? '') ? undefined : pair.edit;
  if (!edit && !pair.ignored.includes('throwaway-tail')) return undefined;
  if (edit && edit.at.section !== 'history') return { firstBlock: 0 };
  return { firstBlock: pair.history.later, replaced: writtenHistory(pair.earlier).blocks[pair.history.earlier] };
}

/** Markers are no part of a block's key, so a block that was judged before may since have been given one. */
function firstUnjudged({ request, pair, firstNew }: RequestContext): number {
  const { markers } = request.prompt.history;
  const before = pair?.earlier.prompt.history.markers ?? [];
  let first = firstNew;
  for (let i = Math.max(0, markers.length - MOST_MARKERS); i < markers.length; i++) {
    const { covers, path } = markers[i] as Marker;
    if (covers <= first && !before.slice(-MOST_MARKERS).some((it) => it.path === path)) first = Math.max(0, covers - 1);
  }
  return first;
}

function judge(context: RequestContext): Draft[] {
  const { request, pair, firstNew, repeated, isNew } = context;
  const { checks } = FORMATS[request.prompt.format];
  // Calls and results pair up within a turn, so the checks take up again at the start of one.
  const from =
    repeated && firstNew && pair?.earlier.tools === request.tools && !pair.broken
      ? Math.max(0, pair.earlier.prompt.history.turnAgo)
      : 0;
  const problems = findProblems(checks, request.prompt, firstUnjudged(context), from);
  const edit = editIn(context);
  const invalidated = edit && checks.afterEdit?.(request.prompt, edit);
  if (invalidated) problems.push(invalidated);
  return problems
    .filter(({ identity }) => isNew(identity))
    .map(({ cause, pointer, message, fix, certain }) => ({
      cause,
      severity: certain ? 'error' : 'warning',
      pointer,
      message,
      fix,
    }));
}

export const invalidRequest: Rule = {
  summary: 'The provider would answer 400.',
  explanation: [
    'These are the rules that can be decided from the request alone, or from it and the one before. A rule that is unconfirmed, or stated only for another host, is a warning. What the input cannot show, such as a header that was not recorded, is skipped.',
  ],
  causes: {
    'missing-result': 'A tool call has no result where the provider wants it.',
    'orphan-result': 'A result answers no call.',
    'result-not-first': 'Other content comes before a result in its turn.',
    'result-not-alone': 'A result shares its turn with content that is refused there.',
    'tool-result-shape': 'Anthropic: a tool_result is malformed.',
    'call-position': 'Gemini: a call turn opens the conversation.',
    'duplicate-tool': 'Two tools share a name.',
    'tool-name': 'A tool name has other characters, or more, than the provider takes.',
    'strict-schema': 'A strict schema uses what strict mode lacks.',
    'strict-limits': 'Anthropic: too many strict tools or parameters.',
    'too-many-tools': 'Anthropic: more than 10,000 deferred tools.',
    'all-tools-deferred': 'Anthropic: every tool is deferred.',
    'deferred-tool-marked': 'Anthropic: a deferred tool has cache_control.',
    'deferred-without-search': 'Responses: defer_loading without a tool_search tool.',
    'search-without-deferred': 'Responses: a server-run tool_search with no deferred tool.',
    'search-description-missing': 'Responses: a client-run tool_search with no description.',
    'unknown-tool-reference': 'The history refers to a tool that is not declared.',
    'tool-definition': 'Anthropic: an added definition clashes with a declared tool, or they are too large.',
    'missing-namespace': 'Responses: a call to a deferred, added or namespaced tool lacks its namespace.',
    'additional-tools-role': 'Responses: additional_tools with a role other than developer.',
    'configuration-update': 'Responses: a configuration_update is malformed or misplaced.',
    'compaction-trigger-position': 'Responses: a compaction_trigger is not the last item.',
    'orphan-reasoning': 'Responses: a reasoning item lacks the item that followed it.',
    'saved-prompt': 'Responses: the request names a saved prompt (warning).',
    'tools-message-shape': 'Kimi: a message with tools is malformed.',
    'tools-with-reasoning': 'Chat Completions: function tools while the model reasons.',
    'missing-reasoning': 'DeepSeek: a tool-calling turn lacks its reasoning_content.',
    'missing-thought-signature': 'Gemini 3: a call of the current turn lacks its thoughtSignature.',
    'missing-tool-config': 'Converse: tool blocks in the history, and no toolConfig.',
    'empty-content': 'Converse: an empty text, or an error result with no content. Anthropic: an empty text (warning).',
    'too-many-breakpoints': 'More than four cache markers.',
    'marker-position': 'A cache marker stands where none may.',
    'marker-lifetime-order': 'Anthropic: a longer lifetime follows a shorter one.',
    'system-message-position': 'Anthropic: a system message stands where none may.',
    'clear-at-content': 'Anthropic: a clear_at message holds more than text.',
    'missing-wait-tool': 'Anthropic: a running result, and no wait tool.',
    'missing-beta': 'Anthropic: a feature lacks its beta header.',
    'thinking-altered': "Anthropic: the latest turn's thinking was changed.",
    'thinking-after-edit': 'Anthropic: a thinking block is replayed after an edit of what it is bound to.',
    'unsupported-on-model': 'The model lacks a feature that the request uses.',
    'conflicting-state': 'Two fields exclude each other.',
  },
  judge,
};
