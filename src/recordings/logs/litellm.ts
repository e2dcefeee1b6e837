// LiteLLM logs the caller's request before it is translated, beside the URL that the translation went to. Its
// StandardLoggingPayload and spend logs both have `call_type`. Checked against litellm 1.82.6.

import { tryParseJson } from '../../json/parse';
import { endOfValue, skipSpace } from '../../json/spans';
import { asString, stringify, valueAt } from '../../json/value';
import { statusOf } from '../entry';
import { originOf } from './addresses';
import type { Beside } from './beside';
import type { Parts } from './parts';

const MESSAGES_CALL = 'anthropic_messages';
const PATHS: [callType: RegExp, path: string][] = [
  [/^a?completion$/, '/v1/chat/completions'],
  [/_messages$/, '/v1/messages'],
  [/^a?responses$/, '/v1/responses'],
];
/** It logs the input of these as if it were messages. */
const NOT_CHAT = /embedding|moderation|image|speech|transcription|rerank|text_completion|search|ocr|tool/;

export interface LiteLlmCall {
  /** False for an embedding and the like, and for an answer out of LiteLLM's own cache. */
  reachedModel: boolean;
  /** On the Messages route, the standard payload has no place for them. */
  dropsSystemBlocks: boolean;
  url: string;
  status: number | undefined;
}

export function liteLlmCall(beside: Beside): LiteLlmCall | undefined {
  const callType = asString(beside.named('calltype'));
  if (callType === undefined) return undefined;
  const origin =
    /^\w+:\/\/[^/]+/.exec(beside.text('baseUrl') ?? '')?.[0] ??
    originOf(asString(beside.named('customllmprovider')) ?? '');
  const failed = beside.named('status') === 'failure';
  return {
    reachedModel: !NOT_CHAT.test(callType) && !/^true$/i.test(String(beside.named('cachehit'))),
    dropsSystemBlocks: callType === MESSAGES_CALL && beside.member('settings') !== undefined,
    url: origin + (PATHS.find(([pattern]) => pattern.test(callType))?.[1] ?? ''),
    status: failed ? (statusOf({ code: valueAt(beside.named('errorinformation'), 'error_code') }) ?? 500) : undefined,
  };
}

/** On the Messages route, a system string is logged as a first message. A list of blocks is not logged at all. */
export function liftSystem(parts: Parts): void {
  const messages = parts.get('messages');
  if (!messages?.includes('"system"')) return;
  const start = skipSpace(messages, 1);
  const end = endOfValue(messages, start);
  const first = tryParseJson(messages.toString('utf8', start, end));
  if (valueAt(first, 'role') !== 'system') return;
  parts.set('system', Buffer.from(stringify(valueAt(first, 'content') ?? '')));
  const rest = skipSpace(messages, end);
  parts.set('messages', Buffer.concat([Buffer.from('['), messages.subarray(Math.min(rest + 1, messages.length - 1))]));
}

/** Long strings lose their middle in spend logs, and `turn_off_message_logging` replaces the messages. */
export function isCutByLiteLlm(body: Buffer): boolean {
  return body.includes('litellm_truncated') || body.includes('redacted-by-litellm');
}
