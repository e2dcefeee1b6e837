// What to say about a changed prefix, within one conversation or between two.

import { FORMATS } from '../../formats';
import type { Prompt } from '../../wire/prompt';
import type { BreakCause } from '../compare/causes';
import type { Break } from '../compare/compare';
import type { Culprit } from '../compare/culprits';
import { capabilitiesOf, hasServerSearch } from './gates';
import { type Fault, withLibraryAdvice } from './library-advice';
import type { RequestContext } from './rule';

const FIXES: Record<Exclude<BreakCause, 'tool-added' | 'tool-removed'>, string> = {
  'tools-reordered': 'Sort the tools once, by name, and send them in that order every time.',
  'tool-changed': 'Keep definitions fixed for a conversation. Put what varies in a message.',
  'key-order': 'Keep the JSON as it was first sent, or always serialise it with sorted keys.',
  'number-spelling': 'Keep the JSON as it was first sent, and do not parse and write it again.',
  'system-changed': 'Keep the system text fixed, and append what varies as a message at the end.',
  'history-edited': 'Store each message exactly as it was sent, and only append.',
  'history-dropped': 'Keep all that was sent. If the history must shrink, cut it rarely and by a lot.',
  'history-inserted': 'Append new content at the end, and leave it there.',
  'history-reordered': 'Store the history in the order in which it was sent, and leave each item where it first stood.',
  'history-regrouped': 'Replay messages as they were sent, without merging or splitting them.',
  'first-image': 'This happens once in a conversation. Allow it if images are expected.',
  'model-changed': 'Stay on one model and host for a conversation, or hand the side task to a sub-agent.',
  'setting-changed': 'Choose the value before the first request, and keep it.',
};

export const CULPRIT_ADVICE: Record<Culprit, { observation: string; fix: string }> = {
  timestamp: {
    observation: 'It holds a timestamp.',
    fix: 'Take the time out of it. Put the time in the newest message, and leave it there.',
  },
  'random-id': {
    observation: 'It holds what looks like a random id.',
    fix: 'Keep per-request ids out of the prompt, and store generated ids with their message.',
  },
  'line-endings': {
    observation: 'Only line endings differ.',
    fix: 'Normalise line endings before the first send, not on reload.',
  },
  whitespace: { observation: 'Only whitespace differs.', fix: 'Trim text before the first send, or never.' },
  'reserialised-json': {
    observation: 'It is the same JSON, serialised again.',
    fix: 'Store the string that was first sent, and replay that.',
  },
  'line-order': {
    observation: 'The same lines come in another order.',
    fix: 'Sort the lines before joining them. A set or a map gives each process its own order.',
  },
  'signed-url': {
    observation: 'It holds a link that was signed anew.',
    fix: 'Store the signed URL with its message, or send the file itself or its id.',
  },
  'billing-line': {
    observation: "It is Claude Code's billing line, which only Anthropic's own API strips.",
    fix: 'Set CLAUDE_CODE_ATTRIBUTION_HEADER=0 for Claude Code, or have the gateway drop that line.',
  },
};

export const FORK_FIX =
  "Send a fork with its parent's tools, system text, model and settings, unchanged, and say what differs in its newest message.";

/** What a request to this host marks its prefix with. */
export function markerName({ format, cacheTerms }: Pick<Prompt, 'format' | 'cacheTerms'>): string {
  if (format === 'converse') return 'cachePoint';
  return cacheTerms.writes === 'at-message-ends' ? 'prompt_cache_breakpoint' : 'cache_control';
}

/** The one answer to a tool that comes too late, too early or never, so that no fix leads into another of these. */
export function howToAddTool(fault: Fault, context: RequestContext): string {
  const { format } = context.request.prompt;
  const wouldBeFound = format === 'anthropic' && hasServerSearch(context) && capabilitiesOf(context).length > 0;
  const caveat = wouldBeFound ? ' A server-side search finds any deferred tool, so search on the client instead.' : '';
  return withLibraryAdvice(FORMATS[format].advice.addTool + caveat, fault, context);
}

export function fixFor({ cause, culprit, beyondMarker }: Break, context: RequestContext): string {
  const { advice } = FORMATS[context.request.prompt.format];
  if (context.pair?.relation === 'fork' && !culprit) return FORK_FIX;
  if (cause === 'tool-added') return howToAddTool(cause, context);
  if (cause === 'tool-removed') return advice.withholdTool;
  const fix = culprit ? CULPRIT_ADVICE[culprit].fix : FIXES[cause];
  const whole = beyondMarker ? `${fix} Then mark the newest message.` : fix;
  return cause === 'history-dropped' ? withLibraryAdvice(whole, cause, context) : whole;
}
