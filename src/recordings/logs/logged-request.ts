// Makes a capture of what the walk found in another tool's record, and notes what that tool did not keep.

import { routeOf } from '../../formats/endpoint';
import { OPEN_OBJECT } from '../../json/spans';
import { asObject, type MaybeJson } from '../../json/value';
import { type Body, piecesOf } from '../../wire/body';
import type { Capture } from '../../wire/capture';
import { safeUrl } from '../../wire/credentials';
import type { Piece, PieceStore } from '../../wire/pieces';
import { headersOf, NO_BODY, statusOf, timeOf } from '../entry';
import { urlBeside } from './addresses';
import { Beside } from './beside';
import { isCutByLiteLlm, type LiteLlmCall, liteLlmCall } from './litellm';
import { marksRecord } from './names';
import { responseOf, usageIn } from './responses';
import { type FoundPrompt, type Request, toolsOf, wholeRequest, withExtraBody } from './whole-request';

/** Anything earlier is a duration, or a spreadsheet's count of days. */
const EARLIEST_TIME = Date.UTC(2001, 0);
const TIME_IN_PREFIX = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]\d\d:?\d\d)?/;

export function timeInPrefix(prefix: Buffer | undefined): number | undefined {
  return prefix?.length ? timeOf(TIME_IN_PREFIX.exec(prefix.toString('latin1', 0, 256))?.[0]) : undefined;
}

/** What is logged in place of a tool or a message, such as pino's `[Object]` beyond its depth limit. */
function hasPlaceholder(pieces: Piece[]): boolean {
  return pieces.length > 0 && pieces[0]?.bytes[0] !== OPEN_OBJECT;
}

function usageBeside(beside: Beside, response: MaybeJson): Capture['usage'] {
  const { usage, usage_metadata } = asObject(response);
  const ofBedrock = beside.named('inputtokencount');
  if (ofBedrock === undefined) return usageIn(beside.value('usage')) ?? usageIn(usage ?? usage_metadata);
  return usageIn({
    inputTokens: ofBedrock,
    cacheReadInputTokens: beside.named('cachereadinputtokencount'),
    cacheWriteInputTokens: beside.named('cachewriteinputtokencount'),
  });
}

/** Nothing if the body names its model. Messages with neither a model nor tools may be any chat's, and stay unnamed. */
function modelBeside(pieces: Body, beside: Beside, url: string | undefined): string | undefined {
  if (pieces.fields.model ?? pieces.fields.modelId) return undefined;
  const isNamedNowhere = beside.around.flat().length > 0 && !url && toolsOf(pieces).length > 0;
  return beside.text('model') ?? (isNamedNowhere ? 'unknown' : undefined);
}

function statusBeside(beside: Beside, response: MaybeJson): number | undefined {
  const ofBedrock = beside.named('errorcode');
  if (typeof ofBedrock === 'string' && ofBedrock.endsWith('Exception'))
    return ofBedrock === 'ValidationException' ? 400 : 500;
  const status = statusOf({ status: beside.value('status') }) ?? statusOf(response);
  // With no response beside it, a success may be the application's own.
  return status === 200 && response == null ? undefined : status;
}

/** Adds what the fields beside a request say of it. */
export function describe(request: Request, beside: Beside, call?: LiteLlmCall, prefix?: Buffer): Capture {
  let { body, pieces, losses } = request;
  const url = call ? call.url || undefined : urlBeside(beside, pieces.prompt.has('contents'));
  const model = modelBeside(pieces, beside, url);
  const lacksModel = model !== undefined && !(url && routeOf(url)?.model);
  if (lacksModel) {
    body = Buffer.concat([
      Buffer.from(`{"model":${JSON.stringify(model)},`),
      body.subarray(body.indexOf(OPEN_OBJECT) + 1),
    ]);
    pieces = { ...pieces, fields: { ...pieces.fields, model }, keys: ['model', ...pieces.keys], frame: undefined };
  }
  if ((call || lacksModel) && !losses.includes('wire-format')) losses.push('wire-format');
  if (call && isCutByLiteLlm(body)) losses.push('text-cut');
  if (hasPlaceholder(toolsOf(pieces))) losses.push('tools-missing');
  // BigQuery's JSON type does not keep the order of members.
  if (beside.named('apimethod')) losses = [...losses.filter((it) => it !== 'keys-sorted'), 'keys-unordered'];
  const written = timeOf(beside.value('time'));
  const time = written !== undefined && written > EARLIEST_TIME ? written : timeInPrefix(prefix);
  if (time === undefined && typeof beside.value('time') === 'string') losses.push('time');
  const response = beside.value('response');
  // Unless the caller sets one, LiteLLM makes up a session for each request.
  const conversation = call ? undefined : beside.label('conversation');
  return {
    body,
    pieces,
    url: url && safeUrl(url),
    headers: headersOf(beside.value('headers')),
    time,
    response: responseOf(response) ?? (call?.status ? { error: { message: beside.named('errorstr') } } : undefined),
    usage: usageBeside(beside, response),
    status: call ? call.status : statusBeside(beside, response),
    conversation,
    losses: losses.length ? losses : undefined,
  };
}

export function loggedRequest(found: FoundPrompt, store: PieceStore): Capture {
  const own = found.kind === 'request' ? (found.members ?? []) : [];
  // In a body, `conversation` and the like are the provider's fields and not a recorder's.
  const ofRecorder = own.some(({ key }) => marksRecord(key))
    ? own
    : own.filter(({ key }) => key === 'url' || key === 'uri');
  const beside = new Beside([ofRecorder, ...found.around]);
  const call = liteLlmCall(beside);
  if (call && !call.reachedModel) return { body: NO_BODY };
  const request = withExtraBody(wholeRequest(found, beside, call, store), found, store);
  if (hasPlaceholder(piecesOf(request.pieces, 'messages'))) return { body: NO_BODY, losses: ['request-missing'] };
  // The Python SDKs log only the path here, and reach other hosts as often as their vendor's.
  if (found.place.pointer.endsWith('/json_data') && !beside.text('url')?.includes('//')) request.losses.push('host');
  return describe(request, beside, call, found.prefix);
}
