// A request that was logged in parts is put together again. Checking only its messages would pass a changed tool.
//   {"time":…,"model":"m","messages":[…],"params":{"tools":[…]}}  →  {"model":"m","messages":[…],"tools":[…]}
import { OPEN_ARRAY, OPEN_OBJECT, QUOTE } from '../../json/spans';
import { asString } from '../../json/value';
import { bytesOf, firstByte, isBlank, isListOfObjects, type Member, membersAt, parsed, unwrapped } from './members';
import { nameOf, plainName, REQUEST_FIELDS } from './names';

/** The fields of a request, each as JSON. */
export type Parts = Map<string, Buffer>;

const DEFINES_TOOL = /"(description|parameters|input_?schema)\\?"/i;
const SYSTEM_NAMES = new Set(['system', 'systemprompt', 'systemmessage', 'systeminstruction', 'systeminstructions']);
const MAY_HOLD_PART = /(tool|function|system)\w*\\?"/i;
const DEEPEST = 3;

/** The members of an object, which may be in a string. */
function membersIn(member: Member): Member[] {
  if (firstByte(member) === OPEN_OBJECT) return member.members ?? membersAt(member.bytes, member.start);
  const text = member.bytes[member.start + 1] === OPEN_OBJECT ? asString(parsed(member)) : undefined;
  try {
    return text ? membersAt(Buffer.from(text), 0) : [];
  } catch {
    // It was only text that opens with a brace.
    return [];
  }
}

/** In a log, `"system": "billing"` names a service. */
function isSystemText(member: Member): boolean {
  if (!SYSTEM_NAMES.has(plainName(member.key)) || isBlank(member)) return false;
  if (firstByte(member) === QUOTE)
    return member.key !== 'system' || !/^"[a-z][\w.-]*( [a-z]+)?"$/.test(`${bytesOf(member)}`);
  return isListOfObjects(member) || bytesOf(member).includes('"parts"');
}

function isToolList(member: Member): boolean {
  const name = plainName(member.key);
  if (!/tool|function/.test(name) || /call|use|result/.test(name) || !isListOfObjects(member)) return false;
  return DEFINES_TOOL.test(bytesOf(member).toString('latin1'));
}

function findMember(members: Member[], isWanted: (member: Member) => boolean, depth = 0): Member | undefined {
  const near = members.find(isWanted);
  if (near || depth === DEEPEST) return near;
  for (const member of members) {
    const first = firstByte(member);
    if (first !== OPEN_OBJECT && (first !== QUOTE || member.bytes[member.start + 1] !== OPEN_OBJECT)) continue;
    if (REQUEST_FIELDS.has(member.key) || nameOf(member.key)?.meaning === 'response') continue;
    if (!MAY_HOLD_PART.test(bytesOf(member).toString('latin1'))) continue;
    const found = findMember(membersIn(member), isWanted, depth + 1);
    if (found) return found;
  }
  return undefined;
}

export const toolsAmong = (members: Member[]): Member | undefined => findMember(members, isToolList);
export const systemAmong = (members: Member[]): Member | undefined => findMember(members, isSystemText);

const AMBIGUOUS = /^(messages|contents|input|system)$/;

/** The members that are fields of a request, and then those of its `settings` that it lacks. Not its history. */
export function partsOf(members: Member[], settings: Member | undefined): Parts {
  const parts: Parts = new Map();
  for (const member of [...members, ...(settings ? membersIn(settings) : [])]) {
    const { key } = member;
    if (!REQUEST_FIELDS.has(key) || parts.has(key) || isBlank(member)) continue;
    const isLoggersWord = AMBIGUOUS.test(key) && !isSystemText(member);
    if (!isLoggersWord) parts.set(key, unwrapped(member));
  }
  return parts;
}

export function joinParts(parts: Parts): Buffer {
  const members = [...parts].flatMap(([key, json], index) => [
    Buffer.from(`${index ? ',' : ''}${JSON.stringify(key)}:`),
    json,
  ]);
  return Buffer.concat([Buffer.from('{'), ...members, Buffer.from('}')]);
}

export function hasChatTools(parts: Parts): boolean {
  return /^[^}]*"function"\s*:/.test(parts.get('tools')?.toString('latin1', 0, 128) ?? '');
}

/** Chat Completions has no field for the system text, so there it becomes the first message. */
export function addSystem(parts: Parts, system: Buffer): void {
  const messages = parts.get('messages');
  if (!messages) {
    const asParts = system[0] === QUOTE ? Buffer.from(`{"parts":[{"text":${system}}]}`) : system;
    if (parts.has('contents')) parts.set('systemInstruction', asParts);
    else parts.set('instructions', system);
  } else if (/"(input_schema|toolSpec)"/.test(`${parts.get('tools') ?? parts.get('toolConfig')}`)) {
    parts.set('system', system);
  } else if (messages[0] === OPEN_ARRAY) {
    parts.delete('system');
    const opening = Buffer.from(`[{"role":"system","content":${system}},`);
    parts.set('messages', Buffer.concat([opening, messages.subarray(1)]));
  }
}
