// Decides whether what the walk found is a request's whole body, and if it is not, puts the body together.
import { readBody } from '../../formats/read-body';
import { OPEN_ARRAY, OPEN_OBJECT } from '../../json/spans';
import { type Body, piecesOf } from '../../wire/body';
import type { Loss } from '../../wire/capture';
import type { Piece, PieceStore } from '../../wire/pieces';
import type { Beside } from './beside';
import { hasSortedKeys } from './key-order';
import { type LiteLlmCall, liftSystem } from './litellm';
import { bytesOf, firstByte, type Member, memberNamed, membersAt, unwrapped } from './members';
import { marksRecord } from './names';
import { addSystem, hasChatTools, joinParts, type Parts, partsOf, systemAmong, toolsAmong } from './parts';
import { historyIn } from './search';
import type { Found } from './walk';

/** An object with a request's fields, or only a list of messages. */
export type FoundPrompt = Extract<Found, { kind: 'request' } | { value: Member }>;

export interface Request {
  body: Buffer;
  pieces: Body;
  losses: Loss[];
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

export function toolsOf(body: Body): Piece[] {
  for (const key of ['tools', 'functions', 'toolConfig']) if (body.prompt.has(key)) return piecesOf(body, key);
  return [];
}

const TOOL_CALL = /"(tool_calls"\s*:\s*\[\s*\{|tool_use"|function_call",|functionCall"|toolUse")/;

/** The tools and the system text that the body lacks and its record holds. Nothing if there are none. */
function strayParts(pieces: Body, others: Member[]): { tools?: Member; system?: Member } | undefined {
  const tools = toolsOf(pieces).length ? undefined : toolsAmong(others);
  const system = hasSystem(pieces) ? undefined : systemAmong(others);
  return tools || system ? { tools, system } : undefined;
}

function rebuild(parts: Parts, others: Member[], call: LiteLlmCall | undefined, store: PieceStore): Request {
  if (call?.dropsSystemBlocks) liftSystem(parts);
  const system = parts.get('system');
  if (system && !call && hasChatTools(parts)) addSystem(parts, system);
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
  // An agent nearly always has a system text, so in a log of parts it was more likely left out.
  if ((!call || call.dropsSystemBlocks) && !hasSystem(pieces)) losses.push('system-missing');
  if (!toolsOf(pieces).length && TOOL_CALL.test(body.toString('latin1'))) losses.push('tools-missing');
  return { body, pieces, losses };
}

/** Tracers keep Chat Completions' messages under `input`, which is also the name of another format's history. */
function historyKey(written: string, list: Buffer, beside: Beside): string {
  if (written === 'input' && !beside.member('settings')) return written;
  const opening = list.toString('latin1', 0, 64);
  return written === 'contents' || /"parts"\s*:/.test(opening) ? 'contents' : 'messages';
}

/** The members of the object that has the history. */
function ownMembers(found: FoundPrompt): Member[] {
  if (found.kind !== 'request') return found.around[0] ?? [];
  return found.members ?? membersAt(found.body, found.body.indexOf(OPEN_OBJECT));
}

export function wholeRequest(
  found: FoundPrompt,
  beside: Beside,
  call: LiteLlmCall | undefined,
  store: PieceStore,
): Request {
  const own = ownMembers(found);
  const nearby = own.concat(...found.around);
  // LiteLLM adds its own fields to the caller's body, keys among them.
  if (found.kind === 'request' && !call && !own.some(({ key }) => marksRecord(key))) {
    const { body, place, members } = found;
    // The walk leaves out the fields that it does not know to be a request's.
    const pieces = members?.some(({ end }) => end !== undefined) ? readBody(body, store) : found.pieces;
    // A bare body is as it was sent, sorted or not.
    const isSorted = place.pointer !== '' && hasSortedKeys(pieces);
    if (!strayParts(pieces, nearby)) return { body, pieces, losses: isSorted ? ['keys-sorted'] : [] };
  }
  const history = found.kind === 'request' ? (historyIn(own) as Member) : found.value;
  if (firstByte(history) === OPEN_ARRAY) history.end ??= store.readList(history.bytes, history.start, history.key).end;
  const list = bytesOf(history);
  const key = historyKey(history.key || (found.place.pointer.split('/').at(-1) as string), list, beside);
  const request = rebuild(partsOf(own, beside.member('settings')).set(key, list), nearby, call, store);
  const keys = own.map((member) => member.key);
  if (hasSortedKeys(request.pieces, keys)) request.losses.push('keys-sorted');
  return request;
}

/** The Python SDKs lay a call's `extra_body` over its body as they send it, and log it apart as `extra_json`. */
export function withExtraBody(request: Request, found: FoundPrompt, store: PieceStore): Request {
  // In a body that was logged as it was sent, `extra_body` is a field like any other.
  const areArguments = found.prefix !== undefined || request.losses.includes('wire-format');
  const beside = found.around[0] ?? [];
  const inside = areArguments && found.kind === 'request' ? memberNamed(found.members ?? [], 'extra_body') : undefined;
  const extra = inside ?? memberNamed(beside, 'extra_json') ?? memberNamed(beside, 'extra_body');
  if (!extra || firstByte(extra) !== OPEN_OBJECT) return request;
  const own = membersAt(request.body, request.body.indexOf(OPEN_OBJECT)).filter(({ key }) => key !== inside?.key);
  const body = joinParts(new Map([...own, ...membersAt(extra.bytes, extra.start)].map((it) => [it.key, bytesOf(it)])));
  return { body, pieces: readBody(body, store), losses: request.losses };
}
