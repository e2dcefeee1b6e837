// Looks through a record of an unknown layout for its request. It runs until a file's places are known.
//   {"ts":1,"message":"sent {\"llm\":{\"model\":\"m\",\"messages\":[…]}}"}  →  ["message", "llm"]
import { eachElement, endOfValue, JsonError, OPEN_ARRAY, OPEN_OBJECT, QUOTE, skipSpace } from '../../json/spans';
import { asString } from '../../json/value';
import { jsonIn, looksLikeRequest } from './embedded';
import { bytesOf, firstByte, isBlank, isListOfObjects, type Member, memberNamed, membersAt, parsed } from './members';
import { marksRecord, nameOf, plainName } from './names';
import type { Holding } from './places';
import { isSpan } from './spans';

export interface Hit {
  path: string[];
  holds: Holding;
  kind: keyof typeof PREFERENCE;
  /** The messages, to tell two copies of one request from two requests. */
  history?: Buffer;
}

/** The closer to the wire, the better. */
const PREFERENCE = { body: 0, span: 1, file: 1, 'body without model': 2, list: 3, parts: 4, messages: 5, cut: 6 };
const DEEPEST = 12;

/** Nearly all lines without a request end here. */
const WORTH_A_SEARCH =
  /\b(role|messages|contents|input|previous_response_id|request_file|body_ref)[\\"']|\.role"|S3Path|input\.value/;

/** What an object's `input` needs beside it to be a request, where a logger could have used the word. */
const BESIDE_INPUT = new Set(['instructions', 'previous_response_id', 'previous_interaction_id', 'tools']);
const HELD_HISTORY = new Set(['previous_response_id', 'previous_interaction_id', 'conversation']);

/** The member that has, or names, the history of the request that these members make up. */
export function historyIn(members: Member[]): Member | undefined {
  let input: Member | undefined;
  for (const member of members) {
    const { key } = member;
    if ((key === 'messages' || key === 'contents') && firstByte(member) === OPEN_ARRAY) return member;
    if (key === 'input' || (!input && HELD_HISTORY.has(key))) input = member;
  }
  if (!input || isBlank(input) || firstByte(input) === OPEN_OBJECT) return undefined;
  if (firstByte(input) === OPEN_ARRAY) return input;
  const isRecord = members.some(({ key }) => marksRecord(key));
  const isRequest = isRecord
    ? input.key === 'input' && members.some(({ key }) => BESIDE_INPUT.has(key))
    : members.some(({ key }) => key === 'model' || key === 'agent');
  return isRequest ? input : undefined;
}

function firstElement({ bytes, start }: Member): Member[] {
  const first = skipSpace(bytes, start + 1);
  return bytes[start] === OPEN_ARRAY && bytes[first] === OPEN_OBJECT ? membersAt(bytes, first) : [];
}

export function isMessageList(list: Member): boolean {
  return firstElement(list).some(({ key }) => key === 'role' || key === 'parts');
}

/** Messages with none from the user or the system are a response, and a row with a `role` may be a person. */
function opensPrompt(list: Member): boolean {
  const keys = firstElement(list).map(({ key }) => key);
  if (!keys.includes('role')) return keys.length === 1 && keys[0] === 'parts';
  const hasContent = keys.includes('content') || keys.includes('parts');
  return hasContent && /"role"\s*:\s*"(user|system|developer)"/.test(bytesOf(list).toString('latin1'));
}

function requestHit(members: Member[], path: string[]): Hit | undefined {
  const history = historyIn(members);
  if (!history) return undefined;
  const namesModel = members.some(({ key }) => key === 'model' || key === 'modelId' || key === 'agent');
  const isLed = isListOfObjects(history) && (history.key === 'contents' || bytesOf(history).includes('"role"'));
  if (!namesModel && !isLed && !(history.key === 'input' && memberNamed(members, 'url'))) return undefined;
  const isRecord = members.some(({ key }) => marksRecord(key));
  const kind = isRecord ? 'parts' : namesModel ? 'body' : 'body without model';
  return { path, holds: 'request', kind, history: bytesOf(history) };
}

const TOOL_ITEM = /^"(tool_use|tool_result|(function|\w+_tool)_call(_output)?)"$/;
const CHAT_ROLE = /^"(user|assistant|model|tool)"$/;
const SAID = /^(content|parts|tool_calls|input|arguments)$/;
const OF_A_TOOL = /^tool(useresult|input|result|response|output)$/;

/** An agent's transcript holds messages and tools' calls. A request in one of those was written or read, not sent. */
function isSaid({ key }: Member, members: Member[]): boolean {
  if (!SAID.test(key)) return OF_A_TOOL.test(plainName(key));
  const says = (name: string, pattern: RegExp): boolean => {
    const member = memberNamed(members, name);
    return member !== undefined && pattern.test(`${bytesOf(member)}`);
  };
  return says('type', TOOL_ITEM) || (key !== 'input' && says('role', CHAT_ROLE));
}

function searchObject(bytes: Buffer, start: number, path: string[], depth: number): Hit[] {
  const members = membersAt(bytes, start);
  if (isSpan(members)) return [{ path, holds: 'span', kind: 'span' }];
  const own = requestHit(members, path);
  // What a body holds is its prompt, even if that is a logged request.
  if (own?.kind === 'body') return [own];
  const hits = own ? [own] : [];
  for (const member of members) {
    const meaning = nameOf(member.key)?.meaning;
    if (meaning === 'bodyFile' && !isBlank(member)) hits.push({ path, holds: 'file', kind: 'file' });
    else if (meaning !== 'response' && !isSaid(member, members) && !(own && member === historyIn(members)))
      hits.push(...searchValue(member, [...path, member.key], depth + 1));
  }
  return hits;
}

function searchList(list: Member, path: string[], depth: number): Hit[] {
  if (opensPrompt(list)) return [{ path, holds: 'request', kind: 'messages' }];
  const { bytes } = list;
  let holdsRequest = false;
  eachElement(bytes, list.start, (start) => {
    const end = endOfValue(bytes, start);
    holdsRequest ||= searchValue({ key: '', bytes, start, end }, path, depth + 1).length > 0;
    return end;
  });
  return holdsRequest ? [{ path, holds: 'list', kind: 'list' }] : [];
}

export function searchText(text: Buffer, path: string[] = [], depth = 0): Hit[] {
  const hits: Hit[] = [];
  try {
    if (text[0] === OPEN_ARRAY && opensPrompt({ key: '', bytes: text, start: 0, end: undefined }))
      return [{ path, holds: 'request', kind: 'messages' }];
    for (const [bytes, start] of jsonIn(text))
      hits.push(...searchValue({ key: '', bytes, start, end: undefined }, path, depth + 1));
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    if (looksLikeRequest(text)) hits.push({ path, holds: 'request', kind: 'cut' });
  }
  return hits;
}

export function searchValue(value: Member, path: string[] = [], depth = 0): Hit[] {
  const first = firstByte(value);
  if (depth > DEEPEST || (first !== OPEN_OBJECT && first !== OPEN_ARRAY && first !== QUOTE)) return [];
  if (!WORTH_A_SEARCH.test(bytesOf(value).toString('latin1'))) return [];
  if (first === OPEN_OBJECT) return searchObject(value.bytes, value.start, path, depth);
  if (first === OPEN_ARRAY) return searchList(value, path, depth);
  return searchText(Buffer.from(asString(parsed(value)) ?? ''), path, depth);
}

/** The best hit, and whether another as good holds a different request. */
export function choose(hits: Hit[]): { best: Hit; hasRival: boolean } | undefined {
  const [best, ...others] = hits.toSorted((a, b) => PREFERENCE[a.kind] - PREFERENCE[b.kind]);
  if (!best) return undefined;
  const isRival = ({ kind, history }: Hit): boolean =>
    kind === 'list' || (kind === best.kind && history !== undefined && !best.history?.equals(history));
  return { best, hasRival: others.some(isRival) };
}
