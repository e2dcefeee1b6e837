// One record can take several lines of a log. Docker and Kubernetes split a line every 16 KiB, which most requests
// pass, and a program may print indented JSON after a prefix.
import { tryParseJson } from '../json/parse';
import { asObject, asString } from '../json/value';
import { LIMITS } from '../support/limits';
import { RecordingError } from './entry';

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

export class LineJoiner {
  /** By stream, since a line on one can come between the pieces of a line on the other. */
  private readonly unfinished = new Map<string, Unfinished>();

  /** Whether a line that is JSON as it stands needs `add` at all. */
  mayJoin(bytes: Buffer): boolean {
    return this.unfinished.size > 0 || (bytes.length > DOCKER_PIECE && isDockers(bytes));
  }

  /** The lines that are whole once this one is added. */
  add(line: Line): Line[] {
    const { bytes, number } = line;
    if (isDockers(bytes)) return this.addDockers(line);
    const head = bytes.toString('latin1', 0, 64);
    const [prefix, stream, flag] = CRI_PREFIX.exec(head) ?? [];
    if (prefix && stream) {
      const piece = bytes.subarray(this.unfinished.has(stream) ? prefix.length : 0);
      if (flag === 'F' && !this.unfinished.has(stream)) return [line];
      this.keep(stream, piece.at(-1) === 0x0d ? piece.subarray(0, -1) : piece, number);
      return flag === 'F' ? this.finish(stream) : NONE;
    }
    if (this.unfinished.has('indented') && /^[\s}]/.test(head)) {
      this.keep('indented', bytes, number);
      return head.startsWith('}') ? this.finish('indented') : NONE;
    }
    const before = this.finish('indented');
    if (!/\{\r?$/.test(bytes.toString('latin1', Math.max(0, bytes.length - 2)))) return [...before, line];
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
    const goesOn = piece.length >= DOCKER_PIECE && piece.at(-1) !== 0x0a && typeof stream === 'string';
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
