// Makes a capture of what the walk found in another tool's record, and notes what that tool did not keep.

import { routeOf } from '../../formats/endpoint';
import { readBody } from '../../formats/read-body';
import { OPEN_ARRAY, OPEN_OBJECT } from '../../json/spans';
import { asObject, type MaybeJson, textOf, valueAt } from '../../json/value';
import { type Body, piecesOf } from '../../wire/body';
import type { Capture, Loss } from '../../wire/capture';
import { safeUrl } from '../../wire/credentials';
import type { Piece, PieceStore } from '../../wire/pieces';
import { headersOf, NO_BODY, statusOf, timeOf } from '../entry';
import { urlBeside } from './addresses';
import { Beside } from './beside';
import { hasSortedKeys } from './key-order';
import { isCutByLiteLlm, type LiteLlmCall, liftSystem, liteLlmCall } from './litellm';
import { bytesOf, firstByte, type Member, unwrapped } from './members';
import { marksRecord } from './names';
import { addSystem, joinParts, type Parts, partsOf, systemAmong, toolsAmong } from './parts';
import { responseOf, usageIn } from './responses';
import { historyIn } from './search';
import type { Found } from './walk';

type FoundRequest = Extract<Found, { kind: 'request' }>;
type FoundMessages = Extract<Found, { value: Member }>;

interface Request {
  body: Buffer;
  pieces: Body;
  losses: Loss[];
}

/** Anything earlier is a duration, or a spreadsheet's count of days. */
const EARLIEST_TIME = Date.UTC(2001, 0);
const TIME_IN_PREFIX = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]\d\d:?\d\d)?/;

export function timeInPrefix(prefix: Buffer | undefined): number | undefined {
  return prefix?.length ? timeOf(TIME_IN_PREFIX.exec(prefix.toString('latin1', 0, 256))?.[0]) : undefined;
}

function opensWithSystem({ bytes }: Piece): boolean {
  const edges = bytes.toString('latin1', 0, 32) + bytes.toString('latin1', Math.max(0, bytes.length - 32));
  return /"role":\s*"(system|developer)"/.test(edges);
}

function hasSystem(body: Body): boolean {
  const first = piecesOf(body, 'messages')[0] ?? piecesOf(body, 'input')[0];
  const inField = ['system', 'instructions', 'systemInstruction', 'system_instruction'].some((key) =>
    body.prompt.has(key),
  );
  return inField || (first !== undefined && opensWithSystem(first));
}

function toolsOf(body: Body): Piece[] {
  for (const key of ['tools', 'functions', 'toolConfig']) if (body.prompt.has(key)) return piecesOf(body, key);
  return [];
}

const TOOL_CALL = /"(tool_calls"\s*:\s*\[\s*\{|tool_use"|function_call",|functionCall"|toolUse")/;

/** Adds the tools and the system text that the record holds somewhere else. Nothing if it holds none. */
function strayParts(pieces: Body, others: Member[]): { tools?: Member; system?: Member } | undefined {
  const tools = toolsOf(pieces).length ? undefined : toolsAmong(others);
  const system = hasSystem(pieces) ? undefined : systemAmong(others);
  return tools || system ? { tools, system } : undefined;
}

function rebuild(parts: Parts, others: Member[], call: LiteLlmCall | undefined, store: PieceStore): Request {
  if (call?.isMessagesCall) liftSystem(parts);
  let body = joinParts(parts);
  let pieces = readBody(body, store);
  const stray = strayParts(pieces, others);
  if (stray) {
    if (stray.tools) parts.set('tools', unwrapped(stray.tools));
    if (stray.system) addSystem(parts, unwrapped(stray.system));
    body = joinParts(parts);
    pieces = readBody(body, store);
  }
  const losses: Loss[] = ['wire-format'];
  if (call?.isMessagesCall && !hasSystem(pieces)) losses.push('system-missing');
  if (!toolsOf(pieces).length && TOOL_CALL.test(body.toString('latin1'))) losses.push('tools-missing');
  return { body, pieces, losses };
}

/** Tracers keep Chat Completions' messages under `input`, which is also the name of another format's history. */
function historyKey(written: string, list: Buffer, beside: Beside): string {
  if (written === 'input' && !beside.member('settings')) return written;
  const opening = list.toString('latin1', 0, 64);
  return written === 'contents' || /"parts"\s*:/.test(opening) ? 'contents' : 'messages';
}

function requestOf(
  found: FoundRequest | FoundMessages,
  beside: Beside,
  call: LiteLlmCall | undefined,
  store: PieceStore,
): Request {
  const others = beside.around.flat();
  const own = (found.kind === 'request' ? found.members : found.around[0]) ?? [];
  if (found.kind === 'request' && !own.some(({ key }) => marksRecord(key))) {
    const { body, place } = found;
    // The walk leaves out the fields that it does not know to be a request's.
    const pieces = own.some(({ end }) => end !== undefined) ? readBody(body, store) : found.pieces;
    if (!strayParts(pieces, [...own, ...others])) {
      const isSorted = place.pointer !== '' && hasSortedKeys(pieces);
      return { body, pieces, losses: isSorted ? ['keys-sorted'] : [] };
    }
  }
  const history = found.kind === 'request' ? (historyIn(own) as Member) : found.value;
  if (firstByte(history) === OPEN_ARRAY) history.end ??= store.readList(history.bytes, history.start, history.key).end;
  const list = bytesOf(history);
  const key = historyKey(history.key || (found.place.pointer.split('/').at(-1) as string), list, beside);
  const parts = partsOf(own, beside.member('settings'));
  const request = rebuild(parts.set(key, list), [...own, ...others], call, store);
  if (
    hasSortedKeys(
      request.pieces,
      own.map((member) => member.key),
    )
  )
    request.losses.push('keys-sorted');
  return request;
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
  return statusOf({ status: beside.value('status') }) ?? statusOf(response);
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
    pieces.fields.model = model;
    pieces.keys.unshift('model');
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
  const conversation = call ? undefined : beside.value('conversation');
  return {
    body,
    pieces,
    url: url && safeUrl(url),
    headers: headersOf(beside.value('headers')),
    time,
    response: responseOf(response) ?? (call?.status ? { error: { message: beside.named('errorstr') } } : undefined),
    usage: usageBeside(beside, response),
    status: call ? call.status : statusBeside(beside, response),
    conversation: conversation === undefined ? undefined : textOf(valueAt(conversation, 'id') ?? conversation),
    losses: losses.length ? losses : undefined,
  };
}

export function loggedRequest(found: FoundRequest | FoundMessages, store: PieceStore): Capture {
  const own = found.kind === 'request' ? (found.members ?? []) : [];
  // In a body, `conversation` and the like are the provider's fields and not a recorder's.
  const ofRecorder = own.some(({ key }) => marksRecord(key))
    ? own
    : own.filter(({ key }) => key === 'url' || key === 'uri');
  const beside = new Beside([ofRecorder, ...found.around]);
  const call = liteLlmCall(beside);
  if (call && !call.reachedModel) return { body: NO_BODY };
  const request = requestOf(found, beside, call, store);
  if (hasPlaceholder(piecesOf(request.pieces, 'messages'))) return { body: NO_BODY, losses: ['request-missing'] };
  return describe(request, beside, call, found.prefix);
}
