// One record can take several lines of a log. Docker and Kubernetes split a line every 16 KiB, which most requests
// pass, and a program may print indented JSON after a prefix, which a collector may repeat on each line.
import { tryParseJson } from '../json/parse';
import { BACKSLASH, CLOSE_OBJECT, OPEN_OBJECT, QUOTE } from '../json/spans';
import { asObject, asString } from '../json/value';
import { LIMITS } from '../support/limits';
import { NEWLINE, RETURN, RecordingError } from './entry';

export interface Line {
  bytes: Buffer;
  number: number;
}

const DOCKER_START = Buffer.from('{"log":"');
const DOCKER_PIECE = 2 ** 14;
/** The container runtime's prefix: `P` is a part of a line, and `F` its end. */
const CRI_PREFIX = /^\d{4}-\S+ (stdout|stderr) ([PF]) /;

interface Unfinished {
  pieces: Buffer[];
  size: number;
  number: number;
}

const NONE: Line[] = [];

/** What stands before the first member of an indented object, as a pattern in which times and counts may differ. */
function marginOf(head: string): RegExp {
  const prefix = /^([^"{]*\S)\s+"[^"]*"\s*:/.exec(head)?.[1];
  if (!prefix) return /^(?=[\s}])/;
  const shape = prefix.replace(/\W/g, '\\$&').replace(/\d+/g, '\\d+');
  return new RegExp(String.raw`^${shape}(?=\s+(["{}[\]]|(-?\d[-+.\de]*|true|false|null),?\s*$))`);
}

/** How many more objects a line of JSON opens than it closes. */
function opened(bytes: Buffer): number {
  let [count, inString] = [0, false];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === BACKSLASH) at++;
    else if (byte === QUOTE) inString = !inString;
    else if (!inString) count += Number(byte === OPEN_OBJECT) - Number(byte === CLOSE_OBJECT);
  }
  return count;
}

export class LineJoiner {
  /** By stream, since a line on one can come between the pieces of a line on the other. */
  private readonly unfinished = new Map<string, Unfinished>();
  private indented: { depth: number; margin?: RegExp } = { depth: 0 };

  /** Whether a line that is JSON as it stands needs `add` at all. */
  mayJoin(bytes: Buffer): boolean {
    return this.unfinished.size > 0 || (bytes.length > DOCKER_PIECE && isDockers(bytes));
  }

  /** The lines that are whole once this one is added. */
  add(line: Line): Line[] {
    const { bytes, number } = line;
    if (isDockers(bytes)) return this.addDockers(line);
    const head = bytes.toString('latin1', 0, 256);
    const [prefix, stream, flag] = CRI_PREFIX.exec(head) ?? [];
    if (prefix && stream && (flag === 'P' || this.unfinished.has(stream))) {
      const piece = bytes.subarray(this.unfinished.has(stream) ? prefix.length : 0);
      this.keep(stream, piece.at(-1) === RETURN ? piece.subarray(0, -1) : piece, number);
      return flag === 'F' ? this.finish(stream) : NONE;
    }
    if (this.unfinished.has('indented')) {
      const { indented } = this;
      indented.margin ??= marginOf(head);
      const margin = indented.margin.exec(head)?.[0];
      if (margin !== undefined) {
        const json = bytes.subarray(margin.length);
        this.keep('indented', json, number);
        indented.depth += opened(json);
        return indented.depth > 0 ? NONE : this.finish('indented');
      }
    }
    const before = this.finish('indented');
    if (!/\{\s*$/.test(bytes.toString('latin1', Math.max(0, bytes.length - 16)))) return [...before, line];
    this.indented = { depth: Math.max(1, opened(bytes)) };
    this.keep('indented', bytes, number);
    return before;
  }

  /** What is left at the end of the file. */
  rest(): Line[] {
    return [...this.unfinished.keys()].flatMap((stream) => this.finish(stream));
  }

  private addDockers(line: Line): Line[] {
    const { log, stream, time } = asObject(tryParseJson(line.bytes.toString()));
    const key = asString(stream) ?? '';
    const piece = Buffer.from(asString(log) ?? '');
    const goesOn = piece.length >= DOCKER_PIECE && piece.at(-1) !== NEWLINE && typeof stream === 'string';
    if (!this.unfinished.has(key)) {
      if (!goesOn) return [line];
      this.keep(key, Buffer.from(`${asString(time) ?? ''} `), line.number);
    }
    this.keep(key, piece, line.number);
    return goesOn ? NONE : this.finish(key);
  }

  private keep(stream: string, piece: Buffer, number: number): void {
    const line = this.unfinished.get(stream) ?? { pieces: [], size: 0, number };
    this.unfinished.set(stream, line);
    line.pieces.push(Buffer.from(piece));
    line.size += piece.length;
    if (line.size > LIMITS.entryBytes) throw new RecordingError('this entry is larger than the limit', line.number);
  }

  private finish(stream: string): Line[] {
    const line = this.unfinished.get(stream);
    this.unfinished.delete(stream);
    return line ? [{ bytes: Buffer.concat(line.pieces), number: line.number }] : NONE;
  }
}

function isDockers(bytes: Buffer): boolean {
  return DOCKER_START.equals(bytes.subarray(0, DOCKER_START.length));
}
