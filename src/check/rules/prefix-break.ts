import { FORMATS } from '../../formats';
import type { Break } from '../compare/compare';
import type { Culprit } from '../compare/culprits';
import { measureUpTo } from '../positions';
import { estimateTokens, weightOf } from '../request';
import type { Draft } from './finding';
import { withLibraryAdvice } from './library-advice';
import type { RequestContext, Rule } from './rule';

const CAUSES = {
  'tool-added': 'The tool list gained an entry.',
  'tool-removed': 'The tool list lost an entry.',
  'tools-reordered': 'The same tools come in another order.',
  'tool-changed': "A tool's description, schema or options changed.",
  'key-order': 'A schema or a tool input has its keys in another order.',
  'number-spelling': 'A number in a schema or a tool input is spelled differently, such as 1.0 for 1 (warning).',
  'system-changed': 'The system text changed.',
  'history-edited': 'An earlier message changed.',
  'history-dropped': 'An earlier message or block is gone.',
  'history-inserted': 'Something was put between earlier messages.',
  'history-reordered': 'An earlier message or block moved.',
  'history-regrouped': 'The same content is split into messages differently, on OpenAI (warning).',
  'first-image': 'A conversation with Claude got its first image (warning).',
  'model-changed': 'The request went to another model.',
  'setting-changed': 'A setting that the cache is keyed on changed.',
  'bytes-changed': 'With --bytes: the bytes differ in a way that the provider ignores.',
};

const FIXES: Record<string, string> = {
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
  'model-changed': 'Stay on one model for a conversation, or hand the side task to a sub-agent.',
  'setting-changed': 'Choose the value before the first request, and keep it.',
};

const CULPRITS: Record<Culprit, [observation: string, fix: string]> = {
  timestamp: [
    'It holds a timestamp.',
    'Read the clock once per conversation, or put the time in the newest message and leave it there.',
  ],
  'random-id': [
    'It holds what looks like a random id.',
    'Keep per-request ids out of the prompt, and store generated ids with their message.',
  ],
  'line-endings': ['Only line endings differ.', 'Normalise line endings before the first send, not on reload.'],
  whitespace: ['Only whitespace differs.', 'Trim text before the first send, or never.'],
  'reserialised-json': [
    'It is the same JSON, serialised again.',
    'Store the string that was first sent, and replay that.',
  ],
};

/** Nobody means these, so they are faults even between two users' conversations. */
const NEVER_INTENDED = new Set(['tools-reordered', 'key-order']);

function fixFor({ cause, culprit, beyondMarker }: Break, context: RequestContext): string | undefined {
  const { advice } = FORMATS[context.request.prompt.format];
  if (cause === 'tool-added') return withLibraryAdvice(advice.addTool, cause, context);
  if (cause === 'tool-removed') return advice.withholdTool;
  const fix = culprit ? CULPRITS[culprit][1] : FIXES[cause];
  const whole = beyondMarker ? `${fix} Then mark the newest message.` : fix;
  return whole && cause === 'history-dropped' ? withLibraryAdvice(whole, cause, context) : whole;
}

function judge(context: RequestContext): Draft[] {
  const { pair, exactBytes } = context;
  if (!pair) return [];
  const { broken, earlier, ignored } = pair;
  const inexact = exactBytes && ignored.length > 0;
  if (!broken) {
    const message = `The prefix is the same to the provider, but not byte for byte: ${ignored.join(', ')}.`;
    const fix = 'Send earlier content exactly as before, or drop --bytes.';
    return inexact
      ? [{ cause: 'bytes-changed', severity: pair.guess ? 'warning' : 'error', pointer: '', message, fix }]
      : [];
  }
  const { cause, pointer, before, after, culprit, certain, beyondMarker } = broken;
  const guess = pair.guess && !NEVER_INTENDED.has(cause);
  const message = [
    broken.message,
    culprit && CULPRITS[culprit][0],
    beyondMarker && 'That lies after the last cache marker, so it keeps the history from ever being cached.',
    guess && `It is a guess that this request continues request ${earlier.number}.`,
  ];
  const whole = weightOf(earlier);
  const share = whole ? 1 - measureUpTo(earlier, broken.at).weight / whole : 1;
  const tokens = Math.round(share * (earlier.answer?.usage?.input_tokens ?? estimateTokens(whole, earlier.prompt)));
  const severity = (certain || inexact || (exactBytes && pair.edit)) && !guess ? 'error' : 'warning';
  const lost = { tokens, share: Math.round(share * 100) / 100 };
  return [
    {
      cause,
      severity,
      pointer,
      message: message.filter(Boolean).join(' '),
      before,
      after,
      culprit,
      lost,
      fix: fixFor(broken, context),
    },
  ];
}

export const prefixBreak: Rule = {
  summary: 'The cached prefix changed.',
  explanation: [
    "A provider bills the unchanged start of a prompt at about a tenth of the price. Everything from the first change on is billed in full again. Each request is compared with the one it continues, block by block, in the provider's cache order.",
    'It is a warning where the provider does not document the effect, where the change lies after the last cache marker, or where it is a guess that the two requests belong together.',
  ],
  causes: CAUSES,
  judge,
};
