// What a recorded response says: its usage, its account of the cache, and the turn that the server now holds.

import { asArray, asNumber, asObject, type JsonObject, stringify } from '../json/value';
import { itemReader } from '../wire/block';
import type { Capture } from '../wire/capture';
import { Piece } from '../wire/pieces';
import type { Answer, Prompt } from '../wire/prompt';
import { FORMATS } from './index';
import { readFailure } from './read-failure';
import { eventsOf } from './response-events';
import { latestText } from './shared/usage';

/** Most events of a stream are pieces of text. Everything about the cache comes beside the usage. */
const HAS_USAGE_OR_ERROR = /"(usage\w*|timings|error|finish_reason)"(?!\s*:\s*null)/;

function statusOf({ status, response }: Capture): number | undefined {
  if (status !== undefined || typeof response === 'function') return status;
  const envelope = asObject(response);
  return asNumber(envelope.status) ?? asNumber(envelope.status_code) ?? asNumber(envelope.statusCode);
}

/** Of real answers, only Chat Completions' streams may lack usage. A scripted one is recorded with neither that nor a status. */
function succeededWithoutUsage(capture: Capture, events: JsonObject[]): boolean {
  if (statusOf(capture) !== 200) return false;
  // With neither a response nor a host, the status may be the application's own.
  if (capture.response == null) return capture.url?.includes('//') === true;
  return events.map(({ choices }) => asObject(asArray(choices)[0])).some((it) => it.delta && it.finish_reason);
}

export function readAnswer(capture: Capture, prompt: Prompt): Answer | undefined {
  if (capture.response == null && capture.status === undefined && !capture.usage) return undefined;
  const reader = FORMATS[prompt.format].answer;
  const events = eventsOf(capture.response, (payload) => prompt.storesAnswer || HAS_USAGE_OR_ERROR.test(payload));
  const { usage, longWrittenTokens, missReason, serverEdit } = reader.cacheReport(events);
  const turn = prompt.storesAnswer ? reader.turn?.(events) : undefined;
  const blocks = turn?.items.flatMap((item) => itemReader(turn.reader)(new Piece(Buffer.from(stringify(item)))).blocks);
  const failure = readFailure(events, statusOf(capture));
  return {
    id: turn?.id,
    usage: usage ?? capture.usage,
    blocks: blocks ?? [],
    failure,
    accepted: !failure && ((usage ?? capture.usage) !== undefined || succeededWithoutUsage(capture, events)),
    longWrittenTokens,
    missReason,
    // OpenRouter names it at the top of a response, in each format.
    upstream: latestText(events, ['provider'], ['message', 'provider'], ['response', 'provider']),
    serverEdit,
  };
}
