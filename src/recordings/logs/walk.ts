// Walks a record along the places that are known, and keeps the fields that it passes on the way to the request.

import { readBodyAt } from '../../formats/read-body';
import {
  eachMember,
  endOfValue,
  expectEnd,
  JsonError,
  OPEN_ARRAY,
  OPEN_OBJECT,
  parseSpan,
  QUOTE,
  skipSpace,
} from '../../json/spans';
import { Unescaper } from '../../json/unescape';
import type { Body } from '../../wire/body';
import type { PieceStore } from '../../wire/pieces';
import { mayBeRequest, nextJson } from './embedded';
import { endOfMember, isBlank, isListOfObjects, type Member, membersAt } from './members';
import { nameOf, REQUEST_FIELDS } from './names';
import type { Place } from './places';
import { historyIn, isMessageList } from './search';
import { isSpan } from './spans';

interface Passed {
  place: Place;
  /** The members of each object around it, the innermost first. */
  around: Member[][];
  /** The text before the JSON on its line, which may have the time. */
  prefix?: Buffer;
}

export type Found = Passed &
  (
    | /** `members` is absent where nothing but the body can be in its object. */
    { kind: 'request'; body: Buffer; pieces: Body; members?: Member[] }
    /** A wire body that is no request that we know, or no JSON. */
    | { kind: 'other'; body: Buffer }
    | { kind: 'messages' | 'list' | 'span'; value: Member }
    | { kind: 'file' | 'cut' }
  );

function hasPrompt({ prompt, fields }: Body): boolean {
  return prompt.has('messages') || prompt.has('contents') || (prompt.has('input') && fields.model !== undefined);
}

export class Walk {
  found: Found | undefined = undefined;
  /** What to make of the record if no request turns up in it. */
  private fallback: Found | undefined = undefined;
  /** One for each string that is open, since each overwrites what it gave last. */
  private readonly unescapers: Unescaper[] = [];
  private strings = 0;

  constructor(private readonly store: PieceStore) {}

  get result(): Found | undefined {
    return this.found ?? this.fallback;
  }

  reset(): void {
    this.found = this.fallback = undefined;
    this.strings = 0;
  }

  /** Returns the value's end. */
  value(bytes: Buffer, start: number, place: Place): number {
    const first = bytes[start];
    if (first === OPEN_OBJECT) return this.object(bytes, start, place);
    if (first === QUOTE) return this.string(bytes, start, place);
    const end = endOfValue(bytes, start);
    const value = { key: '', bytes, start, end };
    if (first !== OPEN_ARRAY) {
      if (place.isWireBody) parseSpan(bytes, start, end);
    } else if (place.holds === 'list') this.found = { kind: 'list', place, value, around: [] };
    else if (place.holds === 'request' && !place.isWireBody && isMessageList(value))
      this.found = { kind: 'messages', place, value, around: [] };
    return end;
  }

  /** Text with JSON somewhere in it. Throws a `JsonError` if that JSON is damaged. */
  text(text: Buffer, place: Place): void {
    if (text[0] === OPEN_ARRAY && isListOfObjects({ key: '', bytes: text, start: 0, end: undefined })) {
      this.value(text, 0, place);
      return;
    }
    for (let next = nextJson(text, 0); next; ) {
      const [bytes, start] = next;
      const end = this.value(bytes, start, place);
      // This was only a part of something larger, whose start is lost.
      if (/^([}\]]|, ?")/.test(bytes.toString('latin1', end, end + 3))) expectEnd(bytes, end);
      if (this.found) {
        if (!this.found.prefix?.length)
          this.found.prefix = text.subarray(0, bytes === text ? start : text.indexOf(OPEN_OBJECT));
        return;
      }
      next = nextJson(bytes, end);
    }
  }

  private string(bytes: Buffer, start: number, place: Place): number {
    const { strings, fallback } = this;
    this.unescapers[this.strings] ??= new Unescaper();
    const [content, end] = (this.unescapers[this.strings++] as Unescaper).read(bytes, start);
    try {
      const opening = skipSpace(content, 0);
      if (!place.isWireBody || content[opening] !== OPEN_OBJECT) this.text(content, place);
      else {
        expectEnd(content, this.object(content, opening, place));
        if (this.found?.kind === 'request' && this.found.place === place) this.found.body = content;
      }
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      this.found = undefined;
      if (!place.isWireBody && fallback?.kind !== 'cut' && mayBeRequest(content))
        this.fallback = { kind: 'cut', place, around: [] };
    }
    if (!this.found && place.isWireBody && !fallback)
      this.fallback = { kind: 'other', place, body: content, around: [] };
    if (!this.found && this.fallback === fallback) this.strings = strings;
    return end;
  }

  private wireBody(bytes: Buffer, start: number, place: Place): number {
    const pieces = readBodyAt(bytes, start, this.store);
    const body = bytes.subarray(start, start + pieces.size);
    if (hasPrompt(pieces)) this.found = { kind: 'request', place, body, pieces, around: [] };
    else this.fallback = { kind: 'other', place, body, around: [] };
    return start + pieces.size;
  }

  /** A request that is logged in parts has its tools here. */
  private settings(key: string, bytes: Buffer, start: number, into: Member[]): number {
    const members = membersAt(bytes, start, this.store);
    const end = skipSpace(bytes, members.at(-1)?.end ?? start + 1) + 1;
    into.push({ key, bytes, start, end, members });
    return end;
  }

  private object(bytes: Buffer, start: number, place: Place): number {
    if (place.isWireBody && !place.members.size) return this.wireBody(bytes, start, place);
    const members: Member[] = [];
    const fallbackBefore = this.fallback;
    const mayBeRequest = place.holds === 'request';
    const visit = (key: string, at: number): number | undefined => {
      const inner = this.found ? undefined : place.members.get(key);
      if (!inner && mayBeRequest && bytes[at] === OPEN_OBJECT && nameOf(key)?.meaning === 'settings')
        return this.settings(key, bytes, at, members);
      let end: number | undefined;
      if (inner) end = this.value(bytes, at, inner);
      else if (!mayBeRequest || !REQUEST_FIELDS.has(key)) end = endOfMember(bytes, at);
      if (!inner || !this.found) members.push({ key, bytes, start: at, end });
      return end;
    };
    const pieces = mayBeRequest ? readBodyAt(bytes, start, this.store, visit) : undefined;
    // Only the members of a request are left to the store, so here each has its end.
    const end = pieces ? start + pieces.size : eachMember(bytes, start, (key, at) => visit(key, at) as number);
    if (this.found) this.found.around.push(members);
    else if (pieces && historyIn(members))
      this.found = { kind: 'request', place, body: bytes.subarray(start, end), pieces, members, around: [] };
    else if (place.holds === 'span' && isSpan(members))
      this.found = { kind: 'span', place, value: { key: '', bytes, start, end }, around: [] };
    else if (place.holds === 'file' && members.some((it) => nameOf(it.key)?.meaning === 'bodyFile' && !isBlank(it)))
      this.found = { kind: 'file', place, around: [members] };
    else if (this.fallback !== fallbackBefore) this.fallback?.around.push(members);
    else if (place.isWireBody) this.fallback = { kind: 'other', place, body: bytes.subarray(start, end), around: [] };
    return end;
  }
}
