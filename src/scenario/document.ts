// JSON with comments and trailing commas, read so that any value can be traced to its line and column.
import { isUtf8 } from 'node:buffer';
import { parseJson } from '../json/parse';
import {
  countMembers,
  eachElement,
  eachMember,
  endOfValue,
  JsonError,
  OPEN_ARRAY,
  OPEN_OBJECT,
  skipSpace,
  withoutByteOrderMark,
} from '../json/spans';
import { isObject, type Json, SpelledNumber } from '../json/value';
import { InputError, type Place } from '../support/input-error';
import { LIMITS } from '../support/limits';
import type { Path } from './scenario';
import { asStrictJson, findSyntaxFault } from './syntax';

/** What stands under these keys reaches the wire, so its numbers keep their spelling. */
const SENT_AS_WRITTEN = new Set([
  'parameters',
  'input_schema',
  'inputSchema',
  'args',
  'result',
  'settings',
  'definitions',
]);
/** Leaves room for the levels that a request adds around a schema. */
const DEEPEST = LIMITS.nesting - 10;

/** Where a value's entry starts (its key, in an object), and where the value itself does. */
type Child = { entry: number; value: number };

/** Without a byte-order mark. */
export function utf8Bytes(file: string, bytes: Uint8Array): Buffer {
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new InputError('The file is not UTF-8 text. Save it as UTF-8.', { file });
  return withoutByteOrderMark(Buffer.from(bytes));
}

export class JsonDocument {
  readonly value: Json;
  private readonly written: Buffer;
  /** The same bytes at the same offsets, with comments and trailing commas blanked out. */
  private strict: Buffer;
  private readonly childrenAt = new Map<number, Map<string | number, Child>>();
  private lineStarts: number[] | undefined;

  constructor(
    readonly file: string,
    bytes: Uint8Array,
  ) {
    this.written = utf8Bytes(file, bytes);
    this.strict = this.written;
    if (skipSpace(this.written, 0) === this.written.length) throw new InputError('The file is empty.', { file });
    this.value = this.parse();
    // Parsing keeps only the last of two equal keys.
    const membersKept = this.readNumbers(this.value, false, 0);
    if (membersKept < countMembers(this.strict)) this.refuseDuplicateKey(skipSpace(this.strict, 0));
  }

  /** The place of the value at `path`, or of its key; failing that, of the nearest value around it. */
  locate(path: Path): Place {
    const start = skipSpace(this.strict, 0);
    let found: Child = { entry: start, value: start };
    for (const key of path) {
      const child = this.childrenOf(found.value).get(key);
      if (!child) break;
      found = child;
    }
    return this.placeAt(found.entry);
  }

  private parse(): Json {
    try {
      return parseJson(this.strict);
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      if (this.strict === this.written) {
        this.strict = asStrictJson(this.written);
        return this.parse();
      }
      if (error.message.startsWith('nested')) throw this.tooDeep(error.offset);
      const { hint = error.message, offset = error.offset } = findSyntaxFault(this.written) ?? {};
      throw new InputError(`Not valid JSON: ${hint}.`, this.placeAt(offset));
    }
  }

  private tooDeep(offset: number): InputError {
    return new InputError(`The JSON is nested more than ${LIMITS.nesting} levels deep.`, this.placeAt(offset));
  }

  /** Makes the numbers that wirecheck itself reads plain ones, and returns how many members the value holds. */
  private readNumbers(value: Json, verbatim: boolean, depth: number): number {
    if (depth > DEEPEST) throw this.tooDeep(0);
    const container = value as Record<string, Json>;
    const keys =
      typeof value === 'object' && value !== null && !(value instanceof SpelledNumber) ? Object.keys(value) : [];
    let members = isObject(value) ? keys.length : 0;
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i] as string;
      const member = container[key];
      if (typeof member !== 'object') continue;
      // A result may be a bare number; the other keys must hold objects.
      if (member instanceof SpelledNumber && !verbatim && key !== 'result') container[key] = Number(member.text);
      else members += this.readNumbers(member, verbatim || SENT_AS_WRITTEN.has(key), depth + 1);
    }
    return members;
  }

  private childrenOf(start: number): Map<string | number, Child> {
    const { strict } = this;
    const known = this.childrenAt.get(start);
    if (known) return known;
    const found = new Map<string | number, Child>();
    const add = (key: string | number, value: number, entry: number): number => {
      if (found.has(key)) throw new InputError(`The key "${key}" is written twice.`, this.placeAt(entry));
      found.set(key, { entry, value });
      return endOfValue(strict, value);
    };
    if (strict[start] === OPEN_OBJECT) eachMember(strict, start, add);
    else if (strict[start] === OPEN_ARRAY) eachElement(strict, start, (at) => add(found.size, at, at));
    this.childrenAt.set(start, found);
    return found;
  }

  private refuseDuplicateKey(start: number): void {
    for (const { value } of this.childrenOf(start).values()) this.refuseDuplicateKey(value);
    this.childrenAt.delete(start);
  }

  private placeAt(offset: number): Place {
    const { written, file } = this;
    this.lineStarts ??= [
      0,
      ...Array.from(written.toString('latin1').matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
    ];
    const line = this.lineStarts.findLastIndex((start) => start <= offset);
    return { file, line: line + 1, column: written.toString('utf8', this.lineStarts[line], offset).length + 1 };
  }
}
